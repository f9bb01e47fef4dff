// Times any variants of some work in interleaved, shuffled rounds, so that they can be paired.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "bench/statistics/statistics.h"

#include <stdint.h>

typedef ARRAY(double) Samples;

typedef struct {
  void *context;
  // Does the work once, and sets *ns to the time of the part that counts.
  bool (*run)(void *context, double *ns, Error *error);
  size_t baseline; // the variant that it is compared with: the first, unless set
  uint32_t period; // above 1, it joins only every such round and is not waited for
  Samples ns;      // one for each round that it joined
} Variant;

typedef struct RoundPlan {
  const char *title;                // beside the progress bar
  uint32_t fixed_rounds;            // 0: until the intervals are tight or the budget is spent
  double budget_ns;                 // gives way to the fewest rounds that have an interval
  bool is_warm;                     // the caller has run each variant once
  bool needs_no_interval;           // so fewer rounds will do when the budget is spent
  uint64_t (*clock)(void *context); // NULL for the real one
  void *clock_context;
} RoundPlan;

typedef struct {
  Variant *variants;
  size_t variant_count;
  // What rounds_run finds:
  size_t finished;
  bool interrupted; // by Ctrl-C; the finished rounds stand
  Estimate noise;   // the first variant against a second copy of itself
} Rounds;

// The caller ends the samples with rounds_free, also after a failure.
bool rounds_run(Rounds *rounds, const RoundPlan *plan, Error *error);
void rounds_free(Rounds *rounds);

Estimate rounds_time(const Rounds *rounds, size_t variant);
// Over the rounds that `variant` joined, all of which `baseline` must have joined too.
Estimate rounds_ratio(const Rounds *rounds, size_t variant, size_t baseline);
