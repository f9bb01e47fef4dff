// What every API function is built from: node handles, numbers, links and registration.
//
// A direct node is its handle as an integer. A userdata node is, as in LuaTeX, a new object around
// that number at each fetch. Either may be stale or forged, and so may any link: a node is read
// only after one of the functions here has found it alive. Anything that makes Lua allocate, as
// pushing a userdata node does, may run a finaliser, after which that knowledge is gone.
#pragma once

#include "lua/runtime/state.h"

// One body serves both node APIs; `direct` is a constant wherever the body is inlined.
typedef struct {
  lua_State *lua;
  bool direct;
} Api;

// Raises an error at the nearest line of a plugin.
noreturn void api_fail(lua_State *lua, const char *format, ...) PRINTF_LIKE(2);
// The same for what ends a LuaTeX run at once. The checker hears of it in spite of any pcall.
noreturn void api_die(lua_State *lua, const char *format, ...) PRINTF_LIKE(2);
// For a mistake that LuaTeX passes over in silence: an error under the checker, else nothing.
void api_doubt(lua_State *lua, const char *format, ...) PRINTF_LIKE(2);
// If the message on top names a line of lua/library, pushes one that names the plugin's instead.
void api_relocate_error(lua_State *lua);
noreturn void api_refuse_handle(Api api, int index, uint64_t handle, bool freeing);
noreturn void api_refuse_link(lua_State *lua, Node node);
noreturn void api_refuse_prev(lua_State *lua);

ALWAYS_INLINE bool is_list_node(const Pool *pool, uint64_t handle) {
  return pool_is_live(pool, handle) && !type_is_attribute(node_type(pool, (Node)handle));
}

// Unchecked; 0 for a value of another type.
ALWAYS_INLINE uint64_t api_handle(Api api, int index) {
  lua_State *const lua = api.lua;
  if (api.direct) return (uint64_t)lua_tointegerx(lua, index, NULL);
  const Node *const object = lua_touserdata(lua, index);
  if (!object || !lua_getmetatable(lua, index)) return NO_NODE;
  const bool is_node = lua_topointer(lua, -1) == script_of(lua)->node_methods;
  lua_pop(lua, 1);
  return LIKELY(is_node) ? *object : NO_NODE;
}

// Whether the value is a userdata node, alive or not.
ALWAYS_INLINE bool is_userdata_node(lua_State *lua, int index) {
  return api_handle((Api){lua, false}, index) != NO_NODE;
}

ALWAYS_INLINE Node api_node(Api api, int index) {
  const uint64_t handle = api_handle(api, index);
  if (UNLIKELY(!pool_is_live(pool_of(api.lua), handle)))
    api_refuse_handle(api, index, handle, false);
  return (Node)handle;
}

// A live node that may stand in a list, which attribute nodes may not; or none for nil or false.
ALWAYS_INLINE Node api_optional_list_node(Api api, int index) {
  const uint64_t handle = api_handle(api, index);
  if (UNLIKELY(!is_list_node(pool_of(api.lua), handle)) &&
      (handle || (lua_toboolean(api.lua, index) && !(api.direct && lua_isinteger(api.lua, index)))))
    api_refuse_handle(api, index, handle, false);
  return (Node)handle;
}

ALWAYS_INLINE Node api_list_node(Api api, int index) {
  const uint64_t handle = api_handle(api, index);
  if (UNLIKELY(!is_list_node(pool_of(api.lua), handle)))
    api_refuse_handle(api, index, handle, false);
  return (Node)handle;
}

void push_userdata_node(lua_State *lua, Node node);

// Pushes nil for none. These all return the number of values pushed.
ALWAYS_INLINE int api_push_node(Api api, Node node) {
  if (!node)
    lua_pushnil(api.lua);
  else if (api.direct)
    lua_pushinteger(api.lua, node);
  else
    push_userdata_node(api.lua, node);
  return 1;
}

ALWAYS_INLINE int api_return_nil(Api api) {
  lua_pushnil(api.lua);
  return 1;
}

