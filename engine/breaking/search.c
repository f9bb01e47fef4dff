#include "engine/breaking/search.h"

#include <stdlib.h>

enum {
  OVERFULL = INFINITE_BADNESS + 1,
};

// The key of a class that no line arrives in: above any real one, yet safe to add to.
#define UNREACHED (INT64_C(1) << 60)
#define UNREACHED_CLASSES ((ByClass){UNREACHED, UNREACHED, UNREACHED, UNREACHED})

enum { CLASS_BITS = FITNESS_COUNT - 1 };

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
  scaled_sum badness_unit;   // as a constant, it would be multiplied by in four steps
} Pass;

// What changes. Only inlined functions see it, so it can live in registers.
typedef struct {
  ByClass keys, from; // of the best lines to the current candidate, as in an Arrival
  Arrival *arrivals, *next;
  Active *first, *end; // the active list
  bool has_best;
  // So far each arrival starts no earlier than the one before it. Then the lines to a candidate
  // are first those that are overfull, then those worth rating, and then those that are too short.
  bool in_order;
} Progress;

// A candidate as the end of lines of one width.
typedef struct {
  Totals end;                   // less that width
  scaled_sum shrunk, stretched; // as an Active's
  int64_t key, hyphen_key; // of the break, and on top of that for a line that starts after a hyphen
} LineEnd;

ALWAYS_INLINE int64_t least(int64_t left, int64_t right) {
  return left < right ? left : right;
}

ALWAYS_INLINE int64_t key_of(int64_t demerits) {
  return demerits * FITNESS_COUNT;
}

ALWAYS_INLINE int64_t key_demerits(int64_t key) {
  return key >> 2;
}

ALWAYS_INLINE Fitness key_class(int64_t key) {
  return TIGHT - (key & CLASS_BITS);
}

// Replaces the classes that are set in `mask`.
#define TAKE_CLASSES(kept, offered, mask) ((kept) = ((offered) & (mask)) | ((kept) & ~(mask)))

NEVER_INLINE bool stretches_infinitely(const Pass *pass, uint32_t start, uint32_t end) {
  const InfiniteStretch *const sums = pass->search->infinite.items;
  for (size_t order = 0; order < COUNT_OF(sums->by_order); order++)
    if (sums[end].by_order[order] + pass->infinite_background.by_order[order] !=
        sums[start].by_order[order])
      return true;
  return false;
}

ALWAYS_INLINE scaled_sum shrunk_width(Totals totals) {
  return totals.width - totals.shrink;
}

// With its glue stretched to the threshold, times BADNESS_UNIT.
ALWAYS_INLINE scaled_sum stretched_width(const Pass *pass, Totals totals) {
  return totals.width * pass->badness_unit + totals.stretch * pass->hopeless_ratio;
}

ALWAYS_INLINE LineEnd line_geometry(const Pass *pass, const Candidate *at, scaled_sum width) {
  const Totals end = {at->end.width - width, at->end.stretch, at->end.shrink};
  return (LineEnd){end, shrunk_width(end), stretched_width(pass, end), 0, 0};
}

ALWAYS_INLINE void price_break(LineEnd *end, int32_t penalty, int64_t after_hyphen) {
  end->key = key_of((int64_t)penalty * abs(penalty));
  end->hyphen_key = key_of(after_hyphen);
}

ALWAYS_INLINE LineEnd line_end(const Pass *pass, const Candidate *at, scaled_sum width) {
  LineEnd end = line_geometry(pass, at, width);
  price_break(&end, at->penalty > -INFINITE_PENALTY ? at->penalty : 0,
              at == pass->last ? pass->parameters->finalhyphendemerits
                               : pass->parameters->doublehyphendemerits & -(int32_t)at->hyphenated);
  return end;
}

ALWAYS_INLINE scaled_sum shortfall_of(const Active *start, const LineEnd *end) {
  return start->start.width - end->end.width;
}

ALWAYS_INLINE bool is_overfull(const Active *start, const LineEnd *end) {
  return start->shrunk < end->shrunk && LIKELY(shortfall_of(start, end) <= 0);
}

