// Times a piece of work by the wall clock, less any time that other programs held the core.
#pragma once

#include <stdint.h>

typedef struct {
  uint64_t wall_ns, thread_ns;
  long waits, preemptions;
} WorkClock;

WorkClock work_clock_start(void);
uint64_t work_clock_ns(const WorkClock *start);
// The time that other programs have held the core since the clock started, which it does anew.
uint64_t work_clock_lost_ns(WorkClock *clock);
