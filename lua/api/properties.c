#include "lua/api/properties.h"

#include "lua/api/node_arguments.h"

static bool has_property(const Script *script, Node node) {
  const bool found = lua_rawgeti(script->properties, 1, node) != LUA_TNIL;
  lua_settop(script->properties, 1);
  return found;
}

// Clearing an entry that exists allocates nothing, so this is safe outside a protected call.
static bool forget(void *context, Node node) {
  const Script *const script = context;
  if (has_property(script, node)) {
    lua_pushnil(script->properties);
    lua_rawseti(script->properties, 1, node);
  }
  const NodeObserver *const next = script->watcher ? &script->watcher->nodes : NULL;
  return next && next->freeing && next->freeing(next->context, node);
}

static void note_copy(void *context, Node original, Node copy) {
  Script *const script = context;
  if (script->notes_copies && has_property(script, original) &&
      !ARRAY_PUSH(&script->copies, (CopiedNode){original, copy}))
    pool_out_of_memory(&script->engine->pool);
  const NodeObserver *const next = script->watcher ? &script->watcher->nodes : NULL;
  if (next && next->copied) next->copied(next->context, original, copy);
}

// Nodes are watched only from the first use of the table on.
static void push_properties(lua_State *lua) {
  Script *const script = script_of(lua);
  if (UNLIKELY(!script->properties)) {
    // Lua indexes an array far faster than a hash, and a few pages' handles fit in this one.
    enum { ARRAY_HANDLES = 1 << 17 };
    lua_createtable(lua, ARRAY_HANDLES, 0);
    lua_rawseti(lua, LUA_REGISTRYINDEX, script->tables[TABLE_PROPERTIES]);
    lua_State *const thread = lua_newthread(lua);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    push_table(thread, TABLE_PROPERTIES);
    script->properties = thread;
    script->engine->pool.observer = (NodeObserver){script, note_copy, forget};
  }
  push_table(lua, TABLE_PROPERTIES);
}

void properties_give_to_copies(lua_State *lua) {
  Script *const script = script_of(lua);
  push_table(lua, TABLE_PROPERTIES);
  while (script->copies.count) {
    const CopiedNode pair = script->copies.items[--script->copies.count];
    if (lua_rawgeti(lua, -1, pair.original) == LUA_TTABLE && script->inherits_properties) {
      lua_newtable(lua);
      lua_createtable(lua, 0, 1);
      lua_rotate(lua, -3, -1);
      lua_setfield(lua, -2, "__index");
      lua_setmetatable(lua, -2);
    }
    lua_rawseti(lua, -2, pair.copy);
  }
  lua_pop(lua, 1);
}

static int api_getproperty(Api api) {
  const Node node = take_node(api, 1, NODE_ONLY);
  push_properties(api.lua);
  lua_rawgeti(api.lua, -1, node);
  return 1;
}

static int api_setproperty(Api api) {
  const Node node = take_node(api, 1, NODE_ONLY);
  if (!node) return 0;
  lua_settop(api.lua, 2);
  push_properties(api.lua);
  lua_insert(api.lua, 2);
  lua_rawseti(api.lua, 2, node);
  return 0;
}

// The metamethods of the table that the userdata API gives.
static int api_internal_index_properties(Api api) {
  if (lua_gettop(api.lua)) lua_remove(api.lua, 1);
  return api_getproperty(api);
}

static int api_internal_assign_properties(Api api) {
  if (lua_gettop(api.lua)) lua_remove(api.lua, 1);
  return api_setproperty(api);
}

static int api_get_properties_table(Api api) {
  push_properties(api.lua);
  return 1;
}

static int api_flush_properties_table(Api api) {
  lua_State *const lua = api.lua;
  lua_settop(lua, 0);
  push_properties(lua);
  for (lua_pushnil(lua); lua_next(lua, 1); lua_rawset(lua, 1)) {
    lua_copy(lua, -2, -1);
    lua_pushnil(lua);
  }
  // A new key makes Lua give up the large array, which each further call would have to search.
  lua_pushboolean(lua, true);
  lua_rawseti(lua, 1, NO_NODE);
  lua_pushnil(lua);
  lua_rawseti(lua, 1, NO_NODE);
  return 1;
}

// (copies get properties, through a metatable)
static int api_set_properties_mode(Api api) {
  Script *const script = script_of(api.lua);
  if (lua_isboolean(api.lua, 1)) script->copies_properties = lua_toboolean(api.lua, 1);
  if (lua_isboolean(api.lua, 2)) script->inherits_properties = lua_toboolean(api.lua, 2);
  return 0;
}

#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(getproperty)                                                                                \
  BOTH(setproperty)                                                                                \
  DIRECT(get_properties_table)                                                                     \
  BOTH(set_properties_mode)                                                                        \
  BOTH(flush_properties_table) IN(internal, index_properties) IN(internal, assign_properties)
DEFINE_LIBRARY(properties, FUNCTIONS)
