// Knuth and Plass's search for the best breaks, over an array of candidates. It sees no nodes.
#pragma once

#include "base/array.h"
#include "engine/breaking/badness.h"
#include "engine/parameters.h"

// Sums from the start of the paragraph.
typedef struct {
  scaled_sum width, stretch, shrink;
} Totals;

typedef struct {
  scaled_sum by_order[ORDER_COUNT - 1];
} InfiniteStretch;

// Each half is totals and one more word, so that a vector can hold it.
typedef struct {
  Totals end;      // of a line that ends here
  uint32_t place;  // a node, or none at the paragraph's end; with `is_at_cell`, a cell's number
  int16_t penalty; // below INFINITE_PENALTY; its negative forces the break
  bool is_at_cell, hyphenated;
  Totals start; // of a line that starts here: discarded glue is in, a post-break list is out
  uint16_t end_infinite, start_infinite; // as the totals, but indices into Search.infinite
  uint32_t part; // at a cell: which of its word's breaks, from 1; 0 for its joint
} Candidate;

typedef int64_t CandidateHalf __attribute__((vector_size(sizeof(Candidate) / 2), aligned(8)));

typedef enum { VERY_LOOSE, LOOSE, DECENT, TIGHT, FITNESS_COUNT } Fitness;
enum { WORST_DECENT = 12, WORST_LOOSE = 99 }; // badnesses

// A number for each fitness class. They are worked on together, as no branch could predict a line's
// class, and a store that depended on it would hold up the loads that follow.
typedef int64_t ByClass __attribute__((vector_size(FITNESS_COUNT * sizeof(int64_t)), aligned(8)));

// The best ways of reaching one candidate, one for each fitness class of the line that ends there.
// TeX keeps an active node for each; they share all their geometry, so here they share a record.
typedef struct {
  // The demerits times FITNESS_COUNT, plus the class of the line before, counted down from TIGHT.
  // So the least key is the best and, among equals, the one that TeX would choose.
  ByClass keys;
  ByClass from; // the arrival at which the line starts
  uint32_t candidate;
  int32_t line; // the number of the line that starts here, while that matters
} Arrival;

// An arrival from which a line may still start, with what the search reads of its candidate.
typedef struct {
  ByClass keys; // of the best way to go on with a line of each class, but for that line's own cost
  Totals start; // less the background, so that it need not be added for each line
  // A line from here is overfull, or too short, by how its end compares with these.
  scaled_sum shrunk, stretched;
  uint32_t arrival;
  uint16_t start_infinite;
  int8_t after_hyphen; // all ones, or 0
} Active;

// What a line costs for the way that its glue is set.
typedef struct {
  int32_t key; // its demerits, times FITNESS_COUNT
  uint16_t badness, fitness;
} Rating;

typedef struct {
  // The input. The last candidate is the end of the paragraph; the first infinite stretch is zero.
  ARRAY(Candidate) candidates;
  ARRAY(InfiniteStretch) infinite;

  // The result.
  const uint32_t *chosen; // a candidate for each line
  size_t line_count;
  int64_t demerits;
  int32_t looseness;

  ARRAY(uint32_t) chosen_room;
  ARRAY(Arrival) arrivals;
  ARRAY(Active) active;
  ByClass jumps[FITNESS_COUNT]; // \adjdemerits, as a key, between unlike classes
  bool is_rated;
  int32_t rated_linepenalty;
  Rating ratings[INFINITE_RATIO + 1][2];          // by glue_ratio, and by whether the line shrinks
  uint16_t hopeless_ratios[INFINITE_BADNESS + 1]; // by threshold, each found on first use
} Search;

typedef struct {
  int32_t threshold;
  scaled extra_stretch;
  bool is_final; // so it must succeed, with overfull lines if need be
} SearchPass;

typedef enum { SEARCH_FAILED, SEARCH_FOUND, SEARCH_OUT_OF_MEMORY } SearchResult;

SearchResult search_breaks(Search *search, const Parameters *parameters, SearchPass settings);
size_t search_bytes(const Search *search);
void search_free(Search *search);

// The break that ends line number `line`, from 0. Past the last line, that one's.
ALWAYS_INLINE const Candidate *search_break(const Search *search, size_t line) {
  return &search->candidates
              .items[search->chosen[line < search->line_count ? line : search->line_count - 1]];
}

// Whether line number `line`, from 1, is shortened by \hangindent.
ALWAYS_INLINE bool line_hangs(const Parameters *parameters, int64_t line) {
  const int64_t after = parameters->hangafter;
  return parameters->hangindent && (after < 0 ? line <= -after : line > after);
}

ALWAYS_INLINE LineShape shaped_line(const Parameters *parameters, int64_t line) {
  return parameters->shape[(line < parameters->shape_lines ? line : parameters->shape_lines) - 1];
}

ALWAYS_INLINE scaled line_indent(const Parameters *parameters, int64_t line) {
  if (UNLIKELY(parameters->shape_lines)) return shaped_line(parameters, line).indent;
  return line_hangs(parameters, line) && parameters->hangindent > 0 ? parameters->hangindent : 0;
}

ALWAYS_INLINE scaled line_width(const Parameters *parameters, int64_t line) {
  if (UNLIKELY(parameters->shape_lines)) return shaped_line(parameters, line).width;
  const scaled_sum indent = line_hangs(parameters, line) ? parameters->hangindent : 0;
  return scaled_clamp(parameters->hsize - (indent < 0 ? -indent : indent));
}
