// Copying and freeing nodes with all that they own. None of this is for attribute nodes.
#pragma once

#include "nodes/attributes.h"
#include "nodes/disc.h"
#include "nodes/glue.h"
#include "nodes/glyph.h"
#include "nodes/strings.h"

#include <stddef.h>

enum { MAX_SUBLISTS = 3 };

// Fills `links` with the places where the node holds lists of its own, and returns how many.
ALWAYS_INLINE uint32_t node_sublists(const Pool *pool, Node node, Node *links[MAX_SUBLISTS]) {
  switch (node_type(pool, node)) {
  case NODE_GLYPH: links[0] = glyph_components_link(pool, node); return links[0] != NULL;
  case NODE_HLIST:
  case NODE_VLIST: links[0] = &box_of(pool, node)->list; return 1;
  case NODE_GLUE: links[0] = &glue_of(pool, node)->leader; return 1;
  case NODE_WHATSIT: links[0] = &whatsit_of(pool, node)->list; return 1;
  case NODE_DISC: {
    DiscRest *const rest = disc_stored_rest(pool, node);
    links[DISC_PRE] = disc_pre_link(pool, node);
    if (!rest) return 1;
    links[DISC_POST] = &rest->post;
    links[DISC_REPLACE] = &rest->replace;
    return DISC_PARTS;
  }
  default: return 0;
  }
}

ALWAYS_INLINE uint32_t node_words(const Pool *pool, Node node) {
  const NodeType type = node_type(pool, node);
  const bool is_run = pool_layout(pool)->holds_runs && type == NODE_RUN;
  return pool->type_words[type] + (is_run ? node_subtype(pool, node) : 0);
}

// The record that holds what a node has no room for, if any, and its size.
ALWAYS_INLINE Node node_record(const Pool *pool, Node node, uint32_t *words) {
  if (node_is_glyph(pool, node)) {
    *words = glyph_record_words(pool, node);
    return glyph_has_record(pool, node) ? glyph_record(pool, node) : NO_NODE;
  }
  *words = WORDS_OF(DiscRest);
  const bool is_compact =
      pool_layout(pool)->has_compact_discs && node_type(pool, node) == NODE_DISC;
  return is_compact ? *disc_record_link(pool, node) : NO_NODE;
}

// A node of any type with LuaTeX's initial values.
Node node_make(Pool *pool, NodeType type, uint16_t subtype, Node attributes);

// Fails for a user_defined whatsit whose value has no known type, as LuaTeX does when it frees one.
void whatsit_need_type(const Pool *pool, Node whatsit);

// The copy has no links to its neighbours.
Node node_copy(Pool *pool, Node node);
// Up to, but without, `end`.
Node list_copy(Pool *pool, Node list, Node end);

// Adds up the nodes and bytes of a list, with each attribute list and glue spec counted once.
void list_census(Pool *pool, Node list, uint64_t *nodes, uint64_t *bytes);

ALWAYS_INLINE void node_free_shell(Pool *pool, Node node, uint32_t words) {
  const Node attributes = node_attributes(pool, node);
  node_release(pool, node, words, pool_has_link_word(pool));
  attributes_release(pool, attributes);
}

// Frees one node. Its sublists wait on a stack, which keeps the C stack flat however deep a
// plugin nests them.
ALWAYS_INLINE void node_free_owner(Pool *pool, Node node) {
  if (UNLIKELY(node_is(pool, node, NODE_WHATSIT, WHATSIT_USER_DEFINED)))
    whatsit_need_type(pool, node);
  Node *links[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, node, links);
  for (uint32_t index = 0; index < count; index++)
    if (*links[index] && !ARRAY_PUSH(&pool->pending, *links[index])) pool_out_of_memory(pool);
  const NodeType type = node_type(pool, node);
  uint32_t record_words = 0;
  const Node record = node_record(pool, node, &record_words);
  if (type == NODE_WHATSIT) string_release(pool, whatsit_of(pool, node)->text);
  if (pool_layout(pool)->holds_runs && type == NODE_RUN) --*run_of(pool, node)->users;
  const Node spec = glue_shares_spec(pool, node) ? glue_of(pool, node)->shared_spec : NO_NODE;
  node_free_shell(pool, node, node_words(pool, node));
  if (spec) shared_spec_release(pool, spec);
  if (record) pool_give(pool, record, record_words, false);
}

// For nodes of one type that own nothing, and are already marked as dead.
ALWAYS_INLINE void free_leaves(Pool *pool, const Node *nodes, size_t count, NodeType type) {
  if (UNLIKELY(pool->observer.freeing)) {
    for (size_t index = 0; index < count; index++)
      node_free_shell(pool, nodes[index], type_words(pool, type));
    return;
  }
  if (pool_has_link_word(pool))
    for (size_t index = 0; index < count; index++)
      attributes_release(pool, node_attributes(pool, nodes[index]));
  pool_give_all(pool, nodes, count, type_words(pool, type), pool_has_link_word(pool));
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
    if (guarded && (!pool->live[node] || tag_is_attribute(node_head(pool, node)->tag))) {
      node = NO_NODE;
      break;
    }
    if (guarded || pool_layout(pool)->has_side_array) pool->live[node] = false;
    const NodeHead *const head = node_head(pool, node);
    size_t is_leaf = head->tag >> 31;
    if (holds_detail &&
        UNLIKELY(field_if(head, offsetof(GlyphDetail, components), 0U - (uint32_t)is_leaf)))
      is_leaf = 0;
    glyphs[glyph_count] = others[count] = node;
    glyph_count += is_leaf;
    count += 1 - is_leaf;
    node = head->next;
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
        UNLIKELY(glue_of(pool, other)->leader || pool->observer.freeing)) {
      node_free_owner(pool, other);
      continue;
    }
    if (pool_layout(pool)->shares_glue_specs)
      shared_spec_release(pool, glue_of(pool, other)->shared_spec);
    others[glue_count++] = other;
  }
  free_leaves(pool, others, glue_count, NODE_GLUE);
  return node;
}

// Where runs stand for the words, too few nodes are left for batches to pay.
ALWAYS_INLINE Node free_first(Pool *pool, Node node) {
  const Node next = node_next(pool, node);
  const NodeType type = node_type(pool, node);
  if (node_head(pool, node)->tag >= TAG_GLYPH || type == NODE_KERN || type == NODE_PENALTY ||
      (type == NODE_GLUE && !glue_of(pool, node)->leader && !glue_shares_spec(pool, node)))
    node_free_shell(pool, node, pool->type_words[type]);
  else
    node_free_owner(pool, node);
  return next;
}

NEVER_INLINE void list_free(Pool *pool, Node list) {
  const size_t floor = pool->pending.count;
  for (;;) {
    while (list) {
      if (pool_layout(pool)->holds_runs)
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
