// Time by phase and by page, from runs with marks.
#pragma once

#include "bench/job/trial.h"
#include "bench/measure/ledger.h"

extern const char *const phase_names[PHASE_COUNT];

// Zeroed but for its trial, it is ready.
typedef struct {
  Trial trial;          // names the job, the configuration and the text
  Ledger pages;         // the least that each page has spent in each phase
  uint64_t clock_reads; // in one run
} PhaseTimer;

// A Variant's `run`.
bool phase_timer_run(void *timer, double *ns, Error *error);
// Shares `total_ns` among the phases as the pages do.
void phase_timer_share(const PhaseTimer *timer, double total_ns, double phase_ns[PHASE_COUNT]);
void phase_timer_free(PhaseTimer *timer);

// The cost of one mark.
double phase_mark_ns(void);
// The phases that took any time, by name.
json_t *phases_json(const double phase_ns[PHASE_COUNT]);
