#include "engine/output/page.h"

#include "base/hash.h"

uint64_t page_digest(const Page *page, uint64_t digest) {
  for (size_t index = 0; index < page->glyphs.count; index++) {
    const PlacedGlyph *const glyph = &page->glyphs.items[index];
    digest = hash_mix(digest, page->fonts->fonts[glyph->font]->identity + glyph->glyph);
    digest = hash_mix(hash_mix(digest, (uint64_t)glyph->x), (uint64_t)glyph->y);
  }
  return hash_mix(digest, page->glyphs.count);
}
