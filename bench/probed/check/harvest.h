// Turns the checker's records, from any number of runs, into findings and coverage.
#pragma once

#include "bench/probed/check/coverage.h"
#include "lua/inspect/findings.h"

typedef struct {
  Scope scope;
  Findings *findings;
  Coverage coverage;
  json_t *filters;                      // an object, so that each is there once for all runs
  const char *plugin;                   // for a path that Lua has shortened; may be NULL
  uint32_t runs[CHECKED_NO_FORMAT + 1]; // by Extent
  uint64_t pages;
  Buffer engine;
} Harvest;

// For a RunListener, whose context is the harvest.
void *harvest_begin(void *context, Trace *trace);
void harvest_take(void *opaque, RecordKind kind, const void *body, size_t bytes);
json_t *harvest_end(void *opaque);
