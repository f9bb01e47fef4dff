// Walks a finished page and lists what is drawn where.
#pragma once

#include "engine/passes/stage.h"

// The position in a box. Glue is set from its running total, so that rounding does not add up.
typedef struct {
  Engine *engine;
  Dimensions size; // of the box
  GlueSetting setting;
  scaled_sum x, y;
  scaled_sum flex, given;
  int32_t direction;
  uint32_t open_directions; // here and in the enclosing boxes
} Pen;

STAGE_INLINE scaled_sum set_width(Pen *pen, GlueSpec spec);
STAGE_INLINE PlacedGlyph placed_glyph(GlyphCode code, const Character *metrics, bool ligature,
                                      scaled_sum x, scaled y);
STAGE_INLINE void advance(Pen *pen, MarkKind outline, scaled_sum width);

// With threads: adds the lines of a paragraph to `placed`, each on the baseline 0.
STAGE void ship_lines(Engine *engine, Node list, Page *placed);

// Hands a packed page to the output.
STAGE void ship_page(Engine *engine, Node node);
