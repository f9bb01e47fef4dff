// The attributes of nodes, and their registers.
#include "lua/api/fields.h"

ALWAYS_INLINE int32_t attribute_at(const Pool *pool, Node node, int32_t index) {
  if (!node || type_is_attribute(node_type(pool, node))) return UNSET_ATTRIBUTE;
  return attributes_find(pool, node_attributes(pool, node), index);
}

ALWAYS_INLINE int return_value(Api api, int32_t value) {
  return value == UNSET_ATTRIBUTE ? api_return_nil(api) : api_return_integer(api, value);
}

ALWAYS_INLINE int32_t attribute_index(lua_State *lua, int index) {
  return (int32_t)api_below(lua, index, ATTRIBUTE_LIMIT, "an attribute");
}

ALWAYS_INLINE int32_t argument_value(Api api) {
  return attribute_at(pool_of(api.lua), api_optional_node(api, 1), api_integer(api.lua, 2));
}

// The attribute's value, unless a third argument asks for another.
ALWAYS_INLINE int32_t wanted_value(Api api) {
  const int32_t value = argument_value(api);
  if (value == UNSET_ATTRIBUTE || lua_isnoneornil(api.lua, 3)) return value;
  const int32_t wanted = api_integer(api.lua, 3);
  return wanted == value || wanted == UNSET_ATTRIBUTE ? value : UNSET_ATTRIBUTE;
}

ALWAYS_INLINE int api_get_attribute(Api api) {
  return return_value(api, argument_value(api));
}

ALWAYS_INLINE int api_has_attribute(Api api) {
  return return_value(api, wanted_value(api));
}

static int api_set_attribute(Api api) {
  lua_State *const lua = api.lua;
  const Node node = api_optional_list_node(api, 1);
  api_need_attributes(lua);
  if (node) node_set_attribute(pool_of(lua), node, attribute_index(lua, 2), api_integer(lua, 3));
  return 0;
}

static int api_unset_attribute(Api api) {
  const int32_t value = wanted_value(api);
  if (value != UNSET_ATTRIBUTE)
    node_set_attribute(pool_of(api.lua), api_node(api, 1), api_integer(api.lua, 2),
                       UNSET_ATTRIBUTE);
  return return_value(api, value);
}

static int api_find_attribute(Api api) {
  const int32_t index = api_integer(api.lua, 2);
  API_WALK(api.lua, node, api_optional_list_node(api, 1), NO_NODE) {
    const int32_t value = attribute_at(pool_of(api.lua), node, index);
    if (value == UNSET_ATTRIBUTE) continue;
    lua_pushinteger(api.lua, value);
    return 1 + api_push_node(api, node);
  }
  return 0;
}

static int api_current_attr(Api api) {
  return api_push_node(api, attributes_current(pool_of(api.lua)));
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
  BOTH(find_attribute) BOTH(current_attr)                                                          \
  IN(internal, get_attribute_register) IN(internal, set_attribute_register)
// clang-format on
DEFINE_LIBRARY(node_attributes, FUNCTIONS)
