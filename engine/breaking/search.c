#include "engine/breaking/search.h"

#include "engine/breaking/badness.h"

#include <stdlib.h>

enum {
  OVERFULL = INFINITE_BADNESS + 1,
  WORST_DECENT = 12,
  WORST_LOOSE = 99,
};

// The key of a class that no line arrives in: above any real one, yet safe to add to.
#define UNREACHED (INT64_C(1) << 61)

// What stays the same during a pass.
typedef struct {
  Search *search;
  const Parameters *parameters;
  const Candidate *last;
  SearchPass settings;
  Totals background;
  InfiniteStretch infinite_background;
  bool has_infinite_background;
  int32_t easy_line;         // lines after this one need not be told apart
  scaled_sum hopeless_ratio; // a line whose ratio reaches this is over the threshold

} Pass;

// What changes. Only inlined functions see it, so it can live in registers.
typedef struct {
  Arrival *arrivals;
  Arrival *next;       // where the best lines to the current candidate are noted
  Active *first, *end; // the active list
  bool has_best;
  // So far each arrival starts no earlier than the one before it. Then, once a line is too short,
  // so are the lines from all later arrivals, and the scan can stop.
  bool in_order;
} Progress;

typedef struct {
  int32_t badness;
  Fitness fitness;
} Rating;

ALWAYS_INLINE int64_t least(int64_t left, int64_t right) {
  return left < right ? left : right;
}

ALWAYS_INLINE int64_t key_of(int64_t demerits, uint32_t fitness) {
  return demerits * FITNESS_COUNT + (TIGHT - fitness);
}

ALWAYS_INLINE int64_t key_demerits(int64_t key) {
  return key >> 2;
}

ALWAYS_INLINE void clear_arrival(Arrival *arrival) {
  for (size_t fitness = 0; fitness < FITNESS_COUNT; fitness++) arrival->keys[fitness] = UNREACHED;
}

NEVER_INLINE bool stretches_infinitely(const Pass *pass, uint32_t start, uint32_t end) {
  const InfiniteStretch *const sums = pass->search->infinite.items;
  for (size_t order = 0; order < COUNT_OF(sums->by_order); order++)
    if (sums[end].by_order[order] + pass->infinite_background.by_order[order] !=
        sums[start].by_order[order])
      return true;
  return false;
}

// For a line that is not overfull. Which way its glue gives cannot be predicted.
ALWAYS_INLINE Rating rate_line(scaled_sum shortfall, scaled_sum stretch, scaled_sum shrink) {
  const scaled_sum tight = (shortfall - 1) >> 63;
  const int32_t bad = badness((shortfall ^ tight) - tight, (stretch & ~tight) | (shrink & tight));
  const int32_t steps = (bad > WORST_DECENT) + (bad > WORST_LOOSE);
  static const uint8_t classes[2][3] = {{DECENT, LOOSE, VERY_LOOSE}, {DECENT, TIGHT, TIGHT}};
  return (Rating){bad, classes[tight & 1][steps]};
}

ALWAYS_INLINE int64_t break_demerits(const Pass *pass, const Active *start, const Candidate *end) {
  const int64_t penalty = end->penalty;
  const int64_t own = penalty > -INFINITE_PENALTY ? penalty * llabs(penalty) : 0;
  const int64_t after_hyphen =
      end == pass->last ? pass->parameters->finalhyphendemerits
                        : pass->parameters->doublehyphendemerits & -(int32_t)end->hyphenated;
  return own + (after_hyphen & -(int64_t)start->hyphenated);
}

// Among equals the later wins, as in TeX's list.
ALWAYS_INLINE void record(Progress *progress, Fitness fitness, int64_t demerits, uint32_t from) {
  Arrival *const best = progress->next;
  const int64_t key = key_of(demerits, fitness);
  const uint32_t kept = 0U - (key > best->keys[fitness]);
  best->keys[fitness] = least(key, best->keys[fitness]);
  best->from[fitness] = (best->from[fitness] & kept) | (from & ~kept);
  progress->has_best = true;
}

ALWAYS_INLINE void record_line(const Pass *pass, Progress *progress, const Active *start,
                               const Candidate *end, Rating rating) {
  const uint32_t index = start->arrival;
  const int64_t *const keys = progress->arrivals[index].keys;
  const int64_t *const jumps = pass->search->jumps[rating.fitness];
  const int64_t key = least(least(keys[0] + jumps[0], keys[1] + jumps[1]),
                            least(keys[2] + jumps[2], keys[3] + jumps[3]));
  const int64_t base =
      least(llabs((int64_t)pass->parameters->linepenalty + rating.badness), INFINITE_BADNESS);
  int64_t demerits = key_demerits(key) + base * base;
  if (end->penalty | start->hyphenated) demerits += break_demerits(pass, start, end);
  record(progress, rating.fitness, demerits, index * FITNESS_COUNT + TIGHT - (uint32_t)(key & 3));
}

