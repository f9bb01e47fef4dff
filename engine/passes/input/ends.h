// What a paragraph's list has before its text, and after it.
#pragma once

#include "engine/passes/stage.h"

// Those of a paragraph's start, which a source restores first if they have changed since.
STAGE_INLINE Node first_attributes(Pool *pool, const Source *source);

// Makes the engine's horizontal list, and returns its head. A plugin may change the attributes, so
// they are looked up for each node.
STAGE_INLINE Node start_paragraph(Engine *engine, const Source *source);

// Drops a final space, and fills the last line.
STAGE_INLINE void end_paragraph(Engine *engine, Node head, Node tail);
