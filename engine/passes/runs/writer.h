// Writes a paragraph's cells, one word or ideograph at a time.
#pragma once

#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/input/builder.h"

// Where the next cell goes, in the open segment. With `next` at `limit`, room must be made first.
typedef struct {
  SizedCell *next, *limit;
} CellRoom;

typedef struct {
  Builder *builder; // it takes whatever is no cell
  CellRoom room;
  Side side;   // of the last cell, or of the indent, while no joint follows it
  Widow widow; // its place is one more than the number of cells before it
} CellWriter;

// Makes room for one cell, which the caller fills.
STAGE_INLINE SizedCell *add_cell(CellWriter *writer);

// False, with nothing added, for a text that is empty or really several words.
STAGE_INLINE bool add_word_cell(CellWriter *writer, const char *text, size_t length, uint8_t glue);

// Takes a separator, a Japanese character or a Western word, and returns its end.
STAGE const char *add_item(CellWriter *writer, const char *at, const char *end);

// Makes the workspace's paragraph from the source and the nodes after `head`, the engine's
// horizontal list, which it leaves empty.
STAGE_INLINE void write_cells(Engine *engine, Node head, const Source *source);
