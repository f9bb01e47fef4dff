// Seeded pseudo-random numbers (SplitMix64): the same sequence on every machine.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
  uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}

static inline uint32_t random_below(Random *random, uint32_t limit) {
  return (uint32_t)((random_next(random) >> 32) * limit >> 32);
}

static inline void random_shuffle(Random *random, uint32_t *items, uint32_t count) {
  for (; count > 1; count--) {
    const uint32_t chosen = random_below(random, count);
    const uint32_t item = items[chosen];
    items[chosen] = items[count - 1];
    items[count - 1] = item;
  }
}