// Unless it has infinite stretch.
ALWAYS_INLINE bool is_too_short(const Active *start, const LineEnd *end) {
  return start->stretched >= end->stretched && LIKELY(shortfall_of(start, end) > 0);
}

// For a line that is not overfull. Which way its glue gives cannot be predicted.
ALWAYS_INLINE const Rating *rate_line(const Pass *pass, const Active *start, const LineEnd *end) {
  const scaled_sum shortfall = shortfall_of(start, end);
  const scaled_sum stretch = end->end.stretch - start->start.stretch;
  const scaled_sum shrink = end->end.shrink - start->start.shrink;
  const scaled_sum tight = shortfall >> 63;
  const scaled_sum flex = stretch ^ ((stretch ^ shrink) & tight);
  return &pass->search->ratings[glue_ratio((shortfall ^ tight) - tight, flex)][-tight];
}

// Among equals the later wins, as in TeX's list.
ALWAYS_INLINE void record(Progress *progress, Fitness fitness, const ByClass *keys, uint32_t from) {
  static const ByClass only[] = {{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, -1}};
  const ByClass wins = only[fitness] & ((*keys & ~CLASS_BITS) <= progress->keys);
  TAKE_CLASSES(progress->keys, *keys, wins);
  TAKE_CLASSES(progress->from, from, wins);
  progress->has_best = true;
}

ALWAYS_INLINE void record_line(const Pass *pass, Progress *progress, const Active *start,
                               const LineEnd *end, const Rating *rating) {
  if (UNLIKELY(rating->badness > pass->settings.threshold)) return;
  const ByClass keys =
      start->keys + (rating->key + end->key + (end->hyphen_key & start->after_hyphen));
  record(progress, rating->fitness, &keys, start->arrival);
}

// The last of the arrival's classes that TeX would keep active, and how many those are. It drops
// the ones that are so much worse than the best that they can never win.
NEVER_INLINE Fitness last_active_class(const Pass *pass, const Arrival *arrival, uint32_t *count) {
  const ByClass keys = arrival->keys;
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
  const ByClass keys = (ByClass){0} + ((arrival->keys[last] | CLASS_BITS) - last);
  record(progress, rating.fitness, &keys, index);
  return true;
}

// Makes the best lines so far an arrival, and `active` its entry.
ALWAYS_INLINE void arrive(const Pass *pass, Progress *progress, Active *active, const Candidate *at,
                          uint32_t candidate, int32_t line) {
  const uint32_t index = (uint32_t)(progress->next - progress->arrivals);
  *progress->next++ = (Arrival){progress->keys, progress->from, candidate, line};
  const ByClass own = (progress->keys | CLASS_BITS) - (ByClass){VERY_LOOSE, LOOSE, DECENT, TIGHT};
  ByClass onward = own[VERY_LOOSE] + pass->search->jumps[VERY_LOOSE];
#pragma GCC unroll 3
  for (Fitness fitness = LOOSE; fitness < FITNESS_COUNT; fitness++) {
    const ByClass keys = own[fitness] + pass->search->jumps[fitness];
    const ByClass wins = keys < onward;
    TAKE_CLASSES(onward, keys, wins);
  }
  const Totals start = {at->start.width - pass->background.width,
                        at->start.stretch - pass->background.stretch,
                        at->start.shrink - pass->background.shrink};
  *active = (Active){onward,
                     start,
                     shrunk_width(start),
                     stretched_width(pass, start),
                     index,
                     at->start_infinite,
                     (int8_t)-at->hyphenated};
  progress->keys = UNREACHED_CLASSES;
  progress->has_best = false;
}

// Adds the arrival to the active list, at `place`. Returns whether it is in order.
ALWAYS_INLINE bool activate(const Pass *pass, Progress *progress, Active *place,
                            const Candidate *at, int32_t line) {
  for (Active *moved = progress->end++; moved > place; moved--) *moved = moved[-1];
  arrive(pass, progress, place, at, (uint32_t)(at - pass->search->candidates.items), line);
  const Active *const previous = place - 1;
  return LIKELY(place->start.width >= previous->start.width &&
                place->stretched >= previous->stretched && place->shrunk >= previous->shrunk &&
                place->start_infinite == previous->start_infinite);
}

