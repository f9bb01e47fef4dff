// Opens a Lua state, loads the plugins, and guards each entry into it.
#include "base/files.h"
#include "engine/text/encoding.h"
#include "lua/api/api.h"

#include <lualib.h>
#include <stdlib.h>
#include <sys/stat.h>

int luaopen_lpeg(lua_State *lua);
int luaopen_lfs(lua_State *lua);

static noreturn void raise_in_lua(void *context, const char *message) {
  const Script *const script = context;
  api_fail(script->running, "%s", message);
}

static int note_error(lua_State *lua) {
  if (!lua_isstring(lua, 1)) luaL_tolstring(lua, 1, NULL);
  api_relocate_error(lua);
  luaL_gsub(lua, luaL_gsub(lua, lua_tostring(lua, -1), ":\n\t", ": "), "\n\t", "; ");
  WATCH(lua, failing, lua);
  return 1;
}

// The debug library can find this function and call it, so it takes nothing from the stack.
static int do_work(lua_State *lua) {
  Script *const script = script_of(lua);
  ScriptWork *const work = script->work;
  script->work = NULL;
  script->running = lua;
  lua_settop(lua, 0);
  if (work) work(lua, script->work_argument);
  if (LIKELY(!script->fatal.message[0])) return 0;
  lua_pushfstring(lua, "%s; no pcall catches this in LuaTeX", script->fatal.message);
  return lua_error(lua);
}

bool script_protect(Script *script, ScriptWork *work, void *argument, Error *error) {
  lua_State *const lua = script->running;
  Engine *const engine = script->engine;
  if (!lua_checkstack(lua, 2)) return error_out_of_memory(error);
  const Escape outer = engine->pool.escape;
  const size_t held = engine->held.count;
  const int top = lua_gettop(lua);
  engine->pool.escape = (Escape){raise_in_lua, script};
  script->work = work;
  script->work_argument = argument;
  lua_pushcfunction(lua, note_error);
  lua_pushcfunction(lua, do_work);
  script->depth++;
  const bool done = lua_pcall(lua, 0, 0, top + 1) == LUA_OK;
  script->depth--;
  if (!done)
    error_set(error, "%s", lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "Lua error");
  lua_settop(lua, top);
  script->work = NULL;
  script->running = lua;
  engine->held.count = held;
  engine->pool.escape = outer;
  if (script->depth) return done;
  script->fatal.message[0] = '\0';
  if (script->messages) fflush(script->messages);
  if (!done) messages_end_line(script);
  sandbox_return_home(script);
  return done;
}

// Pushes the folder of the bundled files.
static const char *push_data_folder(lua_State *lua) {
  Buffer *const path = &script_of(lua)->scratch;
  Error error;
  buffer_clear(path);
  if (!data_folder(path, &error)) api_fail(lua, "%s", error.message);
  return lua_pushstring(lua, buffer_text(path));
}

static void open_libraries(lua_State *lua) {
  Script *const script = script_of(lua);
  for (TableId table = 0; table < TABLE_COUNT; table++) {
    lua_newtable(lua);
    script->tables[table] = luaL_ref(lua, LUA_REGISTRYINDEX);
  }
  lua_createtable(lua, 0, 2 * LOOSE_TABLE_KEYS);
  lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
  luaL_openlibs(lua);
  luaL_requiref(lua, "lpeg", luaopen_lpeg, true);
  luaL_requiref(lua, "lfs", luaopen_lfs, true);
  lua_settop(lua, 0);
  sandbox_open(lua);
  messages_open(lua);
  api_open(lua);

  const char *const folder = push_data_folder(lua);
  push_table(lua, TABLE_INTERNAL);
  set_text_field(lua, "data_folder", folder);
  set_text_field(lua, "job_name", script->options.job_name ? script->options.job_name : "texput");
  set_text_field(lua, "version", TSBENCH_VERSION);
  set_integer_field(lua, "shell_escape", script->options.shell_escape);
  set_integer_field(lua, "used_attributes", script->engine->options.attributes);
  Buffer *const source = &script->scratch;
  Error error;
  buffer_clear(source);
  if (!file_read(lua_pushfstring(lua, "%s/library/init.lua", folder), SIZE_MAX, source, &error))
    api_fail(lua, "%s", error.message);
  if (luaL_loadbufferx(lua, source->bytes, source->length, "=[tsbench init]", "t")) lua_error(lua);
  push_table(lua, TABLE_INTERNAL);
  lua_call(lua, 1, 0);
  lua_settop(lua, 0);
}

// Lua would only speak of an unexpected symbol. A pipe cannot be looked into beforehand.
static void refuse_wide_encoding(lua_State *lua, const char *path) {
  struct stat status;
  FILE *const file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
  if (!file) return;
  char start[4];
  const char *const encoding = marked_wide_encoding(
      &(Buffer){.bytes = start, .length = fread(start, 1, sizeof start, file)});
  fclose(file);
  if (!encoding) return;
  lua_pushfstring(lua, "%s:1: the file starts with the byte-order mark of %s; save it as UTF-8",
                  path, encoding);
  lua_error(lua);
}

