#include "lua/api/fields.h"

// The most that a glyph holds as `left` or `right`. It stands for LuaTeX's 255: no word breaks.
enum { LARGEST_MINIMUM = 127 };

void api_need_attributes(lua_State *lua) {
  const Pool *const pool = pool_of(lua);
  if (UNLIKELY(!pool_has_attributes(pool)))
    api_fail(lua, "nodes have no attributes in the %s layout: try --attributes 1",
             storage_layout_name(script_of(lua)->engine->options.storage.layout));
}

void field_set_attributes(lua_State *lua, Node node, Node list) {
  Pool *const pool = pool_of(lua);
  if (list) api_need_attributes(lua);
  WATCH(lua, linking, lua, node, FIELD_attr, list);
  if (pool_has_attributes(pool)) node_set_attributes(pool, node, list);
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
  const char *const bytes = string_bytes(pool, whatsit_text(pool, whatsit), &length);
  lua_pushlstring(api.lua, bytes, length);
  return 1;
}

static int push_user_value(Api api, Node node) {
  const Pool *const pool = pool_of(api.lua);
  switch (whatsit_user_type(pool, node)) {
  case USER_NODES: return push_node_or_zero(api, whatsit_list(pool, node));
  case USER_STRING: return push_text(api, node);
  case USER_LUA:
    push_table(api.lua, TABLE_USER_VALUES);
    lua_rawgeti(api.lua, -1, whatsit_text(pool, node));
    lua_remove(api.lua, -2);
    return 1;
  default: return api_return_integer(api, whatsit_user_number(pool, node));
  }
}

static const Character *metrics_of(lua_State *lua, Node glyph) {
  return engine_character(script_of(lua)->engine, glyph_code(pool_of(lua), glyph));
}

static int push_minimum(Api api, uint8_t minimum) {
  return api_return_integer(api, minimum == LARGEST_MINIMUM ? UINT8_MAX : minimum);
}

static int push_by_name(Api api, Node node, FieldName name) {
  lua_State *const lua = api.lua;
  const Pool *const pool = pool_of(lua);
  switch (name) {
  case FIELD_next: return api_push_node(api, node_next(pool, node));
  case FIELD_prev: return api_push_node(api, api_prev(lua, node));
  case FIELD_id: return api_return_integer(api, node_type(pool, node));
  case FIELD_subtype: return api_return_integer(api, any_subtype(pool, node));
  case FIELD_attr: return push_node_or_zero(api, node_attributes(pool, node));
  case FIELD_char: return api_return_integer(api, glyph_character(pool, node));
  case FIELD_font: return api_return_integer(api, glyph_font(pool, node));
  case FIELD_lang: return api_return_integer(api, glyph_rules(pool, node).language);
  case FIELD_left: return push_minimum(api, glyph_rules(pool, node).left_minimum);
  case FIELD_right: return push_minimum(api, glyph_rules(pool, node).right_minimum);
  case FIELD_uchyph: return api_return_integer(api, glyph_rules(pool, node).hyphenates_capitals);
  case FIELD_width: return api_return_integer(api, metrics_of(lua, node)->width);
  case FIELD_height: return api_return_integer(api, metrics_of(lua, node)->height);
  case FIELD_depth: return api_return_integer(api, metrics_of(lua, node)->depth);
  case FIELD_penalty: return api_return_integer(api, disc_penalty(pool, node));
  case FIELD_direction: return api_return_integer(api, dir_direction(pool, node));
  case FIELD_dir:
    lua_pushfstring(lua, "%c%s", node_subtype(pool, node) ? '-' : '+',
                    direction_name(dir_direction(pool, node)));
    return 1;
  case FIELD_string:
  case FIELD_token:
  case FIELD_data: return push_text(api, node);
  case FIELD_value: return push_user_value(api, node);
  default: return api_return_nil(api);
  }
}

