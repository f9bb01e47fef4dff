// Instructions and cache misses for each page, from runs of their own.
#pragma once

#include "bench/measure/pmu.h"
#include "bench/measure/subject.h"

// The hidden option of `measure` that makes it the simulator's child.
#define SIMULATE_OPTION "simulate"

// Settles `auto`. `note` says why there is no better source; a source that was asked for by name
// and cannot be had is an error, with the message in `note`.
bool cache_choose(CacheChoice *choice, Error *note);

// Fills the subjects' figures from the source that cache_choose settled on; if `may_simulate`, a
// simulation makes up for what the hardware does not count. `note` says why a figure is simulated
// or absent. The subjects have had their census and their runs with marks.
void cache_measure(Subject *subjects, size_t count, CacheChoice source, bool may_simulate,
                   Error *note);
// The child's side: the first `paragraphs` of the job's text.
bool cache_run_child(const Job *job, const Config *config, size_t paragraphs, Error *error);
