// Getters and setters of fields. As in LuaTeX, those named after a field give nil, or do nothing,
// for a node that lacks it.
#include "lua/api/fields.h"

ALWAYS_INLINE int api_getnext(Api api) {
  const Node node = take_node(api, 1, ANY_VALUE);
  return api_push_node(api, node ? node_next(pool_of(api.lua), node) : NO_NODE);
}

ALWAYS_INLINE int api_getprev(Api api) {
  const Node node = take_node(api, 1, ANY_VALUE);
  return api_push_node(api, node ? api_prev(api.lua, node) : NO_NODE);
}

ALWAYS_INLINE int api_getboth(Api api) {
  const Node node = take_node(api, 1, ANY_VALUE);
  const Node next = node ? node_next(pool_of(api.lua), node) : NO_NODE;
  api_push_node(api, node ? api_prev(api.lua, node) : NO_NODE);
  return 1 + api_push_node(api, next);
}

ALWAYS_INLINE int api_getid(Api api) {
  const Node node = take_node(api, 1, ANY_VALUE);
  return node ? api_return_integer(api, node_type(pool_of(api.lua), node)) : api_return_nil(api);
}

ALWAYS_INLINE int api_getsubtype(Api api) {
  const Node node = take_node(api, 1, ANY_VALUE);
  return node ? api_return_integer(api, any_subtype(pool_of(api.lua), node)) : api_return_nil(api);
}

// LuaTeX's direct API reads nil as its node 0, the glue_spec that all zero glue is copied from.
NEVER_INLINE int push_field_of_nil(Api api, FieldName name) {
  if (!api.direct || name == FIELD_next) return api_return_nil(api);
  if (name == FIELD_id) return api_return_integer(api, NODE_GLUE_SPEC);
  return script_of(api.lua)->fields.fields[NODE_GLUE_SPEC][name] ? api_return_integer(api, 0)
                                                                 : api_return_nil(api);
}

NEVER_INLINE int assign_field_of_nil(Api api, FieldName name) {
  const bool is_taken = name == FIELD_prev || name == FIELD_attr ||
                        (name != FIELD_id && name != FIELD_subtype &&
                         script_of(api.lua)->fields.fields[NODE_GLUE_SPEC][name]);
  if (api.direct && !is_taken) api_fail(api.lua, "a direct node was expected, not nil");
  api_doubt(api.lua, "a field of nil was set");
  return 0;
}

// LuaTeX's userdata API has none for these.
ALWAYS_INLINE bool has_subtype_field(NodeType type) {
  return type != NODE_LOCAL_PAR && type != NODE_GLUE_SPEC && type != NODE_TEMP;
}

ALWAYS_INLINE int api_getfield(Api api) {
  const Node node = take_node(api, 1, ANY_VALUE);
  if (UNLIKELY(lua_type(api.lua, 2) == LUA_TNUMBER)) return field_push_attribute(api, node);
  const FieldName name = api_field_name(api.lua, 2);
  const Pool *const pool = pool_of(api.lua);
  if (UNLIKELY(!node)) return push_field_of_nil(api, name);
  // These are most of all reads.
  if (name == FIELD_id) return api_return_integer(api, node_type(pool, node));
  if (name == FIELD_next) return api_push_node(api, node_next(pool, node));
  if (name == FIELD_char && node_is_glyph(pool, node))
    return api_return_integer(api, glyph_character(pool, node));
  if (name == FIELD_subtype)
    return api.direct || has_subtype_field(node_type(pool, node))
               ? api_return_integer(api, any_subtype(pool, node))
               : api_return_nil(api);
  if (name == FIELD_prev && node_is_glyph(pool, node))
    return api_push_node(api, api_prev(api.lua, node));
  return field_push(api, node, name);
}

// Unlike setsubtype, LuaTeX's field leaves some subtypes alone, and refuses others.
NEVER_INLINE bool is_subtype_assigned(lua_State *lua, NodeType type) {
  if (type == NODE_DIR || !has_subtype_field(type))
    api_fail(lua, "You cannot set field subtype in a node of type %s", api_type_name(lua, type));
  return type != NODE_PENALTY && !type_is_attribute(type);
}

// Unlike setpenalty, LuaTeX's field keeps 16 bits and no sign.
NEVER_INLINE void cut_disc_penalty(lua_State *lua, Node disc) {
  const int32_t penalty = disc_penalty(pool_of(lua), disc);
  if (penalty == (uint16_t)penalty) return;
  disc_set_penalty(pool_of(lua), disc, (uint16_t)penalty);
  api_doubt(lua, "LuaTeX makes %d of a disc's penalty of %d: use node.direct.setpenalty",
            (uint16_t)penalty, penalty);
}

