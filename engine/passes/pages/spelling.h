// The text of a line, for --dump lines.
#pragma once

#include "engine/passes/stage.h"

STAGE_INLINE void spell_glyph(const Engine *engine, GlyphCode code, bool ligature, Buffer *text);

// Hands each line of a paragraph's vertical list to the output.
STAGE void report_lines(Engine *engine, Node list);