static void load_plugin(lua_State *lua, const char *path, const char *argument) {
  WATCH(lua, loading, lua, path, false);
  refuse_wide_encoding(lua, path);
  push_internal(lua, "search_beside");
  lua_pushstring(lua, path);
  lua_call(lua, 1, 0);
  const Watcher *const watcher = script_of(lua)->watcher;
  if (watcher && watcher->compiling)
    watcher->compiling(watcher->context, lua, path);
  else if (luaL_loadfilex(lua, path, "t"))
    lua_error(lua);
  if (argument) lua_pushstring(lua, argument);
  lua_call(lua, argument != NULL, 0);
  sandbox_return_home(script_of(lua));
  WATCH(lua, loading, lua, path, true);
}

static void load_bundled_callbacks(lua_State *lua, const ScriptOptions *options) {
  static const char *const files[] = {
      [CALLBACKS_EMPTY] = "empty", [CALLBACKS_SPACING] = "spacing", [CALLBACKS_ALL] = "all"};
  static const char *const styles[] = {
      [API_DIRECT] = "direct", [API_USERDATA] = "userdata", [API_BULK] = "bulk"};
  const char *const folder = push_data_folder(lua);
  script_of(lua)->engine->hooks.replace_japanese_spacing = options->callbacks != CALLBACKS_EMPTY;
  load_plugin(lua, lua_pushfstring(lua, "%s/callbacks/%s.lua", folder, files[options->callbacks]),
              styles[options->api]);
}

static void start(lua_State *lua, void *argument) {
  const ScriptOptions *const options = argument;
  // Nothing that the libraries make is garbage.
  lua_gc(lua, LUA_GCSTOP);
  open_libraries(lua);
  if (options->collector != GC_OFF) lua_gc(lua, LUA_GCRESTART);
  if (options->collector == GC_GENERATIONAL) lua_gc(lua, LUA_GCGEN, 0, 0);
  WATCH(lua, opened, script_of(lua), lua);
  if (options->callbacks != CALLBACKS_NONE) load_bundled_callbacks(lua, options);
  for (size_t index = 0; index < options->plugin_count; index++)
    load_plugin(lua, options->plugins[index], NULL);
  hooks_settle(lua);
}

Script *script_open(Engine *engine, const ScriptOptions *options, Error *error) {
  if (!engine->pool.guarded) {
    error_set(error, "Lua needs guarded storage");
    return NULL;
  }
  Script *const script = calloc(1, sizeof *script);
  if (script) script->heap.is_all_malloc = options->heap == LUA_HEAP_MALLOC;
  lua_State *const lua = script ? lua_newstate(heap_allocate, &script->heap) : NULL;
  if (!lua) {
    if (script) heap_free(&script->heap);
    free(script);
    error_out_of_memory(error);
    return NULL;
  }
  *(Script **)lua_getextraspace(lua) = script;
  script->main = script->running = lua;
  script->engine = engine;
  script->options = *options;
  script->watcher = options->watcher;
  if (script->watcher) engine->pool.observer = script->watcher->nodes;
  hooks_attach(script);
  if (script_protect(script, start, &script->options, error)) return script;
  script_close(script);
  return NULL;
}

typedef struct {
  const char *name, *text;
  size_t length;
} Chunk;

static void run_chunk(lua_State *lua, void *argument) {
  const Chunk *const chunk = argument;
  if (luaL_loadbufferx(lua, chunk->text, chunk->length, chunk->name, "t")) lua_error(lua);
  lua_call(lua, 0, 0);
  hooks_settle(lua);
}

bool script_load_text(Script *script, const char *name, const char *text, size_t length,
                      Error *error) {
  return script_protect(script, run_chunk, &(Chunk){name, text, length}, error);
}

void script_close(Script *script) {
  if (!script) return;
  Engine *const engine = script->engine;
  // Finalisers run now, and may still call the API.
  const Escape outer = engine->pool.escape;
  engine->pool.escape = (Escape){raise_in_lua, script};
  script->watcher = NULL;
  lua_sethook(script->main, NULL, 0, 0);
  lua_close(script->main);
  engine->pool.escape = outer;
  engine->pool.observer = (NodeObserver){0};
  engine->hooks = (Hooks){0};
  sandbox_return_home(script);
  messages_close(script);
  heap_free(&script->heap);
  map_free(&script->keys);
  free(script->key_tags.items);
  buffer_free(&script->scratch);
  buffer_free(&script->printed);
  free(script->visits);
  free(script->copies.items);
  free(script);
}

size_t script_memory_bytes(const Script *script) {
  return script->heap.held_bytes;
}

size_t script_object_bytes(const Script *script) {
  return (size_t)lua_gc(script->main, LUA_GCCOUNT) * 1024 +
         (size_t)lua_gc(script->main, LUA_GCCOUNTB);
}

void script_each_stored_list(Script *script, void (*visit)(void *context, Node list),
                             void *context) {
  lua_State *const lua = script->running;
  if (!lua_checkstack(lua, 3)) return;
  push_table(lua, TABLE_BOXES);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    const uint64_t handle = (uint64_t)lua_tointeger(lua, -1);
    if (is_list_node(pool_of(lua), handle)) visit(context, (Node)handle);
  }
  lua_pop(lua, 1);
}
