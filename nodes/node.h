// What all nodes share: a type, links, and attributes.
//
// A tag is one of:
//   1 | font (10 bits) | character (21)   a glyph
//   01 | full (1) | record (29)           a glyph whose code and detail are in a record, for want
//   of
//                                         room; a short record ends after the components
//   00 | subtype (bits 8-23) | type (8)   any other node
#pragma once

#include "nodes/pool.h"

#include <string.h>

#define TAG_GLYPH UINT32_C(0x80000000)
enum {
  TAG_RECORD = 0x40000000,
  TAG_FULL_RECORD = 0x20000000,
  TAG_RECORD_MASK = TAG_FULL_RECORD - 1,
  TAG_SUBTYPE_SHIFT = 8,
  TAG_TYPE_MASK = 0xFF,
  SUBTYPE_LIMIT = 0x10000,
};

ALWAYS_INLINE NodeHead *node_head(const Pool *pool, Node node) {
  return pool_address(pool, node);
}

ALWAYS_INLINE LinkWord *node_link_word(const Pool *pool, Node node) {
  return (LinkWord *)pool_address(pool, node) - 1;
}

ALWAYS_INLINE void *node_fields(const Pool *pool, Node node) {
  return node_head(pool, node) + 1;
}

ALWAYS_INLINE bool node_is_glyph(const Pool *pool, Node node) {
  return node_head(pool, node)->tag >= TAG_RECORD;
}

ALWAYS_INLINE NodeType node_type(const Pool *pool, Node node) {
  return node_is_glyph(pool, node) ? NODE_GLYPH
                                   : (NodeType)(node_head(pool, node)->tag & TAG_TYPE_MASK);
}

ALWAYS_INLINE uint32_t tag_of(NodeType type, uint32_t subtype) {
  return (uint32_t)type | subtype << TAG_SUBTYPE_SHIFT;
}

// Not for glyphs.
ALWAYS_INLINE bool node_is(const Pool *pool, Node node, NodeType type, uint32_t subtype) {
  return node_head(pool, node)->tag == tag_of(type, subtype);
}

// A glyph's is glyph_subtype.
ALWAYS_INLINE uint32_t node_subtype(const Pool *pool, Node node) {
  return node_head(pool, node)->tag >> TAG_SUBTYPE_SHIFT;
}

ALWAYS_INLINE void node_set_subtype(Pool *pool, Node node, uint16_t subtype) {
  node_head(pool, node)->tag = tag_of(node_type(pool, node), subtype);
}

// The entries and heads of attribute lists have a `next` but never a link word.
ALWAYS_INLINE bool type_is_attribute(NodeType type) {
  return type == NODE_ATTRIBUTE || type == NODE_ATTRIBUTE_LIST;
}

ALWAYS_INLINE bool tag_is_attribute(uint32_t tag) {
  return tag == tag_of(NODE_ATTRIBUTE, 0) || tag == tag_of(NODE_ATTRIBUTE_LIST, 0);
}

ALWAYS_INLINE Node node_next(const Pool *pool, Node node) {
  return node_head(pool, node)->next;
}

ALWAYS_INLINE void node_set_next(Pool *pool, Node node, Node next) {
  node_head(pool, node)->next = next;
}

// Only where pool_has_back_links.
ALWAYS_INLINE Node node_prev(const Pool *pool, Node node) {
  return node_link_word(pool, node)->prev;
}

ALWAYS_INLINE void node_set_prev(Pool *pool, Node node, Node prev) {
  if (pool_has_back_links(pool)) node_link_word(pool, node)->prev = prev;
}

// Makes `after`, which may be none, follow `before`.
ALWAYS_INLINE void node_couple(Pool *pool, Node before, Node after) {
  node_set_next(pool, before, after);
  if (pool_has_back_links(pool) && after) node_set_prev(pool, after, before);
}

ALWAYS_INLINE void node_insert_after(Pool *pool, Node before, Node node) {
  node_couple(pool, node, node_next(pool, before));
  node_couple(pool, before, node);
}

// Takes out the node that follows `before`, and returns it with no links.
ALWAYS_INLINE Node node_remove_after(Pool *pool, Node before) {
  const Node node = node_next(pool, before);
  node_couple(pool, before, node_next(pool, node));
  node_set_next(pool, node, NO_NODE);
  node_set_prev(pool, node, NO_NODE);
  return node;
}

// Ends the list at `last` and returns the rest.
ALWAYS_INLINE Node node_cut_after(Pool *pool, Node last) {
  const Node rest = node_next(pool, last);
  node_set_next(pool, last, NO_NODE);
  if (rest) node_set_prev(pool, rest, NO_NODE);
  return rest;
}

// The last node of a list that is not empty.
ALWAYS_INLINE Node node_tail(const Pool *pool, Node node) {
  for (Node next = node_next(pool, node); next; next = node_next(pool, node)) node = next;
  return node;
}

// Either list may be empty.
ALWAYS_INLINE Node list_join(Pool *pool, Node first, Node second) {
  if (!first) return second;
  node_couple(pool, node_tail(pool, first), second);
  return first;
}

