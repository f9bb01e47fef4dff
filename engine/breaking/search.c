#include "engine/breaking/search.h"

#include "engine/breaking/badness.h"

#include <stdlib.h>

enum {
  OVERFULL = INFINITE_BADNESS + 1,
  WORST_DECENT = 12,
  WORST_LOOSE = 99,
};

// Far above any real total, yet safe to scale and add to.
#define UNREACHED (INT64_C(1) << 59)

// What stays the same during a pass, and the part of the active list that is in use.
typedef struct {
  Search *search;
  const Parameters *parameters;
  SearchPass pass;
  Totals background;
  InfiniteStretch infinite_background;
  bool has_infinite_background;
  int32_t easy_line; // lines after this one need not be told apart
  // A line whose ratio reaches this is over the threshold.
  scaled_sum hopeless_ratio;
  // So far each arrival starts no earlier than the one before it. Then, once a line is too short,
  // so are the lines from all later arrivals, and the scan can stop.
  bool in_order;
  size_t first, end;
} Pass;

// The best lines found so far that end at the current candidate.
typedef struct {
  int64_t demerits[FITNESS_COUNT];
  uint32_t from[FITNESS_COUNT];
  bool any;
} Best;

typedef struct {
  int32_t badness;
  Fitness fitness;
} Rating;

static const Best no_best = {.demerits = {UNREACHED, UNREACHED, UNREACHED, UNREACHED}};

ALWAYS_INLINE int64_t least(int64_t left, int64_t right) {
  return left < right ? left : right;
}

static bool stretches_infinitely(const Pass *pass, uint32_t start, uint32_t end) {
  const InfiniteStretch *const sums = pass->search->infinite.items;
  for (size_t order = 0; order < COUNT_OF(sums->by_order); order++)
    if (sums[end].by_order[order] + pass->infinite_background.by_order[order] !=
        sums[start].by_order[order])
      return true;
  return false;
}

ALWAYS_INLINE Rating rate_line(scaled_sum shortfall, scaled_sum stretch, scaled_sum shrink) {
  const bool is_short = shortfall > 0;
  if (!is_short && -shortfall > shrink) return (Rating){OVERFULL, TIGHT};
  const int32_t bad = badness(is_short ? shortfall : -shortfall, is_short ? stretch : shrink);
  const int32_t steps = (bad > WORST_DECENT) + (is_short & (bad > WORST_LOOSE));
  return (Rating){bad, (Fitness)(is_short ? DECENT - steps : DECENT + steps)};
}

ALWAYS_INLINE int64_t penalty_demerits(int64_t penalty) {
  if (penalty <= -INFINITE_PENALTY) return 0;
  return penalty > 0 ? penalty * penalty : -penalty * penalty;
}

// Among equals the later wins, as in TeX's list.
ALWAYS_INLINE void record(Best *best, Fitness fitness, int64_t demerits, uint32_t from) {
  const bool better = demerits <= best->demerits[fitness];
  best->demerits[fitness] = better ? demerits : best->demerits[fitness];
  best->from[fitness] = better ? from : best->from[fitness];
  best->any = true;
}

ALWAYS_INLINE void record_line(const Pass *pass, Best *best, uint32_t index, Rating rating,
                               int64_t extra_demerits) {
  const int64_t base = llabs((int64_t)pass->parameters->linepenalty + rating.badness);
  const int64_t capped = least(base, INFINITE_BADNESS);
  const int64_t onward = pass->search->arrivals.items[index].onward[rating.fitness];
  record(best, rating.fitness, (onward >> 2) + capped * capped + extra_demerits,
         index * FITNESS_COUNT + TIGHT - (uint32_t)(onward & 3));
}

// TeX drops the classes that are so much worse than the best that they can never win.
static bool class_is_active(const Pass *pass, const Arrival *arrival, Fitness fitness) {
  const int64_t *const all = arrival->demerits;
  const int64_t best = least(least(all[0], all[1]), least(all[2], all[3]));
  return all[fitness] <= best + llabs(pass->parameters->adjdemerits);
}

