// The bulk API: one call for a whole list. tsbench-bulk.lua is its twin for LuaTeX.
//
// Arrays are read and written raw, so no Lua code runs, and no node can go, during a walk.
#include "lua/api/fields.h"
#include "lua/api/properties.h"
#include "lua/runtime/soundness.h"

enum { HEAD = 1, FIELD = 2, VALUES = 3, TEMPLATES = 2 };

typedef enum {
  READ_NODE,
  READ_ID,
  READ_SUBTYPE,
  READ_CHAR,
  READ_FONT,
  READ_ATTRIBUTE,
  READ_OTHER
} Reading;

static Reading reading_of(lua_State *lua) {
  if (lua_type(lua, FIELD) == LUA_TNUMBER) return READ_ATTRIBUTE;
  if (!strcmp(luaL_checkstring(lua, FIELD), "node")) return READ_NODE;
  switch (api_field_name(lua, FIELD)) {
  case FIELD_id: return READ_ID;
  case FIELD_subtype: return READ_SUBTYPE;
  case FIELD_char: return READ_CHAR;
  case FIELD_font: return READ_FONT;
  default: return READ_OTHER;
  }
}

// `key` is a FieldName or an attribute.
ALWAYS_INLINE void push_reading(Api api, const Pool *pool, Node node, Reading reading,
                                uint32_t key) {
  lua_State *const lua = api.lua;
  if (reading == READ_NODE) {
    lua_pushinteger(lua, node);
  } else if (reading == READ_ID) {
    lua_pushinteger(lua, node_type(pool, node));
  } else if (reading == READ_SUBTYPE) {
    lua_pushinteger(lua, any_subtype(pool, node));
  } else if (reading == READ_ATTRIBUTE) {
    const int32_t value = attributes_find(pool, node_attributes(pool, node), (int32_t)key);
    value == UNSET_ATTRIBUTE ? lua_pushboolean(lua, false) : lua_pushinteger(lua, value);
  } else if (reading == READ_OTHER) {
    field_push(api, node, key);
    if (!lua_isnil(lua, -1)) return;
    lua_pop(lua, 1);
    lua_pushboolean(lua, false);
  } else if (!node_is_glyph(pool, node)) {
    lua_pushboolean(lua, false);
  } else {
    lua_pushinteger(lua,
                    reading == READ_CHAR ? glyph_character(pool, node) : glyph_font(pool, node));
  }
}

ALWAYS_INLINE lua_Integer read_list(Api api, Node head, Reading reading, uint32_t key) {
  const Pool *const pool = pool_of(api.lua);
  lua_Integer count = 0;
  API_WALK(api.lua, node, head, NO_NODE) {
    push_reading(api, pool, node, reading, key);
    lua_rawseti(api.lua, VALUES, ++count);
    // Making a string may have run a finaliser.
    if (reading == READ_OTHER) api_follow(api.lua, node);
  }
  return count;
}

static uint32_t key_of(lua_State *lua, Reading reading) {
  return reading == READ_ATTRIBUTE ? api_below(lua, FIELD, ATTRIBUTE_LIMIT, "an attribute")
                                   : api_field_name(lua, FIELD);
}

// (head, field, values): returns values and the count.
static int api_bulk_read(Api api) {
  lua_State *const lua = api.lua;
  api.direct = true;
  const Reading reading = reading_of(lua);
  if (lua_isnoneornil(lua, VALUES)) {
    lua_settop(lua, FIELD);
    lua_newtable(lua);
  }
  luaL_checktype(lua, VALUES, LUA_TTABLE);
  lua_settop(lua, VALUES);
  const Node head = api_optional_list_node(api, HEAD);
  // A loop of its own for each of the commonest fields.
  const lua_Integer count = reading == READ_CHAR   ? read_list(api, head, READ_CHAR, 0)
                            : reading == READ_FONT ? read_list(api, head, READ_FONT, 0)
                            : reading == READ_ID   ? read_list(api, head, READ_ID, 0)
                            : reading == READ_SUBTYPE
                                ? read_list(api, head, READ_SUBTYPE, 0)
                                : read_list(api, head, reading, key_of(lua, reading));
  return 1 + api_return_integer(api, count);
}

