// Gathers a paragraph's legal breaks into an array, in one walk over the list.
#pragma once

#include "engine/passes/stage.h"

typedef struct {
  Engine *engine;
  Search *search;
  bool with_patterns;
  bool in_formula;
  bool glue_breaks; // the node before is no discardable one
  size_t open;      // the last candidates, after which nothing but discardable nodes has come
  Totals totals;
  uint16_t infinite;
  Candidate *next, *limit;
} Gatherer;

STAGE_INLINE size_t gathered(const Gatherer *gatherer);
STAGE_INLINE void reserve_candidates(Gatherer *gatherer, size_t wanted);

STAGE_INLINE int16_t candidate_penalty(int32_t penalty);
STAGE_INLINE void add_finite_glue(Totals *totals, const GlueSpec *glue);

// Adds the breaks of a list to those gathered so far.
STAGE void gather_list(Gatherer *gatherer, Node list);

// The first pass leaves out the breaks that patterns made.
STAGE_INLINE Gatherer start_gathering(Engine *engine, bool with_patterns);

// Adds the paragraph's end, which completes the search's input.
STAGE_INLINE void finish_gathering(Gatherer *gatherer);
