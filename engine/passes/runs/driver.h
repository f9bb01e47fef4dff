// The driver for a layout that holds runs. Its paragraph is no list but an array of cells (see
// engine/words/cells.h), so nothing is walked, and no line is measured a second time.
#pragma once

#include "engine/passes/stage.h"

// Japanese spacing works on cells or on nodes, not between the two. And these lines have no skips
// at their sides.
STAGE_INLINE bool suits_runs(const Engine *engine, const Source *source);

// As set_paragraph.
STAGE BrokenParagraph set_in_runs(Engine *engine, const Source *source);
