// Time by phase and by page, from runs with marks.
#pragma once

#include "bench/job/trial.h"
#include "bench/measure/ledger.h"
#include "bench/measure/thread_times.h"
#include "bench/statistics/rounds.h"

// A page is dear above this many times the median, and a run repeats it within as many of its
// least.
#define DEAR_FACTOR 1.5

extern const char *const phase_names[PHASE_COUNT];

// Zeroed but for its trial, it is ready.
typedef struct {
  Trial trial;             // names the job, the configuration and the text
  Ledger pages;            // the least that each page has spent in each phase
  uint64_t clock_reads;    // by the calling thread, in one run
  ARRAY(uint32_t) repeats; // for each page, the runs that came near its least time
  Samples thread_shares[THREAD_SHARE_COUNT]; // with threads, of each run
} PhaseTimer;

// A Variant's `run`.
bool phase_timer_run(void *timer, double *ns, Error *error);
// Takes in the pages of one run. False when memory runs out.
bool phase_timer_book(PhaseTimer *timer, const Ledger *pages);
// The number of pages that look dear, and have not been so in enough runs to be believed.
size_t phase_timer_unsettled(const PhaseTimer *timer);
// Shares `total_ns` among the phases as the pages do.
void phase_timer_share(const PhaseTimer *timer, double total_ns, double phase_ns[PHASE_COUNT]);
// The median of the runs; NAN with one thread.
double phase_timer_thread_share(const PhaseTimer *timer, ThreadShare share);
void phase_timer_free(PhaseTimer *timer);

// The cost of one mark.
double phase_mark_ns(void);
// The phases that took any time, by name.
json_t *phases_json(const double phase_ns[PHASE_COUNT]);
