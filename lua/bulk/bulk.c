// The bulk API: one call for a whole list. tsbench-bulk.lua is its twin for LuaTeX.
//
// Arrays are read and written raw, so no Lua code runs, and no node can go, during a walk.
#include "lua/api/fields.h"
#include "lua/api/properties.h"
#include "lua/runtime/soundness.h"

enum { HEAD = 1, FIELD = 2, VALUES = 3, TEMPLATES = 2 };
enum { UNPOPPED_VALUES = LUA_MINSTACK - 4 }; // popping them together saves a call for each

typedef enum {
  READ_NODE,
  READ_KEY,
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
  if (!strcmp(lua_tostring(lua, FIELD), "key")) return READ_KEY;
  switch (api_field_name(lua, FIELD)) {
  case FIELD_id: return READ_ID;
  case FIELD_subtype: return READ_SUBTYPE;
  case FIELD_char: return READ_CHAR;
  case FIELD_font: return READ_FONT;
  default: return READ_OTHER;
  }
}

// Keys are small and dense, so that a table indexed by them is an array.
ALWAYS_INLINE uint32_t key_of(Script *script, const Pool *pool, Node node) {
  const uint32_t tag =
      node_is_glyph(pool, node) ? tag_of_code(glyph_code(pool, node)) : node_tag(pool, node);
  const uint32_t known = map_get(&script->keys, tag);
  if (LIKELY(known)) return known;
  if (!ARRAY_PUSH(&script->key_tags, tag) ||
      !map_set(&script->keys, tag, (uint32_t)script->key_tags.count))
    pool_out_of_memory(pool);
  return (uint32_t)script->key_tags.count;
}

