// Reads and writes any field of a live node, by the table of fields.
#pragma once

#include "lua/api/node_arguments.h"

// The name at a stack index; FIELD_UNKNOWN for any other value. A number there becomes text.
ALWAYS_INLINE FieldName api_field_name(lua_State *lua, int index) {
  return field_named(&script_of(lua)->fields, lua_tolstring(lua, index, NULL));
}

ALWAYS_INLINE const Field *api_field(lua_State *lua, Node node, FieldName name) {
  return field_find(&script_of(lua)->fields, pool_of(lua), node, name);
}

ALWAYS_INLINE uint32_t any_subtype(const Pool *pool, Node node) {
  return node_is_glyph(pool, node) ? glyph_subtype(pool, node) : node_subtype(pool, node);
}

ALWAYS_INLINE bool has_attributes(const Pool *pool, Node node) {
  return node_type(pool, node) <= NODE_GLYPH;
}

// Pushes the value, or nil if the node has no such field. Returns 1.
int field_push(Api api, Node node, FieldName name);
// Assigns the value at a positive stack index. A field that the node lacks is an error.
void field_assign(Api api, Node node, FieldName name, int index);
// Makes a list, which may be none, one of the node's own.
void field_set_list(lua_State *lua, Node node, FieldName name, Node list);

// Gives a node that has attributes a list of them, or none.
void field_set_attributes(lua_State *lua, Node node, Node list);
// Fails where nodes have no room for attributes.
void api_need_attributes(lua_State *lua);

// (node, attribute) and (node, attribute, value): a number in place of a field's name.
int field_push_attribute(Api api, Node node);
void field_assign_attribute(Api api, Node node);