ALWAYS_INLINE int push_stored(Api api, const Pool *pool, Node node, const Field *field) {
  const NodeField at = field->where;
  switch (field->kind) {
  case AS_BYTE:
  case AS_DIRECTION_NUMBER: return api_return_integer(api, field_get8(pool, node, at));
  case AS_RATIO: lua_pushnumber(api.lua, field_get_real(pool, node, at)); return 1;
  case AS_DIRECTION: lua_pushstring(api.lua, direction_name(field_get8(pool, node, at))); return 1;
  case AS_LIST: return push_list(api, field_get_link(pool, node, at));
  default: return api_return_integer(api, (int32_t)field_get32(pool, node, at));
  }
}

static int push_detail(Api api, const Pool *pool, Node glyph, NodeField field) {
  switch (field) {
  case AT_glyph_components: return push_list(api, glyph_components(pool, glyph));
  case AT_glyph_xoffset: return api_return_integer(api, glyph_x_offset(pool, glyph));
  case AT_glyph_yoffset: return api_return_integer(api, glyph_y_offset(pool, glyph));
  default: return api_return_integer(api, glyph_data(pool, glyph));
  }
}

static int push_empty(Api api, const Field *field) {
  if (field->kind == AS_LIST) return api_return_nil(api);
  if (field->kind != AS_OTHER) return api_return_integer(api, 0);
  lua_newtable(api.lua); // of a mark's tokens
  return 1;
}

int field_push(Api api, Node node, FieldName name) {
  const Pool *const pool = pool_of(api.lua);
  const Field *const field = api_field(api.lua, node, name);
  if (!field) return api_return_nil(api);
  switch (field->place) {
  case IN_NODE: return push_stored(api, pool, node, field);
  case IN_SPEC: return api_return_integer(api, glue_part(pool, node, field->where));
  case IN_DISC: return push_list(api, disc_list(pool, node, field->where));
  case IN_DETAIL: return push_detail(api, pool, node, field->where);
  default:
    return field->status == STATUS_REFUSED ? push_empty(api, field) : push_by_name(api, node, name);
  }
}

static noreturn void refuse_field(lua_State *lua, Node node, const char *name) {
  api_fail(lua, "You cannot set field %s in a node of type %s", name,
           api_type_name(lua, node_type(pool_of(lua), node)));
}

static void store_number(Pool *pool, Node node, const Field *field, int32_t value) {
  if (field->place == IN_SPEC)
    glue_set_part(pool, node, field->where, value);
  else if (field->where == AT_glyph_xoffset)
    glyph_set_x_offset(pool, node, value);
  else if (field->where == AT_glyph_yoffset)
    glyph_set_y_offset(pool, node, value);
  else if (field->where == AT_glyph_data)
    glyph_set_data(pool, node, value);
  else if (field->kind == AS_NUMBER || field->kind == AS_DIMENSION)
    field_set32(pool, node, field->where, (uint32_t)value);
  else
    field_set8(pool, node, field->where, (uint8_t)value);
}

void field_set_list(lua_State *lua, Node node, FieldName name, Node list) {
  Pool *const pool = pool_of(lua);
  const Field *const field = api_field(lua, node, name);
  api_note_link(lua, node, name == FIELD_list ? FIELD_head : name, list);
  if (field->place == IN_DISC) {
    if (list) api_set_prev(lua, list, NO_NODE);
    disc_set_list(pool, node, field->where, list);
  } else {
    node_set_sublist(pool, node, 0, list);
  }
}

static void set_text(Pool *pool, Node node, const char *bytes, size_t length) {
  const uint32_t text = string_new(pool, bytes, length);
  string_release(pool, whatsit_text(pool, node));
  whatsit_set_text(pool, node, text);
}

static void assign_text(lua_State *lua, Node node, int index) {
  const uint32_t tag = node_tag(pool_of(lua), node);
  size_t length = 0;
  // Most whatsits hold tokens, which LuaTeX makes of no number.
  const bool takes_numbers = tag == tag_of(NODE_WHATSIT, WHATSIT_PDF_LITERAL) ||
                             tag == tag_of(NODE_WHATSIT, WHATSIT_USER_DEFINED);
  const bool is_text =
      takes_numbers ? lua_isstring(lua, index) : lua_type(lua, index) == LUA_TSTRING;
  if (!takes_numbers && lua_istable(lua, index) && lua_rawlen(lua, index))
    api_fail(lua, "a table of tokens as a whatsit's data is not supported by tsbench");
  if (!is_text && lua_toboolean(lua, index))
    api_doubt(lua, "a string was expected, not a %s, which LuaTeX takes for an empty one",
              luaL_typename(lua, index));
  const char *const bytes = is_text ? lua_tolstring(lua, index, &length) : ""; // may allocate
  if (!pool_of(lua)->live[node] || node_tag(pool_of(lua), node) != tag) api_refuse_link(lua, node);
  set_text(pool_of(lua), node, bytes, length);
}

