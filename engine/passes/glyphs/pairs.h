// What a font says of two neighbouring glyphs: their kern, and whether they ligate.
#pragma once

#include "engine/mechanisms/font_tables.h"
#include "engine/passes/stage.h"

// What a walk carries from one glyph to the next, to look up each only once.
typedef struct {
  Shortcuts *shortcuts;
  Node left;     // the node before, if that is a glyph
  uint32_t slot; // of that glyph's letter, or else of a space
  PairQuestion question;
} PairWalk;

// What the font says of two nodes, either of which may be missing or no glyph.
STAGE_INLINE Pair pair_of(const Engine *engine, Node left, Node right, PairQuestion question);

STAGE_INLINE PairWalk start_pair_walk(const Engine *engine, PairQuestion question);
STAGE_INLINE void walk_past_gap(PairWalk *walk);

// Moves on to `glyph`, and returns its pair with the glyph before.
STAGE_INLINE Pair walk_to(const Engine *engine, PairWalk *walk, Node glyph);
