#include "lua/api/fields.h"

#include <math.h>

static const char *const directions[] = {"TLT", "TRT", "LTL", "RTT", NULL};

// The types of a user_defined whatsit's value.
enum { USER_LUA = 'l', USER_NODES = 'n', USER_STRING = 's', USER_TOKENS = 't', USER_LIST = 'a' };

const char *direction_name(uint32_t direction) {
  return directions[direction % DIRECTION_COUNT];
}

uint8_t api_direction(lua_State *lua, int index) {
  if (lua_type(lua, index) == LUA_TSTRING)
    return (uint8_t)luaL_checkoption(lua, index, NULL, directions);
  return (uint8_t)api_below(lua, index, DIRECTION_COUNT, "a direction");
}

void api_need_attributes(lua_State *lua) {
  const Pool *const pool = pool_of(lua);
  if (UNLIKELY(!pool_has_link_word(pool)))
    api_fail(lua, "nodes have no attributes in the %s layout: try --attributes 1",
             pool->layout->name);
}

Node api_attribute_list(Api api, int index) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = api_optional_node(api, index);
  if (!node || node_type(pool, node) == NODE_ATTRIBUTE_LIST) return node;
  if (node_type(pool, node) == NODE_ATTRIBUTE)
    api_fail(api.lua, "an attribute list was expected, not one of its entries");
  return node_attributes(pool, node);
}

// As in LuaTeX, reading a node's own list clears the back link of its head.
static int push_list(Api api, Node list) {
  Pool *const pool = pool_of(api.lua);
  if (is_list_node(pool, list)) node_set_prev(pool, list, NO_NODE);
  return api_push_node(api, list);
}

static int push_text(Api api, Node whatsit) {
  const Pool *const pool = pool_of(api.lua);
  size_t length = 0;
  const char *const bytes = string_bytes(pool, whatsit_of(pool, whatsit)->text, &length);
  lua_pushlstring(api.lua, bytes, length);
  return 1;
}

static int push_user_value(Api api, Node node) {
  const Whatsit *const whatsit = whatsit_of(pool_of(api.lua), node);
  switch (whatsit->numbers[WHATSIT_USER_TYPE]) {
  case USER_NODES: return push_list(api, whatsit->list);
  case USER_STRING: return push_text(api, node);
  case USER_LUA:
    push_table(api.lua, TABLE_USER_VALUES);
    lua_rawgeti(api.lua, -1, whatsit->text);
    lua_remove(api.lua, -2);
    return 1;
  default: return api_return_integer(api, whatsit->numbers[WHATSIT_USER_NUMBER]);
  }
}

static const Character *metrics_of(lua_State *lua, Node glyph) {
  return engine_character(script_of(lua)->engine, glyph_code(pool_of(lua), glyph));
}

static int push_by_name(Api api, Node node, FieldName name) {
  lua_State *const lua = api.lua;
  const Pool *const pool = pool_of(lua);
  switch (name) {
  case FIELD_next: return api_push_node(api, node_next(pool, node));
  case FIELD_prev: return api_push_node(api, api_prev(lua, node));
  case FIELD_id: return api_return_integer(api, node_type(pool, node));
  case FIELD_subtype: return api_return_integer(api, any_subtype(pool, node));
  case FIELD_attr: return api_push_node(api, node_attributes(pool, node));
  case FIELD_char: return api_return_integer(api, glyph_character(pool, node));
  case FIELD_font: return api_return_integer(api, glyph_font(pool, node));
  case FIELD_lang: return api_return_integer(api, glyph_rules(pool, node).language);
  case FIELD_left: return api_return_integer(api, glyph_rules(pool, node).left_minimum);
  case FIELD_right: return api_return_integer(api, glyph_rules(pool, node).right_minimum);
  case FIELD_uchyph: return api_return_integer(api, glyph_rules(pool, node).hyphenates_capitals);
  case FIELD_width: return api_return_integer(api, metrics_of(lua, node)->width);
  case FIELD_height: return api_return_integer(api, metrics_of(lua, node)->height);
  case FIELD_depth: return api_return_integer(api, metrics_of(lua, node)->depth);
  case FIELD_penalty: return api_return_integer(api, disc_penalty(pool, node));
  case FIELD_direction: return api_return_integer(api, numbers_of(pool, node)->value);
  case FIELD_dir:
    lua_pushfstring(lua, "%c%s", node_subtype(pool, node) ? '-' : '+',
                    direction_name((uint32_t)numbers_of(pool, node)->value));
    return 1;
  case FIELD_data: return push_text(api, node);
  case FIELD_value: return push_user_value(api, node);
  default: return api_return_nil(api);
  }
}

ALWAYS_INLINE int push_stored(Api api, const void *record, const Field *field) {
  const void *const address = (const char *)record + field->offset;
  switch (field->kind) {
  case AS_BYTE: return api_return_integer(api, *(const uint8_t *)address);
  case AS_RATIO: lua_pushnumber(api.lua, *(const float *)address); return 1;
  case AS_DIRECTION: lua_pushstring(api.lua, direction_name(*(const uint8_t *)address)); return 1;
  case AS_LIST: return push_list(api, *(const Node *)address);
  default: return api_return_integer(api, *(const int32_t *)address);
  }
}