static void assign_user_value(Api api, Node node, int index) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  switch (whatsit_user_type(pool, node)) {
  case USER_STRING: assign_text(lua, node, index); return;
  case USER_NODES: {
    // Even the direct API wants a userdata node here.
    const Node list = take_list_node((Api){lua, false}, index, NODE_OR_OTHER_TYPE);
    api_note_link(lua, node, FIELD_value, list);
    whatsit_set_list(pool, node, list);
    return;
  }
  case USER_LUA:
    // Copies share a text, so its number can name the value for as long as any of them lives.
    set_text(pool_of(lua), node, "l", 1);
    push_table(lua, TABLE_USER_VALUES);
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, whatsit_text(pool, node));
    lua_pop(lua, 1);
    return;
  case USER_TOKENS:
  case USER_LIST: api_fail(lua, "user whatsits of types 'a' and 't' are not supported by tsbench");
  default: whatsit_set_user_number(pool, node, take_number(lua, index, true));
  }
}

static void assign_subtype(lua_State *lua, Node node, int index) {
  Pool *const pool = pool_of(lua);
  const uint16_t subtype = (uint16_t)take_below(lua, index, SUBTYPE_LIMIT, "a subtype");
  const NodeType type = node_type(pool, node);
  if (type == NODE_WHATSIT && !shape_fields(shape_of(type, subtype)))
    api_fail(lua, "whatsits of subtype %d are not supported by tsbench", subtype);
  if (type != NODE_GLYPH)
    node_set_subtype(pool, node, subtype);
  else if (subtype != glyph_subtype(pool, node))
    glyph_set_subtype(pool, node, subtype);
}

static void assign_rules(lua_State *lua, Node glyph, FieldName name, int index) {
  WordRules rules = glyph_rules(pool_of(lua), glyph);
  const int32_t value = take_integer(lua, index);
  const uint8_t minimum = value < 1 || value > LARGEST_MINIMUM ? LARGEST_MINIMUM : (uint8_t)value;
  if (name == FIELD_lang) rules.language = (uint16_t)take_below(lua, index, LANGUAGE_LIMIT, "lang");
  if (name == FIELD_left) rules.left_minimum = minimum;
  if (name == FIELD_right) rules.right_minimum = minimum & 0x7FU;
  if (name == FIELD_uchyph) rules.hyphenates_capitals = value > 0;
  if (!rules_equal(rules, glyph_rules(pool_of(lua), glyph)))
    glyph_set_rules(pool_of(lua), glyph, rules);
}

// "+TRT" opens a direction and "-TRT" closes it.
static void assign_dir(lua_State *lua, Node node, int index) {
  const char *const name = lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : "";
  if (*name != '-' && *name != '+')
    api_fail(lua, "a direction with its sign, such as +TLT, was expected");
  dir_set_direction(pool_of(lua), node, direction_named(lua, name + 1));
  node_set_subtype(pool_of(lua), node, *name == '-');
}

static Node take_neighbour(Api api, int index) {
  const Node node = take_list_node(api, index, NODE_OR_OTHER_TYPE);
  if (UNLIKELY(node && node_type(pool_of(api.lua), node) == NODE_GLUE_SPEC))
    api_fail(api.lua, "a glue_spec cannot be a node's next or prev");
  return node;
}

static void assign_attributes(Api api, Node node, int index) {
  const Pool *const pool = pool_of(api.lua);
  const Node list = take_node(api, index, NODE_OR_OTHER_TYPE);
  // LuaTeX takes it, and dies when the node is freed.
  if (list && node_type(pool, list) != NODE_ATTRIBUTE_LIST)
    api_die(api.lua,
            "attr must be an attribute list, such as another node's attr, not a node of type %s",
            api_type_name(api.lua, node_type(pool, list)));
  field_set_attributes(api.lua, node, list);
}

