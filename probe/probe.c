// The probe's start and end inside a LuaTeX. It has globals, as a signal handler has no context.
#include "probe/check/check.h"
#include "probe/code.h"
#include "probe/costly_calls.h"
#include "probe/filters.h"
#include "probe/guard.h"
#include "probe/lua_stack.h"
#include "probe/luatex.h"
#include "probe/preload/entry.h"
#include "probe/sampler.h"
#include "probe/stream.h"
#include "probe/tex_stack.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static EngineRecord engine;
static bool is_checking;

static void report_engine(void) {
  engine.banner = stream_text(luatex_banner());
  engine.format = stream_text(luatex_format());
  engine.job = tex_job_name();
  STREAM_WRITE(RECORD_ENGINE, engine);
}

static void at_definitions(void) {
  sampler_notice_pages();
  if (is_checking) check_between_commands();
}

// Whenever the engine compiles Lua or opens a file, as it does before it reads a document.
static void at_safe_point(void) {
  if (engine.job) return;
  if (getenv(PROBE_NO_SHELL_VARIABLE)) luatex_forbid_shell_escape();
  tex_stack_start(at_definitions);
  if (!engine.banner || tex_job_name()) report_engine();
}

static void on_compile(void) {
  at_safe_point();
  if (is_checking) check_on_compile();
}

// luaotfload and ConTeXt keep what they have read of fonts as Lua files, in a folder of this name.
static bool is_font_cache(const char *path) {
  const char *const suffix = strrchr(path, '.');
  return strstr(path, "luatex-cache/") && suffix &&
         (!strcmp(suffix, ".luc") || !strcmp(suffix, ".lua") || !strcmp(suffix, ".tma") ||
          !strcmp(suffix, ".gz"));
}

static void on_open(const char *path, bool writes) {
  samples_hold();
  at_safe_point();
  sampler_count_file();
  if (is_checking) check_on_open();
  if (writes && is_font_cache(path)) {
    const TextRecord cache = {stream_text(path)};
    STREAM_WRITE(RECORD_CACHE, cache);
  }
  samples_release();
}

static void end(int signal) {
  if (getpid() != engine.process) return; // in a child that the engine forked
  sampler_stop();
  if (is_checking) check_end(signal);
  report_engine();
  const EndRecord record = {signal};
  STREAM_WRITE(RECORD_END, record);
  stream_flush();
}

static void end_normally(void) {
  end(0);
}

static void watch_lua(lua_State *lua) {
  if (!lua_stack_is_understood()) {
    stream_omit("Lua's functions and filters are left out, as this engine's Lua is not 5.3");
    return;
  }
  lua_stack_start(lua, on_compile, filter_run);
  filters_start(lua);
  const char *const check = getenv(PROBE_CHECK_VARIABLE);
  if (check) {
    is_checking = check_start(lua, check);
    return;
  }
  costly_calls_start(lua);
  code_report_lua(lua);
}

__attribute__((visibility("default"))) ProbeEntry probe_start;

OpenListener *probe_start(void) {
  const char *const folder = getenv(PROBE_RECORDS_VARIABLE);
  if (!folder || !luatex_find() || !stream_open(folder)) return NULL;
  char here[PATH_MAX];
  engine = (EngineRecord){.folder = stream_text(getcwd(here, sizeof here)), .process = getpid()};
  report_engine();
  guard_install(end);
  code_report_objects();
  watch_lua(luatex_lua());
  samples_hold(); // a sample in the middle of a flush would write the block twice
  if (!sampler_start(is_checking ? check_on_tick : NULL))
    stream_omit("there are no samples, as the system refused a timer");
  stream_flush();
  samples_release();
  (void)atexit(end_normally);
  return on_open;
}
