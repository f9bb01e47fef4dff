// A finished page as a flat list of things to draw. The origin is the top left corner of the
// text block, and y grows downwards.
#pragma once

#include "base/array.h"
#include "base/scaled.h"
#include "engine/fonts/font_set.h"
#include "nodes/census.h"

typedef struct {
  scaled_sum x; // of its origin, a node's own offsets included, font_offset's not
  scaled y;
  uint32_t character;
  uint16_t font, glyph;
  bool is_ligature; // so font_spelling gives its text; a made character always has one
} PlacedGlyph;

typedef enum {
  MARK_RULE,
  MARK_LITERAL, // PDF operators: `text`, with LuaTeX's literal mode as `mode`
  MARK_COLOUR,  // a colour stack: `stack`, LuaTeX's command as `mode`, and `text`
  MARK_SAVE,
  MARK_RESTORE,
  MARK_MATRIX,
  // Only when outlines are asked for:
  MARK_BOX,
  MARK_GLUE,
  MARK_KERN,
  MARK_DISCRETIONARY,
} MarkKind;

typedef struct {
  MarkKind kind;
  size_t glyphs_before; // its place in the order of drawing
  scaled_sum x;
  scaled y, width, height, depth;
  int32_t mode, stack;
  const char *text;
  size_t text_length;
} PlacedMark;

typedef struct {
  size_t first_glyph, glyph_count, first_mark, mark_count;
  scaled_sum x;
  scaled y, width;
  bool right_to_left; // its paragraph's direction
  bool starts_paragraph;
} PlacedLine;

typedef struct {
  FontSet *fonts;
  scaled width, height;
  ARRAY(PlacedGlyph) glyphs; // in the order of drawing
  ARRAY(PlacedMark) marks;
  ARRAY(PlacedLine) lines;
  bool ends_right_to_left; // its last paragraph, which the next page may continue
  uint64_t nodes,
      node_bytes;    // when a census is asked for: all that the page holds, shared parts once
  CensusParts parts; // from which those are summed
} Page;

// Empties it, and keeps its memory.
void page_clear(Page *page);
void page_free(Page *page);

// Folds every glyph's font, index and position into `digest`.
uint64_t page_digest(const Page *page, uint64_t digest);