int field_push(Api api, Node node, FieldName name) {
  const Pool *const pool = pool_of(api.lua);
  const Field *const field = api_field(api.lua, node, name);
  if (!field) return api_return_nil(api);
  switch (field->place) {
  case IN_NODE: return push_stored(api, node_fields(pool, node), field);
  case IN_SPEC: return push_stored(api, glue_spec(pool, node), field);
  case IN_DISC: return push_list(api, disc_list(pool, node, field->offset));
  case IN_DETAIL: {
    const GlyphDetail detail = glyph_detail(pool, node);
    return push_stored(api, &detail, field);
  }
  default: return push_by_name(api, node, name);
  }
}

static noreturn void refuse_field(lua_State *lua, Node node, const char *name) {
  api_fail(lua, "You cannot set field %s in a node of type %s", name,
           api_type_name(lua, node_type(pool_of(lua), node)));
}

static void *writable_address(Pool *pool, Node node, const Field *field) {
  void *const record = field->place == IN_NODE   ? node_fields(pool, node)
                       : field->place == IN_SPEC ? (void *)glue_writable_spec(pool, node)
                                                 : (void *)glyph_writable_detail(pool, node);
  return (char *)record + field->offset;
}

void field_set_list(lua_State *lua, Node node, FieldName name, Node list) {
  Pool *const pool = pool_of(lua);
  const Field *const field = api_field(lua, node, name);
  api_note_link(lua, node, name == FIELD_list ? FIELD_head : name, list);
  if (field->place == IN_DISC) {
    if (list) api_set_prev(lua, list, NO_NODE);
    disc_set_list(pool, node, field->offset, list);
  } else {
    *(Node *)writable_address(pool, node, field) = list;
  }
}

static void set_text(Pool *pool, Node node, const char *bytes, size_t length) {
  const uint32_t text = string_new(pool, bytes, length);
  string_release(pool, whatsit_of(pool, node)->text);
  whatsit_of(pool, node)->text = text;
}

static void assign_text(lua_State *lua, Node node, int index) {
  const uint32_t tag = node_head(pool_of(lua), node)->tag;
  size_t length = 0;
  const char *const bytes = luaL_optlstring(lua, index, "", &length); // may allocate
  if (!pool_of(lua)->live[node] || node_head(pool_of(lua), node)->tag != tag)
    api_refuse_link(lua, node);
  set_text(pool_of(lua), node, bytes, length);
}

static void assign_user_value(Api api, Node node, int index) {
  lua_State *const lua = api.lua;
  Whatsit *const whatsit = whatsit_of(pool_of(lua), node);
  switch (whatsit->numbers[WHATSIT_USER_TYPE]) {
  case USER_STRING: assign_text(lua, node, index); return;
  case USER_NODES: {
    const Node list = api_optional_list_node(api, index);
    api_note_link(lua, node, FIELD_value, list);
    whatsit->list = list;
    return;
  }
  case USER_LUA:
    // Copies share a text, so its number can name the value for as long as any of them lives.
    set_text(pool_of(lua), node, "l", 1);
    push_table(lua, TABLE_USER_VALUES);
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, whatsit->text);
    lua_pop(lua, 1);
    return;
  case USER_TOKENS:
  case USER_LIST: api_fail(lua, "user whatsits of types 'a' and 't' are not supported by tsbench");
  default: whatsit->numbers[WHATSIT_USER_NUMBER] = api_dimension(lua, index);
  }
}

static void assign_subtype(lua_State *lua, Node node, int index) {
  Pool *const pool = pool_of(lua);
  const uint16_t subtype = (uint16_t)api_below(lua, index, SUBTYPE_LIMIT, "a subtype");
  const NodeType type = node_type(pool, node);
  if (type == NODE_WHATSIT && !shape_fields(shape_of(type, subtype)))
    api_fail(lua, "whatsits of subtype %d are not supported by tsbench", subtype);
  if (type != NODE_GLYPH)
    node_set_subtype(pool, node, subtype);
  else if (subtype != glyph_subtype(pool, node))
    glyph_writable_detail(pool, node)->subtype = subtype;
}

static void assign_rules(lua_State *lua, Node glyph, FieldName name, int index) {
  enum { LARGEST_MINIMUM = 127 };
  WordRules rules = glyph_rules(pool_of(lua), glyph);
  const int32_t value = api_integer(lua, index);
  const uint8_t minimum = value < 0 || value > LARGEST_MINIMUM ? LARGEST_MINIMUM : (uint8_t)value;
  if (name == FIELD_lang) rules.language = (uint16_t)api_below(lua, index, LANGUAGE_LIMIT, "lang");
  if (name == FIELD_left) rules.left_minimum = minimum;
  if (name == FIELD_right) rules.right_minimum = minimum & 0x7FU;
  if (name == FIELD_uchyph) rules.hyphenates_capitals = value > 0;
  if (!rules_equal(rules, glyph_rules(pool_of(lua), glyph)))
    glyph_writable_detail(pool_of(lua), glyph)->rules = rules;
}

