#include "lua/inspect/holders.h"

#include <stdint.h>

// Stack slots. SEEN is the set of objects that have been met, and PENDING has those that are still
// to be searched.
enum { PROPERTIES = 1, SEEN, PENDING };

typedef struct {
  lua_State *lua;
  lua_Integer pending;
  bool (*visit)(lua_State *lua, void *context);
  void *context;
} Search;

// Pops the value.
static void meet(Search *search) {
  lua_State *const lua = search->lua;
  const int type = lua_type(lua, -1);
  const bool is_node =
      (type == LUA_TUSERDATA || lua_isinteger(lua, -1)) && search->visit(lua, search->context);
  if (!is_node && type >= LUA_TTABLE) {
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, SEEN) == LUA_TNIL) {
      lua_pushvalue(lua, -2);
      lua_pushboolean(lua, true);
      lua_rawset(lua, SEEN);
      lua_pushvalue(lua, -2);
      lua_rawseti(lua, PENDING, ++search->pending);
    }
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
}

static void search_table(Search *search, int table) {
  lua_State *const lua = search->lua;
  // A node is not held by its own properties, nor by being an index into an array.
  const bool keys_hold = !lua_rawequal(lua, table, PROPERTIES);
  const lua_Integer length = (lua_Integer)lua_rawlen(lua, table);
  for (lua_pushnil(lua); lua_next(lua, table);) {
    meet(search);
    if (!keys_hold || (lua_isinteger(lua, -1) && lua_tointeger(lua, -1) <= length)) continue;
    lua_pushvalue(lua, -1);
    meet(search);
  }
}

static void search_coroutine(Search *search, lua_State *coroutine) {
  lua_Debug frame;
  if (coroutine == search->lua || !lua_checkstack(coroutine, 1)) return;
  for (int level = 0; lua_getstack(coroutine, level, &frame); level++) {
    lua_getinfo(coroutine, "f", &frame);
    int local = 0;
    do {
      lua_xmove(coroutine, search->lua, 1);
      meet(search);
    } while (lua_getlocal(coroutine, &frame, ++local));
  }
}

void each_value_held(lua_State *lua, bool (*visit)(lua_State *lua, void *context), void *context) {
  Search search = {lua, 0, visit, context};
  lua_newtable(lua);
  lua_newtable(lua);
  lua_pushvalue(lua, LUA_REGISTRYINDEX);
  meet(&search);
  while (search.pending) {
    const int type = lua_rawgeti(lua, PENDING, search.pending--);
    const int object = lua_gettop(lua);
    if (type == LUA_TTABLE) search_table(&search, object);
    if (type == LUA_TTHREAD) search_coroutine(&search, lua_tothread(lua, object));
    for (int index = 1; type == LUA_TFUNCTION && lua_getupvalue(lua, object, index); index++)
      meet(&search);
    if (lua_getmetatable(lua, object)) meet(&search);
    lua_settop(lua, PENDING);
  }
}

// Pops the value. Tables are searched `depth` deep, and only so far, as any may be huge.
static bool has_node_key(lua_State *lua, IsUserdataNode *is_node, int depth, uint32_t *steps_left) {
  const int table = lua_gettop(lua);
  bool has = false;
  if (lua_istable(lua, table) && lua_checkstack(lua, 3))
    for (lua_pushnil(lua); !has && *steps_left && lua_next(lua, table);) {
      --*steps_left;
      has = is_node(lua, -2) || (depth > 1 && has_node_key(lua, is_node, depth - 1, steps_left));
      lua_settop(lua, table + 1);
    }
  lua_settop(lua, table - 1);
  return has;
}

static bool pop_has_node_key(lua_State *lua, IsUserdataNode *is_node) {
  enum { DEPTH = 2, STEPS = 10000 };
  return has_node_key(lua, is_node, DEPTH, &(uint32_t){STEPS});
}

bool frame_has_node_as_key(lua_State *lua, int level, IsUserdataNode *is_node) {
  lua_Debug frame;
  if (!lua_getstack(lua, level, &frame) || !lua_checkstack(lua, 2)) return false;
  bool holds = false;
  for (int index = 1; !holds && lua_getlocal(lua, &frame, index); index++)
    holds = pop_has_node_key(lua, is_node);
  lua_getinfo(lua, "f", &frame);
  for (int index = 1; !holds && lua_getupvalue(lua, -1, index); index++)
    holds = pop_has_node_key(lua, is_node);
  lua_pop(lua, 1);
  return holds;
}