// The last of the arrival's classes that TeX would keep active, and how many those are. It drops
// the ones that are so much worse than the best that they can never win.
NEVER_INLINE Fitness last_active_class(const Pass *pass, const Arrival *arrival, uint32_t *count) {
  const int64_t *const keys = arrival->keys;
  const int64_t best = key_demerits(least(least(keys[0], keys[1]), least(keys[2], keys[3])));
  Fitness last = VERY_LOOSE;
  for (Fitness fitness = VERY_LOOSE; fitness < FITNESS_COUNT; fitness++) {
    if (key_demerits(keys[fitness]) > best + llabs(pass->parameters->adjdemerits)) continue;
    last = fitness;
    ++*count;
  }
  return last;
}

// In the final pass, the last active node is never lost: its line is taken at no cost.
ALWAYS_INLINE bool rescue(const Pass *pass, Progress *progress, uint32_t index, Rating rating) {
  if (LIKELY(!pass->settings.is_final) || progress->has_best || progress->first != progress->end)
    return false;
  uint32_t classes = 0;
  const Arrival *const arrival = &progress->arrivals[index];
  const Fitness last = last_active_class(pass, arrival, &classes);
  if (classes > 1 && rating.badness <= pass->settings.threshold) return false;
  record(progress, rating.fitness, key_demerits(arrival->keys[last]), index * FITNESS_COUNT + last);
  return true;
}

ALWAYS_INLINE Active active_at(const Pass *pass, const Candidate *at, uint32_t arrival) {
  return (Active){{at->start.width - pass->background.width,
                   at->start.stretch - pass->background.stretch,
                   at->start.shrink - pass->background.shrink},
                  arrival,
                  at->start_infinite,
                  at->hyphenated};
}

// Makes the best lines so far an arrival, at `place` in the active list.
ALWAYS_INLINE void activate(const Pass *pass, Progress *progress, Active *place,
                            const Candidate *at, int32_t line) {
  Arrival *const arrival = progress->next++;
  arrival->candidate = (uint32_t)(at - pass->search->candidates.items);
  arrival->line = line;
  clear_arrival(progress->next);
  progress->has_best = false;
  const Active made = active_at(pass, at, (uint32_t)(arrival - progress->arrivals));
  const Active *const previous = progress->end - 1;
  if (UNLIKELY(made.start.width < previous->start.width ||
               made.start.stretch < previous->start.stretch ||
               made.start_infinite != previous->start_infinite))
    progress->in_order = false;
  for (Active *moved = progress->end++; moved > place; moved--) *moved = moved[-1];
  *place = made;
}

ALWAYS_INLINE void deactivate(Progress *progress, Active *place) {
  for (; UNLIKELY(place > progress->first); place--) *place = place[-1];
  progress->first++;
}

// Tries the line from `start` to `end`. False if no later start is worth trying.
ALWAYS_INLINE bool try_line(const Pass *pass, Progress *progress, Active *start,
                            const Candidate *end, scaled_sum width) {
  const uint32_t index = start->arrival;
  const bool forced = end->penalty <= -INFINITE_PENALTY;
  const scaled_sum shortfall = width - end->end.width + start->start.width;
  const scaled_sum stretch = end->end.stretch - start->start.stretch;
  const scaled_sum shrink = end->end.shrink - start->start.shrink;
  Rating rating = {0, DECENT};
  if (shortfall + shrink < 0 && shortfall <= 0) {
    deactivate(progress, start);
    return !rescue(pass, progress, index, (Rating){OVERFULL, TIGHT});
  }
  if (LIKELY(end->end_infinite == start->start_infinite && !pass->has_infinite_background) ||
      shortfall <= 0 || !stretches_infinitely(pass, start->start_infinite, end->end_infinite)) {
    if (shortfall * BADNESS_UNIT >= pass->hopeless_ratio * stretch && shortfall > 0 &&
        progress->in_order && !forced)
      return false;
    rating = rate_line(shortfall, stretch, shrink);
  }
  if (LIKELY(!forced)) {
    if (LIKELY(rating.badness <= pass->settings.threshold))
      record_line(pass, progress, start, end, rating);
    return true;
  }
  const Active left = *start;
  deactivate(progress, start);
  if (!rescue(pass, progress, index, rating) && rating.badness <= pass->settings.threshold)
    record_line(pass, progress, &left, end, rating);
  return true;
}