// In the final pass, the last active node is never lost: its line is taken at no cost.
static bool rescue(const Pass *pass, Best *best, uint32_t index, Rating rating) {
  const Arrival *const arrival = &pass->search->arrivals.items[index];
  Fitness last = VERY_LOOSE;
  uint32_t classes = 0;
  for (Fitness fitness = VERY_LOOSE; fitness < FITNESS_COUNT; fitness++) {
    if (!class_is_active(pass, arrival, fitness)) continue;
    last = fitness;
    classes++;
  }
  if (classes > 1 && rating.badness <= pass->pass.threshold) return false;
  record(best, rating.fitness, arrival->demerits[last], index * FITNESS_COUNT + last);
  return true;
}

ALWAYS_INLINE void set_onward(Arrival *arrival, int64_t adjacent_demerits) {
  const int64_t jump = adjacent_demerits * FITNESS_COUNT;
  int64_t keys[FITNESS_COUNT];
  for (int32_t fitness = 0; fitness < FITNESS_COUNT; fitness++)
    keys[fitness] = arrival->demerits[fitness] * FITNESS_COUNT + (TIGHT - fitness);
  const int64_t looser = least(keys[VERY_LOOSE], keys[LOOSE]);
  const int64_t tighter = least(keys[DECENT], keys[TIGHT]);
  arrival->onward[VERY_LOOSE] = least(looser, tighter + jump);
  arrival->onward[LOOSE] = least(least(looser, keys[DECENT]), keys[TIGHT] + jump);
  arrival->onward[DECENT] = least(least(tighter, keys[LOOSE]), keys[VERY_LOOSE] + jump);
  arrival->onward[TIGHT] = least(tighter, looser + jump);
}

// Puts a new arrival at `place` in the active list.
ALWAYS_INLINE bool activate(Pass *pass, size_t place, uint32_t candidate_index, const Best *best,
                            int32_t line) {
  Search *const search = pass->search;
  const size_t index = search->arrivals.count;
  if (UNLIKELY(!ARRAY_RESERVE(&search->arrivals, index + 1) ||
               !ARRAY_RESERVE(&search->active, pass->end + 1)))
    return false;
  const Candidate *const candidate = &search->candidates.items[candidate_index];
  Arrival *const arrival = &search->arrivals.items[search->arrivals.count++];
  arrival->start = candidate->start;
  arrival->start_infinite = candidate->start_infinite;
  arrival->line = line;
  arrival->candidate = candidate_index;
  arrival->hyphenated = candidate->hyphenated;
  for (size_t fitness = 0; fitness < FITNESS_COUNT; fitness++) {
    arrival->demerits[fitness] = best->demerits[fitness];
    arrival->from[fitness] = best->from[fitness];
  }
  set_onward(arrival, pass->parameters->adjdemerits);
  pass->in_order &= (arrival->start.width >= arrival[-1].start.width) &
                    (arrival->start.stretch >= arrival[-1].start.stretch) &
                    (arrival->start_infinite == arrival[-1].start_infinite);
  uint32_t *const active = search->active.items;
  for (size_t moved = pass->end++; moved > place; moved--) active[moved] = active[moved - 1];
  active[place] = (uint32_t)index;
  return true;
}

ALWAYS_INLINE void deactivate(Pass *pass, size_t place) {
  uint32_t *const active = pass->search->active.items;
  for (; UNLIKELY(place > pass->first); place--) active[place] = active[place - 1];
  pass->first++;
}

ALWAYS_INLINE int32_t line_after(const Pass *pass, int32_t line) {
  return line > pass->easy_line ? line : line + 1;
}

