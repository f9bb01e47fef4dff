// Times any variants of some work in interleaved, shuffled rounds, so that they can be paired.
#pragma once

#include "base/array.h"
#include "bench/cli/command.h"
#include "bench/statistics/statistics.h"

typedef ARRAY(double) Samples;

typedef struct {
  void *context;
  // Does the work once, and sets *ns to the time of the part that counts.
  bool (*run)(void *context, double *ns, Error *error);
  size_t baseline; // the variant that it is compared with: the first, unless set
  uint32_t period; // above 1, it joins only every such round and is not waited for
  Samples ns;      // one for each round that it joined
} Variant;

typedef struct {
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

// From --rounds and --budget.
RoundPlan round_plan(const Arguments *arguments, const char *title, double default_budget_seconds);

// The caller ends the samples with rounds_free, also after a failure.
bool rounds_run(Rounds *rounds, const RoundPlan *plan, Error *error);
void rounds_free(Rounds *rounds);

Estimate rounds_time(const Rounds *rounds, size_t variant);
// Over the rounds that `variant` joined, all of which `baseline` must have joined too.
Estimate rounds_ratio(const Rounds *rounds, size_t variant, size_t baseline);

// {"ratio", "low", "high", "verdict"}
json_t *ratio_json(Estimate ratio);
Estimate ratio_from_json(const json_t *object);
// From the figures: the "verdict" of an older result may be a `same` that they do not show.
const char *ratio_json_verdict(const json_t *object);
// A run's "rounds_ns"; the caller frees the items.
Samples samples_from_json(const json_t *run);
// Sets "rounds", "interrupted" and "noise_floor".
void rounds_describe(const Rounds *rounds, json_t *object);
// Sets "ns", "ns_low", "ns_high", "rounds_ns" and "versus_baseline".
void rounds_describe_variant(const Rounds *rounds, size_t variant, json_t *object);

void present_interruption(const json_t *object, Document *document);
// The note on rounds and noise, with its warnings, from what rounds_describe set.
void present_rounds(const json_t *object, Document *document);
// Three columns and their cells, from a ratio_json: the ratio, its interval and the verdict.
void present_ratio_columns(Document *document, const char *title);
void present_ratio(const json_t *ratio, Document *document);
