// One configuration under measurement, and all that is learnt about it.
#pragma once

#include "bench/measure/census.h"
#include "bench/measure/phase_timer.h"
#include "bench/measure/simulation.h"
#include "bench/statistics/rounds.h"

typedef struct {
  CacheChoice source; // CACHE_PMU, CACHE_SIMULATED or CACHE_OFF
  bool counts[EVENT_COUNT];
  Ledger pages;     // by Event; a simulation may cover only the first pages
  Ledger simulated; // likewise, for the last level alone, where the hardware counts only the rest
} CacheFigures;

typedef struct {
  Trial trial; // names the job and the configuration
  Buffer label;
  bool rehearses; // each timed run follows an untimed one
  Census census;
  PhaseTimer timer;
  Samples setup_ns, finish_ns;
  CacheFigures cache;
} Subject;

// Sets what a member of "runs" says of a subject that took `ns` in all. False when memory runs out.
bool subject_describe(const Subject *subject, double ns, bool with_pages, json_t *run);
void subject_free(Subject *subject);
