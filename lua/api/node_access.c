// Getters and setters of fields. As in LuaTeX, those named after a field give nil, or do nothing,
// for a node that lacks it.
#include "lua/api/fields.h"

ALWAYS_INLINE int api_getnext(Api api) {
  const Node node = api_optional_node(api, 1);
  return api_push_node(api, node ? node_next(pool_of(api.lua), node) : NO_NODE);
}

ALWAYS_INLINE int api_getprev(Api api) {
  const Node node = api_optional_node(api, 1);
  return api_push_node(api, node ? api_prev(api.lua, node) : NO_NODE);
}

ALWAYS_INLINE int api_getboth(Api api) {
  const Node node = api_optional_node(api, 1);
  const Node next = node ? node_next(pool_of(api.lua), node) : NO_NODE;
  api_push_node(api, node ? api_prev(api.lua, node) : NO_NODE);
  return 1 + api_push_node(api, next);
}

ALWAYS_INLINE int api_getid(Api api) {
  const Node node = api_optional_node(api, 1);
  return node ? api_return_integer(api, node_type(pool_of(api.lua), node)) : api_return_nil(api);
}

ALWAYS_INLINE int api_getsubtype(Api api) {
  const Node node = api_optional_node(api, 1);
  return node ? api_return_integer(api, any_subtype(pool_of(api.lua), node)) : api_return_nil(api);
}

// A number in place of a field's name stands for an attribute.
NEVER_INLINE int push_attribute(Api api) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = api_node(api, 1);
  if (type_is_attribute(node_type(pool, node))) return api_return_nil(api);
  const int32_t value = attributes_find(pool, node_attributes(pool, node), api_integer(api.lua, 2));
  return value == UNSET_ATTRIBUTE ? api_return_nil(api) : api_return_integer(api, value);
}

// A number becomes text as its name is looked up, so it is told by its value.
static bool names_attribute(lua_State *lua, FieldName name) {
  return UNLIKELY(name == FIELD_UNKNOWN) && lua_isnumber(lua, 2);
}

ALWAYS_INLINE int api_getfield(Api api) {
  const FieldName name = api_field_name(api.lua, 2);
  if (names_attribute(api.lua, name)) return push_attribute(api);
  const Node node = api_optional_node(api, 1);
  const Pool *const pool = pool_of(api.lua);
  if (UNLIKELY(!node)) return api_return_nil(api);
  // These are most of all reads.
  if (name == FIELD_id) return api_return_integer(api, node_type(pool, node));
  if (name == FIELD_next) return api_push_node(api, node_next(pool, node));
  if (name == FIELD_char && node_is_glyph(pool, node))
    return api_return_integer(api, glyph_character(pool, node));
  if (name == FIELD_subtype) return api_return_integer(api, any_subtype(pool, node));
  if (name == FIELD_prev && node_is_glyph(pool, node))
    return api_push_node(api, api_prev(api.lua, node));
  return field_push(api, node, name);
}

ALWAYS_INLINE int api_setfield(Api api) {
  lua_State *const lua = api.lua;
  const FieldName name = api_field_name(lua, 2);
  if (names_attribute(lua, name)) {
    api_need_attributes(lua);
    node_set_attribute(pool_of(lua), api_list_node(api, 1),
                       (int32_t)api_below(lua, 2, ATTRIBUTE_LIMIT, "an attribute"),
                       lua_isnoneornil(lua, 3) ? UNSET_ATTRIBUTE : api_integer(lua, 3));
    return 0;
  }
  const Node node = api_node(api, 1);
  if (UNLIKELY(name == FIELD_UNKNOWN))
    api_fail(lua, "You cannot set field %s in a node of type %s", luaL_checkstring(lua, 2),
             api_type_name(lua, node_type(pool_of(lua), node)));
  if (UNLIKELY(lua_gettop(lua) < 3)) lua_settop(lua, 3);
  // In LuaTeX, only setsubtype changes a penalty's subtype.
  if (UNLIKELY(name == FIELD_subtype) && node_type(pool_of(lua), node) == NODE_PENALTY) return 0;
  field_assign(api, node, name, 3);
  return 0;
}

static int api_has_field(Api api) {
  const FieldName name = api_field_name(api.lua, 2);
  const Node node = api_optional_node(api, 1);
  return api_return_boolean(api, node && api_field(api.lua, node, name));
}

// (type, subtype): the names in LuaTeX's order, or nil for a node that tsbench does not have.
static int api_internal_field_names(Api api) {
  const Field *field = shape_fields(shape_of(api_below(api.lua, 1, NODE_TYPE_COUNT, "a node type"),
                                             (uint32_t)api_integer(api.lua, 2)));
  if (!field) return api_return_nil(api);
  int count = 0;
  while (field[count].name) count++;
  lua_createtable(api.lua, count, 2);
  for (lua_Integer index = field->name == FIELD_prev ? -1 : 0; field->name; field++) {
    if (field->is_alias) continue;
    lua_pushstring(api.lua, field_name_text(field->name));
    lua_rawseti(api.lua, -2, index++);
  }
  return 1;
}

