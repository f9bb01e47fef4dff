// Discretionaries: three lists of glyphs, kerns, boxes and rules, and a penalty.
#pragma once

#include "nodes/fields.h"

typedef enum { DISC_PRE, DISC_POST, DISC_REPLACE, DISC_PARTS } DiscPart;

enum { USUAL_DISC_PENALTY = 50 };

ALWAYS_INLINE Node *disc_pre_link(const Pool *pool, Node disc) {
  return node_fields(pool, disc);
}

ALWAYS_INLINE Node *disc_record_link(const Pool *pool, Node disc) {
  return disc_pre_link(pool, disc) + 1;
}

// NULL for a compact disc that has no record.
ALWAYS_INLINE DiscRest *disc_stored_rest(const Pool *pool, Node disc) {
  if (!pool_layout(pool)->has_compact_discs) return &disc_of(pool, disc)->rest;
  const Node record = *disc_record_link(pool, disc);
  return record ? pool_address(pool, record) : NULL;
}

ALWAYS_INLINE DiscRest *disc_writable_rest(Pool *pool, Node disc) {
  DiscRest *rest = disc_stored_rest(pool, disc);
  if (rest) return rest;
  const Node record = pool_take(pool, WORDS_OF(DiscRest), false);
  *disc_record_link(pool, disc) = record;
  rest = pool_address(pool, record);
  *rest = (DiscRest){.penalty = USUAL_DISC_PENALTY};
  return rest;
}

ALWAYS_INLINE Node disc_list(const Pool *pool, Node disc, DiscPart part) {
  if (part == DISC_PRE) return *disc_pre_link(pool, disc);
  const DiscRest *const rest = disc_stored_rest(pool, disc);
  if (!rest) return NO_NODE;
  return part == DISC_POST ? rest->post : rest->replace;
}

// The disc takes the list, and forgets its old one without freeing it.
ALWAYS_INLINE void disc_set_list(Pool *pool, Node disc, DiscPart part, Node list) {
  if (part == DISC_PRE) {
    *disc_pre_link(pool, disc) = list;
  } else if (list || disc_stored_rest(pool, disc)) {
    DiscRest *const rest = disc_writable_rest(pool, disc);
    *(part == DISC_POST ? &rest->post : &rest->replace) = list;
  }
}

ALWAYS_INLINE Node disc_take_list(Pool *pool, Node disc, DiscPart part) {
  const Node list = disc_list(pool, disc, part);
  disc_set_list(pool, disc, part, NO_NODE);
  return list;
}

ALWAYS_INLINE int32_t disc_penalty(const Pool *pool, Node disc) {
  const DiscRest *const rest = disc_stored_rest(pool, disc);
  return rest ? rest->penalty : USUAL_DISC_PENALTY;
}

ALWAYS_INLINE void disc_set_penalty(Pool *pool, Node disc, int32_t penalty) {
  if (penalty != disc_penalty(pool, disc)) disc_writable_rest(pool, disc)->penalty = penalty;
}

ALWAYS_INLINE Node disc_new(Pool *pool, uint32_t subtype, int32_t penalty, Node attributes) {
  const Node disc = node_new(pool, NODE_DISC, subtype, attributes);
  disc_set_penalty(pool, disc, penalty);
  return disc;
}
