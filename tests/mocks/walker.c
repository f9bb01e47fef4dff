// Work with known misses, marked both for the simulator and for Callgrind.
#include "simulator/requests.h"

#include <stdlib.h>
#include <valgrind/callgrind.h>

enum { LINE_BYTES = 64, LAPS = 4, SORTED = 50000 };
typedef uint64_t __attribute__((aligned(1))) LooseWord;

static _Alignas(4096) char memory[2 * SIMULATED_LL_BYTES];

static void dump(void) {
  VALGRIND_DO_CLIENT_REQUEST_STMT(REQUEST_DUMP, 0, 0, 0, 0, 0);
  CALLGRIND_DUMP_STATS;
}

static void walk(size_t bytes, size_t stride, size_t offset) {
  for (int lap = 0; lap < LAPS; lap++)
    for (size_t at = offset; at < bytes; at += stride) *(volatile LooseWord *)(memory + at) += 1;
  dump();
}

static int compare(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

int main(void) {
  VALGRIND_DO_CLIENT_REQUEST_STMT(REQUEST_START, 0, 0, 0, 0, 0);
  CALLGRIND_START_INSTRUMENTATION;
  walk(SIMULATED_L1_BYTES / 2, LINE_BYTES, 0);
  walk(2 * SIMULATED_L1_BYTES, LINE_BYTES, 0);
  walk(2 * SIMULATED_L1_BYTES, 2 * LINE_BYTES, LINE_BYTES - 4); // each spans two lines
  walk(sizeof memory, LINE_BYTES, 0);
  int *const numbers = (int *)memory;
  for (int index = 0; index < SORTED; index++) numbers[index] = index * 7919 % SORTED;
  qsort(numbers, SORTED, sizeof *numbers, compare);
  dump();
  return 0;
}
