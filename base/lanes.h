// Sixteen bytes worked on at once, in the compiler's portable vectors.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { LANE_COUNT = 16 };

// A comparison gives 0xFF in each lane where it holds, once cast back to Lanes.
typedef uint8_t Lanes __attribute__((vector_size(LANE_COUNT)));

static inline Lanes lanes_load(const void *bytes) {
  Lanes lanes;
  memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

static inline void lanes_store(void *bytes, Lanes lanes) {
  memcpy(bytes, &lanes, sizeof lanes);
}

static inline Lanes lanes_equal(Lanes lanes, uint8_t byte) {
  return (Lanes)(lanes == byte);
}

static inline Lanes lanes_between(Lanes lanes, uint8_t first, uint8_t last) {
  return (Lanes)((Lanes)(lanes - first) <= (uint8_t)(last - first));
}

#ifdef __SSE2__

static inline Lanes lanes_maximum(Lanes left, Lanes right) {
  return (Lanes)_mm_max_epu8((__m128i)left, (__m128i)right);
}

// Each lane takes the next one's value, and the last takes 0.
static inline Lanes lanes_shift_down(Lanes lanes) {
  return (Lanes)_mm_srli_si128((__m128i)lanes, 1);
}

// Bit i is the top bit of lane i.
static inline uint32_t lanes_bits(Lanes lanes) {
  return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
}

#else

static inline Lanes lanes_maximum(Lanes left, Lanes right) {
  const Lanes is_left = (Lanes)(left > right);
  return (left & is_left) | (right & ~is_left);
}

static inline Lanes lanes_shift_down(Lanes lanes) {
  uint8_t bytes[LANE_COUNT + 1] = {0};
  lanes_store(bytes, lanes);
  return lanes_load(bytes + 1);
}

static inline uint32_t lanes_bits(Lanes lanes) {
  uint32_t bits = 0;
  for (int lane = 0; lane < LANE_COUNT; lane++) bits |= (uint32_t)(lanes[lane] >> 7) << lane;
  return bits;
}

#endif
