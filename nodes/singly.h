// --nodes singly: each node is made and freed by calls of its own, as in the real engines.
#pragma once

#include "nodes/glyph.h"

Node record_take_singly(Pool *pool, uint32_t words);
void record_give_singly(Pool *pool, Node record, uint32_t words);

NEVER_INLINE Node node_take_singly(Pool *pool, uint32_t words) {
  return pool_take(pool, words, BLOCK_NODE);
}

// As glyph_new: a node is taken, cleared, and then filled in.
NEVER_INLINE Node glyph_new_singly(Pool *pool, GlyphCode code, uint16_t subtype, WordRules rules,
                                   Node attributes) {
  const Node glyph = node_take_singly(pool, type_layout(pool, NODE_GLYPH)->words);
  node_clear(pool, glyph, NODE_GLYPH);
  node_start(pool, glyph, tag_of_code(code), attributes);
  if (glyphs_hold_detail(pool)) glyph_set_subtype(pool, glyph, subtype);
  if (glyphs_hold_detail(pool) || !rules_equal(rules, pool->default_rules))
    glyph_set_rules(pool, glyph, rules);
  return glyph;
}
