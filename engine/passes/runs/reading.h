// Reads the runs of a finished line: to draw them, or to spell them.
#pragma once

#include "engine/passes/pages/ship.h"

STAGE_INLINE bool is_run(const Pool *pool, Node node);
STAGE void ship_run(Pen *pen, const Run *run);

// Appends its text, and returns its natural width.
STAGE scaled_sum spell_run(const Engine *engine, const Run *run, Buffer *text);
