#include "nodes/glyph.h"

_Static_assert(WORDS_OF(GlyphRecord) == FULL_RECORD_WORDS, "a full record holds a GlyphRecord");

GlyphRecord *glyph_writable_record(Pool *pool, Node glyph) {
  GlyphRecord *const full = glyph_full_record(pool, glyph);
  if (full) return full;
  const GlyphRecord detail = {.code = glyph_code(pool, glyph),
                              .components = glyph_components(pool, glyph),
                              .rules = pool->default_rules,
                              .subtype = (uint16_t)glyph_subtype(pool, glyph)};
  const Node record = record_take(pool, FULL_RECORD_WORDS);
  if (glyph_has_record(pool, glyph))
    record_give(pool, glyph_record(pool, glyph), SHORT_RECORD_WORDS);
  node_set_tag(pool, glyph, TAG_RECORD | TAG_FULL_RECORD | record);
  return memcpy(pool_address(pool, record), &detail, sizeof detail);
}