// "+TRT" opens a direction and "-TRT" closes it.
static void assign_dir(lua_State *lua, Node node, int index) {
  const char *name = lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : "";
  const bool closes = *name == '-';
  name += *name == '-' || *name == '+';
  int32_t direction = 0;
  while (directions[direction] && strcmp(name, directions[direction]) != 0) direction++;
  if (!directions[direction]) api_fail(lua, "a direction such as +TLT was expected");
  numbers_of(pool_of(lua), node)->value = direction;
  node_set_subtype(pool_of(lua), node, closes);
}

static void assign_by_name(Api api, Node node, FieldName name, int index) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  if (type_is_attribute(node_type(pool, node))) refuse_field(lua, node, field_name_text(name));
  switch (name) {
  case FIELD_next: api_set_next(lua, node, api_optional_list_node(api, index)); return;
  case FIELD_prev: api_set_prev(lua, node, api_optional_list_node(api, index)); return;
  case FIELD_subtype: assign_subtype(lua, node, index); return;
  case FIELD_attr: {
    const Node list = api_attribute_list(api, index);
    if (list) api_need_attributes(lua);
    WATCH(lua, linking, lua, node, name, list);
    if (pool_has_link_word(pool)) node_set_attributes(pool, node, list);
    return;
  }
  case FIELD_char:
    glyph_set_code(pool, node,
                   code_of(glyph_font(pool, node), api_below(lua, index, CHARACTER_LIMIT, "char")));
    return;
  case FIELD_font: {
    // font.id gives -1 for a font that it does not know.
    const uint32_t font =
        api_integer(lua, index) == -1 ? NULL_FONT : api_below(lua, index, FONT_LIMIT, "font");
    glyph_set_code(pool, node, code_of(font, glyph_character(pool, node)));
    return;
  }
  case FIELD_lang:
  case FIELD_left:
  case FIELD_right:
  case FIELD_uchyph: assign_rules(lua, node, name, index); return;
  case FIELD_width:
  case FIELD_height:
  case FIELD_depth: return; // the font's; LuaTeX ignores the assignment too
  case FIELD_penalty: disc_set_penalty(pool, node, api_integer(lua, index)); return;
  case FIELD_direction:
    numbers_of(pool, node)->value = (int32_t)api_below(lua, index, DIRECTION_COUNT, "direction");
    return;
  case FIELD_dir: assign_dir(lua, node, index); return;
  case FIELD_data: assign_text(lua, node, index); return;
  case FIELD_value: assign_user_value(api, node, index); return;
  default: refuse_field(lua, node, field_name_text(name));
  }
}

float api_ratio(lua_State *lua, int index) {
  const lua_Number ratio = luaL_optnumber(lua, index, 0);
  if (!(fabs(ratio) <= MAX_DIMENSION)) api_fail(lua, "the glue ratio %g is out of range", ratio);
  return (float)ratio;
}

// The line breaker knows no local boxes or penalties.
static void refuse_local_setting(lua_State *lua, FieldName name, int index) {
  const bool is_box = name == FIELD_box_left || name == FIELD_box_right;
  const bool is_penalty = name == FIELD_pen_inter || name == FIELD_pen_broken;
  if (is_box ? lua_toboolean(lua, index) : is_penalty && api_integer(lua, index))
    api_fail(lua, "a local_par's %s is not supported by tsbench", field_name_text(name));
}

void field_assign(Api api, Node node, FieldName name, int index) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  const Field *const field = api_field(lua, node, name);
  if (UNLIKELY(!field)) refuse_field(lua, node, field_name_text(name));
  if (UNLIKELY(node_type(pool, node) == NODE_ATTRIBUTE)) WATCH(lua, writing_attribute, lua, node);
  if (UNLIKELY(node_type(pool, node) == NODE_LOCAL_PAR)) refuse_local_setting(lua, name, index);
  switch (field->kind) {
  case AS_NUMBER:
  case AS_DIMENSION: {
    const int32_t value = api_number(lua, index, field->kind == AS_DIMENSION);
    *(int32_t *)writable_address(pool, node, field) = value;
    return;
  }
  case AS_BYTE:
  case AS_DIRECTION: {
    const uint32_t value = field->kind == AS_BYTE
                               ? api_below(lua, index, field->limit, field_name_text(name))
                               : api_direction(lua, index);
    *(uint8_t *)writable_address(pool, node, field) = (uint8_t)value;
    return;
  }
  case AS_RATIO: *(float *)writable_address(pool, node, field) = api_ratio(lua, index); return;
  case AS_LIST: field_set_list(lua, node, name, api_optional_list_node(api, index)); return;
  default: assign_by_name(api, node, name, index);
  }
}
