// Puts the font's kerns between glyphs, through discretionaries.
#pragma once

#include "engine/passes/stage.h"

// From here on a glyph is no longer a character to hyphenate.
STAGE_INLINE void settle_glyph(Pool *pool, Node node);

// Works on the nodes between `before` and `end`, and returns the last of them.
STAGE Node kern_range(Engine *engine, Node before, Node end);