ALWAYS_INLINE int api_return_integer(Api api, lua_Integer value) {
  lua_pushinteger(api.lua, value);
  return 1;
}

ALWAYS_INLINE int api_return_boolean(Api api, bool value) {
  lua_pushboolean(api.lua, value);
  return 1;
}

int32_t api_convert_number(lua_State *lua, int index, bool rounds);

// Anything but a 32-bit integer is left to `convert`.
ALWAYS_INLINE int32_t api_number_by(lua_State *lua, int index, bool rounds,
                                    int32_t (*convert)(lua_State *lua, int index, bool rounds)) {
  int is_integer = 0;
  const lua_Integer value = lua_tointegerx(lua, index, &is_integer);
  return LIKELY(is_integer && value == (int32_t)value) ? (int32_t)value
                                                       : convert(lua, index, rounds);
}

// As in LuaTeX, nil is 0, and a fraction is rounded in a dimension but is 0 elsewhere.
ALWAYS_INLINE int32_t api_number(lua_State *lua, int index, bool rounds) {
  return api_number_by(lua, index, rounds, api_convert_number);
}

ALWAYS_INLINE int32_t api_integer(lua_State *lua, int index) {
  return api_number(lua, index, false);
}

ALWAYS_INLINE scaled api_dimension(lua_State *lua, int index) {
  return api_number(lua, index, true);
}

// A number from 0 up to, but without, `limit`.
ALWAYS_INLINE uint32_t api_below(lua_State *lua, int index, uint32_t limit, const char *what) {
  const int32_t value = api_integer(lua, index);
  if (UNLIKELY((uint32_t)value >= limit))
    api_fail(lua, "%s must be from 0 to %u, not %d", what, limit - 1, value);
  return (uint32_t)value;
}

// To be called before each write of a link.
ALWAYS_INLINE void api_note_link(lua_State *lua, Node owner, FieldName link, Node target) {
  script_of(lua)->edits++;
  WATCH(lua, linking, lua, owner, link, target);
}

ALWAYS_INLINE void api_set_next(lua_State *lua, Node node, Node next) {
  api_note_link(lua, node, FIELD_next, next);
  node_set_next(pool_of(lua), node, next);
}

// Does nothing where lists are singly linked.
ALWAYS_INLINE void api_set_prev(lua_State *lua, Node node, Node prev) {
  if (!pool_has_back_links(pool_of(lua))) return;
  api_note_link(lua, node, FIELD_prev, prev);
  node_set_prev(pool_of(lua), node, prev);
}

ALWAYS_INLINE void api_couple(lua_State *lua, Node before, Node after) {
  api_set_next(lua, before, after);
  if (after) api_set_prev(lua, after, before);
}

// The link as it stands, which may be stale.
ALWAYS_INLINE Node api_prev(lua_State *lua, Node node) {
  const Pool *const pool = pool_of(lua);
  if (UNLIKELY(!pool_has_back_links(pool))) api_refuse_prev(lua);
  return type_is_attribute(node_type(pool, node)) ? NO_NODE : node_prev(pool, node);
}

// Follows a link that may be stale: the result is a list node, or none.
ALWAYS_INLINE Node api_follow(lua_State *lua, Node link) {
  const Pool *const pool = pool_of(lua);
  if (link && UNLIKELY(!pool->live[link] || type_is_attribute(node_type(pool, link))))
    api_refuse_link(lua, link);
  return link;
}

// The next node in a walk that Lua does not see. `steps` starts at 0, and tells a cycle.
ALWAYS_INLINE Node api_step(lua_State *lua, Node node, uint64_t *steps) {
  Engine *const engine = script_of(lua)->engine;
  engine->counters.nodes_walked++;
  if (UNLIKELY(++*steps > engine->pool.high_water))
    api_fail(lua, "corrupt node list: the list is a cycle");
  return api_follow(lua, node_next(&engine->pool, node));
}

// A `for` over the nodes from `first`, which is a list node or none, up to `end`.
#define API_WALK(lua, node, first, end)                                                            \
  for (uint64_t steps = 0, once = 1; once; once = 0)                                               \
    for (Node node = (first); (node) && (node) != (end); (node) = api_step(lua, node, &steps))

