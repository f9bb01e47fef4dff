// What all nodes share: a type, links, and attributes.
//
// A tag is one of:
//   1 | font (10 bits) | character (21)   a glyph
//   01 | full (1) | record (29)           a glyph whose code and detail are in a record, for want
//                                         of room; a short record ends after the components
//   00 | subtype (bits 8-23) | type (8)   any other node
#pragma once

#include "nodes/fields.h"

#define TAG_GLYPH UINT32_C(0x80000000)
enum {
  TAG_RECORD = 0x40000000,
  TAG_FULL_RECORD = 0x20000000,
  TAG_RECORD_MASK = TAG_FULL_RECORD - 1,
  TAG_SUBTYPE_SHIFT = 8,
  TAG_TYPE_MASK = 0xFF,
  SUBTYPE_LIMIT = 0x10000,
};

ALWAYS_INLINE uint32_t node_tag(const Pool *pool, Node node) {
  return field_get32(pool, node, AT_every_tag);
}

ALWAYS_INLINE void node_set_tag(Pool *pool, Node node, uint32_t tag) {
  field_set32(pool, node, AT_every_tag, tag);
}

// False for a glyph whose code is in a record.
ALWAYS_INLINE bool tag_has_code(uint32_t tag) {
  return tag >= TAG_GLYPH;
}

ALWAYS_INLINE GlyphCode tag_code(uint32_t tag) {
  return tag & ~TAG_GLYPH;
}

ALWAYS_INLINE NodeType tag_type(uint32_t tag) {
  return tag >= TAG_RECORD ? NODE_GLYPH : (NodeType)(tag & TAG_TYPE_MASK);
}

// Not for glyphs.
ALWAYS_INLINE uint32_t tag_subtype(uint32_t tag) {
  return tag >> TAG_SUBTYPE_SHIFT;
}

ALWAYS_INLINE uint32_t tag_of_code(GlyphCode code) {
  return TAG_GLYPH | code;
}

ALWAYS_INLINE bool node_is_glyph(const Pool *pool, Node node) {
  return node_tag(pool, node) >= TAG_RECORD;
}

ALWAYS_INLINE NodeType node_type(const Pool *pool, Node node) {
  return tag_type(node_tag(pool, node));
}

ALWAYS_INLINE uint32_t tag_of(NodeType type, uint32_t subtype) {
  return (uint32_t)type | subtype << TAG_SUBTYPE_SHIFT;
}

// Not for glyphs.
ALWAYS_INLINE bool node_is(const Pool *pool, Node node, NodeType type, uint32_t subtype) {
  return node_tag(pool, node) == tag_of(type, subtype);
}

// A glyph's is glyph_subtype.
ALWAYS_INLINE uint32_t node_subtype(const Pool *pool, Node node) {
  return tag_subtype(node_tag(pool, node));
}

ALWAYS_INLINE void node_set_subtype(Pool *pool, Node node, uint16_t subtype) {
  node_set_tag(pool, node, tag_of(node_type(pool, node), subtype));
}

// The entries and heads of attribute lists have a `next` but no back link or attributes.
ALWAYS_INLINE bool type_is_attribute(NodeType type) {
  return type == NODE_ATTRIBUTE || type == NODE_ATTRIBUTE_LIST;
}

ALWAYS_INLINE bool tag_is_attribute(uint32_t tag) {
  return tag == tag_of(NODE_ATTRIBUTE, 0) || tag == tag_of(NODE_ATTRIBUTE_LIST, 0);
}

ALWAYS_INLINE Node node_next(const Pool *pool, Node node) {
  return field_get_link(pool, node, AT_every_next);
}

ALWAYS_INLINE void node_set_next(Pool *pool, Node node, Node next) {
  field_set_link(pool, node, AT_every_next, next);
}

// Only where pool_has_back_links.
ALWAYS_INLINE Node node_prev(const Pool *pool, Node node) {
  return field_get_link(pool, node, AT_every_prev);
}

ALWAYS_INLINE void node_set_prev(Pool *pool, Node node, Node prev) {
  if (pool_has_back_links(pool)) field_set_link(pool, node, AT_every_prev, prev);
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
  return pool_has_attributes(pool) ? field_get_link(pool, node, AT_every_attr) : NO_NODE;
}

// Interned lists are never freed, so nothing counts their references.
ALWAYS_INLINE void attributes_add_references(Pool *pool, Node list, int32_t count) {
  if (list && !pool_layout(pool)->interns_attributes)
    attribute_set_value(pool, list, attribute_value(pool, list) + count);
}

ALWAYS_INLINE const KindLayout *type_layout(const Pool *pool, NodeType type) {
  return &pool_layout(pool)->kinds[kind_of_type(type)];
}

// A run's cells follow its fields.
ALWAYS_INLINE Run *run_of(const Pool *pool, Node run) {
  return (Run *)((uint64_t *)pool_address(pool, run) + type_layout(pool, NODE_RUN)->end_word);
}