ALWAYS_INLINE int api_setfield(Api api) {
  lua_State *const lua = api.lua;
  const Node node = take_node(api, 1, ANY_VALUE);
  if (UNLIKELY(lua_type(lua, 2) == LUA_TNUMBER)) {
    if (api.direct) need_arguments(lua, 3, 3);
    field_assign_attribute(api, node);
    return 0;
  }
  const FieldName name = api_field_name(lua, 2);
  if (UNLIKELY(!node)) return assign_field_of_nil(api, name);
  const NodeType type = node_type(pool_of(lua), node);
  if (UNLIKELY(name == FIELD_UNKNOWN))
    api_fail(lua, "You cannot set field %s in a node of type %s", luaL_tolstring(lua, 2, NULL),
             api_type_name(lua, type));
  if (UNLIKELY(lua_gettop(lua) < 3)) lua_settop(lua, 3);
  if (UNLIKELY(name == FIELD_subtype) && !is_subtype_assigned(lua, type)) return 0;
  if (UNLIKELY(name == FIELD_attr) && !has_attributes(pool_of(lua), node)) return 0;
  field_assign(api, node, name, 3);
  if (UNLIKELY(name == FIELD_penalty) && type == NODE_DISC) cut_disc_penalty(lua, node);
  return 0;
}

// True for what node.fields lists, and for `list`.
static int api_has_field(Api api) {
  const FieldName name = api_field_name(api.lua, 2);
  const Node node = take_node(api, 1, NODE_OR_NIL);
  const Field *const field = node ? api_field(api.lua, node, name) : NULL;
  return api_return_boolean(api, field && (!field->is_alias || name == FIELD_list));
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

// Pushes one nil unless the node has the first of them. Only the last may make Lua allocate.
static int push_fields(Api api, Node node, const FieldName *names) {
  if (!node || !api_field(api.lua, node, *names)) return api_return_nil(api);
  int count = 0;
  for (; names[count]; count++) field_push(api, node, names[count]);
  return count;
}

static int get_fields(Api api, const FieldName *names) {
  return push_fields(api, take_node(api, 1, NODE_OR_OTHER_TYPE), names);
}

// What a setter does with an argument that is no number.
typedef enum { OTHERS_ASSIGNED, OTHERS_ARE_ZERO, OTHERS_SKIPPED } Others;

// Assigns the arguments after the node.
static int assign_fields(Api api, Node node, const FieldName *names, Others others) {
  lua_State *const lua = api.lua;
  if (!node || !api_field(lua, node, *names)) return 0;
  for (int index = 2; *names; names++, index++) {
    const int type = lua_type(lua, index);
    if (UNLIKELY(type == LUA_TSTRING) && others != OTHERS_ASSIGNED) {
      api_doubt(lua, "a number was expected, not a string, which this function does not convert");
      lua_pushnil(lua);
      lua_replace(lua, index);
    }
    if (others != OTHERS_SKIPPED || type == LUA_TNUMBER) field_assign(api, node, *names, index);
  }
  return 0;
}

static int set_fields(Api api, const FieldName *names, Others others) {
  return assign_fields(api, take_node(api, 1, ANY_VALUE), names, others);
}

#define NAMES(...) ((const FieldName[]){__VA_ARGS__, FIELD_UNKNOWN})
#define GETTER(function, ...)                                                                      \
  static int api_get##function(Api api) {                                                          \
    return get_fields(api, NAMES(__VA_ARGS__));                                                    \
  }
#define SETTER(function, others, ...)                                                              \
  static int api_set##function(Api api) {                                                          \
    return set_fields(api, NAMES(__VA_ARGS__), others);                                            \
  }
#define ACCESSORS(function, ...)                                                                   \
  GETTER(function, __VA_ARGS__) SETTER(function, OTHERS_ARE_ZERO, __VA_ARGS__)

ACCESSORS(components, FIELD_components)
ACCESSORS(depth, FIELD_depth)
ACCESSORS(height, FIELD_height)
ACCESSORS(leader, FIELD_leader)
ACCESSORS(list, FIELD_head)
ACCESSORS(penalty, FIELD_penalty)
ACCESSORS(shift, FIELD_shift)
ACCESSORS(expansion, FIELD_expansion_factor)
GETTER(dir, FIELD_dir)
SETTER(dir, OTHERS_ASSIGNED, FIELD_dir)
GETTER(lang, FIELD_lang)
SETTER(lang, OTHERS_SKIPPED, FIELD_lang)
SETTER(subtype, OTHERS_SKIPPED, FIELD_subtype)