// The last node of a list, or none.
Node api_find_tail(lua_State *lua, Node list);
// The node before `node`, from its back link if that is right, else by a walk from `head`.
Node api_find_before(lua_State *lua, Node head, Node node);
const char *api_type_name(lua_State *lua, NodeType type);

// Lua fills a table's hash to the brim, where many look-ups follow a chain. Plugins look into the
// globals and libraries in their inner loops, so those get room for this many keys.
enum { LOOSE_TABLE_KEYS = 512 };

// For the table on top of the stack.
void set_integer_field(lua_State *lua, const char *name, lua_Integer value);
void set_text_field(lua_State *lua, const char *name, const char *text);
// Pushes one of the functions that lua/library defines for C.
void push_internal(lua_State *lua, const char *name);

// Registration. A file lists its functions in a macro, FUNCTIONS(BOTH, DIRECT, IN), with rows
//   BOTH(name)       api_NAME is node.NAME and node.direct.NAME
//   DIRECT(name)     api_NAME is node.direct.NAME
//   IN(table, name)  api_TABLE_NAME is TABLE.NAME; `internal` is the table that lua/library gets
// and ends with DEFINE_LIBRARY(its name in LIBRARIES, FUNCTIONS).

typedef struct {
  const char *table, *name;
  lua_CFunction function;
} ApiFunction;

typedef struct {
  const ApiFunction *functions;
  size_t count;
} Library;

// The function that a watcher was told of; NULL for a slot that is not in use.
const ApiFunction *api_function_at(uint32_t slot);
void api_open(lua_State *lua);

ALWAYS_INLINE Api api_enter(lua_State *lua, uint32_t slot, bool direct) {
  Script *const script = script_of(lua);
  script->running = lua;
  script->calls[slot]++;
  script->engine->counters.lua_calls++;
  WATCH(lua, calling, lua, slot);
  return (Api){lua, direct};
}

#define API_SLOT_BOTH(name) SLOT_node_##name, SLOT_direct_##name,
#define API_SLOT_DIRECT(name) SLOT_direct_##name,
#define API_SLOT_IN(table, name) SLOT_##table##_##name,

#define API_ENTRY(entry, body, direct)                                                             \
  static int enter_##entry(lua_State *lua) {                                                       \
    return body(api_enter(lua, FIRST_SLOT + SLOT_##entry, direct));                                \
  }
#define API_ENTRY_BOTH(name) API_ENTRY(node_##name, api_##name, false) API_ENTRY_DIRECT(name)
#define API_ENTRY_DIRECT(name) API_ENTRY(direct_##name, api_##name, true)
#define API_ENTRY_IN(table, name) API_ENTRY(table##_##name, api_##table##_##name, false)

#define API_ROW_BOTH(name) API_ROW_IN(node, name) API_ROW_DIRECT(name)
#define API_ROW_DIRECT(name) {"node.direct", #name, enter_direct_##name},
#define API_ROW_IN(table, name) {#table, #name, enter_##table##_##name},

#define DEFINE_LIBRARY(library, LIST)                                                              \
  enum { FIRST_SLOT = LIBRARY_##library * LIBRARY_SLOTS };                                         \
  enum { LIST(API_SLOT_BOTH, API_SLOT_DIRECT, API_SLOT_IN) SLOT_COUNT };                           \
  _Static_assert((int)SLOT_COUNT <= (int)LIBRARY_SLOTS, "too many functions in one library");      \
  LIST(API_ENTRY_BOTH, API_ENTRY_DIRECT, API_ENTRY_IN)                                             \
  static const ApiFunction functions[] = {LIST(API_ROW_BOTH, API_ROW_DIRECT, API_ROW_IN)};         \
  const Library library##_library = {functions, SLOT_COUNT};

#define AS_LIBRARY_DECLARATION(name) extern const Library name##_library;
LIBRARIES(AS_LIBRARY_DECLARATION)
