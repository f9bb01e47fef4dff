#include "engine/breaking/active_list.h"

#include "engine/breaking/badness.h"
#include "nodes/singly.h"

#include <stdlib.h>

#define AWFUL_DEMERITS (INT64_MAX / 4)

enum { LIST_END_LINE = INT32_MAX };

typedef struct {
  scaled_sum width, stretch[ORDER_COUNT], shrink;
} Widths;

// A break that some line ends at. They are chained by `older`, so that all can be freed.
typedef struct {
  Node older, before;
  uint32_t candidate;
} Passive;

// An active break or, with `is_delta`, what a line gains by starting at the next one instead.
typedef struct {
  Node next;
  bool is_delta, hyphenated;
  uint8_t fitness;
  union {
    struct {
      int32_t line; // that starts here
      Node passive;
      int64_t demerits;
    };
    Widths delta;
  };
} Entry;

enum {
  ACTIVE_WORDS = offsetof(Entry, demerits) / WORD_BYTES + 1,
  DELTA_WORDS = WORDS_OF(Entry),
};

// The best line of one fitness class to the current candidate.
typedef struct {
  int64_t demerits;
  Node passive;
  int32_t line;
} Best;

typedef struct {
  Search *search;
  Pool *pool;
  const Parameters *parameters;
  SearchPass settings;
  int32_t easy_line; // lines after this one need not be told apart
  Node head;         // the list is a ring through it
  Node newest_passive;
  Widths background;
  Widths from_first; // the line from the first active break to the current candidate
  Best best[FITNESS_COUNT];
  int64_t fewest_demerits;
} Breaker;

// A place in the list during the trial of one candidate.
typedef struct {
  const Candidate *candidate;
  Node before, before_that;
  Widths line; // from the entry after `before`
} Cursor;

typedef struct {
  int32_t badness;
  Fitness fitness;
} Grade;

static Entry *entry(const Breaker *breaker, Node node) {
  return pool_address(breaker->pool, node);
}

static Passive *passive(const Breaker *breaker, Node node) {
  return pool_address(breaker->pool, node);
}

ALWAYS_INLINE void add_widths(Widths *sum, const Widths *term, scaled_sum sign) {
  sum->width += sign * term->width;
  sum->shrink += sign * term->shrink;
  for (size_t order = 0; order < ORDER_COUNT; order++)
    sum->stretch[order] += sign * term->stretch[order];
}

static Widths widths_of(const Search *search, const Totals *totals, uint16_t infinite) {
  Widths widths = {totals->width, {totals->stretch}, totals->shrink};
  memcpy(widths.stretch + 1, &search->infinite.items[infinite], sizeof(InfiniteStretch));
  return widths;
}

static Node insert_entry(Breaker *breaker, Cursor *cursor, bool is_delta) {
  const Node node = record_take_singly(breaker->pool, is_delta ? DELTA_WORDS : ACTIVE_WORDS);
  Entry *const before = entry(breaker, cursor->before), *const made = entry(breaker, node);
  made->next = before->next;
  made->is_delta = is_delta;
  before->next = node;
  cursor->before_that = cursor->before;
  return cursor->before = node;
}

static void remove_after(Breaker *breaker, Node before) {
  const Node node = entry(breaker, before)->next;
  const Entry *const removed = entry(breaker, node);
  entry(breaker, before)->next = removed->next;
  record_give_singly(breaker->pool, node, removed->is_delta ? DELTA_WORDS : ACTIVE_WORDS);
}

// Makes the widths of a line after the cursor change from `old` to `new`.
static void change_widths(Breaker *breaker, Cursor *cursor, const Widths *old, const Widths *new) {
  if (cursor->before == breaker->head) {
    breaker->from_first = *new;
    return;
  }
  if (!entry(breaker, cursor->before)->is_delta)
    entry(breaker, insert_entry(breaker, cursor, true))->delta = (Widths){0};
  Widths *const delta = &entry(breaker, cursor->before)->delta;
  add_widths(delta, new, 1);
  add_widths(delta, old, -1);
}

