// Measures configurations on a text, and reports them. docs/method.md gives the method.
#pragma once

#include "bench/report/result.h"
#include "bench/statistics/rounds.h"

typedef struct {
  RoundPlan plan;
  CacheChoice cache;
  bool keeps_pages;          // fills each run's "pages"
  const char *const *labels; // NULL: made from the knobs
  const Job *first_job;      // for the first configuration, if it loads fewer plugins; or NULL
  const size_t *baselines;   // what each is compared with; NULL: the first
} MeasureOptions;

// Appends the text to the result's "texts", and a run for each configuration to its "runs".
bool measure_configs(const Job *job, const ConfigList *configs, const MeasureOptions *options,
                     json_t *result, Error *error);

// The summary, phases and notes of such a result.
void present_measurement(const json_t *result, Document *document);
// The heading that says which text was read, for a member of "texts".
void present_text(const json_t *text, Document *document);
