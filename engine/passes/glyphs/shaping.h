// Sets raw characters with HarfBuzz: all of them, or the runs that pair tables cannot shape.
#pragma once

#include "engine/passes/stage.h"

// Whether the list being built may hold anything for HarfBuzz.
STAGE_INLINE bool needs_shaping(const Engine *engine);

// Gives a mark to the Japanese glyph before it, so that no glue or break can part them. False if
// `character` is no mark, or stays a glyph of its own.
STAGE bool attach_to_japanese(const Engine *engine, GlyphCode *base, uint32_t character);

// Works on the nodes between `before` and `end`, and returns the last of them.
STAGE Node shape_range(Engine *engine, Node before, Node end);

// The separate pass, over the list from `head` to `tail`. Returns the new tail.
STAGE_INLINE Node shape_list(Engine *engine, Node head, Node tail);