static void activate(Breaker *breaker, Cursor *cursor, Fitness fitness) {
  const Best *const best = &breaker->best[fitness];
  const Node record = record_take_singly(breaker->pool, WORDS_OF(Passive));
  *passive(breaker, record) =
      (Passive){breaker->newest_passive, best->passive,
                (uint32_t)(cursor->candidate - breaker->search->candidates.items)};
  breaker->newest_passive = record;
  Entry *const active = entry(breaker, insert_entry(breaker, cursor, false));
  active->hyphenated = cursor->candidate->hyphenated;
  active->fitness = (uint8_t)fitness;
  active->line = best->line + 1;
  active->passive = record;
  active->demerits = best->demerits;
}

static void forget_best(Breaker *breaker) {
  for (Fitness fitness = 0; fitness < FITNESS_COUNT; fitness++)
    breaker->best[fitness].demerits = AWFUL_DEMERITS;
  breaker->fewest_demerits = AWFUL_DEMERITS;
}

// Makes an active break of each best line that may still win.
static void activate_best(Breaker *breaker, Cursor *cursor) {
  const Candidate *const at = cursor->candidate;
  const Widths discarded = widths_of(breaker->search, &at->start, at->start_infinite);
  Widths fresh = widths_of(breaker->search, &at->end, at->end_infinite);
  add_widths(&fresh, &discarded, -1);
  add_widths(&fresh, &breaker->background, 1);
  change_widths(breaker, cursor, &cursor->line, &fresh);
  const int64_t limit = breaker->fewest_demerits + llabs(breaker->parameters->adjdemerits);
  for (Fitness fitness = 0; fitness < FITNESS_COUNT; fitness++)
    if (breaker->best[fitness].demerits <= limit) activate(breaker, cursor, fitness);
  forget_best(breaker);
  if (entry(breaker, cursor->before)->next != breaker->head)
    change_widths(breaker, cursor, &fresh, &cursor->line);
}

// Removes the active break after the cursor, and leaves no delta at an end or beside another.
static void deactivate(Breaker *breaker, Cursor *cursor) {
  remove_after(breaker, cursor->before);
  Entry *const before = entry(breaker, cursor->before);
  const Entry *const after = entry(breaker, before->next);
  if (cursor->before == breaker->head) {
    if (!after->is_delta) return;
    add_widths(&breaker->from_first, &after->delta, 1);
    cursor->line = breaker->from_first;
    remove_after(breaker, cursor->before);
  } else if (before->is_delta && before->next == breaker->head) {
    add_widths(&cursor->line, &before->delta, -1);
    remove_after(breaker, cursor->before = cursor->before_that);
  } else if (before->is_delta && after->is_delta) {
    add_widths(&cursor->line, &after->delta, 1);
    add_widths(&before->delta, &after->delta, 1);
    remove_after(breaker, cursor->before);
  }
}

static Grade rate(const Widths *line, scaled_sum goal) {
  const scaled_sum shortfall = goal - line->width;
  if (shortfall <= 0) {
    const int32_t bad =
        -shortfall > line->shrink ? INFINITE_BADNESS + 1 : badness(-shortfall, line->shrink);
    return (Grade){bad, bad > WORST_DECENT ? TIGHT : DECENT};
  }
  for (size_t order = ORDER_NORMAL + 1; order < ORDER_COUNT; order++)
    if (line->stretch[order]) return (Grade){0, DECENT};
  const int32_t bad = badness(shortfall, line->stretch[ORDER_NORMAL]);
  return (Grade){bad, bad > WORST_LOOSE ? VERY_LOOSE : bad > WORST_DECENT ? LOOSE : DECENT};
}

