// Packs a list into a box, and sets its glue.
#pragma once

#include "engine/passes/lines/measuring.h"

enum { OVERFULL_BADNESS = 1000000 };

typedef struct {
  GlueSetting setting;
  int32_t badness;
  scaled_sum overflow; // beyond all that the glue can shrink
  bool is_short;
} Fit;

STAGE_INLINE uint8_t highest_order(const scaled_sum flex[ORDER_COUNT]);

// For a list whose extent is known. `badness_found` may be NULL.
STAGE_INLINE Node hpack_measured(Engine *engine, Node list, const Extent *extent, scaled_sum width,
                                 int32_t *badness_found);

STAGE Node hpack(Engine *engine, Node list, scaled size, PackMode mode, int32_t *badness_found);
STAGE Node vpack(Engine *engine, Node list, scaled size, PackMode mode, scaled max_depth,
                 int32_t *badness_found);
