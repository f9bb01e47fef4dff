#include "engine/passes/pages/mirroring.h"

Stretch stretch_from(const Engine *engine, scaled_sum x) {
  const Page *const page = &engine->workspace->page;
  return (Stretch){page->glyphs.count, page->marks.count, x};
}

void mirror_stretch(Engine *engine, Stretch stretch, scaled_sum end) {
  Page *const page = &engine->workspace->page;
  if (engine->fonts->has_right_to_left) return;
  for (size_t index = stretch.first_glyph; index < page->glyphs.count; index++) {
    PlacedGlyph *const glyph = &page->glyphs.items[index];
    const scaled width = engine_character(engine, code_of(glyph->font, glyph->character))->width;
    glyph->x = stretch.x + end - glyph->x - width;
  }
  for (size_t index = stretch.first_mark; index < page->marks.count; index++) {
    PlacedMark *const mark = &page->marks.items[index];
    mark->x = stretch.x + end - mark->x - mark->width;
  }
}
