// A box, or a stretch between dir nodes, that runs against the direction around it is drawn as
// usual and then turned round. Texts in right-to-left scripts are left to FriBidi, which orders
// them whether or not a plugin has marked their directions.
#pragma once

#include "engine/state.h"
#include "engine/workspace.h"

// Where on the page such a stretch starts.
typedef struct {
  size_t first_glyph, first_mark;
  scaled_sum x;
} Stretch;

ALWAYS_INLINE Stretch stretch_from(const Engine *engine, scaled_sum x) {
  const Page *const page = &engine->workspace->page;
  return (Stretch){page->glyphs.count, page->marks.count, x};
}

// It ends at `end`, with the last thing that was drawn.
NEVER_INLINE void mirror_stretch(Engine *engine, Stretch stretch, scaled_sum end) {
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