ALWAYS_INLINE bool has(Api api, FieldName name) {
  const Node node = take_node(api, 1, ANY_VALUE);
  return node && api_field(api.lua, node, name);
}

// LuaTeX gives the width of a kern or a glyph with its expansion, unless a second argument is
// false or nil, and gives some widths as floats.
static int push_width(Api api, Node node, FieldName name, bool is_float) {
  lua_State *const lua = api.lua;
  const bool with_expansion = node && api_field(lua, node, FIELD_expansion_factor) &&
                              (lua_isnone(lua, 2) || lua_toboolean(lua, 2));
  push_fields(api, node, NAMES(name));
  if (is_float) lua_pushnumber(lua, lua_tonumber(lua, -1));
  return with_expansion ? 1 + api_return_integer(api, 0) : 1;
}

static int api_getwidth(Api api) {
  const Node node = take_node(api, 1, ANY_VALUE);
  const NodeType type = node ? node_type(pool_of(api.lua), node) : NODE_TEMP;
  return push_width(api, node, type == NODE_KERN ? FIELD_kern : FIELD_width, type == NODE_GLYPH);
}

static int api_setwidth(Api api) {
  return set_fields(api, NAMES(has(api, FIELD_kern) ? FIELD_kern : FIELD_width), OTHERS_ARE_ZERO);
}

// The node whose three dimensions the first argument stands for: itself, its leader, or none.
static Node sized_node(Api api) {
  Node node = take_node(api, 1, NODE_OR_OTHER_TYPE);
  if (node && node_type(pool_of(api.lua), node) == NODE_GLUE)
    node = api_follow(api.lua, glue_leader(pool_of(api.lua), node));
  return node && api_field(api.lua, node, FIELD_height) ? node : NO_NODE;
}

static int api_getwhd(Api api) {
  const Node node = sized_node(api);
  if (!node) return 0;
  const bool with_expansion = lua_toboolean(api.lua, 2) && node_is_glyph(pool_of(api.lua), node);
  return push_fields(
      api, node,
      NAMES(FIELD_width, FIELD_height, FIELD_depth, with_expansion ? FIELD_expansion_factor : 0));
}

static int api_setwhd(Api api) {
  return assign_fields(api, sized_node(api), NAMES(FIELD_width, FIELD_height, FIELD_depth),
                       OTHERS_SKIPPED);
}

static int api_getkern(Api api) {
  const Node kern = take_node_of_type(api, 1, NODE_KERN);
  return kern ? push_width(api, kern, FIELD_kern, true) : get_fields(api, NAMES(FIELD_surround));
}

static int api_setkern(Api api) {
  if (has(api, FIELD_surround)) return set_fields(api, NAMES(FIELD_surround), OTHERS_ARE_ZERO);
  const bool with_subtype = lua_type(api.lua, 3) == LUA_TNUMBER;
  return set_fields(api, NAMES(FIELD_kern, with_subtype ? FIELD_subtype : 0), OTHERS_ARE_ZERO);
}

static const FieldName *offset_names(Api api) {
  static const FieldName of_glyph[] = {FIELD_xoffset, FIELD_yoffset, FIELD_UNKNOWN};
  static const FieldName of_rule[] = {FIELD_left, FIELD_right, FIELD_UNKNOWN};
  return has(api, FIELD_index) ? of_rule : of_glyph;
}

static int api_getoffsets(Api api) {
  const FieldName *const names = offset_names(api);
  return has(api, *names) ? get_fields(api, names) : 0;
}

static int api_setoffsets(Api api) {
  return set_fields(api, offset_names(api), OTHERS_SKIPPED);
}

static int api_getdirection(Api api) {
  const Node dir = take_node_of_type(api, 1, NODE_DIR);
  get_fields(api, NAMES(FIELD_direction));
  return dir ? 1 + api_return_boolean(api, node_subtype(pool_of(api.lua), dir)) : 1;
}

static int api_setdirection(Api api) {
  const Node dir = take_node_of_type(api, 1, NODE_DIR);
  if (dir && lua_isboolean(api.lua, 3))
    node_set_subtype(pool_of(api.lua), dir, lua_toboolean(api.lua, 3) != 0);
  return set_fields(api, NAMES(FIELD_direction), OTHERS_ASSIGNED);
}

