// What changed between two saved results.
#pragma once

#include "bench/report/result.h"

// Sets the result's "pairs", of matching runs, and its "warnings". False when memory runs out.
bool changes_describe(const json_t *older, const json_t *newer, json_t *result);

// What differs between a pair of runs, the largest change first. A profile may be NULL.
// NULL when memory runs out.
json_t *changes_rank(const json_t *old_run, const json_t *new_run, const json_t *old_profile,
                     const json_t *new_profile);

// Whether both runs were simulated, on as many pages.
bool changes_share_simulation(const json_t *old_run, const json_t *new_run);