ALWAYS_INLINE uint32_t run_words(const Pool *pool, uint32_t capacity) {
  return block_words(pool, type_layout(pool, NODE_RUN)->end_word + WORDS_OF(Run) + capacity);
}

// The size of its block.
ALWAYS_INLINE uint32_t node_words(const Pool *pool, Node node) {
  const NodeType type = node_type(pool, node);
  return pool_layout(pool)->holds_runs && type == NODE_RUN
             ? run_words(pool, node_subtype(pool, node))
             : type_layout(pool, type)->words;
}

ALWAYS_INLINE void node_note_birth(Pool *pool, Node node) {
  pool->made++;
  if (pool_tracks_life(pool)) pool->live[node] = true;
}

// Gives a node's own block back; what it refers to is the caller's business.
ALWAYS_INLINE void node_release(Pool *pool, Node node, uint32_t words, BlockUse use) {
  pool->freed++;
  if (UNLIKELY(pool->observer.freeing) && pool->observer.freeing(pool->observer.context, node)) {
    pool->live[node] = false;
    return;
  }
  if (pool_tracks_life(pool)) pool->live[node] = false;
  pool_give(pool, node, words, use);
}

// For a freed node that an observer has kept from being reused.
ALWAYS_INLINE void node_allow_reuse(Pool *pool, Node node) {
  pool_give(pool, node, node_words(pool, node),
            type_is_attribute(node_type(pool, node)) ? BLOCK_RECORD : BLOCK_NODE);
}

// Writes the fields that every node has.
ALWAYS_INLINE void node_write_head(Pool *pool, Node node, uint32_t tag, Node prev,
                                   Node attributes) {
  node_set_tag(pool, node, tag);
  node_set_next(pool, node, NO_NODE);
  if (pool_has_field(pool, AT_every_prev)) field_set_link(pool, node, AT_every_prev, prev);
  if (pool_has_attributes(pool)) field_set_link(pool, node, AT_every_attr, attributes);
#ifdef TALLY_FIELDS
  if (UNLIKELY(pool->tally)) pool->tally->made[kind_of_type(tag_type(tag))]++;
#endif
}

// The new node shares `attributes`.
ALWAYS_INLINE void node_start(Pool *pool, Node node, uint32_t tag, Node attributes) {
  node_write_head(pool, node, tag, NO_NODE, attributes);
  if (pool_has_attributes(pool)) attributes_add_references(pool, attributes, 1);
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

ALWAYS_INLINE void clear_part(const Pool *pool, Node node, const Location *part) {
  char *const start = place_address(pool, node, part);
  const size_t odd_bytes = part->bytes % WORD_BYTES;
  clear_words(start, part->bytes / WORD_BYTES);
  if (odd_bytes) memset(start + part->bytes - odd_bytes, 0, odd_bytes);
}

void node_clear_parts(const Pool *pool, Node node, const KindLayout *kind);

// Zeroes all that node_write_head does not write.
ALWAYS_INLINE void node_clear(const Pool *pool, Node node, NodeType type) {
  const KindLayout *const kind = type_layout(pool, type);
  clear_words((uint64_t *)pool_address(pool, node) + kind->own_word,
              (uint32_t)kind->end_word - kind->own_word);
#ifdef VARIANT_LAYOUT
  if (variant_layout.array_count == 1) return;
#pragma GCC unroll 16
  for (uint32_t index = 0; index < kind->part_count; index++)
    clear_part(pool, node, &kind->parts[index]);
#else
  if (UNLIKELY(kind->part_count)) node_clear_parts(pool, node, kind);
#endif
}

// A node with all its fields zero. Glyphs, glue, discs and runs have makers of their own.
ALWAYS_INLINE Node node_new(Pool *pool, NodeType type, uint32_t subtype, Node attributes) {
  const Node node = pool_take(pool, type_layout(pool, type)->words, BLOCK_NODE);
  node_clear(pool, node, type);
  node_start(pool, node, tag_of(type, subtype), attributes);
  return node;
}

ALWAYS_INLINE Node kern_new(Pool *pool, uint32_t subtype, scaled width, Node attributes) {
  const Node kern = node_new(pool, NODE_KERN, subtype, attributes);
  kern_set_width(pool, kern, width);
  return kern;
}

ALWAYS_INLINE Node penalty_new(Pool *pool, uint32_t subtype, int32_t value, Node attributes) {
  const Node penalty = node_new(pool, NODE_PENALTY, subtype, attributes);
  penalty_set_value(pool, penalty, value);
  return penalty;
}

ALWAYS_INLINE Node run_new(Pool *pool, uint32_t capacity, uint32_t *users, Node attributes) {
  const Node run = pool_take(pool, run_words(pool, capacity), BLOCK_NODE);
  node_clear(pool, run, NODE_RUN);
  node_start(pool, run, tag_of(NODE_RUN, capacity), attributes);
  *run_of(pool, run) = (Run){.users = users};
  ++*users;
  return run;
}
