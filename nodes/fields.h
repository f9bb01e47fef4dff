// Reading and writing a node's fields, wherever its layout puts them. Each plain field has a getter
// and a setter, such as box_width(pool, box) and box_set_width(pool, box, width).
#pragma once

#include "nodes/pool.h"

#include <string.h>

void tally_field(const Pool *pool, Node node, NodeField field, bool is_write);

// One copy of the passes is compiled to count what it touches.
ALWAYS_INLINE void note_access(const Pool *pool, Node node, NodeField field, bool is_write) {
#ifdef TALLY_FIELDS
  if (UNLIKELY(pool->tally)) tally_field(pool, node, field, is_write);
#else
  (void)pool, (void)node, (void)field, (void)is_write;
#endif
}

// field_get32 and field_set32, and so on: for a field whose values have that many bits.
#define DEFINE_WIDTH(bits)                                                                         \
  ALWAYS_INLINE uint##bits##_t field_get##bits(const Pool *pool, Node node, NodeField field) {     \
    note_access(pool, node, field, false);                                                         \
    return ((const Stored##bits *)field_address(pool, node, field))->value;                        \
  }                                                                                                \
  ALWAYS_INLINE void field_set##bits(Pool *pool, Node node, NodeField field,                       \
                                     uint##bits##_t value) {                                       \
    ((Stored##bits *)field_address(pool, node, field))->value = value;                             \
    note_access(pool, node, field, true);                                                          \
  }
DEFINE_WIDTH(8)
DEFINE_WIDTH(16)
DEFINE_WIDTH(32)

ALWAYS_INLINE Node field_get_link(const Pool *pool, Node node, NodeField field) {
  note_access(pool, node, field, false);
  return link_load(pool, field_address(pool, node, field));
}

ALWAYS_INLINE void field_set_link(Pool *pool, Node node, NodeField field, Node link) {
  link_store(pool, field_address(pool, node, field), link);
  note_access(pool, node, field, true);
}

ALWAYS_INLINE float field_get_real(const Pool *pool, Node node, NodeField field) {
  const uint32_t bits = field_get32(pool, node, field);
  float real = 0;
  memcpy(&real, &bits, sizeof real);
  return real;
}

ALWAYS_INLINE void field_set_real(Pool *pool, Node node, NodeField field, float real) {
  uint32_t bits = 0;
  memcpy(&bits, &real, sizeof bits);
  field_set32(pool, node, field, bits);
}

// With a mask of all ones, the field's first 32 bits; with none, 0. It neither branches nor reads
// outside a node that lacks the field.
ALWAYS_INLINE uint32_t field_if(const Pool *pool, Node node, NodeField field, uint32_t mask) {
  const Location *const place = &pool_layout(pool)->fields[field];
  if (mask) note_access(pool, node, field, false);
  const Stored32 *const stored =
      place->array == MAIN_ARRAY && !pool_layout(pool)->in_columns
          ? (void *)((char *)pool_address(pool, node) + (place->offset & mask))
          : place_address(pool, node & mask, place);
  return stored->value & mask;
}

#define DEFINE_FIELD(kind, name, type, stored_type, suffix)                                        \
  ALWAYS_INLINE type kind##_##name(const Pool *pool, Node node) {                                  \
    return (type)field_get##suffix(pool, node, AT_##kind##_##name);                                \
  }                                                                                                \
  ALWAYS_INLINE void kind##_set_##name(Pool *pool, Node node, type value) {                        \
    field_set##suffix(pool, node, AT_##kind##_##name, (stored_type)value);                         \
  }
#define DEFINE_NUMBER(kind, name) DEFINE_FIELD(kind, name, int32_t, uint32_t, 32)
#define DEFINE_BYTE(kind, name) DEFINE_FIELD(kind, name, uint8_t, uint8_t, 8)
#define DEFINE_LINK(kind, name) DEFINE_FIELD(kind, name, Node, Node, _link)

DEFINE_NUMBER(box, width)
DEFINE_NUMBER(box, height)
DEFINE_NUMBER(box, depth)
DEFINE_NUMBER(box, shift)
DEFINE_LINK(box, list)
DEFINE_BYTE(box, direction)
DEFINE_NUMBER(rule, width)
DEFINE_NUMBER(rule, height)
DEFINE_NUMBER(rule, depth)
DEFINE_BYTE(rule, direction)
DEFINE_NUMBER(kern, width)
DEFINE_NUMBER(penalty, value)
DEFINE_BYTE(dir, direction)
DEFINE_BYTE(local_par, direction)
DEFINE_LINK(glue, leader)
DEFINE_NUMBER(math, surround)
DEFINE_LINK(whatsit, list)                          // copied and freed with the whatsit
DEFINE_FIELD(whatsit, text, uint32_t, uint32_t, 32) // see nodes/strings.h
DEFINE_NUMBER(whatsit, mode)                        // a literal's, or a colour stack's command
DEFINE_NUMBER(whatsit, stack)
DEFINE_NUMBER(whatsit, user_type)
DEFINE_NUMBER(whatsit, user_number)
DEFINE_NUMBER(mark, class)
DEFINE_NUMBER(attribute, number)
DEFINE_NUMBER(attribute, value) // in the head of a list, the count of its references

ALWAYS_INLINE GlueSetting box_setting(const Pool *pool, Node box) {
  return (GlueSetting){field_get_real(pool, box, AT_box_glue_set),
                       field_get8(pool, box, AT_box_glue_order),
                       field_get8(pool, box, AT_box_glue_sign)};
}

ALWAYS_INLINE void box_set_setting(Pool *pool, Node box, GlueSetting setting) {
  field_set_real(pool, box, AT_box_glue_set, setting.ratio);
  field_set8(pool, box, AT_box_glue_order, setting.order);
  field_set8(pool, box, AT_box_glue_sign, setting.sign);
}

// For any node, without a branch: its width if `mask` is all ones, which says that it is a kern,
// and 0 if `mask` is 0.
ALWAYS_INLINE scaled kern_width_if(const Pool *pool, Node node, uint32_t mask) {
  return (scaled)field_if(pool, node, AT_kern_width, mask);
}
