// The walks of `explain`. Each is an object with `steps`, `start_ns` and `end_ns`.
#pragma once

#include "bench/export/chart.h"

#include <jansson.h>

enum { TO_LUATEX, TO_LUA, TO_FASTEST, WALK_COUNT };

// Where the result has a walk. The first has no key, as its members are the result's own.
extern const char *const walk_keys[WALK_COUNT];

// NULL for one that the result lacks: release 0.1.0 had only the first.
const json_t *result_walk(const json_t *result, size_t index);
// The names of its ends.
const char *walk_start(const json_t *walk);
const char *walk_end(const json_t *walk);

void charts_of_explanation(const json_t *result, Charts *charts);
