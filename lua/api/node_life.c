// Making, copying, freeing and naming nodes.
#include "lua/api/fields.h"
#include "lua/api/properties.h"
#include "lua/runtime/doomed.h"
#include "lua/runtime/soundness.h"

// -1 for a value that is neither a number nor the name of a type.
static int32_t type_argument(lua_State *lua) {
  if (lua_type(lua, 1) == LUA_TNUMBER) return api_integer(lua, 1);
  if (lua_type(lua, 1) != LUA_TSTRING) return -1;
  push_table(lua, TABLE_TYPES);
  lua_pushvalue(lua, 1);
  const int32_t type = lua_rawget(lua, -2) == LUA_TNUMBER ? api_integer(lua, -1) : -1;
  lua_pop(lua, 2);
  return type;
}

static uint32_t subtype_argument(lua_State *lua, int32_t type) {
  if (lua_type(lua, 2) != LUA_TSTRING) {
    if (type == NODE_WHATSIT && lua_type(lua, 2) != LUA_TNUMBER)
      api_fail(lua, "node.new: a whatsit needs a subtype");
    return take_below(lua, 2, SUBTYPE_LIMIT, "a subtype");
  }
  push_table(lua, TABLE_SUBTYPES);
  if (lua_rawgeti(lua, -1, type) == LUA_TTABLE) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, -2) == LUA_TNUMBER) return api_below(lua, -1, SUBTYPE_LIMIT, "a subtype");
  }
  if (type == NODE_WHATSIT) api_fail(lua, "node.new: unknown whatsit '%s'", lua_tostring(lua, 2));
  return 0;
}

static noreturn void refuse_type(lua_State *lua, int32_t type) {
  enum { LAST_COMMON_WHATSIT = 8, LAST_WHATSIT = 32 };
  const lua_Integer number = lua_type(lua, 2) == LUA_TNUMBER ? lua_tointeger(lua, 2) : 0;
  if (type == NODE_WHATSIT &&
      (number > LAST_WHATSIT || (number > LAST_COMMON_WHATSIT && number < WHATSIT_PDF_LITERAL)))
    api_fail(lua, "node.new: unknown whatsit %s", lua_tostring(lua, 2));
  if (type == NODE_WHATSIT)
    api_fail(lua, "node.new: the whatsit '%s' is not supported by tsbench", lua_tostring(lua, 2));
  if (type < 0 || type >= NODE_RUN)
    api_fail(lua, "node.new: unknown node type '%s'", luaL_tolstring(lua, 1, NULL));
  api_fail(lua, "node.new: %s nodes are not supported by tsbench",
           api_type_name(lua, (NodeType)type));
}

ALWAYS_INLINE int api_new(Api api) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  const int32_t type = type_argument(lua);
  const uint32_t subtype = subtype_argument(lua, type);
  if (UNLIKELY((uint32_t)type >= NODE_TYPE_COUNT || type_is_attribute((NodeType)type) ||
               !shape_fields(shape_of((uint32_t)type, subtype))))
    refuse_type(lua, type);
  const bool is_bare = type == NODE_GLUE_SPEC || type == NODE_TEMP;
  const Node node = node_make(pool, (NodeType)type, (uint16_t)subtype,
                              is_bare ? NO_NODE : attributes_current(pool));
  if (type == NODE_GLYPH)
    glyph_set_rules(pool, node, (WordRules){.left_minimum = 1, .right_minimum = 1});
  if (UNLIKELY(type == NODE_DIR)) script_of(lua)->engine->hooks.has_directions = true;
  WATCH(lua, made, lua, node);
  return api_push_node(api, node);
}

ALWAYS_INLINE bool owns_lists(const Pool *pool, Node node) {
  Node lists[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, node, lists);
  for (uint32_t index = 0; index < count; index++)
    if (lists[index]) return true;
  return false;
}

ALWAYS_INLINE int api_copy(Api api) {
  Script *const script = script_of(api.lua);
  Pool *const pool = pool_of(api.lua);
  const Node node = take_list_node(api, 1, NODE_OR_NIL);
  if (!node) return api_return_nil(api);
  if (owns_lists(pool, node)) {
    soundness_start(script);
    soundness_check(script, node, node_next(pool, node) == node ? NO_NODE : node_next(pool, node),
                    CHECK_DEEP);
  }
  properties_start_copy(script);
  const Node copy = node_copy(pool, node);
  properties_finish_copy(api.lua);
  return api_push_node(api, copy);
}

