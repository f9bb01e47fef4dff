// Where the engine keeps nodes for Lua: the list that is being built, and the box registers.
#include "lua/api/fields.h"
#include "lua/runtime/doomed.h"

static Node current_head(lua_State *lua) {
  const Engine *const engine = script_of(lua)->engine;
  if (engine->held.count) return api_follow(lua, engine->held.items[engine->held.count - 1]);
  return api_follow(lua, engine->horizontal ? engine->horizontal : engine->contributions.head);
}

static bool is_in_directlua(lua_State *lua) {
  push_internal(lua, "printed");
  const bool is_printing = lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return is_printing;
}

// Appends each argument. A node that has no attributes gets the current ones.
static int api_write(Api api) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  if (is_in_directlua(lua)) api_fail(lua, "node.write is not supported by tsbench in \\directlua");
  for (int index = 1; index <= lua_gettop(lua); index++) {
    const Node list = take_list_node(api, index, NODE_ONLY);
    const Node attributes = attributes_current(pool);
    API_WALK(lua, node, attributes ? list : NO_NODE, NO_NODE) {
      if (has_attributes(pool, node) && !node_attributes(pool, node))
        node_set_attributes(pool, node, attributes);
      if (api.direct) break; // as in LuaTeX
    }
    if (list) api_couple(lua, api_find_tail(lua, current_head(lua)), list);
  }
  return 0;
}

static int api_last_node(Api api) {
  lua_State *const lua = api.lua;
  const Node head = current_head(lua);
  const Node tail = api_find_tail(lua, head);
  if (tail == head) return push_node_or_zero(api, NO_NODE);
  api_set_next(lua, api_find_before(lua, head, tail), NO_NODE);
  api_set_prev(lua, tail, NO_NODE);
  return api_push_node(api, tail);
}

// Pushes the table of registers and a register's number.
static void push_register(lua_State *lua, int index) {
  enum { REGISTERS = 65536 };
  if (index > 0 && lua_type(lua, index) == LUA_TSTRING)
    api_fail(lua, "a box register's name is not supported by tsbench: give its number");
  if (index < 1 || lua_type(lua, index) != LUA_TNUMBER)
    api_fail(lua, "a box register's number was expected");
  const uint32_t number = api_below(lua, index, REGISTERS, "a box register");
  push_table(lua, TABLE_BOXES);
  lua_pushinteger(lua, number);
}

static int api_getbox(Api api) {
  push_register(api.lua, lua_gettop(api.lua));
  lua_rawget(api.lua, -2);
  return 1;
}

// (["global",] register, box): frees the box that was there.
static int api_setbox(Api api) {
  lua_State *const lua = api.lua;
  const int last = lua_gettop(lua);
  push_register(lua, last - 1);
  if (lua_isboolean(lua, last) && lua_toboolean(lua, last)) return 0;
  const Node box = take_node(api, last, ANY_VALUE);
  if (box && node_type(pool_of(lua), box) > NODE_VLIST)
    api_fail(lua, "a box register takes an hlist or a vlist, not a node of type %s",
             api_type_name(lua, node_type(pool_of(lua), box)));
  lua_pushvalue(lua, -1);
  lua_rawget(lua, -3);
  const Node old = take_list_node(api, -1, ANY_VALUE);
  lua_pop(lua, 1);
  api_push_node(api, box);
  lua_rawset(lua, -3);
  if (old && old != box) doomed_add(lua, old);
  return 0;
}

#define FUNCTIONS(BOTH, DIRECT, IN) BOTH(write) BOTH(last_node) DIRECT(getbox) DIRECT(setbox)
DEFINE_LIBRARY(node_places, FUNCTIONS)
