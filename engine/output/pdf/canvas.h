// A page's content stream while it is being written.
#pragma once

#include "engine/output/page.h"
#include "engine/output/pdf/numbers.h"
#include "engine/output/pdf/subsets.h"

typedef struct {
  int32_t number;
  Buffer entries; // each ends in a NUL; the last is in force
} ColourStack;

typedef struct {
  Buffer content;
  millipoints left, top; // of the text block
  bool in_text;

  // These last from page to page.
  Subsets subsets;
  struct EncodedFont *fonts[FONT_LIMIT];
  ARRAY(ColourStack) colour_stacks;
} Canvas;

ALWAYS_INLINE millipoints canvas_x(const Canvas *canvas, scaled_sum x) {
  return canvas->left + to_millipoints(x);
}

ALWAYS_INLINE millipoints canvas_y(const Canvas *canvas, scaled_sum y) {
  return canvas->top - to_millipoints(y);
}

static inline void canvas_set_text_mode(Canvas *canvas, bool in_text) {
  if (canvas->in_text != in_text) buffer_append_text(&canvas->content, in_text ? "BT\n" : "ET\n");
  canvas->in_text = in_text;
}

// Draws the page's glyphs from `first` up to `end`.
bool draw_glyphs(Canvas *canvas, const Page *page, size_t first, size_t end, Error *error);
void free_encoded_fonts(Canvas *canvas);

// Does nothing for an outline: draw_outlines puts them all over the finished page.
void draw_mark(Canvas *canvas, const PlacedMark *mark);
void draw_outlines(Canvas *canvas, const Page *page);
// Sets again, at the start of a page, the colours that the last one ended with.
void resume_colours(Canvas *canvas);
void free_colour_stacks(Canvas *canvas);