static int64_t line_demerits(const Breaker *breaker, const Entry *start, const Candidate *end,
                             Grade grade) {
  const Parameters *const parameters = breaker->parameters;
  const Search *const search = breaker->search;
  int64_t base = llabs((int64_t)parameters->linepenalty + grade.badness);
  if (base > INFINITE_BADNESS) base = INFINITE_BADNESS;
  int64_t demerits = base * base;
  if (end->penalty > -INFINITE_PENALTY) demerits += end->penalty * llabs(end->penalty);
  if (start->hyphenated && end == &search->candidates.items[search->candidates.count - 1])
    demerits += parameters->finalhyphendemerits;
  else if (start->hyphenated && end->hyphenated)
    demerits += parameters->doublehyphendemerits;
  if (abs((int)grade.fitness - start->fitness) > 1) demerits += parameters->adjdemerits;
  return demerits;
}

static void note_line(Breaker *breaker, const Entry *start, Fitness fitness, int64_t own_demerits) {
  const int64_t demerits = start->demerits + own_demerits;
  if (demerits > breaker->best[fitness].demerits) return;
  breaker->best[fitness] = (Best){demerits, start->passive, start->line};
  if (demerits < breaker->fewest_demerits) breaker->fewest_demerits = demerits;
}

// Tries the line from the active break after the cursor, and moves past that or removes it.
static void try_line(Breaker *breaker, Cursor *cursor, Node node, scaled goal) {
  const Entry *const start = entry(breaker, node);
  const Grade grade = rate(&cursor->line, goal);
  const bool is_last_use =
      grade.badness > INFINITE_BADNESS || cursor->candidate->penalty <= -INFINITE_PENALTY;
  // The final pass never loses its only active break: that line is taken at no cost.
  if (is_last_use && breaker->settings.is_final && breaker->fewest_demerits == AWFUL_DEMERITS &&
      cursor->before == breaker->head && start->next == breaker->head)
    note_line(breaker, start, grade.fitness, 0);
  else if (grade.badness <= breaker->settings.threshold)
    note_line(breaker, start, grade.fitness,
              line_demerits(breaker, start, cursor->candidate, grade));
  if (is_last_use)
    deactivate(breaker, cursor);
  else
    cursor->before = node;
}

static void try_break(Breaker *breaker, const Candidate *candidate) {
  Cursor cursor = {candidate, breaker->head, NO_NODE, breaker->from_first};
  int32_t line = 0;
  scaled goal = 0;
  for (;;) {
    const Node node = entry(breaker, cursor.before)->next;
    const Entry *const next = entry(breaker, node);
    if (next->is_delta) {
      add_widths(&cursor.line, &next->delta, 1);
      cursor.before_that = cursor.before;
      cursor.before = node;
      continue;
    }
    if (next->line > line) {
      if (breaker->fewest_demerits < AWFUL_DEMERITS &&
          (line != breaker->easy_line || node == breaker->head))
        activate_best(breaker, &cursor);
      if (node == breaker->head) return;
      line = next->line > breaker->easy_line ? LIST_END_LINE - 1 : next->line;
      goal = line_width(breaker->parameters, next->line);
    }
    try_line(breaker, &cursor, node, goal);
  }
}

// The fewest demerits, and then the number of lines that comes closest to \looseness from there.
// NULL if no break is active.
static const Entry *choose_ending(const Breaker *breaker) {
  const int32_t wanted = breaker->parameters->looseness;
  int32_t *const found = &breaker->search->looseness;
  const Entry *chosen = NULL;
  *found = 0;
  for (int32_t round = 0; round <= (wanted != 0); round++) {
    const int32_t best_line = chosen ? chosen->line : 0;
    for (Node node = breaker->head; (node = entry(breaker, node)->next) != breaker->head;) {
      const Entry *const ending = entry(breaker, node);
      if (ending->is_delta) continue;
      const int32_t change = round ? ending->line - best_line : 0;
      if (!chosen || (change < *found && wanted <= change) ||
          (change > *found && wanted >= change) ||
          (change == *found && ending->demerits < chosen->demerits)) {
        chosen = ending;
        *found = change;
      }
    }
  }
  return chosen;
}