// Pushes the fields of the node at index 1, or one nil unless it has the first of them.
static int get_fields(Api api, const FieldName *names) {
  const Node node = api_optional_node(api, 1);
  if (!node || !api_field(api.lua, node, *names)) return api_return_nil(api);
  int count = 0;
  for (; names[count]; count++) field_push(api, node, names[count]);
  return count;
}

// Assigns the arguments after the node. Those that are nil count as 0 or none, or are skipped.
static int set_fields(Api api, const FieldName *names, bool skips_nil) {
  const Node node = api_optional_node(api, 1);
  if (!node || !api_field(api.lua, node, *names)) return 0;
  for (int index = 2; *names; names++, index++)
    if (!skips_nil || lua_type(api.lua, index) == LUA_TNUMBER)
      field_assign(api, node, *names, index);
  return 0;
}

#define NAMES(...) ((const FieldName[]){__VA_ARGS__, FIELD_UNKNOWN})
#define GETTER(function, ...)                                                                      \
  static int api_get##function(Api api) {                                                          \
    return get_fields(api, NAMES(__VA_ARGS__));                                                    \
  }
#define SETTER(function, skips_nil, ...)                                                           \
  static int api_set##function(Api api) {                                                          \
    return set_fields(api, NAMES(__VA_ARGS__), skips_nil);                                         \
  }
#define ACCESSORS(function, ...) GETTER(function, __VA_ARGS__) SETTER(function, false, __VA_ARGS__)

ACCESSORS(attributelist, FIELD_attr)
ACCESSORS(components, FIELD_components)
ACCESSORS(depth, FIELD_depth)
ACCESSORS(dir, FIELD_dir)
ACCESSORS(expansion, FIELD_expansion_factor)
ACCESSORS(height, FIELD_height)
ACCESSORS(lang, FIELD_lang)
ACCESSORS(leader, FIELD_leader)
ACCESSORS(list, FIELD_head)
ACCESSORS(penalty, FIELD_penalty)
ACCESSORS(shift, FIELD_shift)
SETTER(subtype, true, FIELD_subtype)

ALWAYS_INLINE bool has(Api api, FieldName name) {
  const Node node = api_optional_node(api, 1);
  return node && api_field(api.lua, node, name);
}

static FieldName width_name(Api api) {
  return has(api, FIELD_kern) ? FIELD_kern : FIELD_width;
}

static int api_getwidth(Api api) {
  const bool with_expansion = lua_toboolean(api.lua, 2) && has(api, FIELD_expansion_factor);
  return get_fields(api, NAMES(width_name(api), with_expansion ? FIELD_expansion_factor : 0));
}

static int api_setwidth(Api api) {
  return set_fields(api, NAMES(width_name(api)), false);
}

static int api_getwhd(Api api) {
  if (!has(api, FIELD_height)) return 0;
  const bool with_expansion = lua_toboolean(api.lua, 2) && has(api, FIELD_expansion_factor);
  return get_fields(api, NAMES(FIELD_width, FIELD_height, FIELD_depth,
                               with_expansion ? FIELD_expansion_factor : 0));
}

static int api_setwhd(Api api) {
  if (!has(api, FIELD_height)) return 0;
  return set_fields(api, NAMES(FIELD_width, FIELD_height, FIELD_depth), true);
}

static int api_getkern(Api api) {
  if (has(api, FIELD_surround)) return get_fields(api, NAMES(FIELD_surround));
  return get_fields(api, NAMES(FIELD_kern, lua_toboolean(api.lua, 2) ? FIELD_expansion_factor : 0));
}

static int api_setkern(Api api) {
  if (has(api, FIELD_surround)) return set_fields(api, NAMES(FIELD_surround), false);
  const bool with_subtype = lua_type(api.lua, 3) == LUA_TNUMBER;
  return set_fields(api, NAMES(FIELD_kern, with_subtype ? FIELD_subtype : 0), false);
}

static const FieldName *offset_names(Api api) {
  static const FieldName of_glyph[] = {FIELD_xoffset, FIELD_yoffset, FIELD_UNKNOWN};
  static const FieldName of_rule[] = {FIELD_left, FIELD_right, FIELD_UNKNOWN};
  return has(api, FIELD_index) ? of_rule : of_glyph;
}

static int api_getoffsets(Api api) {
  return get_fields(api, offset_names(api));
}

static int api_setoffsets(Api api) {
  return set_fields(api, offset_names(api), true);
}

