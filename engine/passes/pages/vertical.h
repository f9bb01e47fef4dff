// Adds to the main vertical list, from which the page builder takes its material.
#pragma once

#include "engine/passes/stage.h"

STAGE_INLINE void contribute_parskip(Engine *engine, const Source *source);

// Takes the lines of set_paragraph, reports them, and resets what holds for one paragraph only.
STAGE_INLINE void contribute_lines(Engine *engine, const BrokenParagraph *broken);

STAGE void contribute(Engine *engine, Node node);

// Ends the last page, and the run.
STAGE void finish_pages(Engine *engine);
