// The word cache for layouts with a node for each glyph: a word is set once, and its nodes are
// made from what the cache holds.
#pragma once

#include "engine/passes/input/builder.h"

// How to read tokens into the list after `head`; NULL for one at a time. The cache is passed over
// where a plugin needs the passes to walk the list: it has taken one over, or has written glyphs.
STAGE_INLINE TokenReader *cached_reader(const Engine *engine, Node head);