// Skips the candidates that come too early to end even the longest line.
ALWAYS_INLINE const Candidate *next_worth_trying(const Pass *pass, const Active *oldest,
                                                 const Candidate *candidate, scaled_sum width) {
  const scaled_sum goal = width + oldest->start.width;
  const scaled_sum ratio = pass->hopeless_ratio;
  const scaled_sum bound = goal * BADNESS_UNIT + ratio * oldest->start.stretch;
  while (candidate->end.width * BADNESS_UNIT + ratio * candidate->end.stretch <= bound &&
         candidate->end.width < goal && candidate->penalty > -INFINITE_PENALTY &&
         candidate->end_infinite == oldest->start_infinite)
    candidate++;
  return candidate;
}

// All lines are alike, so each candidate makes at most one arrival. False if the pass fails.
ALWAYS_INLINE bool try_all(const Pass *pass, Progress *progress) {
  const scaled_sum width = pass->parameters->hsize;
  for (const Candidate *end = pass->search->candidates.items; end <= pass->last; end++) {
    if (progress->in_order) end = next_worth_trying(pass, progress->first, end, width);
    for (Active *start = progress->first; try_line(pass, progress, start, end, width);)
      if (++start == progress->end) break;
    if (progress->has_best) activate(pass, progress, progress->end, end, 0);
    if (progress->first == progress->end) return false;
  }
  return true;
}

// Moves the arrays, if need be, to make room for `more` arrivals.
ALWAYS_INLINE bool make_room(Search *search, Progress *progress, size_t more) {
  const size_t arrivals = (size_t)(progress->next - progress->arrivals);
  const size_t first = (size_t)(progress->first - search->active.items);
  const size_t end = (size_t)(progress->end - search->active.items);
  if (!ARRAY_RESERVE(&search->arrivals, arrivals + more + 1) ||
      !ARRAY_RESERVE(&search->active, end + more))
    return false;
  progress->arrivals = search->arrivals.items;
  progress->next = progress->arrivals + arrivals;
  progress->first = search->active.items + first;
  progress->end = search->active.items + end;
  return true;
}

// With \looseness or lines of several widths, arrivals are kept apart, and in order, by line
// number.
ALWAYS_INLINE void try_by_line(const Pass *pass, Progress *progress, const Candidate *end) {
  int32_t line = 0;
  for (Active *place = progress->first; place < progress->end; place++) {
    const int32_t next_line = progress->arrivals[place->arrival].line;
    if (next_line != line && progress->has_best && line != pass->easy_line)
      activate(pass, progress, place++, end, line + 1);
    line = next_line;
    try_line(pass, progress, place, end, line_width(pass->parameters, line));
  }
  if (progress->has_best)
    activate(pass, progress, progress->end, end, line > pass->easy_line ? line : line + 1);
}

