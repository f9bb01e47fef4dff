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
};

ALWAYS_INLINE int32_t badness_of_ratio(scaled_sum ratio) {
  return ratio > LARGEST_FINITE_RATIO ? INFINITE_BADNESS
                                      : (int32_t)((ratio * ratio * ratio + (1 << 17)) >> 18);
}

// About 100 * (excess / flex)^3, for an excess that is not negative.
ALWAYS_INLINE int32_t badness(scaled_sum excess, scaled_sum flex) {
  if (UNLIKELY(flex <= 0)) return excess ? INFINITE_BADNESS : 0;
  if (LIKELY(excess <= LARGEST_EXACT_EXCESS && flex <= INT32_MAX))
    return badness_of_ratio((uint32_t)(excess * BADNESS_UNIT) / (uint32_t)flex);
  if (excess <= LARGEST_EXACT_EXCESS) return 0;
  return flex < SMALLEST_DIVIDED_FLEX ? INFINITE_BADNESS
                                      : badness_of_ratio(excess / (flex / BADNESS_UNIT));
}