static int api_getdirection(Api api) {
  const Node dir = api_node_of_type(api, 1, NODE_DIR);
  get_fields(api, NAMES(FIELD_direction));
  return dir ? 1 + api_return_boolean(api, node_subtype(pool_of(api.lua), dir)) : 1;
}

static int api_setdirection(Api api) {
  const Node dir = api_node_of_type(api, 1, NODE_DIR);
  if (dir && lua_isboolean(api.lua, 3))
    node_set_subtype(pool_of(api.lua), dir, lua_toboolean(api.lua, 3) != 0);
  return set_fields(api, NAMES(FIELD_direction), true);
}

static FieldName data_name(Api api) {
  return has(api, FIELD_data) ? FIELD_data : FIELD_value;
}

static int api_getdata(Api api) {
  return get_fields(api, NAMES(data_name(api)));
}

static int api_setdata(Api api) {
  lua_settop(api.lua, 2);
  return set_fields(api, NAMES(data_name(api)), false);
}

static int api_getdisc(Api api) {
  const Node disc = api_node_of_type(api, 1, NODE_DISC);
  if (!disc) return 0;
  const bool with_tails = lua_toboolean(api.lua, 2);
  const Pool *const pool = pool_of(api.lua);
  Node ends[2 * DISC_PARTS];
  for (DiscPart part = 0; part < DISC_PARTS; part++) {
    ends[part] = disc_list(pool, disc, part);
    if (with_tails)
      ends[DISC_PARTS + part] = api_find_tail(api.lua, api_follow(api.lua, ends[part]));
  }
  const int count = with_tails ? 2 * DISC_PARTS : DISC_PARTS;
  for (int index = 0; index < count; index++) api_push_node(api, ends[index]);
  return count;
}

static int api_setdisc(Api api) {
  const int count = lua_gettop(api.lua);
  return set_fields(api,
                    NAMES(FIELD_pre, FIELD_post, FIELD_replace, count > 4 ? FIELD_subtype : 0,
                          count > 5 ? FIELD_penalty : 0),
                    false);
}

static const FieldName *glue_names(Api api) {
  static const FieldName of_glue[] = {FIELD_width,         FIELD_stretch,      FIELD_shrink,
                                      FIELD_stretch_order, FIELD_shrink_order, FIELD_UNKNOWN};
  static const FieldName of_box[] = {FIELD_glue_set, FIELD_glue_order, FIELD_glue_sign,
                                     FIELD_UNKNOWN};
  if (has(api, FIELD_stretch)) return of_glue;
  if (!has(api, FIELD_glue_set)) api_fail(api.lua, "glue, a glue_spec or a box was expected");
  return of_box;
}

static int api_getglue(Api api) {
  return api.direct && !has(api, FIELD_stretch) && !has(api, FIELD_glue_set)
             ? 0
             : get_fields(api, glue_names(api));
}

static int api_setglue(Api api) {
  return set_fields(api, glue_names(api), false);
}

static int api_is_zero_glue(Api api) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = api_node(api, 1);
  if (*glue_names(api) == FIELD_width)
    return api_return_boolean(api, spec_is_zero(glue_spec(pool, node)));
  const Box *const box = box_of(pool, node);
  return api_return_boolean(api, box->glue_set == 0 && !box->glue_order && !box->glue_sign);
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(getnext) BOTH(getprev) BOTH(getboth) BOTH(getid) BOTH(getsubtype) BOTH(getfield)            \
  BOTH(setfield) BOTH(has_field) BOTH(getleader) BOTH(getlist) BOTH(getwhd) BOTH(getdisc)          \
  BOTH(getglue) BOTH(setglue) BOTH(is_zero_glue)                                                   \
  DIRECT(getattributelist) DIRECT(setattributelist) DIRECT(getcomponents) DIRECT(setcomponents)    \
  DIRECT(getdepth) DIRECT(setdepth) DIRECT(getdir) DIRECT(setdir) DIRECT(getexpansion)             \
  DIRECT(setexpansion) DIRECT(getheight) DIRECT(setheight) DIRECT(getlang) DIRECT(setlang)         \
  DIRECT(setleader) DIRECT(setlist) DIRECT(getpenalty) DIRECT(setpenalty) DIRECT(getshift)         \
  DIRECT(setshift) DIRECT(setsubtype) DIRECT(getwidth) DIRECT(setwidth) DIRECT(setwhd)             \
  DIRECT(getkern) DIRECT(setkern) DIRECT(getoffsets) DIRECT(setoffsets) DIRECT(getdirection)       \
  DIRECT(setdirection) DIRECT(getdata) DIRECT(setdata) DIRECT(setdisc)                             \
  IN(internal, field_names)
// clang-format on
DEFINE_LIBRARY(node_access, FUNCTIONS)
