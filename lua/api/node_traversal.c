// The iterators. As in LuaTeX, each is stateless: its state is the head, and it goes on from the
// node that it gave last, so a loop may insert after that node or remove it.
#include "lua/api/fields.h"

enum { ANY_NODE = -1, ANY_BOX = -2, ANY_CHARACTER = -3, PROTECTED = 256 };

ALWAYS_INLINE bool matches(const Pool *pool, Node node, int32_t wanted) {
  if (wanted == ANY_CHARACTER)
    return node_is_glyph(pool, node) && glyph_subtype(pool, node) < PROTECTED;
  if (wanted == ANY_BOX) return node_type(pool, node) <= NODE_VLIST;
  return wanted == ANY_NODE || (int32_t)node_type(pool, node) == wanted;
}

// Attribute lists can be walked too, so a link need only be alive.
ALWAYS_INLINE Node advance(Api api, int32_t wanted) {
  lua_State *const lua = api.lua;
  Engine *const engine = script_of(lua)->engine;
  const Pool *const pool = &engine->pool;
  const Node last = take_node(api, 2, NODE_IF_NOT_NIL);
  Node node = last ? node_next(pool, last) : take_node(api, 1, ANY_VALUE);
  for (uint32_t skipped = 0; node; node = node_next(pool, node), skipped++) {
    if (UNLIKELY(!pool->live[node])) api_refuse_link(lua, node);
    if (matches(pool, node, wanted)) break;
    if (UNLIKELY(skipped > pool->high_water)) api_fail(lua, "corrupt node list: it is a cycle");
    engine->counters.nodes_walked++;
  }
  api_push_node(api, node);
  if (!api.direct && node && UNLIKELY(!pool->live[node])) api_refuse_link(lua, node);
  return node;
}

ALWAYS_INLINE int push_type_and_subtype(Api api, Node node) {
  lua_pushinteger(api.lua, node_type(pool_of(api.lua), node));
  return 1 + api_return_integer(api, any_subtype(pool_of(api.lua), node));
}

ALWAYS_INLINE int api_next_node(Api api) {
  const Node node = advance(api, ANY_NODE);
  return node ? 1 + push_type_and_subtype(api, node) : 1;
}

ALWAYS_INLINE int next_of_type(Api api, int32_t type) {
  const Node node = advance(api, type);
  return node ? 1 + api_return_integer(api, any_subtype(pool_of(api.lua), node)) : 1;
}

ALWAYS_INLINE int api_next_id(Api api) {
  return next_of_type(api, (int32_t)lua_tointegerx(api.lua, lua_upvalueindex(1), NULL));
}

ALWAYS_INLINE int next_glyph(Api api, int32_t wanted) {
  const Node glyph = advance(api, wanted);
  if (!glyph) return 1;
  const GlyphCode code = glyph_code(pool_of(api.lua), glyph);
  lua_pushinteger(api.lua, code_character(code));
  lua_pushinteger(api.lua, code_font(code));
  return 3;
}

ALWAYS_INLINE int api_next_glyph(Api api) {
  return next_glyph(api, NODE_GLYPH);
}

ALWAYS_INLINE int api_next_char(Api api) {
  return next_glyph(api, ANY_CHARACTER);
}

ALWAYS_INLINE int api_next_list(Api api) {
  const Node box = advance(api, ANY_BOX);
  if (!box) return 1;
  push_type_and_subtype(api, box);
  return 3 + api_push_node(api, box_list(pool_of(api.lua), box));
}

// After the iterator, pushes its state.
ALWAYS_INLINE int start(Api api, Node head) {
  api_push_node(api, head);
  return 2 + api_return_nil(api);
}

#define DECLARE_ITERATOR(name)                                                                     \
  static int enter_node_##name(lua_State *lua);                                                    \
  static int enter_direct_##name(lua_State *lua);
#define TRAVERSER(name, iterator)                                                                  \
  DECLARE_ITERATOR(iterator)                                                                       \
  ALWAYS_INLINE int api_##name(Api api) {                                                          \
    const Node head = take_node(api, 1, NODE_OR_NIL);                                              \
    lua_pushcfunction(api.lua, api.direct ? enter_direct_##iterator : enter_node_##iterator);      \
    return start(api, head);                                                                       \
  }

TRAVERSER(traverse, next_node)
TRAVERSER(traverse_glyph, next_glyph)
TRAVERSER(traverse_char, next_char)
TRAVERSER(traverse_list, next_list)
DECLARE_ITERATOR(next_id)

// The closure for each type is made once.
static int api_traverse_id(Api api) {
  lua_State *const lua = api.lua;
  const Node head = take_node(api, 2, NODE_OR_NIL);
  if (!head && !lua_isnil(lua, 2))
    api_doubt(lua, "traverse_id gives no iterator unless its list is a node or nil");
  if (!head && !lua_isnil(lua, 2)) return 0;
  // LuaTeX takes the last argument but one, and no type's name.
  // With a surplus argument that is the list, and so 0: harmless where boxes were asked for.
  const bool asks_for_boxes = lua_isnumber(lua, 1) && !lua_tointeger(lua, 1);
  const int type_index = asks_for_boxes && lua_isuserdata(lua, -2) ? 1 : lua_gettop(lua) - 1;
  const uint32_t given = head ? (uint32_t)take_integer(lua, type_index) : 0;
  const lua_Integer type = given < NODE_TYPE_COUNT ? given : NODE_TYPE_COUNT;
  const lua_Integer key = 1 + 2 * type + api.direct;
  push_table(lua, TABLE_ITERATORS);
  if (lua_rawgeti(lua, -1, key) == LUA_TNIL) {
    lua_pushinteger(lua, type);
    lua_pushcclosure(lua, api.direct ? enter_direct_next_id : enter_node_next_id, 1);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -4, key);
  }
  return start(api, head);
}

// lua/library takes the iterators themselves out of the tables again.
// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(traverse) BOTH(traverse_id) BOTH(traverse_glyph) BOTH(traverse_char) BOTH(traverse_list)    \
  BOTH(next_node) BOTH(next_id) BOTH(next_glyph) BOTH(next_char) BOTH(next_list)
// clang-format on
DEFINE_LIBRARY(node_traversal, FUNCTIONS)
