// Discretionaries: three lists of glyphs, kerns, boxes and rules, and a penalty.
#pragma once

#include "nodes/node.h"

typedef enum { DISC_PRE, DISC_POST, DISC_REPLACE, DISC_PARTS } DiscPart;

enum { USUAL_DISC_PENALTY = 50 };

// What a compact disc keeps in a record. It has none while the two lists are empty and the penalty
// is the usual one.
typedef struct {
  Node post, replace;
  int32_t penalty;
} DiscRecord;

ALWAYS_INLINE bool discs_are_compact(const Pool *pool) {
  return pool_has_field(pool, AT_disc_record);
}

// For a compact disc; NULL if it has none.
ALWAYS_INLINE DiscRecord *disc_record(const Pool *pool, Node disc) {
  const Node record = field_get_link(pool, disc, AT_disc_record);
  return record ? pool_address(pool, record) : NULL;
}

ALWAYS_INLINE DiscRecord *disc_writable_record(Pool *pool, Node disc) {
  DiscRecord *rest = disc_record(pool, disc);
  if (rest) return rest;
  const Node record = record_take(pool, WORDS_OF(DiscRecord));
  field_set_link(pool, disc, AT_disc_record, record);
  rest = pool_address(pool, record);
  *rest = (DiscRecord){.penalty = USUAL_DISC_PENALTY};
  return rest;
}

ALWAYS_INLINE Node disc_list(const Pool *pool, Node disc, DiscPart part) {
  if (part == DISC_PRE) return field_get_link(pool, disc, AT_disc_pre);
  if (!discs_are_compact(pool))
    return part == DISC_POST ? field_get_link(pool, disc, AT_disc_post)
                             : field_get_link(pool, disc, AT_disc_replace);
  const DiscRecord *const rest = disc_record(pool, disc);
  if (!rest) return NO_NODE;
  return part == DISC_POST ? rest->post : rest->replace;
}

// The disc takes the list, and forgets its old one without freeing it.
ALWAYS_INLINE void disc_set_list(Pool *pool, Node disc, DiscPart part, Node list) {
  if (part == DISC_PRE) {
    field_set_link(pool, disc, AT_disc_pre, list);
  } else if (!discs_are_compact(pool)) {
    field_set_link(pool, disc, part == DISC_POST ? AT_disc_post : AT_disc_replace, list);
  } else if (list || disc_record(pool, disc)) {
    DiscRecord *const rest = disc_writable_record(pool, disc);
    *(part == DISC_POST ? &rest->post : &rest->replace) = list;
  }
}

ALWAYS_INLINE Node disc_take_list(Pool *pool, Node disc, DiscPart part) {
  const Node list = disc_list(pool, disc, part);
  disc_set_list(pool, disc, part, NO_NODE);
  return list;
}

ALWAYS_INLINE int32_t disc_penalty(const Pool *pool, Node disc) {
  if (!discs_are_compact(pool)) return (int32_t)field_get32(pool, disc, AT_disc_penalty);
  const DiscRecord *const rest = disc_record(pool, disc);
  return rest ? rest->penalty : USUAL_DISC_PENALTY;
}

ALWAYS_INLINE void disc_set_penalty(Pool *pool, Node disc, int32_t penalty) {
  if (!discs_are_compact(pool))
    field_set32(pool, disc, AT_disc_penalty, (uint32_t)penalty);
  else if (penalty != disc_penalty(pool, disc))
    disc_writable_record(pool, disc)->penalty = penalty;
}

ALWAYS_INLINE Node disc_new(Pool *pool, uint32_t subtype, int32_t penalty, Node attributes) {
  const Node disc = node_new(pool, NODE_DISC, subtype, attributes);
  disc_set_penalty(pool, disc, penalty);
  return disc;
}
