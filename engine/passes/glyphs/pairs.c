#include "engine/passes/glyphs/pairs.h"

NEVER_INLINE Pair glyph_pair(const Engine *engine, Node left, Node right) {
  const Pool *const pool = &engine->pool;
  const GlyphCode first = glyph_code(pool, left);
  const GlyphCode second = glyph_code(pool, right);
  return code_font(first) == code_font(second)
             ? font_pair(engine_font(engine, first), code_character(first), code_character(second))
             : PAIR_KNOWN;
}

Pair pair_of(const Engine *engine, Node left, Node right) {
  const Pool *const pool = &engine->pool;
  return left && right && node_is_glyph(pool, left) && node_is_glyph(pool, right)
             ? glyph_pair(engine, left, right)
             : PAIR_KNOWN;
}

PairWalk start_pair_walk(const Engine *engine) {
  return (PairWalk){&engine->workspace->shortcuts, NO_NODE, SPACE_SLOT};
}

void walk_past_gap(PairWalk *walk) {
  walk->left = NO_NODE;
  walk->slot = SPACE_SLOT;
}

Pair walk_to(const Engine *engine, PairWalk *walk, Node glyph) {
  const uint32_t slot = tag_facts(engine, walk->shortcuts, node_tag(&engine->pool, glyph))->slot;
  Pair *const known = &walk->shortcuts->pairs[walk->slot][slot];
  Pair pair = *known;
  if (UNLIKELY(!pair)) {
    pair = pair_of(engine, walk->left, glyph);
    if (walk->slot && slot && !(pair & PAIR_LIGATES)) *known = pair;
  }
  walk->left = glyph;
  walk->slot = slot;
  return pair;
}