// Tries a line from each active arrival to the candidate. With `by_line`, arrivals are kept apart,
// and in order, by line number. False when memory runs out.
ALWAYS_INLINE bool try_candidate(Pass *pass, uint32_t candidate_index, bool by_line) {
  const Search *const search = pass->search;
  const Parameters *const parameters = pass->parameters;
  const Candidate *const candidate = &search->candidates.items[candidate_index];
  const bool forced = candidate->penalty <= -INFINITE_PENALTY;
  const bool is_last = candidate_index + 1 == search->candidates.count;
  const int64_t hyphen_demerits =
      is_last ? parameters->finalhyphendemerits
              : (candidate->hyphenated ? parameters->doublehyphendemerits : 0);
  const int64_t own_demerits = penalty_demerits(candidate->penalty);
  scaled_sum width = parameters->hsize;
  int32_t line = 0;
  Best best = no_best;

  for (size_t place = pass->first; place < pass->end; place++) {
    const uint32_t index = search->active.items[place];
    if (by_line && search->arrivals.items[index].line != line) {
      if (best.any && line != pass->easy_line) {
        if (!activate(pass, place++, candidate_index, &best, line + 1)) return false;
        best = no_best;
      }
      line = search->arrivals.items[index].line;
      width = line_width(parameters, line);
    }
    const Arrival *const arrival = &search->arrivals.items[index];
    const scaled_sum shortfall =
        width - pass->background.width - (candidate->end.width - arrival->start.width);
    const scaled_sum stretch =
        pass->background.stretch + candidate->end.stretch - arrival->start.stretch;
    Rating rating = {0, DECENT};
    if (LIKELY(candidate->end_infinite == arrival->start_infinite &&
               !pass->has_infinite_background) ||
        shortfall <= 0 ||
        !stretches_infinitely(pass, arrival->start_infinite, candidate->end_infinite)) {
      if (!by_line && pass->in_order && !forced && shortfall > 0 &&
          shortfall * BADNESS_UNIT >= pass->hopeless_ratio * stretch)
        break;
      rating = rate_line(shortfall, stretch,
                         pass->background.shrink + candidate->end.shrink - arrival->start.shrink);
    }
    if (rating.badness == OVERFULL || forced) {
      deactivate(pass, place);
      if (UNLIKELY(pass->pass.is_final) && !best.any && pass->first == pass->end &&
          rescue(pass, &best, index, rating))
        break;
    }
    if (rating.badness <= pass->pass.threshold)
      record_line(pass, &best, index, rating,
                  own_demerits + (arrival->hyphenated ? hyphen_demerits : 0));
  }
  return !best.any || activate(pass, pass->end, candidate_index, &best, line_after(pass, line));
}

// Skips the candidates that come too early to end even the longest line.
ALWAYS_INLINE uint32_t next_worth_trying(const Pass *pass, uint32_t index) {
  const Search *const search = pass->search;
  const Arrival *const oldest = &search->arrivals.items[search->active.items[pass->first]];
  const scaled_sum goal = pass->parameters->hsize - pass->background.width + oldest->start.width;
  const scaled_sum stretch_base = pass->background.stretch - oldest->start.stretch;
  for (const Candidate *candidate = &search->candidates.items[index];; candidate++, index++) {
    const scaled_sum shortfall = goal - candidate->end.width;
    if (shortfall * BADNESS_UNIT < pass->hopeless_ratio * (stretch_base + candidate->end.stretch) ||
        shortfall <= 0 || candidate->penalty <= -INFINITE_PENALTY ||
        candidate->end_infinite != oldest->start_infinite)
      return index;
  }
}

ALWAYS_INLINE SearchResult try_all(Pass *pass, bool by_line) {
  const uint32_t count = (uint32_t)pass->search->candidates.count;
  for (uint32_t index = 0; index < count; index++) {
    if (!by_line && pass->in_order) index = next_worth_trying(pass, index);
    if (!try_candidate(pass, index, by_line)) return SEARCH_OUT_OF_MEMORY;
    if (pass->first == pass->end) return SEARCH_FAILED;
  }
  return SEARCH_FOUND;
}

