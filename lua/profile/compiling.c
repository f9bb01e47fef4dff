// How much of loading is compiling: finds the files that a plugin runs, and compiles each again.
#include "base/clock.h"
#include "lua/profile/profiler.h"

typedef struct {
  Profile *profile;
  const PluginJob *job;
  bool is_loading;                    // the plugin
  bool filters_boxes, filters_others; // among what it registers meanwhile
} Compiling;

static void on_call(lua_State *lua, lua_Debug *event) {
  const Watcher *const watcher = script_of(lua)->watcher;
  if (watcher && lua_getinfo(lua, "S", event) && event->linedefined == 0 && event->source[0] == '@')
    sites_add(&((Compiling *)watcher->context)->profile->files, event->source + 1, 0);
}

static void on_loading(void *context, lua_State *lua, const char *path, bool done) {
  Compiling *const compiling = context;
  compiling->is_loading = !done && ownership_is_plugin(compiling->job, path);
  lua_sethook(lua, compiling->is_loading ? on_call : NULL, LUA_MASKCALL, 0);
}

static void on_calling(void *context, lua_State *lua, uint32_t slot) {
  Compiling *const compiling = context;
  if (!compiling->is_loading || !ownership_is_registering(slot) || !lua_isstring(lua, 1)) return;
  const char *const name = lua_tostring(lua, 1);
  if (!strcmp(name, "hpack_filter") || !strcmp(name, "vpack_filter"))
    compiling->filters_boxes = true;
  else if (strcmp(name, "stop_run") != 0 && strcmp(name, "wrapup_run") != 0)
    compiling->filters_others = true;
}

static void compile_files(lua_State *lua, void *argument) {
  Compiling *const compiling = argument;
  lua_gc(lua, LUA_GCSTOP);
  for (size_t index = 0; index < compiling->profile->files.lines.count; index++) {
    const uint64_t start_ns = clock_ns();
    if (luaL_loadfilex(lua, compiling->profile->files.lines.items[index].file, "t") == LUA_OK) {
      compiling->profile->compile_ns += clock_ns() - start_ns;
      compiling->profile->files_compiled++;
    }
    lua_pop(lua, 1);
  }
}

bool compiling_measure(const PluginJob *job, Profile *profile, Error *error) {
  Compiling compiling = {.profile = profile, .job = job};
  const Watcher watcher = {.context = &compiling, .loading = on_loading, .calling = on_calling};
  PluginRun run;
  const bool done = plugin_run_open(&run, job, &watcher, error) &&
                    script_protect(run.script, compile_files, &compiling, error);
  const uint32_t box_hooks = 1U << HOOK_HPACK | 1U << HOOK_VPACK | 1U << HOOK_STOP_RUN;
  profile->sets_boxes = done && job->text->format != FORMAT_TEX && compiling.filters_boxes &&
                        (!compiling.filters_others || !(run.engine->hooks.active & ~box_hooks));
  plugin_run_close(&run);
  profile->findings.failed |= profile->files.failed;
  return done;
}
