// TeX's unit of length: 65,536 scaled points to the point.
#pragma once

#include <stdint.h>

typedef int32_t scaled;
typedef int64_t scaled_sum; // a paragraph's running width passes 32 bits at 32,768pt

enum { POINT = 65536, MAX_DIMENSION = 0x3FFFFFFF };

static inline scaled scaled_clamp(scaled_sum length) {
  if (length > MAX_DIMENSION) return MAX_DIMENSION;
  return length < -MAX_DIMENSION ? -MAX_DIMENSION : (scaled)length;
}
