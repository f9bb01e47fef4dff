// token.new, tex.sprint and its kin take nodes, but a token has no room for the number of one that
// has been moved up. So each is printed as a token that calls a function, which appends the node.
#include "probe/check/checker.h"

#include <lauxlib.h>

// The last slots of lua.get_functions_table that a token can name, used in turn.
enum { SLOT_LIMIT = 1 << 21, SLOTS = 1 << 19 };

static struct {
  lua_CFunction write, copy_list, get, new_token, command_id, get_functions;
  uint32_t count;
} printing;

static lua_CFunction library_function(lua_State *lua, const char *library, const char *name) {
  lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  const bool has_library = lua_getfield(lua, -1, library) == LUA_TTABLE;
  if (has_library) lua_getfield(lua, -1, name);
  const lua_CFunction function = lua_tocfunction(lua, -1);
  lua_pop(lua, 2 + has_library);
  return function;
}

void printing_start(lua_State *lua) {
  printing.write = library_function(lua, "node", "write");
  printing.copy_list = library_function(lua, "node", "copy_list");
  printing.get = library_function(lua, "tex", "get");
  printing.new_token = library_function(lua, "token", "new");
  printing.command_id = library_function(lua, "token", "command_id");
  printing.get_functions = library_function(lua, "lua", "get_functions_table");
}

static int append_printed(lua_State *lua) {
  lua_pushcfunction(lua, printing.get);
  lua_pushliteral(lua, "luacopyinputnodes");
  lua_call(lua, 1, 1);
  const bool is_copied = lua_tointeger(lua, -1);
  lua_pushcfunction(lua, printing.write);
  if (is_copied) lua_pushcfunction(lua, printing.copy_list);
  lua_pushvalue(lua, lua_upvalueindex(1));
  if (is_copied) lua_call(lua, 1, 1);
  lua_call(lua, 1, 0);
  return 0;
}

static void push_token_for(lua_State *lua, int index) {
  const Node node = node_at(lua, index);
  if (node_is_in_memory(node) && node_is_dead(node)) check_use(lua, node);
  const lua_Integer slot = SLOT_LIMIT - 1 - printing.count++ % SLOTS;
  lua_pushcfunction(lua, printing.get_functions);
  lua_call(lua, 0, 1);
  lua_pushvalue(lua, index);
  lua_pushcclosure(lua, append_printed, 1);
  lua_rawseti(lua, -2, slot);
  lua_pop(lua, 1);
  lua_pushcfunction(lua, printing.new_token);
  lua_pushinteger(lua, slot);
  lua_pushcfunction(lua, printing.command_id);
  lua_pushliteral(lua, "lua_call");
  lua_call(lua, 1, 1);
  lua_call(lua, 2, 1);
}

static bool has_node(lua_State *lua, int table) {
  bool is_found = false;
  for (lua_Integer key = 1; !is_found && lua_rawgeti(lua, table, key) != LUA_TNIL; key++) {
    is_found = is_userdata_node(lua, -1);
    lua_pop(lua, 1);
  }
  if (!is_found) lua_pop(lua, 1);
  return is_found;
}

// A table is the caller's, so it is replaced by a copy.
static void replace_nodes(lua_State *lua, int index, bool may_be_table) {
  if (is_userdata_node(lua, index)) {
    push_token_for(lua, index);
    lua_replace(lua, index);
  } else if (may_be_table && lua_istable(lua, index) && has_node(lua, index)) {
    lua_newtable(lua);
    for (lua_Integer key = 1; lua_rawgeti(lua, index, key) != LUA_TNIL; key++) {
      replace_nodes(lua, lua_gettop(lua), false);
      lua_rawseti(lua, -2, key);
    }
    lua_pop(lua, 1);
    lua_replace(lua, index);
  }
}

void printing_replace_nodes(lua_State *lua) {
  for (int index = 1; index <= lua_gettop(lua); index++) replace_nodes(lua, index, true);
}

bool printing_make_token(lua_State *lua) {
  const Node node = lua_isinteger(lua, 1) ? node_at(lua, 1) : NO_NODE;
  if (node < node_memory.first) return false;
  lua_pushcfunction(lua, printing.command_id);
  lua_pushliteral(lua, "node");
  lua_call(lua, 1, 1);
  const bool is_for_node = lua_rawequal(lua, 2, -1);
  lua_pop(lua, 1);
  if (!is_for_node) return false;
  push_userdata_node(lua, node);
  push_token_for(lua, lua_gettop(lua));
  return true;
}
