#include "engine/passes/runs/breaks.h"

#include "engine/language/automaton.h"
#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/on_demand.h"
#include "engine/passes/lines/candidates.h"
#include "engine/passes/words/word_breaks.h"

// The part of a Gatherer that each cell changes, apart so that it can stay in registers.
typedef struct {
  Totals totals;
  Candidate *next;
} Position;

// Adds the breaks inside a word, and leaves room for `joints_left` more. Returns whether nothing of
// the word follows the last of them.
ALWAYS_INLINE bool gather_word(Gatherer *gatherer, Position *at, const SizedCell *sized,
                               uint32_t index, uint32_t joints_left) {
  const Engine *const engine = gatherer->engine;
  const WordStore *const store = engine->workspace->words;
  const Word *const word = &store->words.items[sized->cell.word];
  const BreakRange range = sized->cell.flags & CELL_HAS_BREAKS
                               ? store->break_ranges.items[sized->cell.word]
                               : (BreakRange){0};
  gatherer->next = at->next;
  reserve_candidates(gatherer, (size_t)range.count + joints_left);
  at->next = gatherer->next;
  const WordBreak *found = &store->breaks.items[range.first];
  bool ends_open = false;
  for (uint32_t part = 1; part <= range.count; part++, found++) {
    const bool from_patterns = found->subtype == DISC_REGULAR;
    if (from_patterns && !gatherer->with_patterns) continue;
    const int32_t penalty = hyphen_penalty(engine, found->subtype);
    Totals end = at->totals, start = at->totals;
    end.width += found->end_width;
    start.width += found->start_width;
    ends_open = UNLIKELY(!from_patterns) && word_ends_at(store, word, part);
    if (ends_open) add_finite_glue(&start, &engine->workspace->joints[sized->cell.glue].spec);
    *at->next++ = (Candidate){.end = end,
                              .start = start,
                              .place = index,
                              .penalty = candidate_penalty(penalty),
                              .is_at_cell = true,
                              .hyphenated = true,
                              .end_infinite = gatherer->infinite,
                              .start_infinite = gatherer->infinite,
                              .part = part};
  }
  if (UNLIKELY(sized->cell.flags & CELL_IRREGULAR)) // what a cell has no room for
    at->totals.width += word_extra(store, word)->width - sized->width;
  return ends_open;
}

ALWAYS_INLINE bool cell_breaks(const Cell *cell) {
  return ((cell->glue | cell->penalty) != 0) & (cell->penalty < INFINITE_PENALTY);
}

// Fetching the breaks of many words in a row lets their cache misses overlap.
ALWAYS_INLINE void fetch_breaks(const WordStore *store, const SizedCell *next,
                                const SizedCell *end) {
  static const BreakRange none = {0};
  for (; store->breaks.count && next < end; next++) {
    const BreakRange *const ranges[] = {&none, store->break_ranges.items + next->cell.word};
    const WordBreak *const first =
        &store->breaks.items[ranges[(next->cell.flags & CELL_HAS_BREAKS) != 0]->first];
    __builtin_prefetch(first);
    __builtin_prefetch(first + 1);
  }
}

FOR_EACH_CPU NEVER_INLINE void gather_cells(Gatherer *gatherer, uint32_t first, uint32_t end) {
  const Workspace *const workspace = gatherer->engine->workspace;
  const SizedCell *const cells = workspace->cells.cells.items;
  if (gatherer->with_patterns) fetch_breaks(workspace->words, cells + first, cells + end);
  const uint8_t looks_inside = CELL_IRREGULAR | (gatherer->with_patterns ? CELL_HAS_BREAKS : 0);
  reserve_candidates(gatherer, end - first);
  Position at = {gatherer->totals, gatherer->next};
  Candidate rest = {
      .is_at_cell = true, .end_infinite = gatherer->infinite, .start_infinite = gatherer->infinite};
  bool ends_open = false;
  const SizedCell *sized = cells + first;
  for (uint32_t index = first; index < end; index++, sized++) {
    const Cell cell = sized->cell;
    if (UNLIKELY(cell.flags & looks_inside))
      ends_open = gather_word(gatherer, &at, sized, index, end - index) && index + 1 == end;
    at.totals.width += sized->width;
    rest.penalty = cell.penalty;
    rest.place = index;
    write_joint(at.next, &at.totals, &workspace->joints[cell.glue].spec, rest);
    at.next += cell_breaks(&cell);
  }
  gatherer->totals = at.totals;
  gatherer->next = at.next;
  const Cell *const last = &cells[end - 1].cell;
  gatherer->open = (size_t)ends_open + cell_breaks(last);
  gatherer->glue_breaks = !last->glue && !last->penalty;
}

void gather_segments(Gatherer *gatherer, Node head) {
  (void)head;
  const CellParagraph *const paragraph = &gatherer->engine->workspace->cells;
  Segment *const last = &paragraph->segments.items[paragraph->segments.count - 1];
  for (Segment *segment = paragraph->segments.items; segment < last; segment++) {
    if (segment->nodes) gather_list(gatherer, segment->nodes);
    segment->node_breaks_end = (uint32_t)gathered(gatherer);
    gather_cells(gatherer, segment->first, segment[1].first);
  }
  gather_list(gatherer, last->nodes);
  last->node_breaks_end = UINT32_MAX;
}

// Takes cells until it has a batch of words to hyphenate, and returns the next.
ALWAYS_INLINE SizedCell *hyphenate_cells(Engine *engine, SizedCell *next, const SizedCell *end) {
  WordStore *const store = engine->workspace->words;
  SizedCell *cells[FETCHED_WORDS];
  uint32_t numbers[FETCHED_WORDS];
  FILLED_WITHOUT_BRANCHES(cells);
  size_t count = 0;
  for (; next < end && count < FETCHED_WORDS; next++) {
    cells[count] = next;
    numbers[count] = next->cell.word;
    count += !(next->cell.flags & (CELL_HYPHENATED | CELL_IDEOGRAPH));
  }
  hyphenate_stored_words(engine, store, numbers, count);
  for (size_t index = 0; index < count; index++)
    cell_fit_word(cells[index], &store->words.items[numbers[index]]);
  return next;
}

void hyphenate_segments(Engine *engine, Node head) {
  Pool *const pool = &engine->pool;
  const CellParagraph *const paragraph = &engine->workspace->cells;
  for (size_t index = 0; index < paragraph->segments.count; index++) {
    Segment *const segment = &paragraph->segments.items[index];
    if (!segment->nodes) continue;
    node_couple(pool, head, segment->nodes);
    hyphenate_on_demand(engine, head, index == 0);
    segment->nodes = node_cut_after(pool, head);
  }
  SizedCell *const end = paragraph->cells.items + paragraph->cells.count;
  for (SizedCell *next = paragraph->cells.items; next < end;)
    next = hyphenate_cells(engine, next, end);
}
