// How often each function and line of the checked code ran, over all runs.
#pragma once

#include "bench/probed/check/scope.h"
#include "bench/report/document.h"

#include <jansson.h>

typedef struct {
  Name file, function; // the latter is 0 for a line
  uint32_t line;
  uint64_t count;
} Covered;

typedef struct {
  Names names;
  ARRAY(Covered) all;
  Map index;
} Coverage;

void coverage_take(Coverage *coverage, Scope *scope, const Trace *trace,
                   const CoverageRecord *record, size_t bytes);
// An array with an object for each file. It ends the coverage.
json_t *coverage_finish(Coverage *coverage);

// These work from that array, which may be a damaged file's.
void coverage_present(const json_t *files, Document *document);
void coverage_write_lcov(const json_t *files, FILE *stream);