// `selector` is a FieldName or an attribute.
ALWAYS_INLINE void push_reading(Api api, const Pool *pool, Node node, Reading reading,
                                uint32_t selector) {
  lua_State *const lua = api.lua;
  if (reading == READ_NODE) {
    lua_pushinteger(lua, node);
  } else if (reading == READ_KEY) {
    lua_pushinteger(lua, key_of(script_of(lua), pool, node));
  } else if (reading == READ_ID) {
    lua_pushinteger(lua, node_type(pool, node));
  } else if (reading == READ_SUBTYPE) {
    lua_pushinteger(lua, any_subtype(pool, node));
  } else if (reading == READ_ATTRIBUTE) {
    const int32_t value = attributes_find(pool, node_attributes(pool, node), (int32_t)selector);
    value == UNSET_ATTRIBUTE ? lua_pushboolean(lua, false) : lua_pushinteger(lua, value);
  } else if (reading == READ_OTHER) {
    field_push(api, node, selector);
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

ALWAYS_INLINE lua_Integer read_list(Api api, Node head, Reading reading, uint32_t selector) {
  const Pool *const pool = pool_of(api.lua);
  lua_Integer count = 0;
  API_WALK(api.lua, node, head, NO_NODE) {
    push_reading(api, pool, node, reading, selector);
    lua_rawseti(api.lua, VALUES, ++count);
    // Making a string may have run a finaliser.
    if (reading == READ_OTHER) api_follow(api.lua, node);
  }
  return count;
}

static uint32_t selector_of(lua_State *lua, Reading reading) {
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
  const lua_Integer count = reading == READ_KEY ? read_list(api, head, READ_KEY, 0)
                            : reading == READ_CHAR
                                ? read_list(api, head, READ_CHAR, 0)
                                : read_list(api, head, reading, selector_of(lua, reading));
  return 1 + api_return_integer(api, count);
}

// (head, field, values)
static int api_bulk_write(Api api) {
  lua_State *const lua = api.lua;
  api.direct = true;
  const Reading reading = reading_of(lua);
  const uint32_t selector = selector_of(lua, reading);
  if (reading == READ_ATTRIBUTE)
    api_need_attributes(lua);
  else if (selector == FIELD_UNKNOWN || selector == FIELD_next || selector == FIELD_prev)
    api_fail(lua, "bulk.write cannot set the field %s", lua_tostring(lua, FIELD));
  luaL_checktype(lua, VALUES, LUA_TTABLE);
  lua_Integer index = 0;
  API_WALK(lua, node, api_optional_list_node(api, HEAD), NO_NODE) {
    lua_settop(lua, VALUES);
    lua_rawgeti(lua, VALUES, ++index);
    if (!lua_toboolean(lua, -1)) continue;
    if (reading == READ_ATTRIBUTE)
      node_set_attribute(pool_of(lua), node, (int32_t)selector, api_integer(lua, -1));
    else
      field_assign(api, node, selector, VALUES + 1);
  }
  return 0;
}

static int api_bulk_split_key(Api api) {
  const Script *const script = script_of(api.lua);
  const lua_Integer key = luaL_checkinteger(api.lua, 1);
  if (key < 1 || (size_t)key > script->key_tags.count)
    api_fail(api.lua, "bulk.split_key takes a key that bulk.read has given");
  const uint32_t tag = script->key_tags.items[key - 1];
  lua_pushinteger(api.lua, tag_type(tag));
  if (!tag_has_code(tag)) return 1 + api_return_integer(api, tag_subtype(tag));
  lua_pushinteger(api.lua, code_character(tag_code(tag)));
  return 2 + api_return_integer(api, code_font(tag_code(tag)));
}

NEVER_INLINE Node copy_any(lua_State *lua, Node template, Node attributes) {
  Pool *const pool = pool_of(lua);
  const Node next = node_next(pool, template);
  soundness_start(script_of(lua));
  soundness_check(script_of(lua), template, next == template ? NO_NODE : next, CHECK_DEEP);
  const Node copy = node_copy(pool, template);
  script_of(lua)->edits++;
  if (pool_has_attributes(pool)) node_set_attributes(pool, copy, attributes);
  return copy;
}

// Spacing is what is inserted by the thousand, and it owns nothing.
ALWAYS_INLINE Node copy_template(lua_State *lua, Pool *pool, Node template, Node attributes) {
  if (UNLIKELY(!node_is_plain_spacing(pool, template) || pool->observer.copied))
    return copy_any(lua, template, attributes);
  return node_copy_shell(pool, template, attributes);
}

// Spacing that goes between the nodes of a paragraph leaves every list as sound as it was. So it
// need not count as an edit, after which all lists are checked.
ALWAYS_INLINE void join(lua_State *lua, Pool *pool, Node before, Node after, bool is_edit) {
  if (is_edit)
    api_couple(lua, before, after);
  else
    node_couple(pool, before, after);
}

typedef struct {
  Node first, last;
} Span;

// `model` gives the attributes, unless it is none.
ALWAYS_INLINE Span copy_templates(lua_State *lua, Pool *pool, Node list, Node model, bool is_edit) {
  Span copies = {NO_NODE, NO_NODE};
  uint32_t steps_left = pool->high_water;
  for (Node template = list; template; template = api_follow(lua, node_next(pool, template))) {
    if (UNLIKELY(!steps_left--)) api_fail(lua, "corrupt node list: the list is a cycle");
    const Node copy =
        copy_template(lua, pool, template, node_attributes(pool, model ? model : template));
    if (copies.last) join(lua, pool, copies.last, copy, is_edit);
    copies = (Span){copies.first ? copies.first : copy, copy};
  }
  return copies;
}

// (head, templates): returns the head.
static int api_bulk_insert(Api api) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  api.direct = true;
  luaL_checktype(lua, TEMPLATES, LUA_TTABLE);
  lua_settop(lua, TEMPLATES);
  Node head = api_optional_list_node(api, HEAD);
  Node before = NO_NODE, current = head;
  uint64_t steps = 0;
  const bool is_paragraph =
      head && node_type(pool, head) == NODE_LOCAL_PAR && !script_of(lua)->watcher;
  properties_start_copy(script_of(lua));
  for (lua_Integer index = 1;; index++) {
    if (index % UNPOPPED_VALUES == 0) lua_settop(lua, TEMPLATES);
    const bool has_template = lua_rawgeti(lua, TEMPLATES, index) > LUA_TBOOLEAN;
    const bool is_edit = !is_paragraph || !before || !current;
    // The copies join the list last, as their template may be a part of it.
    const Span copies =
        copy_templates(lua, pool, has_template ? api_optional_list_node(api, -1) : NO_NODE,
                       current ? current : before, is_edit);
    if (copies.first) {
      if (before)
        join(lua, pool, before, copies.first, is_edit);
      else
        head = copies.first;
      if (current) join(lua, pool, copies.last, current, is_edit);
    }
    if (!current) break;
    before = current;
    current = api_step(lua, current, &steps);
  }
  lua_settop(lua, TEMPLATES);
  properties_finish_copy(lua);
  return api_push_node(api, head);
}

#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(bulk, read) IN(bulk, write) IN(bulk, insert) IN(bulk, split_key)
DEFINE_LIBRARY(bulk, FUNCTIONS)
