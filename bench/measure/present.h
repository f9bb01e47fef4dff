// Shared by the files that turn a measurement's JSON into tables.
#pragma once

#include "bench/measure/measure.h"

// The runs of one text, which stand together in "runs".
typedef struct {
  const json_t *text, *all;
  size_t first, count;
} RunGroup;

static inline const json_t *run_at(const RunGroup *group, size_t index) {
  return json_array_get(group->all, group->first + index);
}

// A short name for a run within its group: A to Z, then AA.
Figure run_letter(size_t index);
// Whether any run has a figure above 0 at `key` of its member `within`.
bool any_run_has(const RunGroup *group, const char *within, const char *key);
// Of a run or a page. A phase that did not run took no time.
double time_in_phase(const json_t *object, Phase phase);
// Whether instructions and L1 misses are.
bool group_is_simulated(const RunGroup *group);
// Where a run's last-level misses are from, which may not be where its other events are.
const char *ll_source(const json_t *run);
// How many of a run's first pages the sum of an event covers.
double pages_counted(const json_t *run, const char *event);
// What the title of a table with cache misses must add.
const char *cache_caveat(const RunGroup *group);

// The first run that has cache misses, which those with threads have not; else the first of all.
const json_t *run_with_misses(const RunGroup *group);
// Both add nothing unless a run has threads.
void present_threads(const RunGroup *group, Document *document);
void present_thread_notes(const RunGroup *group, Document *document);
