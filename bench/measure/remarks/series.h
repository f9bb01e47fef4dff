// A run's pages as columns of figures, from which remarks are drawn.
#pragma once

#include "bench/measure/present.h"
#include "engine/marks.h"

// X(enumerator, key of a page)
#define PAGE_FIGURES(X)                                                                            \
  X(FIGURE_NS, "ns")                                                                               \
  X(FIGURE_GLYPHS, "glyphs")                                                                       \
  X(FIGURE_INSTRUCTIONS, "instructions")                                                           \
  X(FIGURE_L1_MISSES, "l1d_misses")                                                                \
  X(FIGURE_LL_MISSES, "ll_misses")                                                                 \
  X(FIGURE_BREAK_CANDIDATES, "break_candidates")                                                   \
  X(FIGURE_WORDS_HYPHENATED, "words_hyphenated")                                                   \
  X(FIGURE_NEW_WORDS, "word_cache_misses")                                                         \
  X(FIGURE_NEW_SHAPES, "shaper_cache_misses")                                                      \
  X(FIGURE_API_CALLS, "lua_calls")                                                                 \
  X(FIGURE_EXPANSIONS, "expansions")                                                               \
  X(FIGURE_LUA_HEAP, "lua_heap_bytes")

#define AS_PAGE_FIGURE(enumerator, key) enumerator,
typedef enum {
  PAGE_FIGURES(AS_PAGE_FIGURE) FIGURE_COLLECTED, // by how much Lua's heap shrank
  FIGURE_COUNT
} PageFigure;

// A figure that was not measured is NAN.
typedef struct {
  const json_t *run;
  size_t count;
  double *figures[FIGURE_COUNT], *phase_ns[PHASE_COUNT];
} PageSeries;

// One for each run of the group.
PageSeries *series_of_group(const RunGroup *group);
void series_free(PageSeries *all, size_t runs);

// How many of the first pages have the figure.
size_t series_covered(const PageSeries *series, PageFigure figure);
// The median over the pages that have it; NAN if none does.
double series_typical(const PageSeries *series, PageFigure figure);

// For a knob of a result's "config".
bool run_has_setting(const json_t *run, const char *key, const char *value);
bool run_is_threaded(const json_t *run);
// What parts item `index` from the one before it in a list of `count`: nothing, a comma or "and".
const char *list_separator(size_t index, size_t count);
