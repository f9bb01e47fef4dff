// Stacks a paragraph's lines in a vertical list of their own, with glue and penalties between.
#pragma once

#include "engine/passes/stage.h"

typedef struct {
  VerticalList list;
  Parameters *parameters;
  BrokenParagraph result;
  int32_t done; // lines
} LineStack;

// Appends a box after its interline glue. `location` is for append_to_vlist_filter.
STAGE_INLINE void append_box(Engine *engine, VerticalList *list, Node box, Parameters *parameters,
                             const char *location);

// For the lines that the search has just found.
STAGE_INLINE LineStack start_stack(Engine *engine, Parameters *parameters, scaled prev_depth);

// The width of the line that comes next.
STAGE_INLINE scaled next_line_width(const LineStack *stack);

STAGE_INLINE void stack_line(Engine *engine, LineStack *stack, Node box, int32_t badness_found,
                             bool hyphenated);
STAGE_INLINE BrokenParagraph finish_stack(Engine *engine, LineStack *stack);

// Packs and stacks the lines that were cut last, and takes them off the workspace's stack.
STAGE BrokenParagraph pack_lines(Engine *engine, Parameters *parameters, scaled prev_depth,
                                 uint8_t direction);
