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

void attributes_drop_cache(Pool *pool);

ALWAYS_INLINE Node attribute_entry_new(Pool *pool, NodeType type, Attribute attribute, Node next) {
  const KindLayout *const kind = type_layout(pool, NODE_ATTRIBUTE);
  const Node entry = pool_take(pool, kind->words, BLOCK_RECORD);
  if (UNLIKELY(kind->bytes != 2 * WORD_BYTES)) node_clear(pool, entry, NODE_ATTRIBUTE); // padding
  node_set_tag(pool, entry, tag_of(type, 0));
  node_set_next(pool, entry, next);
  attribute_set_number(pool, entry, attribute.number);
  attribute_set_value(pool, entry, attribute.value);
  node_note_birth(pool, entry);
  return entry;
}

ALWAYS_INLINE void attribute_entry_free(Pool *pool, Node entry) {
  node_release(pool, entry, type_layout(pool, NODE_ATTRIBUTE)->words, BLOCK_RECORD);
}

ALWAYS_INLINE Node attribute_list_new(Pool *pool) {
  pool->attributes.lists_built++;
  return attribute_entry_new(pool, NODE_ATTRIBUTE_LIST, (Attribute){0}, NO_NODE);
}

ALWAYS_INLINE Node attribute_insert(Pool *pool, Node before, Attribute attribute) {
  const Node entry = attribute_entry_new(pool, NODE_ATTRIBUTE, attribute, node_next(pool, before));
  node_set_next(pool, before, entry);
  return entry;
}

// Building and freeing lists is work for the passes, so each variant has its own copy.
NEVER_INLINE void attributes_free(Pool *pool, Node list) {
  if (list == pool->attributes.cached) {
    pool->attributes.cached = NO_NODE;
    pool->attributes.stale = true;
  }
  while (list) {
    const Node next = node_next(pool, list);
    attribute_entry_free(pool, list);
    list = next;
  }
}

ALWAYS_INLINE Node list_of_registers(Pool *pool) {
  const AttributeState *const state = &pool->attributes;
  Node list = NO_NODE;
  Node tail = NO_NODE;
  for (size_t index = 0; index < state->registers.count; index++) {
    const int32_t value = state->registers.items[index].value;
    if (value == UNSET_ATTRIBUTE) continue;
    if (!list) tail = list = attribute_list_new(pool);
    tail = attribute_insert(pool, tail, (Attribute){(int32_t)index, value});
  }
  return list;
}

Node attributes_intern_registers(Pool *pool);

NEVER_INLINE void attributes_rebuild(Pool *pool) {
  const Layout *const layout = pool_layout(pool);
  const Node list = !pool_has_attributes(pool)   ? NO_NODE
                    : layout->interns_attributes ? attributes_intern_registers(pool)
                                                 : list_of_registers(pool);
  if (layout->keeps_attribute_cache) attributes_add_references(pool, list, 1);
  pool->attributes.cached = list;
  pool->attributes.stale = false;
}

// The list that new nodes share; none in a pool whose nodes have no link for it. The caller gets
// no reference, so the list may go when the last node that has it is freed.
ALWAYS_INLINE Node attributes_current(Pool *pool) {
  if (UNLIKELY(pool->attributes.stale)) attributes_rebuild(pool);
  return pool->attributes.cached;
}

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
