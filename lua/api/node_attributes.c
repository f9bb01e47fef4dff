// The attributes of nodes, and their registers.
#include "lua/api/fields.h"

#include <math.h>

ALWAYS_INLINE int32_t attribute_at(const Pool *pool, Node node, int32_t index) {
  if (!node || !has_attributes(pool, node)) return UNSET_ATTRIBUTE;
  return attributes_find(pool, node_attributes(pool, node), index);
}

ALWAYS_INLINE int return_value(Api api, int32_t value) {
  return value == UNSET_ATTRIBUTE ? api_return_nil(api) : api_return_integer(api, value);
}

ALWAYS_INLINE int32_t attribute_index(lua_State *lua, int index) {
  return (int32_t)api_below(lua, index, ATTRIBUTE_LIMIT, "an attribute");
}

int field_push_attribute(Api api, Node node) {
  return return_value(api, attribute_at(pool_of(api.lua), node, take_integer(api.lua, 2)));
}

// As in LuaTeX, nil sets it to 0.
void field_assign_attribute(Api api, Node node) {
  lua_State *const lua = api.lua;
  if (!node || !has_attributes(pool_of(lua), node)) return;
  api_need_attributes(lua);
  node_set_attribute(pool_of(lua), node, take_integer(lua, 2), take_integer(lua, 3));
}

ALWAYS_INLINE int api_get_attribute(Api api) {
  return field_push_attribute(api, take_node(api, 1, NODE_ONLY));
}

// (node, attribute, the value that it must have)
ALWAYS_INLINE int api_has_attribute(Api api) {
  const Node node = take_node(api, 1, NODE_ONLY);
  if (!node) return api_return_nil(api);
  const int32_t value = attribute_at(pool_of(api.lua), node, take_integer(api.lua, 2));
  const lua_Integer wanted = luaL_optinteger(api.lua, 3, UNSET_ATTRIBUTE);
  return return_value(api, wanted == value || wanted == UNSET_ATTRIBUTE ? value : UNSET_ATTRIBUTE);
}

static int api_set_attribute(Api api) {
  const Node node = take_node(api, 1, NODE_ONLY);
  if (node) need_arguments(api.lua, 3, 3);
  field_assign_attribute(api, node);
  return 0;
}

// Cut towards 0.
static int32_t checked_number(lua_State *lua, int index) {
  lua_pushnumber(lua, trunc(luaL_checknumber(lua, index)));
  const int32_t number = api_integer(lua, -1);
  lua_pop(lua, 1);
  return number;
}

// (node, attribute, the value that it must have): returns the value that it had.
static int api_unset_attribute(Api api) {
  lua_State *const lua = api.lua;
  const Node node = take_node(api, 1, NODE_ONLY);
  if (!node) return api_return_nil(api);
  need_arguments(lua, 2, 3);
  const int32_t index = checked_number(lua, 2);
  const int32_t wanted = lua_isnoneornil(lua, 3) ? UNSET_ATTRIBUTE : checked_number(lua, 3);
  if (!has_attributes(pool_of(lua), node)) return api_return_integer(api, 0);
  const int32_t value = attribute_at(pool_of(lua), node, index);
  if (value != UNSET_ATTRIBUTE && (wanted == value || wanted == UNSET_ATTRIBUTE))
    node_set_attribute(pool_of(lua), node, index, UNSET_ATTRIBUTE);
  return return_value(api, value);
}

static int api_find_attribute(Api api) {
  const int32_t index = take_integer(api.lua, 2);
  API_WALK(api.lua, node, take_list_node(api, 1, NODE_ONLY), NO_NODE) {
    const int32_t value = attribute_at(pool_of(api.lua), node, index);
    if (value == UNSET_ATTRIBUTE) continue;
    lua_pushinteger(api.lua, value);
    return 1 + api_push_node(api, node);
  }
  return 0;
}

static int api_current_attr(Api api) {
  if (api.direct || !lua_gettop(api.lua))
    return api_push_node(api, attributes_current(pool_of(api.lua)));
  api_doubt(api.lua, "node.current_attr takes no argument: LuaTeX warns, and does nothing");
  return 0;
}

static int api_getattributelist(Api api) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = take_node(api, 1, ANY_VALUE);
  return api_push_node(api,
                       node && has_attributes(pool, node) ? node_attributes(pool, node) : NO_NODE);
}

// (node, list): another node stands for its list, and true for the current one.
static int api_setattributelist(Api api) {
  Pool *const pool = pool_of(api.lua);
  const Node node = take_node(api, 1, ANY_VALUE);
  if (!node || !has_attributes(pool, node)) return 0;
  Node list = take_node(api, 2, ANY_VALUE);
  if (!list)
    list =
        lua_isboolean(api.lua, 2) && lua_toboolean(api.lua, 2) ? attributes_current(pool) : NO_NODE;
  else if (node_type(pool, list) != NODE_ATTRIBUTE_LIST)
    list = has_attributes(pool, list) ? node_attributes(pool, list) : NO_NODE;
  field_set_attributes(api.lua, node, list);
  return 0;
}

static int api_internal_get_attribute_register(Api api) {
  return api_return_integer(
      api, attributes_register(pool_of(api.lua), (uint32_t)attribute_index(api.lua, 1)));
}

// (index, value, global)
static int api_internal_set_attribute_register(Api api) {
  lua_State *const lua = api.lua;
  api_need_attributes(lua);
  attributes_assign(pool_of(lua), (uint32_t)attribute_index(lua, 1), api_integer(lua, 2),
                    lua_toboolean(lua, 3));
  return 0;
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(get_attribute) BOTH(has_attribute) BOTH(set_attribute) BOTH(unset_attribute)                \
  BOTH(find_attribute) BOTH(current_attr) DIRECT(getattributelist) DIRECT(setattributelist)                                                         \
  IN(internal, get_attribute_register) IN(internal, set_attribute_register)
// clang-format on
DEFINE_LIBRARY(node_attributes, FUNCTIONS)