static void assign_by_name(Api api, Node node, FieldName name, int index) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  if (type_is_attribute(node_type(pool, node))) refuse_field(lua, node, field_name_text(name));
  switch (name) {
  case FIELD_next: api_set_next(lua, node, take_neighbour(api, index)); return;
  case FIELD_prev: api_set_prev(lua, node, take_neighbour(api, index)); return;
  case FIELD_subtype: assign_subtype(lua, node, index); return;
  case FIELD_attr: assign_attributes(api, node, index); return;
  case FIELD_char:
    glyph_set_code(
        pool, node,
        code_of(glyph_font(pool, node), take_below(lua, index, CHARACTER_LIMIT, "char")));
    return;
  case FIELD_font: {
    // font.id gives -1 for a font that it does not know.
    const uint32_t font =
        take_integer(lua, index) == -1 ? NULL_FONT : take_below(lua, index, FONT_LIMIT, "font");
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
  case FIELD_penalty: disc_set_penalty(pool, node, take_integer(lua, index)); return;
  case FIELD_direction: dir_set_direction(pool, node, take_direction_number(lua, index)); return;
  case FIELD_dir: assign_dir(lua, node, index); return;
  case FIELD_string:
  case FIELD_token:
  case FIELD_data: assign_text(lua, node, index); return;
  case FIELD_value: assign_user_value(api, node, index); return;
  default: refuse_field(lua, node, field_name_text(name));
  }
}

static void assign_refused(Api api, Node node, const Field *field, int index) {
  lua_State *const lua = api.lua;
  // A local_par's boxes are userdata nodes in either API.
  const bool is_empty =
      field->kind == AS_LIST    ? !take_node((Api){lua, false}, index, NODE_OR_OTHER_TYPE)
      : field->kind == AS_OTHER ? !lua_rawlen(lua, index)
                                : !take_number(lua, index, field->kind == AS_DIMENSION);
  if (!is_empty)
    api_fail(lua, "the field %s of a %s node is not supported by tsbench",
             field_name_text(field->name), api_type_name(lua, node_type(pool_of(lua), node)));
}

static uint32_t take_byte(lua_State *lua, const Field *field, int index) {
  if (field->kind == AS_DIRECTION) return take_direction_name(lua, index);
  if (field->kind == AS_DIRECTION_NUMBER) return take_direction_number(lua, index);
  return take_below(lua, index, field->limit, field_name_text(field->name));
}

static void allow_entry_write(lua_State *lua, Node entry) {
  if (pool_layout(pool_of(lua))->interns_attributes)
    api_fail(lua, "an interned attribute list cannot be changed in place: call "
                  "node.set_attribute, or try --attribute-store list");
  WATCH(lua, writing_attribute, lua, entry);
}

void field_assign(Api api, Node node, FieldName name, int index) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  const Field *const field = api_field(lua, node, name);
  if (UNLIKELY(!field)) refuse_field(lua, node, field_name_text(name));
  if (UNLIKELY(node_type(pool, node) == NODE_ATTRIBUTE)) allow_entry_write(lua, node);
  if (UNLIKELY(field->status == STATUS_REFUSED)) {
    assign_refused(api, node, field, index);
    return;
  }
  switch (field->kind) {
  case AS_NUMBER:
  case AS_DIMENSION:
    store_number(pool, node, field, take_number(lua, index, field->kind == AS_DIMENSION));
    return;
  case AS_BYTE:
  case AS_DIRECTION:
  case AS_DIRECTION_NUMBER:
    store_number(pool, node, field, (int32_t)take_byte(lua, field, index));
    return;
  case AS_RATIO: field_set_real(pool, node, field->where, take_ratio(lua, index)); return;
  case AS_LIST:
    field_set_list(lua, node, name, take_list_node(api, index, NODE_OR_OTHER_TYPE));
    return;
  default: assign_by_name(api, node, name, index);
  }
}