static SearchResult try_all_by_line(const Pass *pass, Progress *progress) {
  Search *const search = pass->search;
  progress->in_order = false;
  for (size_t index = 0; index < search->candidates.count; index++) {
    if (!make_room(search, progress, (size_t)(progress->end - progress->first)))
      return SEARCH_OUT_OF_MEMORY;
    try_by_line(pass, progress, &search->candidates.items[index]);
    if (progress->first == progress->end) return SEARCH_FAILED;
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

static void start_pass(Pass *pass) {
  Search *const search = pass->search;
  const Parameters *const parameters = pass->parameters;
  const int32_t threshold = pass->settings.threshold =
      (int32_t)least(pass->settings.threshold, INFINITE_BADNESS);
  if (threshold != search->last_threshold || !search->last_hopeless_ratio) {
    search->last_threshold = threshold;
    search->last_hopeless_ratio = hopeless_ratio(threshold);
  }
  pass->hopeless_ratio = search->last_hopeless_ratio;
  pass->background.stretch = pass->settings.extra_stretch;
  add_background(pass, &parameters->leftskip.spec);
  add_background(pass, &parameters->rightskip.spec);
  const int64_t special_lines =
      parameters->shape_lines ? parameters->shape_lines - 1 : llabs(parameters->hangafter);
  pass->easy_line = parameters->looseness ? INT32_MAX : (int32_t)least(special_lines, INT32_MAX);
  for (size_t looser = VERY_LOOSE; looser < DECENT; looser++)
    for (size_t tighter = looser + 2; tighter < FITNESS_COUNT; tighter++)
      search->jumps[looser][tighter] = search->jumps[tighter][looser] =
          key_of(parameters->adjdemerits, TIGHT);
}

// Among the ways to the end: the fewest demerits, and then the number of lines that comes
// closest to \looseness from there. Among equals the first wins.
static uint32_t choose_ending(Search *search, Progress progress, int32_t wanted) {
  uint32_t chosen = 0;
  int32_t best_line = 0;
  search->demerits = INT64_MAX;
  search->looseness = 0;
  for (int32_t round = 0; round <= (wanted != 0); round++) {
    for (const Active *place = progress.first; place < progress.end; place++) {
      const Arrival *const arrival = &progress.arrivals[place->arrival];
      const int32_t change = round ? arrival->line - best_line : 0;
      if ((change < search->looseness && wanted <= change) ||
          (change > search->looseness && wanted >= change)) {
        search->looseness = change;
        search->demerits = INT64_MAX;
      }
      for (uint32_t fitness = 0; change == search->looseness && fitness < FITNESS_COUNT;
           fitness++) {
        if (key_demerits(arrival->keys[fitness]) >= search->demerits) continue;
        search->demerits = key_demerits(arrival->keys[fitness]);
        chosen = place->arrival * FITNESS_COUNT + fitness;
      }
    }
    best_line = progress.arrivals[chosen / FITNESS_COUNT].line;
  }
  return chosen;
}

static bool trace_back(Search *search, uint32_t ending) {
  const Arrival *const arrivals = search->arrivals.items;
  const size_t most = search->candidates.count;
  if (!ARRAY_RESERVE(&search->chosen_room, most)) return false;
  uint32_t *const end = search->chosen_room.items + most;
  uint32_t *first = end;
  for (uint32_t way = ending; way / FITNESS_COUNT;
       way = arrivals[way / FITNESS_COUNT].from[way % FITNESS_COUNT])
    *--first = arrivals[way / FITNESS_COUNT].candidate;
  search->chosen = first;
  search->line_count = (size_t)(end - first);
  return true;
}

FOR_EACH_CPU static SearchResult run_pass(Search *search, const Parameters *parameters,
                                          SearchPass settings) {
  static const Candidate origin = {0};
  const size_t most_arrivals = search->candidates.count + 2;
  if (!ARRAY_RESERVE(&search->arrivals, most_arrivals) ||
      !ARRAY_RESERVE(&search->active, most_arrivals))
    return SEARCH_OUT_OF_MEMORY;
  Pass pass = {.search = search,
               .parameters = parameters,
               .last = &search->candidates.items[search->candidates.count - 1],
               .settings = settings};
  start_pass(&pass);
  Arrival *const arrivals = search->arrivals.items;
  arrivals[0] = (Arrival){.keys = {UNREACHED, UNREACHED, key_of(0, DECENT), UNREACHED}, .line = 1};
  clear_arrival(&arrivals[1]);
  search->active.items[0] = active_at(&pass, &origin, 0);
  Progress progress = {.arrivals = arrivals,
                       .next = arrivals + 1,
                       .first = search->active.items,
                       .end = search->active.items + 1,
                       .in_order =
                           settings.threshold < INFINITE_BADNESS && !pass.has_infinite_background};
  if (parameters->looseness || parameters->hangindent || parameters->shape_lines) {
    Progress by_line = progress;
    const SearchResult result = try_all_by_line(&pass, &by_line);
    if (result != SEARCH_FOUND) return result;
    progress = by_line;
  } else if (!try_all(&pass, &progress)) {
    return SEARCH_FAILED;
  }
  const uint32_t ending = choose_ending(search, progress, parameters->looseness);
  if (search->looseness != parameters->looseness && !settings.is_final) return SEARCH_FAILED;
  return trace_back(search, ending) ? SEARCH_FOUND : SEARCH_OUT_OF_MEMORY;
}

SearchResult search_breaks(Search *search, const Parameters *parameters, SearchPass settings) {
  return run_pass(search, parameters, settings);
}

size_t search_bytes(const Search *search) {
  return ARRAY_BYTES(&search->candidates) + ARRAY_BYTES(&search->infinite) +
         ARRAY_BYTES(&search->chosen_room) + ARRAY_BYTES(&search->arrivals) +
         ARRAY_BYTES(&search->active);
}

void search_free(Search *search) {
  free(search->candidates.items);
  free(search->infinite.items);
  free(search->chosen_room.items);
  free(search->arrivals.items);
  free(search->active.items);
}
