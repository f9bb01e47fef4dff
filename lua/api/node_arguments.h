// The arguments of node functions, taken as LuaTeX takes them. It makes none or 0 of most values
// that it cannot use; see api_doubt.
#pragma once

#include "lua/api/api.h"

// What a function of the userdata API demands of an argument. The direct API demands nothing.
typedef enum {
  ANY_VALUE,
  NODE_OR_OTHER_TYPE, // anything but a userdata that is no node
  NODE_OR_NIL,        // neither false nor left out
  NODE_IF_NOT_NIL,    // it may be left out
  NODE_IF_GIVEN,      // it may be left out, but not be nil
  NODE_ONLY,
} Demand;

// For an argument that is no usable node. Returns only if it may stand for none.
void judge_odd_node(Api api, int index, Demand demand);

// A live node of any type, or none.
ALWAYS_INLINE Node take_node(Api api, int index, Demand demand) {
  const uint64_t handle = api_handle(api, index);
  if (UNLIKELY(!pool_is_live(pool_of(api.lua), handle))) judge_odd_node(api, index, demand);
  return (Node)handle;
}

// A live node that may stand in a list, which attribute nodes may not; or none.
ALWAYS_INLINE Node take_list_node(Api api, int index, Demand demand) {
  const uint64_t handle = api_handle(api, index);
  if (UNLIKELY(!is_list_node(pool_of(api.lua), handle))) judge_odd_node(api, index, demand);
  return (Node)handle;
}

// A live node of this type; none for any other.
ALWAYS_INLINE Node take_node_of_type(Api api, int index, NodeType type) {
  const Node node = take_node(api, index, NODE_OR_OTHER_TYPE);
  return node && node_type(pool_of(api.lua), node) == type ? node : NO_NODE;
}

// Some direct functions give 0, which is true, in place of nil.
ALWAYS_INLINE int push_node_or_zero(Api api, Node node) {
  return api.direct ? api_return_integer(api, node) : api_push_node(api, node);
}

int32_t take_odd_number(lua_State *lua, int index, bool rounds);

// As api_number, but any value that is no number is 0.
ALWAYS_INLINE int32_t take_number(lua_State *lua, int index, bool rounds) {
  return api_number_by(lua, index, rounds, take_odd_number);
}

ALWAYS_INLINE int32_t take_integer(lua_State *lua, int index) {
  return take_number(lua, index, false);
}

// A number from 0 up to, but without, `limit`.
ALWAYS_INLINE uint32_t take_below(lua_State *lua, int index, uint32_t limit, const char *what) {
  const uint32_t value = (uint32_t)take_integer(lua, index);
  return LIKELY(value < limit) ? value : api_below(lua, index, limit, what);
}

// A glue_set.
float take_ratio(lua_State *lua, int index);

// Directions, by their name, such as "TLT", or their number. The vertical ones are refused.
const char *direction_name(uint32_t direction);
uint8_t direction_named(lua_State *lua, const char *name);
uint8_t take_direction_name(lua_State *lua, int index);
uint8_t take_direction_number(lua_State *lua, int index);

// Raises an error unless the function has from `fewest` to `most` arguments.
ALWAYS_INLINE void need_arguments(lua_State *lua, int fewest, int most) {
  const int count = lua_gettop(lua);
  if (UNLIKELY(count < fewest || count > most))
    api_fail(lua, "too %s arguments: the function takes %d, and got %d",
             count < fewest ? "few" : "many", count < fewest ? fewest : most, count);
}

// For a list that LuaTeX walks up to `end`, with no test for its running out first.
void need_end_in_list(lua_State *lua, Node list, Node end);
