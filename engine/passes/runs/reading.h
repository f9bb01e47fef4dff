// Reads the runs of a finished line: to draw them, or to spell them.
#pragma once

#include "engine/passes/pages/ship.h"

STAGE_INLINE bool is_run(const Pool *pool, Node node);
STAGE void ship_run(Pen *pen, const Run *run);

// Appends its text, and returns its natural width.
STAGE scaled_sum spell_run(const Engine *engine, const Run *run, Buffer *text);

// `piece` is the code of one that is a glyph.
STAGE void learn_piece(const Engine *engine, PieceFacts *facts, uint32_t piece);
STAGE_INLINE void place_piece(PlacedGlyph *glyph, const PieceFacts *facts, scaled_sum x, scaled y);
