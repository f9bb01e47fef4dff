// A stack of frames while it is gathered.
#pragma once

#include "probe/records.h"

#include <stddef.h>

enum { FRAME_LIMIT = 400 };

typedef struct {
  size_t count;
  Frame frames[FRAME_LIMIT];
} Stack;

static inline void stack_push(Stack *stack, Frame frame) {
  if (stack->count < FRAME_LIMIT) stack->frames[stack->count++] = frame;
}

// Frames are found from the innermost outwards, and stored the other way.
static inline void stack_reverse_from(Stack *stack, size_t first) {
  for (size_t low = first, high = stack->count; low + 1 < high; low++, high--) {
    const Frame frame = stack->frames[low];
    stack->frames[low] = stack->frames[high - 1];
    stack->frames[high - 1] = frame;
  }
}
