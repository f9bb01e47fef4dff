// The nodes that one line has leaked.
#pragma once

#include <stdint.h>

typedef enum { LOSS_MADE, LOSS_UNLINKED, LOSS_HOARDED } LossKind;

typedef struct {
  uint64_t nodes, glyphs;
  LossKind kind;
} LossCounts;
