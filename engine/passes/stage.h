// What every stage starts from.
//
// A stage is an ordinary source file, whose header offers a few functions to the others. It
// compiles alone, for editors and clang-tidy. In the product, stages.h makes them all one unit, so
// that they are specialised for a variant and inlined into each other.
#pragma once

#include "engine/workspace.h"

#ifdef STAGES_ARE_ONE_UNIT
#define STAGE NEVER_INLINE
#define STAGE_INLINE ALWAYS_INLINE
#else
#define STAGE
#define STAGE_INLINE
#endif

ALWAYS_INLINE bool is_japanese_glyph(const Engine *engine, Node node) {
  const Pool *const pool = &engine->pool;
  return node_is_glyph(pool, node) && engine_font(engine, glyph_code(pool, node))->is_japanese;
}

static inline bool is_ligature(const Pool *pool, Node glyph) {
  return glyph_subtype(pool, glyph) & GLYPH_LIGATURE;
}

ALWAYS_INLINE Node next_within(const Pool *pool, Node node, Node end) {
  const Node next = node_next(pool, node);
  return next == end ? NO_NODE : next;
}

ALWAYS_INLINE void disc_prepend(Pool *pool, Node disc, DiscPart part, Node node) {
  if (node) disc_set_list(pool, disc, part, list_join(pool, node, disc_list(pool, disc, part)));
}

ALWAYS_INLINE void disc_append(Pool *pool, Node disc, DiscPart part, Node node) {
  if (node) disc_set_list(pool, disc, part, list_join(pool, disc_list(pool, disc, part), node));
}

static inline Node node_before(const Pool *pool, Node head, Node node) {
  if (pool_has_back_links(pool) && node_prev(pool, node) &&
      node_next(pool, node_prev(pool, node)) == node)
    return node_prev(pool, node);
  while (node_next(pool, head) != node) head = node_next(pool, head);
  return head;
}

ALWAYS_INLINE void vertical_append(Pool *pool, VerticalList *list, Node node) {
  node_couple(pool, list->tail, node);
  list->tail = node;
}

ALWAYS_INLINE bool shapes_everything(const Engine *engine) {
  return engine->options.shaper == SHAPER_HARFBUZZ;
}

// Whether the node vanishes at the start of a line.
ALWAYS_INLINE bool is_discardable(const Pool *pool, Node node) {
  const NodeType type = node_type(pool, node);
  return type == NODE_GLUE || type == NODE_PENALTY || type == NODE_MATH ||
         node_is(pool, node, NODE_KERN, KERN_USER) || node_is(pool, node, NODE_KERN, KERN_ITALIC);
}