// (head, field, values)
static int api_bulk_write(Api api) {
  lua_State *const lua = api.lua;
  api.direct = true;
  const Reading reading = reading_of(lua);
  const uint32_t key = key_of(lua, reading);
  if (reading == READ_ATTRIBUTE)
    api_need_attributes(lua);
  else if (key == FIELD_UNKNOWN || key == FIELD_next || key == FIELD_prev)
    api_fail(lua, "bulk.write cannot set the field %s", lua_tostring(lua, FIELD));
  luaL_checktype(lua, VALUES, LUA_TTABLE);
  lua_Integer index = 0;
  API_WALK(lua, node, api_optional_list_node(api, HEAD), NO_NODE) {
    lua_settop(lua, VALUES);
    lua_rawgeti(lua, VALUES, ++index);
    if (!lua_toboolean(lua, -1)) continue;
    if (reading == READ_ATTRIBUTE)
      node_set_attribute(pool_of(lua), node, (int32_t)key, api_integer(lua, -1));
    else
      field_assign(api, node, key, VALUES + 1);
  }
  return 0;
}

static Node copy_template(lua_State *lua, Node template, Node model) {
  Pool *const pool = pool_of(lua);
  Node *links[MAX_SUBLISTS];
  bool owns_lists = false;
  for (uint32_t count = node_sublists(pool, template, links); count--;)
    owns_lists |= *links[count] != NO_NODE;
  if (UNLIKELY(owns_lists)) {
    const Node next = node_next(pool, template);
    soundness_start(script_of(lua));
    soundness_check(script_of(lua), template, next == template ? NO_NODE : next, CHECK_DEEP);
  }
  const Node copy = node_copy(pool, template);
  if (model && node_attributes(pool, copy) != node_attributes(pool, model))
    node_set_attributes(pool, copy, node_attributes(pool, model));
  return copy;
}

// (head, templates): returns the head.
static int api_bulk_insert(Api api) {
  lua_State *const lua = api.lua;
  api.direct = true;
  luaL_checktype(lua, TEMPLATES, LUA_TTABLE);
  Node head = api_optional_list_node(api, HEAD);
  Node before = NO_NODE, current = head, model = head;
  uint64_t list_steps = 0;
  properties_start_copy(script_of(lua));
  for (lua_Integer index = 1;; index++) {
    lua_rawgeti(lua, TEMPLATES, index);
    const Node list = api_optional_list_node(api, -1);
    lua_pop(lua, 1);
    // The copies are joined to the list last, as the template may be a part of it.
    Node first = NO_NODE, last = NO_NODE;
    const uint64_t limit = pool_of(lua)->high_water;
    uint64_t copies = 0;
    for (Node template = list; template;
         template = api_follow(lua, node_next(pool_of(lua), template))) {
      if (UNLIKELY(++copies > limit)) api_fail(lua, "corrupt node list: the list is a cycle");
      const Node copy = copy_template(lua, template, model);
      if (last) api_couple(lua, last, copy);
      first = first ? first : copy;
      last = copy;
    }
    if (first && before) api_couple(lua, before, first);
    if (first && !before) head = first;
    if (first && current) api_couple(lua, last, current);
    if (!current) break;
    before = current;
    current = api_step(lua, current, &list_steps);
    model = current ? current : model;
  }
  properties_finish_copy(lua);
  return api_push_node(api, head);
}

#define FUNCTIONS(BOTH, DIRECT, IN) IN(bulk, read) IN(bulk, write) IN(bulk, insert)
DEFINE_LIBRARY(bulk, FUNCTIONS)
