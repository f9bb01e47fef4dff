// Shapes plain text: from characters to made characters and kerns.
#pragma once

#include "engine/fonts/shaping/shaper.h"

#include <hb.h>

typedef struct {
  uint32_t code;
  scaled kern;
  uint32_t source; // the start of its cluster, in the text
  bool continues_cluster;
  bool is_safe_start; // the text from here on is shaped alike without the text before
} Shape;

typedef ARRAY(Shape) Shapes;

typedef struct {
  size_t first, end;
} ShapeRange;

// The characters from `first` to `end` are shaped; the others, up to `length`, are their context.
typedef struct {
  const uint32_t *text;
  uint32_t first, end, length;
} TextSpan;

// Appends to `shapes`, in logical order. False when memory runs out.
bool shape_text(hb_buffer_t *buffer, const ShapingRun *run, TextSpan span, Shapes *shapes);
