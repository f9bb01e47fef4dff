// A box, or a stretch between dir nodes, that runs against the direction around it is drawn as
// usual and then turned round. Texts in right-to-left scripts are left to FriBidi, which orders
// them whether or not a plugin has marked their directions.
#pragma once

#include "engine/passes/stage.h"

// Where on the page such a stretch starts.
typedef struct {
  size_t first_glyph, first_mark;
  scaled_sum x;
} Stretch;

STAGE_INLINE Stretch stretch_from(const Engine *engine, scaled_sum x);

// It ends at `end`, with the last thing that was drawn.
STAGE void mirror_stretch(Engine *engine, Stretch stretch, scaled_sum end);