static FieldName data_name(Api api) {
  return has(api, FIELD_data) ? FIELD_data : FIELD_value;
}

static int api_getdata(Api api) {
  if (has(api, FIELD_number) || has(api, FIELD_stack)) return api_return_nil(api);
  if (!has(api, FIELD_mode)) return get_fields(api, NAMES(data_name(api)));
  get_fields(api, NAMES(FIELD_mode, FIELD_data));
  lua_insert(api.lua, -2);
  return 2;
}

static int api_setdata(Api api) {
  lua_settop(api.lua, 2);
  if (has(api, FIELD_stack))
    api_doubt(api.lua, "setdata does nothing to a pdf_colorstack in LuaTeX: use setfield");
  if (has(api, FIELD_number) || has(api, FIELD_stack)) return 0;
  return set_fields(api, NAMES(data_name(api)), OTHERS_ASSIGNED);
}

static int api_getdisc(Api api) {
  const Node disc = take_node_of_type(api, 1, NODE_DISC);
  if (!disc) return 0;
  const bool with_tails = lua_isboolean(api.lua, 2) && lua_toboolean(api.lua, 2);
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
                    OTHERS_ASSIGNED);
}

// NULL for a node that is neither glue nor a box, which only the direct API and setglue allow.
static const FieldName *glue_names(Api api, Node node, bool allows_others) {
  static const FieldName of_glue[] = {FIELD_width,         FIELD_stretch,      FIELD_shrink,
                                      FIELD_stretch_order, FIELD_shrink_order, FIELD_UNKNOWN};
  static const FieldName of_box[] = {FIELD_glue_set, FIELD_glue_order, FIELD_glue_sign,
                                     FIELD_UNKNOWN};
  if (node && api_field(api.lua, node, FIELD_stretch)) return of_glue;
  if (node && api_field(api.lua, node, FIELD_glue_set)) return of_box;
  if (!allows_others) api_fail(api.lua, "glue, a glue_spec or a box was expected");
  return NULL;
}

static int api_getglue(Api api) {
  const Node node = take_node(api, 1, NODE_ONLY);
  const FieldName *const names = glue_names(api, node, api.direct);
  return names ? push_fields(api, node, names) : 0;
}

static int api_setglue(Api api) {
  const Node node = take_node(api, 1, NODE_ONLY);
  const FieldName *const names = glue_names(api, node, true);
  if (!names) api_doubt(api.lua, "glue, a glue_spec or a box was expected");
  return names ? assign_fields(api, node, names, OTHERS_ARE_ZERO) : 0;
}

static int api_is_zero_glue(Api api) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = take_node(api, 1, NODE_ONLY);
  const FieldName *const names = glue_names(api, node, api.direct);
  if (!names) return 0;
  if (*names == FIELD_width) {
    const GlueSpec spec = glue_amount(pool, node);
    return api_return_boolean(api, spec_is_zero(&spec));
  }
  const GlueSetting setting = box_setting(pool, node);
  return api_return_boolean(api, setting.ratio == 0 && !setting.order && !setting.sign);
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(getnext) BOTH(getprev) BOTH(getboth) BOTH(getid) BOTH(getsubtype) BOTH(getfield)            \
  BOTH(setfield) BOTH(has_field) BOTH(getleader) BOTH(getlist) BOTH(getwhd) BOTH(getdisc)          \
  BOTH(getglue) BOTH(setglue) BOTH(is_zero_glue)                                                   \
  DIRECT(getcomponents) DIRECT(setcomponents)    \
  DIRECT(getdepth) DIRECT(setdepth) DIRECT(getdir) DIRECT(setdir) DIRECT(getexpansion)             \
  DIRECT(setexpansion) DIRECT(getheight) DIRECT(setheight) DIRECT(getlang) DIRECT(setlang)         \
  DIRECT(setleader) DIRECT(setlist) DIRECT(getpenalty) DIRECT(setpenalty) DIRECT(getshift)         \
  DIRECT(setshift) DIRECT(setsubtype) DIRECT(getwidth) DIRECT(setwidth) DIRECT(setwhd)             \
  DIRECT(getkern) DIRECT(setkern) DIRECT(getoffsets) DIRECT(setoffsets) DIRECT(getdirection)       \
  DIRECT(setdirection) DIRECT(getdata) DIRECT(setdata) DIRECT(setdisc)                             \
  IN(internal, field_names)
// clang-format on
DEFINE_LIBRARY(node_access, FUNCTIONS)
