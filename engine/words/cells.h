// A paragraph as the driver for runs holds it.
//
// A cell is one word or one ideograph, with the joint after it. Whatever is neither, such as the
// indent or a macro's kern with the token that it touches, stays a list of nodes.
#pragma once

#include "engine/fonts/font.h"
#include "engine/words/word_store.h"

enum {
  CELL_IRREGULAR = WORD_IRREGULAR,
  CELL_HYPHENATED = WORD_HYPHENATED,
  CELL_IDEOGRAPH = 4, // its `word` is a GlyphCode
  CELL_BREAK_UNIT = WORD_BREAK_UNIT,
};

enum { MOST_RUN_CELLS = 120 }; // a node's size is limited

// With the size of its word or ideograph, so that no later stage has to look that up.
typedef struct {
  Cell cell;
  scaled width, height, depth;
} SizedCell;

// Nodes, which may be none, and then cells that share one attribute list: from `first` up to the
// next segment's. Only the last segment has no cells.
typedef struct {
  Node nodes, attributes; // it holds a reference to the latter
  uint32_t first;
  uint32_t node_breaks_end; // the number of candidates up to and with those of its nodes
} Segment;

typedef struct {
  ARRAY(SizedCell) cells;
  ARRAY(Segment) segments;
} CellParagraph;

// These write field by field. A cell that is built whole and then copied stalls the processor.

// Takes the flags and size from `word`.
ALWAYS_INLINE void cell_fit_word(SizedCell *sized, const Word *word) {
  sized->cell.flags = word->flags;
  sized->width = word->width;
  sized->height = word->height;
  sized->depth = word->depth;
}

// A word ends as a cell does, in flags and size, so one move brings them.
ALWAYS_INLINE void cell_set_word(SizedCell *sized, const Word *word, uint32_t number,
                                 uint8_t glue) {
  enum { TAIL_BYTES = sizeof(Word) - sizeof(WordKey) };
  _Static_assert(offsetof(SizedCell, cell.penalty) + TAIL_BYTES == sizeof(SizedCell), "they fit");
  memcpy((char *)(sized + 1) - TAIL_BYTES, (const char *)(word + 1) - TAIL_BYTES, TAIL_BYTES);
  sized->cell.word = number;
  sized->cell.penalty = 0;
  sized->cell.glue = glue;
}

ALWAYS_INLINE void cell_set_ideograph(SizedCell *sized, GlyphCode code, const Character *metrics) {
  sized->cell = (Cell){.word = code, .flags = CELL_IDEOGRAPH};
  sized->width = metrics->width;
  sized->height = metrics->height;
  sized->depth = metrics->depth;
}