static SearchResult trace_back(const Breaker *breaker, const Entry *ending) {
  Search *const search = breaker->search;
  search->line_count = (size_t)ending->line - 1;
  search->demerits = ending->demerits;
  if (!ARRAY_RESERVE(&search->chosen_room, search->line_count)) return SEARCH_OUT_OF_MEMORY;
  uint32_t *first = search->chosen_room.items + search->line_count;
  for (Node node = ending->passive; node; node = passive(breaker, node)->before)
    *--first = passive(breaker, node)->candidate;
  search->chosen = first;
  return SEARCH_FOUND;
}

static void add_background(Widths *background, const GlueSpec *skip) {
  background->width += skip->width;
  background->stretch[skip->stretch_order] += skip->stretch;
  background->shrink += skip->shrink;
}

static int32_t last_special_line(const Parameters *parameters) {
  if (parameters->looseness) return LIST_END_LINE;
  if (parameters->shape_lines) return parameters->shape_lines - 1;
  if (!parameters->hangindent) return 0;
  return parameters->hangafter == INT32_MIN ? INT32_MAX : abs(parameters->hangafter);
}

static void start_list(Breaker *breaker) {
  const Parameters *const parameters = breaker->parameters;
  if (breaker->settings.threshold > INFINITE_BADNESS)
    breaker->settings.threshold = INFINITE_BADNESS;
  breaker->easy_line = last_special_line(parameters);
  breaker->background.stretch[ORDER_NORMAL] = breaker->settings.extra_stretch;
  add_background(&breaker->background, &parameters->leftskip.spec);
  add_background(&breaker->background, &parameters->rightskip.spec);
  breaker->from_first = breaker->background;
  forget_best(breaker);
  const Node first = record_take_singly(breaker->pool, ACTIVE_WORDS);
  breaker->head = record_take_singly(breaker->pool, ACTIVE_WORDS);
  memcpy(entry(breaker, breaker->head), &(Entry){.next = first, .line = LIST_END_LINE},
         (size_t)ACTIVE_WORDS * WORD_BYTES);
  memcpy(entry(breaker, first), &(Entry){.next = breaker->head, .fitness = DECENT, .line = 1},
         (size_t)ACTIVE_WORDS * WORD_BYTES);
}

static bool has_active(const Breaker *breaker) {
  return entry(breaker, breaker->head)->next != breaker->head;
}

static void free_list(Breaker *breaker) {
  while (has_active(breaker)) remove_after(breaker, breaker->head);
  record_give_singly(breaker->pool, breaker->head, ACTIVE_WORDS);
  for (Node node = breaker->newest_passive, older = NO_NODE; node; node = older) {
    older = passive(breaker, node)->older;
    record_give_singly(breaker->pool, node, WORDS_OF(Passive));
  }
}

SearchResult search_active_list(Search *search, Pool *pool, const Parameters *parameters,
                                SearchPass settings) {
  Breaker breaker = {
      .search = search, .pool = pool, .parameters = parameters, .settings = settings};
  start_list(&breaker);
  Widths passed = {0};
  for (size_t index = 0; index < search->candidates.count && has_active(&breaker); index++) {
    const Candidate *const candidate = &search->candidates.items[index];
    add_widths(&breaker.from_first, &passed, -1);
    passed = widths_of(search, &candidate->end, candidate->end_infinite);
    add_widths(&breaker.from_first, &passed, 1);
    try_break(&breaker, candidate);
  }
  const Entry *const ending = choose_ending(&breaker);
  const bool is_found = ending && (search->looseness == parameters->looseness || settings.is_final);
  const SearchResult result = is_found ? trace_back(&breaker, ending) : SEARCH_FAILED;
  free_list(&breaker);
  return result;
}
