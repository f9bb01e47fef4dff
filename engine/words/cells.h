// A paragraph as the driver for runs holds it.
//
// A cell is one word or one ideograph, with the joint after it. Whatever is neither, such as the
// indent or a macro's kern with the token that it touches, stays a list of nodes.
#pragma once

#include "engine/words/word_store.h"

enum {
  CELL_IRREGULAR = WORD_IRREGULAR,
  CELL_HAS_BREAKS = WORD_HAS_BREAKS,
  CELL_HYPHENATED = WORD_HYPHENATED,
  CELL_IDEOGRAPH = 8, // its `word` is a GlyphCode
};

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

// The cell again, with its flags and size taken from `word`.
ALWAYS_INLINE SizedCell sized_cell(const Word *word, Cell cell) {
  cell.flags = word->flags;
  return (SizedCell){cell, word->width, word->height, word->depth};
}

ALWAYS_INLINE SizedCell word_cell(const Word *word, uint32_t number, uint8_t glue) {
  return sized_cell(word, (Cell){.word = number, .glue = glue});
}
