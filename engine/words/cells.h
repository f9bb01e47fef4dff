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
  // Its word is in no store, and `word` says where it stands in the text. It has no breaks.
  CELL_IN_TEXT = 8,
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
  bool has_text_cells;                  // it may have some with CELL_IN_TEXT
  uint64_t all_written, all_hyphenated; // the cells of all paragraphs so far
} CellParagraph;

enum { TEXT_OFFSET_LIMIT = (UINT32_MAX / TABLE_WORD_BYTES) + 1 };

// The `word` of a cell with CELL_IN_TEXT. The offset is from the store's origin.
ALWAYS_INLINE uint32_t text_place(uint32_t offset, uint32_t length) {
  return offset * TABLE_WORD_BYTES + length - 1;
}

ALWAYS_INLINE const char *cell_text(const WordStore *store, const Cell *cell) {
  return store->origin + cell->word / TABLE_WORD_BYTES;
}

ALWAYS_INLINE uint32_t cell_text_length(const Cell *cell) {
  return cell->word % TABLE_WORD_BYTES + 1;
}

// These write field by field. A cell that is built whole and then copied stalls the processor.

// Takes the flags and size from `word`.
ALWAYS_INLINE void cell_fit_word(SizedCell *sized, const Word *word) {
  sized->cell.flags = word->flags;
  sized->width = word->width;
  sized->height = word->height;
  sized->depth = word->depth;
}

// A Word and a PairSize end as a cell does, so one move brings the size, and a word's flags.
ALWAYS_INLINE void cell_take_size(SizedCell *sized, const void *end) {
  _Static_assert(offsetof(SizedCell, cell.penalty) + LANE_COUNT == sizeof(SizedCell), "they fit");
  memcpy((char *)(sized + 1) - LANE_COUNT, (const char *)end - LANE_COUNT, LANE_COUNT);
}

ALWAYS_INLINE void cell_set_word(SizedCell *sized, const Word *word, uint32_t number,
                                 uint8_t glue) {
  cell_take_size(sized, word + 1);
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