static scaled_sum hopeless_ratio(int32_t threshold) {
  scaled_sum low = 0;
  scaled_sum high = LARGEST_FINITE_RATIO + 1;
  while (low < high) {
    const scaled_sum middle = (low + high) / 2;
    if (badness_of_ratio(middle) > threshold)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static void add_background(Pass *pass, const GlueSpec *skip) {
  pass->background.width += skip->width;
  pass->background.shrink += skip->shrink;
  if (skip->stretch_order == ORDER_NORMAL) {
    pass->background.stretch += skip->stretch;
  } else {
    pass->infinite_background.by_order[skip->stretch_order - 1] += skip->stretch;
    pass->has_infinite_background = true;
  }
}

static Pass start_pass(Search *search, const Parameters *parameters, SearchPass settings) {
  if (settings.threshold > INFINITE_BADNESS) settings.threshold = INFINITE_BADNESS;
  if (settings.threshold != search->last_threshold || !search->last_hopeless_ratio) {
    search->last_threshold = settings.threshold;
    search->last_hopeless_ratio = hopeless_ratio(settings.threshold);
  }
  Pass pass = {.search = search,
               .parameters = parameters,
               .pass = settings,
               .background.stretch = settings.extra_stretch,
               .hopeless_ratio = search->last_hopeless_ratio,
               .end = 1};
  add_background(&pass, &parameters->leftskip.spec);
  add_background(&pass, &parameters->rightskip.spec);
  pass.in_order = settings.threshold < INFINITE_BADNESS && !pass.has_infinite_background;
  if (parameters->looseness)
    pass.easy_line = INT32_MAX;
  else if (parameters->hangindent)
    pass.easy_line = (int32_t)least(llabs(parameters->hangafter), INT32_MAX);

  Arrival *const origin = search->arrivals.items;
  *origin = (Arrival){.line = 1, .demerits = {UNREACHED, UNREACHED, 0, UNREACHED}};
  set_onward(origin, parameters->adjdemerits);
  search->arrivals.count = 1;
  search->active.items[0] = 0;
  return pass;
}

// Among the ways to the end: the fewest demerits, and then the number of lines that comes
// closest to \looseness from there. Among equals the first wins.
static uint32_t choose_ending(const Pass *pass) {
  Search *const search = pass->search;
  const int32_t wanted = pass->parameters->looseness;
  uint32_t chosen = 0;
  int32_t best_line = 0;
  search->demerits = UNREACHED;
  search->looseness = 0;
  for (int32_t round = 0; round <= (wanted != 0); round++) {
    for (size_t place = pass->first; place < pass->end; place++) {
      const uint32_t index = search->active.items[place];
      const Arrival *const arrival = &search->arrivals.items[index];
      const int32_t change = round ? arrival->line - best_line : 0;
      if ((change < search->looseness && wanted <= change) ||
          (change > search->looseness && wanted >= change)) {
        search->looseness = change;
        search->demerits = UNREACHED;
      }
      for (uint32_t fitness = 0; change == search->looseness && fitness < FITNESS_COUNT;
           fitness++) {
        if (arrival->demerits[fitness] >= search->demerits) continue;
        search->demerits = arrival->demerits[fitness];
        chosen = index * FITNESS_COUNT + fitness;
      }
    }
    best_line = search->arrivals.items[chosen / FITNESS_COUNT].line;
  }
  return chosen;
}

static bool trace_back(Search *search, uint32_t ending) {
  const Arrival *const arrivals = search->arrivals.items;
  search->chosen.count = 0;
  for (uint32_t way = ending; way / FITNESS_COUNT;) {
    const Arrival *const arrival = &arrivals[way / FITNESS_COUNT];
    if (!ARRAY_PUSH(&search->chosen, arrival->candidate)) return false;
    way = arrival->from[way % FITNESS_COUNT];
  }
  uint32_t *const chosen = search->chosen.items;
  for (size_t front = 0, back = search->chosen.count; front + 1 < back; front++) {
    const uint32_t candidate = chosen[--back];
    chosen[back] = chosen[front];
    chosen[front] = candidate;
  }
  return true;
}

SearchResult search_breaks(Search *search, const Parameters *parameters, SearchPass settings) {
  if (!ARRAY_RESERVE(&search->arrivals, 1) || !ARRAY_RESERVE(&search->active, 1))
    return SEARCH_OUT_OF_MEMORY;
  Pass pass = start_pass(search, parameters, settings);
  const bool by_line = parameters->looseness || parameters->hangindent;
  const SearchResult result = by_line ? try_all(&pass, true) : try_all(&pass, false);
  if (result != SEARCH_FOUND) return result;
  const uint32_t ending = choose_ending(&pass);
  if (search->looseness != parameters->looseness && !settings.is_final) return SEARCH_FAILED;
  return trace_back(search, ending) ? SEARCH_FOUND : SEARCH_OUT_OF_MEMORY;
}

size_t search_bytes(const Search *search) {
  return ARRAY_BYTES(&search->candidates) + ARRAY_BYTES(&search->infinite) +
         ARRAY_BYTES(&search->chosen) + ARRAY_BYTES(&search->arrivals) +
         ARRAY_BYTES(&search->active);
}

void search_free(Search *search) {
  free(search->candidates.items);
  free(search->infinite.items);
  free(search->chosen.items);
  free(search->arrivals.items);
  free(search->active.items);
}
