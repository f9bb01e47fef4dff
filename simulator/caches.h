// Two levels of data cache, each of which replaces a set's least recently used line.
#pragma once

#include "simulator/requests.h"

enum { LINE_BITS = 6, LINE_BYTES = 1 << LINE_BITS, L1_WAYS = 8, LL_WAYS = 16 };
enum {
  L1_SETS = SIMULATED_L1_BYTES / LINE_BYTES / L1_WAYS,
  LL_SETS = SIMULATED_LL_BYTES / LINE_BYTES / LL_WAYS,
};

// A set holds the numbers of its lines, the most recently used first. Zeroed, all are cold.
typedef struct {
  uint64_t l1[L1_SETS][L1_WAYS], ll[LL_SETS][LL_WAYS];
  Dump counts;
} Caches;

extern Caches caches;

// A read or a write of at most LINE_BYTES. One that spans two lines is at most one miss.
void caches_access(uint64_t address, uint64_t bytes);
