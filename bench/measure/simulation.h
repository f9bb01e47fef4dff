// Instructions and cache misses from the simulator, which runs further copies of this program.
#pragma once

#include "base/process.h"
#include "simulator/requests.h"

extern const char *const event_names[EVENT_COUNT];

typedef struct {
  WordList words; // what follows "tsbench" in the child's command line
  const char *input;
  size_t input_length;
  size_t expected_dumps; // for the progress bar
  double weight;         // its share of the work, on any scale; the heaviest start first
  bool counts_only;      // instructions alone, which is quicker
  ARRAY(Dump) dumps;     // the result
} Simulation;

// False, with the reason, where the simulator cannot run.
bool simulation_is_possible(Error *reason);
// Runs the children, one on each core. The caller ends each with simulation_free.
bool simulations_run(Simulation *simulations, size_t count, Error *error);
void simulation_free(Simulation *simulation);

// In the child. Nothing is counted before the start or after the stop.
void simulation_start(void);
void simulation_dump(int32_t tag);
void simulation_stop(void);
