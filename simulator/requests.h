// What tsbench and its cache simulator, a Valgrind tool, agree on.
#pragma once

#include <stdint.h>

// X(enumerator, name in JSON)
#define EVENTS(X)                                                                                  \
  X(EVENT_INSTRUCTIONS, "instructions")                                                            \
  X(EVENT_L1D_MISSES, "l1d_misses")                                                                \
  X(EVENT_LL_MISSES, "ll_misses")

#define AS_EVENT(enumerator, name) enumerator,
typedef enum { EVENTS(AS_EVENT) EVENT_COUNT } Event;

// The simulated caches are the same on every machine, so that results can be compared.
enum { SIMULATED_L1_BYTES = 32 << 10, SIMULATED_LL_BYTES = 8 << 20 };

// Valgrind's client requests, which start with two letters for the tool. A dump takes its tag.
enum { REQUEST_START = 'T' << 24 | 'B' << 16, REQUEST_DUMP, REQUEST_STOP };

// What happened since the last dump. The tool appends each to the file of its --dumps option.
typedef struct {
  int64_t tag;
  uint64_t events[EVENT_COUNT];
} Dump;
