// Shapes a run's text, and the forms that it takes at each of its breaks.
#pragma once

#include "engine/fonts/shaping/glyphs.h"

typedef struct {
  ShapeRange replace;   // of the unbroken shapes
  ShapeRange pre, post; // of the broken ones
  bool is_kept;
} ShapedBreak;

// Working memory. Zeroed but for `buffer`, it is ready.
typedef struct {
  hb_buffer_t *buffer;
  Shapes unbroken, broken;
  ARRAY(uint32_t) text;
  ARRAY(ShapedBreak) breaks;
  ARRAY(ShapedItem) items; // the result
} BreakShaper;

// False when memory runs out.
bool shape_with_breaks(BreakShaper *shaper, const ShapingRun *run);
void break_shaper_free(BreakShaper *shaper);
