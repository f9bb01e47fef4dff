// The time that one thread spends in each phase.
#pragma once

#include "bench/job/work_clock.h"
#include "engine/marks.h"

typedef struct {
  Phase phase;
  uint64_t last_ns, reads;
  uint64_t spent_ns[PHASE_IDLE + 1];
  uint64_t preempted_ns; // left out of the phases, the idle one too
  WorkClock checked;     // when the kernel was last asked
} Stopwatch;

// Call them all on that thread.
void stopwatch_start(Stopwatch *watch);
void stopwatch_mark(void *watch, Phase phase);
// The time by phase until now.
const uint64_t *stopwatch_read(Stopwatch *watch);
