// require("tsbench") in stock Lua: typesets a string under the checker. The plugins run in a Lua
// state of their own. interface.lua is the module's face, and has checked the arguments.
#include "base/files.h"
#include "lua/check/check.h"
#include "lua/runtime/state.h"

#include <stdlib.h>

enum { TEXT = 1, OPTIONS = 2, PLUGIN_LIMIT = 64, CAPTURE_LIMIT_BYTES = 1 << 20 };

// The strings belong to the caller's table of options.
typedef struct {
  const char *text;
  size_t text_length;
  const char *plugins[PLUGIN_LIMIT];
  const char *language, *patterns, *capture_path;
  FontOptions fonts;
  PluginJob job;
  CheckOptions check;
  Buffer lines; // Lua source, from capture.lua
} Request;

static const char *text_option(lua_State *lua, const char *name) {
  const char *const text =
      lua_getfield(lua, OPTIONS, name) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
  lua_pop(lua, 1);
  return text;
}

static double number_option(lua_State *lua, const char *name, double preset) {
  const double number =
      lua_getfield(lua, OPTIONS, name) == LUA_TNUMBER ? lua_tonumber(lua, -1) : preset;
  lua_pop(lua, 1);
  return number;
}

static void read_request(lua_State *lua, Request *request) {
  request->text = luaL_checklstring(lua, TEXT, &request->text_length);
  request->language = text_option(lua, "lang");
  request->patterns = text_option(lua, "patterns");
  request->capture_path = text_option(lua, "capture");
  request->fonts = (FontOptions){.font = text_option(lua, "font"),
                                 .cjk_font = text_option(lua, "cjk_font"),
                                 .size = (scaled)number_option(lua, "size", DEFAULT_SIZE)};
  request->job.engine =
      (EngineOptions){.storage = {.layout = LAYOUT_ID_luatex, .attributes = true, .guarded = true},
                      .shaper = SHAPER_BUILTIN,
                      .hsize = (scaled)number_option(lua, "hsize", DEFAULT_HSIZE)};
  request->check.timeout_seconds = number_option(lua, "timeout", DEFAULT_TIMEOUT_SECONDS);
  request->check.adds_boxes = request->check.goes_on_after_mistakes = !request->capture_path;
  request->check.keeps_tsbench_global = request->capture_path;
  request->check.adds_rare_nodes = number_option(lua, "rare_nodes", 0) != 0;

  ScriptOptions *const script = &request->job.script;
  script->plugins = request->plugins;
  lua_getfield(lua, OPTIONS, "plugins");
  while (lua_rawgeti(lua, -1, (lua_Integer)script->plugin_count + 1) == LUA_TSTRING) {
    if (script->plugin_count == PLUGIN_LIMIT)
      luaL_error(lua, "at most %d plugins can be loaded", PLUGIN_LIMIT);
    request->plugins[script->plugin_count++] = lua_tostring(lua, -1);
    lua_pop(lua, 1);
  }
}

static bool start_capture(void *context, Script *script, Error *error) {
  const Request *const request = context;
  Buffer source = {0};
  const bool started =
      file_read(request->capture_path, CAPTURE_LIMIT_BYTES, &source, error) &&
      script_load_text(script, "=[tsbench capture]", source.bytes, source.length, error);
  buffer_free(&source);
  return started;
}

static void copy_capture(lua_State *guest, void *lines) {
  lua_getglobal(guest, "tsbench");
  lua_getfield(guest, -1, "captured_lines");
  lua_call(guest, 0, 1);
  buffer_append_text(lines, luaL_checkstring(guest, -1));
}

static bool finish_capture(void *context, Script *script, Error *error) {
  Buffer *const lines = &((Request *)context)->lines;
  return script_protect(script, copy_capture, lines, error) &&
         (!lines->failed || error_out_of_memory(error));
}

static bool run_request(Request *request, CheckReport *report, Error *error) {
  Text text = {0};
  Patterns *patterns = NULL;
  PluginJob *const job = &request->job;
  bool done = text_from_bytes(&text, "the text", request->text, request->text_length,
                              &(TextOptions){.format = FORMAT_PLAIN}, error);
  request->fonts.text_has_cjk = text.flags & PARAGRAPH_HAS_CJK;
  job->fonts = done ? font_set_open(&request->fonts, error) : NULL;
  job->patterns = patterns =
      job->fonts ? patterns_open(request->language, request->patterns, error) : NULL;
  job->text = &text;
  request->check.context = request;
  request->check.loaded = request->capture_path ? start_capture : NULL;
  request->check.finished = request->capture_path ? finish_capture : NULL;
  done = patterns && check_plugins(job, &request->check, report, error);
  if (patterns) patterns_free(patterns);
  if (job->fonts) font_set_free(job->fonts);
  text_free(&text);
  job->text = NULL;
  return done;
}

static void set_text(lua_State *lua, const char *key, const char *text) {
  lua_pushstring(lua, text);
  lua_setfield(lua, -2, key);
}

static void set_count(lua_State *lua, const char *key, uint64_t count) {
  if (!count) return;
  lua_pushinteger(lua, (lua_Integer)count);
  lua_setfield(lua, -2, key);
}

static void push_finding(lua_State *lua, const Findings *findings, const Finding *finding) {
  lua_newtable(lua);
  set_text(lua, "kind", finding_kind_name(finding->kind));
  if (finding->site) {
    set_text(lua, "file", sites_line(&findings->sites, finding->site)->file);
    set_count(lua, "line", (uint64_t)sites_line(&findings->sites, finding->site)->line);
  }
  set_text(lua, "message", finding->message.bytes);
  set_text(lua, "callback", finding->callback.bytes);
  set_text(lua, "filter", finding->filter.bytes);
  set_count(lua, "count", finding->count);
  set_count(lua, "paragraph", finding->paragraph);
  set_count(lua, "page", finding->page);
  Buffer text = {0};
  finding_format(findings, finding, "plugin", &text);
  set_text(lua, "text", text.bytes);
  buffer_free(&text);
}

// (text, options): returns the findings and the lines, or nil for these if a mistake cut the run
// short, and what kept the plugin from being judged, if anything; or nil and a message.
static int run(lua_State *lua) {
  Request request = {0};
  CheckReport report = {0};
  Error error;
  read_request(lua, &request);
  if (run_request(&request, &report, &error)) {
    lua_newtable(lua);
    for (size_t index = 0; index < report.findings.all.count; index++) {
      push_finding(lua, &report.findings, &report.findings.all.items[index]);
      lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    lua_pushstring(lua, request.lines.bytes);
    lua_pushstring(lua, verdict_obstacle(check_verdict(&report)));
  } else {
    lua_pushnil(lua);
    lua_pushstring(lua, error.message);
    lua_pushnil(lua);
  }
  check_report_free(&report);
  buffer_free(&request.lines);
  return 3;
}

__attribute__((visibility("default"))) int luaopen_tsbench(lua_State *lua);

int luaopen_tsbench(lua_State *lua) {
  Buffer path = {0};
  Error error;
  const bool found = data_folder(&path, &error);
  const char *const folder = lua_pushstring(lua, buffer_text(&path));
  buffer_free(&path);
  if (!found) return luaL_error(lua, "%s", error.message);
  if (luaL_loadfile(lua, lua_pushfstring(lua, "%s/module/interface.lua", folder)))
    return lua_error(lua);
  lua_pushcfunction(lua, run);
  lua_pushstring(lua, folder);
  lua_pushliteral(lua, TSBENCH_VERSION);
  lua_call(lua, 3, 1);
  return 1;
}