ALWAYS_INLINE void deactivate(Progress *progress, Active *place) {
  for (; UNLIKELY(place > progress->first); place--) *place = place[-1];
  progress->first++;
}

// Tries the line from `start` to `at`, whatever that is.
ALWAYS_INLINE void try_line(const Pass *pass, Progress *progress, Active *start,
                            const Candidate *at, const LineEnd *end) {
  const Active left = *start;
  if (is_overfull(start, end)) {
    deactivate(progress, start);
    rescue(pass, progress, left.arrival, (Rating){.badness = OVERFULL, .fitness = TIGHT});
    return;
  }
  const bool is_filled =
      (at->end_infinite != start->start_infinite || pass->has_infinite_background) &&
      shortfall_of(start, end) > 0 &&
      stretches_infinitely(pass, start->start_infinite, at->end_infinite);
  const Rating *const rating = is_filled ? pass->search->ratings[0] : rate_line(pass, start, end);
  if (at->penalty <= -INFINITE_PENALTY) {
    deactivate(progress, start);
    if (rescue(pass, progress, left.arrival, *rating)) return;
  }
  record_line(pass, progress, &left, end, rating);
}

ALWAYS_INLINE bool is_ordinary(const Candidate *at, uint16_t start_infinite) {
  return at->penalty > -INFINITE_PENALTY && at->end_infinite == start_infinite;
}

// Goes on from `at` while the arrivals are in order, the breaks are ordinary and some line is not
// overfull. Returns the candidate at which that ends. It is a function of its own for the sake of
// the registers.
FOR_EACH_CPU NEVER_INLINE const Candidate *try_in_order(const Pass *given, Progress *kept,
                                                        const Candidate *at) {
  const Pass pass = *given;
  Progress progress = *kept;
  const scaled_sum width = pass.parameters->hsize;
  const int32_t after_hyphen = pass.parameters->doublehyphendemerits;
  const uint16_t infinite = progress.first->start_infinite;
  for (; LIKELY(is_ordinary(at, infinite)); at++) {
    LineEnd end = line_geometry(&pass, at, width);
    if (is_too_short(progress.first, &end)) continue;
    for (; is_overfull(progress.first, &end); progress.first++)
      if (UNLIKELY(progress.first + 1 == progress.end)) goto done;
    if (is_too_short(progress.first, &end)) continue;
    price_break(&end, at->penalty, after_hyphen & -(int32_t)at->hyphenated);
    progress.keys = UNREACHED_CLASSES;
    progress.has_best = false;
    // One more start, from which any line is too short, spares the loop a second way out.
    progress.end->stretched = progress.end->start.width = UNREACHED;
    const Active *start = progress.first;
    do record_line(&pass, &progress, start, &end, rate_line(&pass, start, &end));
    while (!is_too_short(++start, &end));
    if (LIKELY(progress.has_best) && UNLIKELY(!activate(&pass, &progress, progress.end, at, 0))) {
      kept->in_order = false;
      at++;
      break;
    }
  }
done:
  kept->next = progress.next;
  kept->first = progress.first;
  kept->end = progress.end;
  return at;
}

// All lines are alike, so each candidate makes at most one arrival. False if the pass fails.
ALWAYS_INLINE bool try_all(const Pass *pass, Progress *progress) {
  for (const Candidate *at = pass->search->candidates.items; at <= pass->last; at++) {
    if (progress->in_order) at = try_in_order(pass, progress, at);
    const LineEnd end = line_end(pass, at, pass->parameters->hsize);
    for (Active *start = progress->first; start < progress->end; start++)
      try_line(pass, progress, start, at, &end);
    if (progress->has_best) progress->in_order &= activate(pass, progress, progress->end, at, 0);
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
    const LineEnd ending = line_end(pass, end, line_width(pass->parameters, line));
    try_line(pass, progress, place, end, &ending);
  }
  if (progress->has_best)
    activate(pass, progress, progress->end, end, line > pass->easy_line ? line : line + 1);
}

static SearchResult try_all_by_line(const Pass *pass, Progress *progress) {
  Search *const search = pass->search;
  for (size_t index = 0; index < search->candidates.count; index++) {
    if (!make_room(search, progress, (size_t)(progress->end - progress->first)))
      return SEARCH_OUT_OF_MEMORY;
    try_by_line(pass, progress, &search->candidates.items[index]);
    if (progress->first == progress->end) return SEARCH_FAILED;
  }
  return SEARCH_FOUND;
}

