// Copying and freeing nodes with all that they own. None of this is for attribute nodes.
#pragma once

#include "nodes/attributes.h"
#include "nodes/disc.h"
#include "nodes/glue.h"
#include "nodes/glyph.h"
#include "nodes/strings.h"

#include <stddef.h>

enum { MAX_SUBLISTS = 3 };

// Fills `lists` with those that the node can own, empty or not, and returns how many.
ALWAYS_INLINE uint32_t node_sublists(const Pool *pool, Node node, Node lists[MAX_SUBLISTS]) {
  switch (node_type(pool, node)) {
  case NODE_GLYPH: lists[0] = glyph_components(pool, node); return 1;
  case NODE_HLIST:
  case NODE_VLIST: lists[0] = box_list(pool, node); return 1;
  case NODE_GLUE: lists[0] = glue_leader(pool, node); return 1;
  case NODE_WHATSIT: lists[0] = whatsit_list(pool, node); return 1;
  case NODE_DISC:
    lists[DISC_PRE] = disc_list(pool, node, DISC_PRE);
    if (discs_are_compact(pool) && !disc_record(pool, node)) return 1;
    lists[DISC_POST] = disc_list(pool, node, DISC_POST);
    lists[DISC_REPLACE] = disc_list(pool, node, DISC_REPLACE);
    return DISC_PARTS;
  default: return 0;
  }
}

// `index` is the list's in node_sublists. The node forgets the old one without freeing it.
void node_set_sublist(Pool *pool, Node node, uint32_t index, Node list);

// The record that holds what a node has no room for, if any, and its size.
ALWAYS_INLINE Node node_record(const Pool *pool, Node node, uint32_t *words) {
  if (node_is_glyph(pool, node)) {
    *words = glyph_record_words(pool, node);
    return glyph_has_record(pool, node) ? glyph_record(pool, node) : NO_NODE;
  }
  *words = WORDS_OF(DiscRecord);
  const bool is_compact = discs_are_compact(pool) && node_type(pool, node) == NODE_DISC;
  return is_compact ? field_get_link(pool, node, AT_disc_record) : NO_NODE;
}

void node_copy_parts(const Pool *pool, Node copy, Node node, const KindLayout *kind);

// A new node with the same tag and fields. Whatever those refer to is the caller's business.
ALWAYS_INLINE Node node_copy_shell(Pool *pool, Node node, Node attributes) {
  const uint32_t tag = node_tag(pool, node);
  const KindLayout *const kind = type_layout(pool, tag_type(tag));
  const bool is_run = tag_type(tag) == NODE_RUN;
  const uint32_t words = is_run ? run_words(pool, tag_subtype(tag)) : kind->words;
  const Node copy = pool_take(pool, words, BLOCK_NODE);
  memcpy((uint64_t *)pool_address(pool, copy) + kind->own_word,
         (uint64_t *)pool_address(pool, node) + kind->own_word,
         (size_t)((is_run ? words : kind->end_word) - kind->own_word) * WORD_BYTES);
  if (UNLIKELY(kind->part_count)) node_copy_parts(pool, copy, node, kind);
  node_start(pool, copy, tag, attributes);
  pool->copied++;
  return copy;
}

// Whether it is a kern, a penalty or glue that refers to nothing but its attributes.
ALWAYS_INLINE bool node_is_plain_spacing(const Pool *pool, Node node) {
  const NodeType type = node_type(pool, node);
  return type == NODE_KERN || type == NODE_PENALTY ||
         (type == NODE_GLUE && !glue_leader(pool, node) && !pool_shares_specs(pool));
}

// A node of any type with LuaTeX's initial values.
Node node_make(Pool *pool, NodeType type, uint16_t subtype, Node attributes);

// Fails for a user_defined whatsit whose value has no known type, as LuaTeX does when it frees one.
void whatsit_need_type(const Pool *pool, Node whatsit);

// The copy has no links to its neighbours.
Node node_copy(Pool *pool, Node node);
// Up to, but without, `end`.
Node list_copy(Pool *pool, Node list, Node end);

ALWAYS_INLINE void node_free_shell(Pool *pool, Node node, uint32_t words) {
  const Node attributes = node_attributes(pool, node);
  node_release(pool, node, words, BLOCK_NODE);
  attributes_release(pool, attributes);
}

// For a node of a known type that refers to nothing but its attributes.
ALWAYS_INLINE void node_free_leaf(Pool *pool, Node node, NodeType type) {
  node_free_shell(pool, node, type_layout(pool, type)->words);
}

// Frees one node. Its sublists wait on a stack, which keeps the C stack flat however deep a
// plugin nests them.
ALWAYS_INLINE void node_free_owner(Pool *pool, Node node) {
  if (UNLIKELY(node_is(pool, node, NODE_WHATSIT, WHATSIT_USER_DEFINED)))
    whatsit_need_type(pool, node);
  Node lists[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, node, lists);
  for (uint32_t index = 0; index < count; index++)
    if (lists[index] && !ARRAY_PUSH(&pool->pending, lists[index])) pool_out_of_memory(pool);
  const NodeType type = node_type(pool, node);
  uint32_t record_words = 0;
  const Node record = node_record(pool, node, &record_words);
  if (type == NODE_WHATSIT) string_release(pool, whatsit_text(pool, node));
  const Node spec = glue_shares_spec(pool, node) ? glue_shared_spec(pool, node) : NO_NODE;
  node_free_shell(pool, node, node_words(pool, node));
  if (spec) shared_spec_release(pool, spec);
  if (record) record_give(pool, record, record_words);
}

