// How bad it looks to stretch or shrink glue, in TeX's integer arithmetic.
#pragma once

#include "base/compiler.h"
#include "base/scaled.h"

enum {
  INFINITE_BADNESS = 10000,
  BADNESS_UNIT = 297,             // the ratio 1, scaled so that its cube is close to 100 * 2^18
  LARGEST_FINITE_RATIO = 1290,    // whose cube is the last to fit 31 bits
  LARGEST_EXACT_EXCESS = 7230584, // whose product with the unit is the last to fit them
  SMALLEST_DIVIDED_FLEX = 1663497,
  INFINITE_RATIO = LARGEST_FINITE_RATIO + 1,
};

ALWAYS_INLINE int32_t badness_of_ratio(scaled_sum ratio) {
  return ratio > LARGEST_FINITE_RATIO ? INFINITE_BADNESS
                                      : (int32_t)((ratio * ratio * ratio + (1 << 17)) >> 18);
}

// About BADNESS_UNIT * excess / flex, for an excess that is not negative; at most INFINITE_RATIO.
ALWAYS_INLINE uint32_t glue_ratio(scaled_sum excess, scaled_sum flex) {
  scaled_sum ratio = INFINITE_RATIO;
  if (LIKELY(excess <= LARGEST_EXACT_EXCESS && (uint64_t)flex - 1 < INT32_MAX))
    ratio = (uint32_t)(excess * BADNESS_UNIT) / (uint32_t)flex;
  else if (!excess || (excess <= LARGEST_EXACT_EXCESS && flex > 0))
    ratio = 0;
  else if (flex >= SMALLEST_DIVIDED_FLEX)
    ratio = excess / (flex / BADNESS_UNIT);
  return (uint32_t)(ratio < INFINITE_RATIO ? ratio : INFINITE_RATIO);
}

// About 100 * (excess / flex)^3.
ALWAYS_INLINE int32_t badness(scaled_sum excess, scaled_sum flex) {
  return badness_of_ratio(glue_ratio(excess, flex));
}