static int api_copy_list(Api api) {
  Script *const script = script_of(api.lua);
  Pool *const pool = pool_of(api.lua);
  const Node list = take_list_node(api, 1, NODE_OR_NIL);
  if (!list) return api_return_nil(api);
  const Node end = take_node(api, 2, NODE_IF_NOT_NIL);
  need_end_in_list(api.lua, list, end);
  const uint64_t copied = pool->copied;
  soundness_start(script);
  soundness_check(script, list, end, CHECK_DEEP);
  properties_start_copy(script);
  const Node copy = list_copy(pool, list, end);
  script->fresh_copy = script->met_unfit_disc ? NO_NODE : copy;
  script->edits_at_copy = script->edits;
  script->engine->counters.nodes_walked += pool->copied - copied;
  properties_finish_copy(api.lua);
  return push_node_or_zero(api, copy);
}

ALWAYS_INLINE Node node_to_free(Api api) {
  const uint64_t handle = api_handle(api, 1);
  if (LIKELY(is_list_node(pool_of(api.lua), handle))) return (Node)handle;
  if (handle) api_refuse_handle(api, 1, handle, true);
  return take_node(api, 1, NODE_IF_NOT_NIL);
}

// Returns the node that followed it.
ALWAYS_INLINE Node free_argument(Api api) {
  const Node node = node_to_free(api);
  if (!node) return NO_NODE;
  const Node next = node_next(pool_of(api.lua), node);
  node_set_next(pool_of(api.lua), node, NO_NODE);
  doomed_add(api.lua, node);
  return next;
}

ALWAYS_INLINE int api_free(Api api) {
  return api_push_node(api, free_argument(api));
}

ALWAYS_INLINE int api_flush_node(Api api) {
  free_argument(api);
  return 0;
}

static int api_flush_list(Api api) {
  const Node list = node_to_free(api);
  if (list) doomed_add(api.lua, list);
  return 0;
}

static int api_todirect(Api api) {
  if (is_userdata_node(api.lua, 1))
    return api_return_integer(api, (lua_Integer)api_handle((Api){api.lua, false}, 1));
  if (lua_type(api.lua, 1) != LUA_TNUMBER) return api_return_nil(api);
  lua_settop(api.lua, 1);
  return 1;
}

// Passes any other value through, even 0.
static int api_tonode(Api api) {
  const uint64_t handle = api_handle(api, 1);
  if (handle >> 32) api_refuse_handle(api, 1, handle, false);
  if (handle) return api_push_node((Api){api.lua, false}, (Node)handle);
  lua_settop(api.lua, 1);
  return 1;
}

static int api_is_direct(Api api) {
  if (lua_type(api.lua, 1) != LUA_TNUMBER) return api_return_boolean(api, false);
  lua_settop(api.lua, 1);
  return 1;
}

static int api_is_node(Api api) {
  if (!is_userdata_node(api.lua, 1)) return api_return_boolean(api, false);
  if (!api.direct) return api_todirect(api);
  lua_settop(api.lua, 1);
  return 1;
}

static int api_internal_same_node(Api api) {
  return api_return_boolean(api, api_handle(api, 1) == api_handle(api, 2));
}

static int look_up_type(Api api, int key_type) {
  if (lua_type(api.lua, 1) != key_type) return api_return_nil(api);
  push_table(api.lua, TABLE_TYPES);
  lua_pushvalue(api.lua, 1);
  lua_rawget(api.lua, -2);
  return 1;
}

static int api_node_id(Api api) {
  return look_up_type(api, LUA_TSTRING);
}

static int api_node_type(Api api) {
  if (!is_userdata_node(api.lua, 1)) return look_up_type(api, LUA_TNUMBER);
  lua_pushliteral(api.lua, "node");
  return 1;
}

static const char *link_text(Node node, char text[static 12]) {
  snprintf(text, 12, node ? "%u" : "nil", node);
  return text;
}

static int api_tostring(Api api) {
  const Pool *const pool = pool_of(api.lua);
  const uint64_t handle = api_handle(api, 1);
  if (!handle) return api_push_node(api, take_node(api, 1, NODE_ONLY));
  if (!pool_is_live(pool, handle)) {
    lua_pushfstring(api.lua, "<node %I : freed>", (lua_Integer)handle);
    return 1;
  }
  const Node node = (Node)handle;
  char prev[12], next[12], text[128];
  snprintf(text, sizeof text, "<%s %6s < %6u > %6s : %s %u>", api.direct ? "direct" : "node",
           link_text(pool_has_back_links(pool) ? api_prev(api.lua, node) : NO_NODE, prev), node,
           link_text(node_next(pool, node), next), api_type_name(api.lua, node_type(pool, node)),
           any_subtype(pool, node));
  lua_pushstring(api.lua, text);
  return 1;
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(new) BOTH(copy) BOTH(copy_list) BOTH(free) BOTH(flush_node) BOTH(flush_list)                \
  DIRECT(todirect) DIRECT(tonode) DIRECT(is_direct) BOTH(is_node) BOTH(tostring)                   \
  IN(node, id) IN(node, type) IN(internal, same_node)
// clang-format on
DEFINE_LIBRARY(node_life, FUNCTIONS)