static void rate_all_ratios(Search *search, int32_t linepenalty) {
  for (int32_t ratio = 0; ratio <= INFINITE_RATIO; ratio++) {
    const int32_t bad = badness_of_ratio(ratio);
    const int64_t base = least(llabs((int64_t)linepenalty + bad), INFINITE_BADNESS);
    Rating *const pair = search->ratings[ratio];
    pair[0] = pair[1] = (Rating){(int32_t)key_of(base * base), (uint16_t)bad, DECENT};
    if (bad <= WORST_DECENT) continue;
    pair[0].fitness = bad > WORST_LOOSE ? VERY_LOOSE : LOOSE;
    pair[1].fitness = TIGHT;
  }
  search->is_rated = true;
  search->rated_linepenalty = linepenalty;
}

// The least ratio whose badness is over the threshold.
static scaled_sum hopeless_ratio(Search *search, int32_t threshold) {
  if (threshold < 0) return 0;
  uint16_t *const known = &search->hopeless_ratios[threshold];
  while (*known < INFINITE_RATIO && search->ratings[*known][0].badness <= threshold) ++*known;
  return *known;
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
  if (!search->is_rated || search->rated_linepenalty != parameters->linepenalty)
    rate_all_ratios(search, parameters->linepenalty);
  pass->hopeless_ratio = hopeless_ratio(search, threshold);
  pass->background.stretch = pass->settings.extra_stretch;
  add_background(pass, &parameters->leftskip.spec);
  add_background(pass, &parameters->rightskip.spec);
  const int64_t special_lines =
      parameters->shape_lines ? parameters->shape_lines - 1 : llabs(parameters->hangafter);
  pass->easy_line = parameters->looseness ? INT32_MAX : (int32_t)least(special_lines, INT32_MAX);
  for (size_t looser = VERY_LOOSE; looser < DECENT; looser++)
    for (size_t tighter = looser + 2; tighter < FITNESS_COUNT; tighter++)
      search->jumps[looser][tighter] = search->jumps[tighter][looser] =
          key_of(parameters->adjdemerits);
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
  Fitness fitness = ending % FITNESS_COUNT;
  for (const Arrival *arrival = &arrivals[ending / FITNESS_COUNT]; arrival != arrivals;) {
    *--first = arrival->candidate;
    const Fitness before = key_class(arrival->keys[fitness]);
    arrival = &arrivals[arrival->from[fitness]];
    fitness = before;
  }
  search->chosen = first;
  search->line_count = (size_t)(end - first);
  return true;
}

// Drops the items if there is no room for `needed`: copying them would touch fresh pages for
// nothing.
#define RESERVE_ANEW(array, needed)                                                                \
  (LIKELY((needed) <= (array)->capacity) || (free((array)->items), (array)->items = NULL,          \
                                             (array)->capacity = 0, ARRAY_RESERVE(array, needed)))

FOR_EACH_CPU static SearchResult run_pass(Search *search, const Parameters *parameters,
                                          SearchPass settings) {
  static const Candidate origin = {0};
  const size_t most_arrivals = search->candidates.count + 2;
  if (!RESERVE_ANEW(&search->arrivals, most_arrivals) ||
      !RESERVE_ANEW(&search->active, most_arrivals))
    return SEARCH_OUT_OF_MEMORY;
  Pass pass = {.search = search,
               .parameters = parameters,
               .last = &search->candidates.items[search->candidates.count - 1],
               .settings = settings,
               .badness_unit = BADNESS_UNIT};
  start_pass(&pass);
  Progress progress = {.keys = {UNREACHED, UNREACHED, 0, UNREACHED},
                       .arrivals = search->arrivals.items,
                       .next = search->arrivals.items,
                       .first = search->active.items,
                       .end = search->active.items + 1,
                       .in_order =
                           settings.threshold < INFINITE_BADNESS && !pass.has_infinite_background};
  arrive(&pass, &progress, progress.first, &origin, 0, 1);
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
