#include "engine/output/page.h"

#include "base/hash.h"

#include <stdlib.h>

void page_clear(Page *page) {
  page->glyphs.count = page->marks.count = page->lines.count = page->parts.count = 0;
}

void page_free(Page *page) {
  free(page->glyphs.items);
  free(page->marks.items);
  free(page->lines.items);
  free(page->parts.items);
}

uint64_t page_digest(const Page *page, uint64_t digest) {
  for (size_t index = 0; index < page->glyphs.count; index++) {
    const PlacedGlyph *const glyph = &page->glyphs.items[index];
    digest = hash_mix(digest, page->fonts->fonts[glyph->font]->identity + glyph->glyph);
    digest = hash_mix(hash_mix(digest, (uint64_t)glyph->x), (uint64_t)glyph->y);
  }
  return hash_mix(digest, page->glyphs.count);
}
