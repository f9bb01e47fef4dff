// Instructions and cache misses from Callgrind, which runs further copies of this program.
#pragma once

#include "base/process.h"

// X(enumerator, name in JSON)
#define EVENTS(X)                                                                                  \
  X(EVENT_INSTRUCTIONS, "instructions")                                                            \
  X(EVENT_L1D_MISSES, "l1d_misses")                                                                \
  X(EVENT_LL_MISSES, "ll_misses")

#define AS_EVENT(enumerator, name) enumerator,
typedef enum { EVENTS(AS_EVENT) EVENT_COUNT } Event;
extern const char *const event_names[EVENT_COUNT];

// The simulated caches are the same on every machine, so that results can be compared.
enum { SIMULATED_L1_BYTES = 32 << 10, SIMULATED_LL_BYTES = 8 << 20 };

// What happened between two dumps.
typedef struct {
  int32_t tag;
  uint64_t events[EVENT_COUNT];
} Dump;

typedef struct {
  WordList words; // what follows "tsbench" in the child's command line
  const char *input;
  size_t input_length;
  size_t expected_dumps; // for the progress bar
  double weight;         // its share of the work, on any scale; the heaviest start first
  bool counts_only;      // instructions alone, which is quicker
  ARRAY(Dump) dumps;     // the result
} Simulation;

// False, with the reason, where Callgrind cannot run.
bool simulation_is_possible(Error *reason);
// Runs the children, one on each core. The caller ends each with simulation_free.
bool simulations_run(Simulation *simulations, size_t count, Error *error);
void simulation_free(Simulation *simulation);

// In the child. Nothing is counted before the start or after the stop.
void simulation_start(void);
void simulation_dump(int32_t tag);
void simulation_stop(void);
