#include "engine/passes/glyphs/pairs.h"

NEVER_INLINE Pair glyph_pair(const Engine *engine, Node left, Node right, PairQuestion question) {
  const Pool *const pool = &engine->pool;
  const GlyphCode first = glyph_code(pool, left);
  const GlyphCode second = glyph_code(pool, right);
  if (engine->font_tables && code_font(first) == code_font(second))
    return font_tables_pair(engine->font_tables, first, code_character(second), question);
  return engine_pair(engine, first, second);
}

Pair pair_of(const Engine *engine, Node left, Node right, PairQuestion question) {
  const Pool *const pool = &engine->pool;
  return left && right && node_is_glyph(pool, left) && node_is_glyph(pool, right)
             ? glyph_pair(engine, left, right, question)
             : PAIR_KNOWN;
}

PairWalk start_pair_walk(const Engine *engine, PairQuestion question) {
  return (PairWalk){&engine->workspace->shortcuts, NO_NODE, SPACE_SLOT, question};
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
    pair = pair_of(engine, walk->left, glyph, walk->question);
    if (walk->slot && slot && !(pair & PAIR_LIGATES) && !engine->font_tables) *known = pair;
  }
  walk->left = glyph;
  walk->slot = slot;
  return pair;
}
