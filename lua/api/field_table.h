// The one table of node fields, behind the userdata API, the direct API and node.fields.
#pragma once

#include "lua/api/field_names.h"
#include "nodes/node.h"

#include <lua.h>

// Where a field is kept.
typedef enum {
  IN_NODE,   // `where` is its NodeField
  IN_SPEC,   // `where` is its AmountPart
  IN_DETAIL, // `where` is its NodeField, but a small glyph has it in a record
  IN_DISC,   // `where` is its DiscPart
  BY_NAME,   // code for this very field
} FieldPlace;

// What it holds.
typedef enum {
  AS_ABSENT, // LuaTeX lists it, but reads it as nil and cannot set it
  AS_NUMBER, // 32 bits
  AS_DIMENSION,
  AS_BYTE, // a number below `limit`
  AS_RATIO,
  AS_DIRECTION, // a byte, named "TLT" or the like
  AS_DIRECTION_NUMBER,
  AS_LIST, // a list that the node owns
  AS_OTHER,
} FieldKind;

// What tsbench does with it.
typedef enum {
  STATUS_WORKS,
  STATUS_HARMLESS, // as in LuaTeX, it has no effect on any page that tsbench can make
  STATUS_REFUSED,  // it reads as 0 or empty, and any other value is an error
} FieldStatus;

typedef struct {
  uint8_t name, place, kind, where, limit, status;
  bool is_alias; // node.fields leaves it out
} Field;

// A type, or one subtype of whatsit.
enum { WHATSIT_SUBTYPES = 33, SHAPE_COUNT = NODE_TYPE_COUNT + WHATSIT_SUBTYPES };
enum { NAME_SLOTS = 1024 };

typedef struct {
  // Lua keeps one copy of each short string, so a name is known by its address.
  const char *addresses[NAME_SLOTS];
  uint8_t names[NAME_SLOTS];
  const Field *fields[SHAPE_COUNT][FIELD_COUNT];
} FieldIndex;

void field_index_open(lua_State *lua, FieldIndex *index);
// The fields of a shape that tsbench can make, ending with FIELD_UNKNOWN; else NULL.
const Field *shape_fields(uint32_t shape);

static inline uint32_t shape_of(uint32_t type, uint32_t subtype) {
  return type == NODE_WHATSIT && subtype < WHATSIT_SUBTYPES ? NODE_TYPE_COUNT + subtype : type;
}

static inline size_t name_slot(const char *address) {
  return (size_t)((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 54);
}

// `text` comes from Lua, and may be NULL.
ALWAYS_INLINE FieldName field_named(const FieldIndex *index, const char *text) {
  size_t slot = name_slot(text);
  while (UNLIKELY(index->addresses[slot] != text) && index->addresses[slot])
    slot = (slot + 1) % NAME_SLOTS;
  return index->names[slot];
}

// NULL if the node has no such field.
ALWAYS_INLINE const Field *field_find(const FieldIndex *index, const Pool *pool, Node node,
                                      FieldName name) {
  return index->fields[shape_of(node_type(pool, node), node_subtype(pool, node))][name];
}
