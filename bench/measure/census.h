// What is exact about a run: its digest, its pages' contents, its counters and its memory. All of
// it comes from one untimed run.
#pragma once

#include "bench/job/trial.h"
#include "bench/measure/ledger.h"

#define AS_COUNTER_ID(member) COUNTER_##member,
typedef enum { COUNTERS(AS_COUNTER_ID) COUNTER_COUNT } CounterId;
extern const char *const counter_names[COUNTER_COUNT];

// Lua's counters are kept for each page, and for TeX input the macro processor's, which follow.
enum { FIRST_PAGE_COUNTER = COUNTER_lua_callbacks, FIRST_MACRO_COUNTER = COUNTER_expansions };

typedef struct {
  uint64_t lines, glyphs, nodes, node_bytes;
  size_t paragraphs_done; // when the page was
} PageCensus;

typedef struct {
  uint64_t digest;
  uint64_t ns; // the census's own work included
  ARRAY(PageCensus) pages;
  Ledger counters; // from FIRST_PAGE_COUNTER on
  uint64_t totals[COUNTER_COUNT];
  json_t *lua_calls; // by name; NULL without Lua
  size_t peak_bytes;
  size_t phase_bytes[PHASE_COUNT]; // by how much each phase raised the peak
} Census;

// `trial` names the job, the configuration and the text. The caller ends the census with
// census_free, also after a failure.
bool census_take(Census *census, Trial trial, Error *error);
void census_free(Census *census);
