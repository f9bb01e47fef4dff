#include "nodes/glyph.h"

GlyphDetail *glyph_add_full_record(Pool *pool, Node glyph) {
  GlyphDetail detail = glyph_detail(pool, glyph);
  detail.code = glyph_code(pool, glyph);
  const Node record = pool_take(pool, WORDS_OF(GlyphDetail), false);
  if (glyph_has_record(pool, glyph))
    pool_give(pool, glyph_record(pool, glyph), SHORT_RECORD_WORDS, false);
  node_head(pool, glyph)->tag = TAG_RECORD | TAG_FULL_RECORD | record;
  return memcpy(pool_address(pool, record), &detail, sizeof detail);
}
