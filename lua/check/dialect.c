// Holds plugins to LuaTeX's Lua 5.3: its own compiler judges their syntax, and dialect.lua does the
// rest.
#include "base/files.h"
#include "lua/check/checker.h"
#include "lua/check/compiler53.h"
#include "lua/inspect/error_causes.h"

static const char DIALECT_KEY[] = "tsbench.dialect";

// (text, chunk name): the compiler's message, or nothing.
static int compile_as_53(lua_State *lua) {
  size_t length = 0;
  const char *const text = luaL_checklstring(lua, 1, &length);
  const char *const name = luaL_checkstring(lua, 2);
  if (text[0] == LUA_SIGNATURE[0]) return 0;
  // Lua would shorten a file's name.
  const bool is_file = name[0] == '@';
  Compilation compilation;
  if (!compiler53_run(&compilation, text, length, is_file ? "=" : name))
    api_fail(lua, "out of memory");
  Error problem;
  if (!compilation.is_sound)
    error_set(&problem, "%s%s: " SYNTAX_OF_54, is_file ? name + 1 : "",
              lua53_tolstring(compilation.state, -1, NULL));
  lua53_close(compilation.state);
  if (compilation.is_sound) return 0;
  lua_pushstring(lua, problem.message);
  return 1;
}

// Returns its argument. A finaliser may call these after the checker has gone.
static int note_colour_stack(lua_State *lua) {
  const int32_t stack = api_integer(lua, 1);
  if (script_of(lua)->watcher) checker_of(lua)->last_colour_stack = stack;
  lua_settop(lua, 1);
  return 1;
}

static int forget_disc_tails(lua_State *lua) {
  if (script_of(lua)->watcher) tails_forget(checker_of(lua));
  return 0;
}

// (list, of either API): the direct node to link it to, or nil for the model's own way.
static int tail_for_writing(lua_State *lua) {
  const Node list = any_node_at(lua, 1);
  return api_push_node((Api){lua, true}, list && script_of(lua)->watcher
                                             ? tails_write(checker_of(lua), list)
                                             : NO_NODE);
}

static int tail_for_taking(lua_State *lua) {
  return api_push_node((Api){lua, true},
                       script_of(lua)->watcher ? tails_take(checker_of(lua)) : NO_NODE);
}

void dialect_open(Checker *checker, lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"compile_as_53", compile_as_53},         {"note_colour_stack", note_colour_stack},
      {"forget_disc_tails", forget_disc_tails}, {"tail_for_writing", tail_for_writing},
      {"tail_for_taking", tail_for_taking},     {NULL, NULL}};
  Buffer *const source = &checker->script->scratch;
  Error error;
  push_internal(lua, "data_folder");
  buffer_clear(source);
  if (!file_read(lua_pushfstring(lua, "%s/check/dialect.lua", lua_tostring(lua, -1)), SIZE_MAX,
                 source, &error))
    api_fail(lua, "%s", error.message);
  lua_pop(lua, 2);
  if (luaL_loadbufferx(lua, source->bytes, source->length, "=[tsbench dialect]", "t"))
    lua_error(lua);
  luaL_newlib(lua, functions);
  set_text_field(lua, "in_lua_53", IN_LUA_53);
  lua_pushboolean(lua, !checker->options->keeps_tsbench_global);
  lua_setfield(lua, -2, "hides_tsbench");
  lua_pushvalue(lua, -1);
  lua_setfield(lua, LUA_REGISTRYINDEX, DIALECT_KEY);
  lua_call(lua, 1, 0);
}

void dialect_compile(void *context, lua_State *lua, const char *path) {
  (void)context;
  lua_getfield(lua, LUA_REGISTRYINDEX, DIALECT_KEY);
  lua_getfield(lua, -1, "compile_file");
  lua_remove(lua, -2);
  lua_pushstring(lua, path);
  lua_call(lua, 1, 1);
}
