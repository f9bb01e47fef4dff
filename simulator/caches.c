#include "simulator/caches.h"

#include <stdbool.h>

_Alignas(LINE_BYTES) Caches caches;

// Moves the line to the front of its set.
static inline bool misses(uint64_t *set, int ways, uint64_t line) {
  uint64_t moved = line;
  for (int way = 0; way < ways; way++) {
    const uint64_t held = set[way];
    set[way] = moved;
    if (held == line) return false;
    moved = held;
  }
  return true;
}

void caches_access(uint64_t address, uint64_t bytes) {
  const uint64_t first = address >> LINE_BITS, last = (address + bytes - 1) >> LINE_BITS;
  bool missed = misses(caches.l1[first % L1_SETS], L1_WAYS, first);
  if (last != first) missed |= misses(caches.l1[last % L1_SETS], L1_WAYS, last);
  if (!missed) return;
  caches.counts.events[EVENT_L1D_MISSES]++;
  missed = misses(caches.ll[first % LL_SETS], LL_WAYS, first);
  if (last != first) missed |= misses(caches.ll[last % LL_SETS], LL_WAYS, last);
  caches.counts.events[EVENT_LL_MISSES] += missed;
}