ALWAYS_INLINE Node node_attributes(const Pool *pool, Node node) {
  return pool_has_link_word(pool) ? node_link_word(pool, node)->attributes : NO_NODE;
}

// With a mask of all ones, the 32-bit field at `offset`; with none, 0. It neither branches nor
// reads outside a node that lacks the field.
ALWAYS_INLINE int32_t field_if(const NodeHead *head, size_t offset, uint32_t mask) {
  uint32_t value = 0;
  memcpy(&value, (const char *)head + ((sizeof *head + offset) & mask), sizeof value);
  return (int32_t)(value & mask);
}

#define DEFINE_FIELDS(name, type)                                                                  \
  ALWAYS_INLINE type *name(const Pool *pool, Node node) {                                          \
    return node_fields(pool, node);                                                                \
  }
DEFINE_FIELDS(box_of, Box)
DEFINE_FIELDS(rule_of, Rule)
DEFINE_FIELDS(kern_of, Kern)
DEFINE_FIELDS(glue_of, Glue)
DEFINE_FIELDS(disc_of, Disc)
DEFINE_FIELDS(local_par_of, LocalPar)
DEFINE_FIELDS(numbers_of, Numbers)
DEFINE_FIELDS(whatsit_of, Whatsit)
DEFINE_FIELDS(attribute_of, Attribute)
DEFINE_FIELDS(run_of, Run)

// Without a run's cells, and not for attribute nodes.
ALWAYS_INLINE uint32_t type_words(const Pool *pool, NodeType type) {
  if (type == NODE_GLYPH || !__builtin_constant_p(type)) return pool->type_words[type];
  return OF_VARIANT(layout_words(&VARIANT_LAYOUT, type, pool_has_link_word(pool)),
                    pool->type_words[type]);
}

ALWAYS_INLINE void node_note_birth(Pool *pool, Node node) {
  pool->made++;
  if (pool_tracks_life(pool)) pool->live[node] = true;
}

// Gives a node's own words back; what it refers to is the caller's business.
ALWAYS_INLINE void node_release(Pool *pool, Node node, uint32_t words, bool link_word) {
  pool->freed++;
  if (UNLIKELY(pool->observer.freeing) && pool->observer.freeing(pool->observer.context, node)) {
    pool->live[node] = false;
    return;
  }
  if (pool_tracks_life(pool)) pool->live[node] = false;
  pool_give(pool, node, words, link_word);
}

// Writes the head and the link word. The new node shares `attributes`.
ALWAYS_INLINE void node_start(Pool *pool, Node node, uint32_t tag, Node attributes) {
  *node_head(pool, node) = (NodeHead){NO_NODE, tag};
  if (pool_has_link_word(pool)) {
    *node_link_word(pool, node) = (LinkWord){NO_NODE, attributes};
    if (attributes) attribute_of(pool, attributes)->value++;
  }
  node_note_birth(pool, node);
}

// Plain stores. A call to memset, or the string instruction that compilers use from about 100
// bytes, would add a cost that an engine with nodes of this size does not have.
ALWAYS_INLINE void clear_words(void *start, uint32_t words) {
  enum { STEP_BYTES = 2 * WORD_BYTES };
  char *at = start;
#pragma GCC unroll 8
  for (uint32_t step = 0; step < words / 2; step++, at += STEP_BYTES) {
    memset(at, 0, STEP_BYTES);
    __asm__("" : "+r"(at)); // or the loop is turned back into that call
  }
  if (words % 2) memset(at, 0, WORD_BYTES);
}

// A node with all its fields zero. Glyphs, glue, discs and runs have makers of their own.
ALWAYS_INLINE Node node_new(Pool *pool, NodeType type, uint32_t subtype, Node attributes) {
  const bool link_word = pool_has_link_word(pool);
  const Node node = pool_take(pool, type_words(pool, type), link_word);
  const uint32_t field_words = OF_VARIANT(layout_words(&VARIANT_LAYOUT, type, true) - 2,
                                          pool->type_words[type] - 1U - link_word);
  clear_words(node_fields(pool, node), field_words);
  node_start(pool, node, tag_of(type, subtype), attributes);
  return node;
}

ALWAYS_INLINE Node kern_new(Pool *pool, uint32_t subtype, scaled width, Node attributes) {
  const Node kern = node_new(pool, NODE_KERN, subtype, attributes);
  kern_of(pool, kern)->width = width;
  return kern;
}

ALWAYS_INLINE Node penalty_new(Pool *pool, uint32_t subtype, int32_t value, Node attributes) {
  const Node penalty = node_new(pool, NODE_PENALTY, subtype, attributes);
  numbers_of(pool, penalty)->value = value;
  return penalty;
}

ALWAYS_INLINE Node run_new(Pool *pool, uint32_t capacity, uint32_t *users, Node attributes) {
  const Node run = pool_take(pool, type_words(pool, NODE_RUN) + capacity, pool_has_link_word(pool));
  node_start(pool, run, tag_of(NODE_RUN, capacity), attributes);
  *run_of(pool, run) = (Run){.users = users};
  ++*users;
  return run;
}
