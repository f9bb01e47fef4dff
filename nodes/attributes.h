// Attribute registers, and the sorted, shared lists that nodes carry. A list is reference-counted;
// or interned, and then it is the only one with its entries, never changes and is never freed.
#pragma once

#include "nodes/node.h"

enum { ATTRIBUTE_LIMIT = 65536 };

// Registers. `index` is below ATTRIBUTE_LIMIT.
int32_t attributes_register(const Pool *pool, uint32_t index);
void attributes_assign(Pool *pool, uint32_t index, int32_t value, bool global);
void attributes_begin_group(Pool *pool);
void attributes_end_group(Pool *pool);

void attributes_rebuild(Pool *pool);
void attributes_drop_cache(Pool *pool);

// The list that new nodes share; none in a pool whose nodes have no link for it. The caller gets
// no reference, so the list may go when the last node that has it is freed.
ALWAYS_INLINE Node attributes_current(Pool *pool) {
  if (UNLIKELY(pool->attributes.stale)) attributes_rebuild(pool);
  return pool->attributes.cached;
}

void attributes_free(Pool *pool, Node list);

ALWAYS_INLINE Node attributes_retain(Pool *pool, Node list) {
  attributes_add_references(pool, list, 1);
  return list;
}

ALWAYS_INLINE void attributes_release(Pool *pool, Node list) {
  if (!list || pool_layout(pool)->interns_attributes) return;
  const int32_t references = attribute_value(pool, list) - 1;
  attribute_set_value(pool, list, references);
  if (!references) attributes_free(pool, list);
}

ALWAYS_INLINE int32_t attributes_find(const Pool *pool, Node list, int32_t index) {
  if (!list) return UNSET_ATTRIBUTE;
  for (Node entry = node_next(pool, list); entry; entry = node_next(pool, entry)) {
    const int32_t number = attribute_number(pool, entry);
    if (number >= index) return number == index ? attribute_value(pool, entry) : UNSET_ATTRIBUTE;
  }
  return UNSET_ATTRIBUTE;
}

// An unshared copy, with no reference yet. An interned list is its own copy.
Node attributes_copy(Pool *pool, Node list);

// These two need a pool whose nodes have attributes.
ALWAYS_INLINE void node_set_attributes(Pool *pool, Node node, Node list) {
  const Node old = node_attributes(pool, node);
  field_set_link(pool, node, AT_every_attr, attributes_retain(pool, list));
  attributes_release(pool, old);
}

// UNSET_ATTRIBUTE unsets it. A list that others share is copied first.
void node_set_attribute(Pool *pool, Node node, int32_t index, int32_t value);