// For nodes of one type that own nothing, and are already marked as dead.
ALWAYS_INLINE void free_leaves(Pool *pool, const Node *nodes, size_t count, NodeType type) {
  if (UNLIKELY(pool->observer.freeing)) {
    for (size_t index = 0; index < count; index++) node_free_leaf(pool, nodes[index], type);
    return;
  }
  if (pool_has_attributes(pool) && !pool_layout(pool)->interns_attributes)
    for (size_t index = 0; index < count; index++)
      attributes_release(pool, node_attributes(pool, nodes[index]));
  pool_give_all(pool, nodes, count, type_layout(pool, type)->words);
  pool->freed += count;
}

enum { FREE_BATCH = 128 };

// Whether a glyph, a kern or glue comes next cannot be predicted, and a wrong guess costs more than
// freeing a node. So the walk sorts a batch by kind without branching, and a loop frees each kind.
// In a guarded pool a list ends at a dead node, so a plugin's cycles and stale links are harmless.
ALWAYS_INLINE Node free_batch(Pool *pool, Node node, bool guarded) {
  Node glyphs[FREE_BATCH];
  Node kerns[FREE_BATCH];
  Node others[FREE_BATCH];
  FILLED_WITHOUT_BRANCHES(glyphs);
  FILLED_WITHOUT_BRANCHES(kerns);
  FILLED_WITHOUT_BRANCHES(others);
  size_t glyph_count = 0;
  size_t count = 0;
  const bool holds_detail = glyphs_hold_detail(pool);
  for (; node && glyph_count + count < FREE_BATCH;) {
    if (guarded && (!pool->live[node] || tag_is_attribute(node_tag(pool, node)))) {
      node = NO_NODE;
      break;
    }
    if (guarded || pool_layout(pool)->has_side_array) pool->live[node] = false;
    const Node next = node_next(pool, node);
    size_t is_leaf = node_tag(pool, node) >> 31;
    if (holds_detail && UNLIKELY(field_if(pool, node, AT_glyph_components, 0U - (uint32_t)is_leaf)))
      is_leaf = 0;
    glyphs[glyph_count] = others[count] = node;
    glyph_count += is_leaf;
    count += 1 - is_leaf;
    node = next;
  }
  free_leaves(pool, glyphs, glyph_count, NODE_GLYPH);

  size_t kern_count = 0;
  size_t other_count = 0;
  for (size_t index = 0; index < count; index++) {
    const bool is_kern = node_is(pool, others[index], NODE_KERN, KERN_FONT);
    kerns[kern_count] = others[other_count] = others[index];
    kern_count += is_kern;
    other_count += !is_kern;
  }
  free_leaves(pool, kerns, kern_count, NODE_KERN);

  size_t glue_count = 0;
  for (size_t index = 0; index < other_count; index++) {
    const Node other = others[index];
    if (node_type(pool, other) != NODE_GLUE ||
        UNLIKELY(glue_leader(pool, other) || pool->observer.freeing)) {
      node_free_owner(pool, other);
      continue;
    }
    if (pool_shares_specs(pool)) shared_spec_release(pool, glue_shared_spec(pool, other));
    others[glue_count++] = other;
  }
  free_leaves(pool, others, glue_count, NODE_GLUE);
  return node;
}

// Where runs stand for the words, too few nodes are left for batches to pay.
ALWAYS_INLINE Node free_first(Pool *pool, Node node) {
  const Node next = node_next(pool, node);
  // Each common type has a branch of its own, in which its size is a constant.
  const NodeType type = node_type(pool, node);
  if (type == NODE_HLIST) {
    const Node list = box_list(pool, node);
    node_free_leaf(pool, node, NODE_HLIST);
    if (next && !ARRAY_PUSH(&pool->pending, next)) pool_out_of_memory(pool);
    return list;
  }
  if (type == NODE_RUN) {
    --*run_of(pool, node)->users;
    node_free_shell(pool, node, node_words(pool, node));
  } else if (type == NODE_GLUE && node_is_plain_spacing(pool, node)) {
    node_free_leaf(pool, node, NODE_GLUE);
  } else if (tag_has_code(node_tag(pool, node)) && !glyph_components(pool, node)) {
    node_free_leaf(pool, node, NODE_GLYPH);
  } else if (node_is_plain_spacing(pool, node)) {
    node_free_leaf(pool, node, type);
  } else {
    node_free_owner(pool, node);
  }
  return next;
}

// For --nodes singly: all but TeX's bare characters take the general way, and a node's sublists
// are freed before the nodes after it. Returns the node to go on with.
NEVER_INLINE Node free_singly(Pool *pool, Node node) {
  if (pool_tracks_life(pool) && (!pool->live[node] || tag_is_attribute(node_tag(pool, node))))
    return NO_NODE;
  const Node next = node_next(pool, node);
  if (!glyphs_hold_detail(pool) && tag_has_code(node_tag(pool, node))) {
    node_free_leaf(pool, node, NODE_GLYPH);
    return next;
  }
  const size_t waiting = pool->pending.count;
  node_free_owner(pool, node);
  if (pool->pending.count == waiting) return next;
  const Node sublist = pool->pending.items[waiting];
  pool->pending.items[waiting] = next;
  return sublist;
}

NEVER_INLINE void list_free(Pool *pool, Node list) {
  const size_t floor = pool->pending.count;
  for (;;) {
    while (list) {
      if (UNLIKELY(pool->works_singly))
        list = free_singly(pool, list);
      else if (pool_layout(pool)->holds_runs)
        list = free_first(pool, list);
      else
        list = pool->guarded ? free_batch(pool, list, true) : free_batch(pool, list, false);
    }
    if (pool->pending.count == floor) return;
    list = pool->pending.items[--pool->pending.count];
  }
}

// Frees one node and its sublists, whatever follows it.
ALWAYS_INLINE void node_free(Pool *pool, Node node) {
  node_set_next(pool, node, NO_NODE);
  list_free(pool, node);
}
