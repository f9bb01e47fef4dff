// The processor's own counters, through perf_event_open.
#pragma once

#include "bench/measure/simulation.h"

#include <sched.h>

#define PMU_COUNTS_NOTHING "the hardware counter for cache misses runs, but counts nothing"

typedef struct {
  int files[EVENT_COUNT]; // -1 for an event that this machine does not count
  bool is_pinned;
  cpu_set_t former_cores;
} Pmu;

// Starts counting this thread in user mode. False, with the reason, unless L1 misses can be
// counted. The caller ends it with pmu_close, also after a failure.
bool pmu_open(Pmu *pmu, Error *reason);
void pmu_read(const Pmu *pmu, uint64_t counts[EVENT_COUNT]);
void pmu_close(Pmu *pmu);

// What a counter would have reached had it not shared the hardware with others.
uint64_t pmu_scale(uint64_t count, uint64_t enabled_ns, uint64_t running_ns);
