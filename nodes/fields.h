// A getter and a setter for each plain field: box_width(pool, box), box_set_width(pool, box,
// width).
#pragma once

#include "nodes/node.h"

#define DEFINE_FIELD(node_name, field, type, place)                                                \
  ALWAYS_INLINE type node_name##_##field(const Pool *pool, Node node) {                            \
    return (type)place;                                                                            \
  }                                                                                                \
  ALWAYS_INLINE void node_name##_set_##field(Pool *pool, Node node, type value) {                  \
    place = (__typeof__(place))value;                                                              \
  }
DEFINE_FIELD(box, width, scaled, box_of(pool, node)->width)
DEFINE_FIELD(box, height, scaled, box_of(pool, node)->height)
DEFINE_FIELD(box, depth, scaled, box_of(pool, node)->depth)
DEFINE_FIELD(box, shift, scaled, box_of(pool, node)->shift)
DEFINE_FIELD(box, list, Node, box_of(pool, node)->list)
DEFINE_FIELD(box, direction, uint8_t, box_of(pool, node)->direction)
DEFINE_FIELD(rule, width, scaled, rule_of(pool, node)->width)
DEFINE_FIELD(rule, height, scaled, rule_of(pool, node)->height)
DEFINE_FIELD(rule, depth, scaled, rule_of(pool, node)->depth)
DEFINE_FIELD(rule, direction, uint8_t, rule_of(pool, node)->direction)
DEFINE_FIELD(kern, width, scaled, kern_of(pool, node)->width)
DEFINE_FIELD(penalty, value, int32_t, numbers_of(pool, node)->value)
DEFINE_FIELD(dir, direction, uint8_t, numbers_of(pool, node)->value)
DEFINE_FIELD(local_par, direction, uint8_t, local_par_of(pool, node)->direction)
DEFINE_FIELD(glue, leader, Node, glue_of(pool, node)->leader)
DEFINE_FIELD(math, surround, scaled, glue_of(pool, node)->leader)
DEFINE_FIELD(whatsit, list, Node, whatsit_of(pool, node)->list)
DEFINE_FIELD(whatsit, text, uint32_t, whatsit_of(pool, node)->text)
DEFINE_FIELD(whatsit, mode, int32_t, whatsit_of(pool, node)->numbers[WHATSIT_MODE])
DEFINE_FIELD(whatsit, stack, int32_t, whatsit_of(pool, node)->numbers[WHATSIT_STACK])

// How a box's glue is set.
typedef struct {
  float ratio;
  uint8_t order, sign;
} GlueSetting;

ALWAYS_INLINE GlueSetting box_setting(const Pool *pool, Node node) {
  const Box *const box = box_of(pool, node);
  return (GlueSetting){box->glue_set, box->glue_order, box->glue_sign};
}

ALWAYS_INLINE void box_set_setting(Pool *pool, Node node, GlueSetting setting) {
  Box *const box = box_of(pool, node);
  box->glue_set = setting.ratio;
  box->glue_order = setting.order;
  box->glue_sign = setting.sign;
}

// For any node, without a branch: its width if `mask` is all ones, which says that it is a kern,
// and 0 if `mask` is 0.
ALWAYS_INLINE scaled kern_width_if(const Pool *pool, Node node, uint32_t mask) {
  return field_if(node_head(pool, node), 0, mask);
}

// A node's tag is its type and subtype, or a glyph's font and character, as one number.
ALWAYS_INLINE uint32_t node_tag(const Pool *pool, Node node) {
  return node_head(pool, node)->tag;
}

// False for a glyph whose code is in a record.
ALWAYS_INLINE bool tag_has_code(uint32_t tag) {
  return tag >= TAG_GLYPH;
}

ALWAYS_INLINE GlyphCode tag_code(uint32_t tag) {
  return tag & ~TAG_GLYPH;
}

ALWAYS_INLINE bool pool_has_attributes(const Pool *pool) {
  return pool_has_link_word(pool);
}

ALWAYS_INLINE uint64_t pool_live_nodes(const Pool *pool) {
  return pool->made - pool->freed;
}

// To be called after each page is freed.
ALWAYS_INLINE void pool_end_page(Pool *pool) {
  (void)pool;
}
