// What is exact about a run: its digest, its pages' contents, its counters and its memory. All of
// it comes from one untimed run.
#pragma once

#include "bench/job/trial.h"
#include "bench/measure/ledger.h"

#define AS_COUNTER_ID(member) COUNTER_##member,
typedef enum { COUNTERS(AS_COUNTER_ID) COUNTER_COUNT } CounterId;
extern const char *const counter_names[COUNTER_COUNT];

// The ledger has the counters from the first of these on; the macro processor's only for TeX input.
enum { FIRST_PAGE_COUNTER = COUNTER_break_candidates, FIRST_MACRO_COUNTER = COUNTER_expansions };

// Those that a result gives for each page.
static inline bool counter_is_by_page(size_t id) {
  return id >= COUNTER_lua_callbacks || id == COUNTER_break_candidates ||
         id == COUNTER_words_hyphenated || id == COUNTER_word_cache_misses ||
         id == COUNTER_shaper_cache_misses;
}

typedef struct {
  uint64_t lines, glyphs, nodes, node_bytes;
  size_t paragraphs_done, lua_heap_bytes; // when the page was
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
