// How much of loading is compiling: finds the files that a plugin runs, and compiles each again.
#include "base/clock.h"
#include "lua/inspect/boxes.h"
#include "lua/profile/profiler.h"

typedef struct {
  Profile *profile;
  Sites files;
} Compiling;

static void on_call(lua_State *lua, lua_Debug *event) {
  const Watcher *const watcher = script_of(lua)->watcher;
  if (watcher && lua_getinfo(lua, "S", event) && event->linedefined == 0 && event->source[0] == '@')
    sites_add(&((Compiling *)watcher->context)->files, event->source + 1, 0);
}

static void on_loading(void *context, lua_State *lua, const char *path, bool done) {
  (void)context;
  (void)path;
  lua_sethook(lua, done ? NULL : on_call, LUA_MASKCALL, 0);
}

static void compile_files(lua_State *lua, void *argument) {
  Compiling *const compiling = argument;
  lua_gc(lua, LUA_GCSTOP);
  for (size_t index = 0; index < compiling->files.lines.count; index++) {
    const uint64_t start_ns = clock_ns();
    if (luaL_loadfilex(lua, compiling->files.lines.items[index].file, "t") == LUA_OK) {
      compiling->profile->compile_ns += clock_ns() - start_ns;
      compiling->profile->files_compiled++;
    }
    lua_pop(lua, 1);
  }
}

bool compiling_measure(const PluginJob *job, Profile *profile, Error *error) {
  Compiling compiling = {.profile = profile};
  const Watcher watcher = {.context = &compiling, .loading = on_loading};
  PluginRun run;
  const bool done = plugin_run_open(&run, job, &watcher, error) &&
                    script_protect(run.script, compile_files, &compiling, error);
  const uint32_t box_hooks = 1U << HOOK_HPACK | 1U << HOOK_VPACK | 1U << HOOK_STOP_RUN;
  profile->sets_boxes = done && job->text->format != FORMAT_TEX && boxes_are_filtered(run.engine) &&
                        !(run.engine->hooks.active & ~box_hooks);
  plugin_run_close(&run);
  profile->findings.failed |= compiling.files.failed;
  sites_free(&compiling.files);
  return done;
}
