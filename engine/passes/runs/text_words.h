// The words that stay in the text: what their table learns, and how they are drawn.
#pragma once

#include "engine/passes/pages/ship.h"

// Enters the text's pairs in the table, as far as they are known to be mere kerns.
STAGE void learn_table_pairs(const Engine *engine, PairTable *table, const char *text,
                             size_t length);

// Ships cells from `cell` on while they have CELL_IN_TEXT, and returns the next.
STAGE_INLINE const Cell *ship_text_cells(Pen *pen, const WordStore *store, const Cell *cell,
                                         const Cell *last);

// Appends the cell's word, and returns its width.
STAGE_INLINE scaled spell_text_cell(const WordStore *store, const Cell *cell, Buffer *text);
