#include "engine/passes/runs/breaks.h"

#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/on_demand.h"
#include "engine/passes/lines/candidates.h"
#include "engine/passes/runs/look_up.h"
#include "engine/passes/words/word_breaks.h"

enum { GATHERED_AT_ONCE = 128 }; // cells

// Totals are added up as the first half of a candidate at a cell, whose place and penalty are 0.
ALWAYS_INLINE void load_totals(const Gatherer *gatherer, CandidateHalf *totals) {
  const Candidate candidate = {.end = gatherer->totals, .is_at_cell = true};
  memcpy(totals, &candidate, sizeof *totals);
}

// What turns such a half into a second one.
ALWAYS_INLINE void find_turn(const Gatherer *gatherer, CandidateHalf *turn) {
  const Candidate candidate = {
      .is_at_cell = true, .end_infinite = gatherer->infinite, .start_infinite = gatherer->infinite};
  CandidateHalf halves[2];
  memcpy(halves, &candidate, sizeof candidate);
  *turn = halves[1] - halves[0];
}

ALWAYS_INLINE void write_candidate(Candidate *candidate, const CandidateHalf *end,
                                   const CandidateHalf *start, const CandidateHalf *turn,
                                   uint32_t cell, int16_t penalty) {
  const CandidateHalf second = *start + *turn;
  memcpy(candidate, end, sizeof *end);
  memcpy((char *)candidate + sizeof *end, &second, sizeof second);
  candidate->place = cell;
  candidate->penalty = penalty;
}

// `word` has the totals at the word's start.
ALWAYS_INLINE void write_word_break(Candidate *candidate, const CandidateHalf *word,
                                    const CandidateHalf *turn, uint32_t cell,
                                    const WordBreak *found, int16_t penalty, uint32_t part) {
  const CandidateHalf end = *word + (CandidateHalf){found->end_width};
  const CandidateHalf start = *word + (CandidateHalf){found->start_width};
  write_candidate(candidate, &end, &start, turn, cell, penalty);
  candidate->hyphenated = true;
  candidate->part = part;
}

// Adds the breaks inside an irregular word, and what of its width the cell has no room for. Returns
// whether nothing of the word follows the last of them.
NEVER_INLINE bool gather_irregular_word(Gatherer *gatherer, const SizedCell *sized,
                                        uint32_t index) {
  const Engine *const engine = gatherer->engine;
  const WordStore *const store = engine->workspace->words;
  const Word *const word = &store->words.items[sized->cell.word];
  const WordParts *const parts = word_parts(store, word);
  CandidateHalf start, turn;
  load_totals(gatherer, &start);
  find_turn(gatherer, &turn);
  reserve_candidates(gatherer, parts->break_count);
  bool ends_open = false;
  for (uint32_t part = 1; part <= parts->break_count; part++) {
    const WordBreak *const found = &store->breaks.items[parts->first_break + part - 1];
    const uint32_t subtype = store->discs.items[found->disc].subtype;
    if (subtype == DISC_REGULAR && !gatherer->with_patterns) continue;
    write_word_break(gatherer->next, &start, &turn, index, found,
                     candidate_penalty(hyphen_penalty(engine, subtype)), part);
    ends_open = subtype != DISC_REGULAR && word_ends_at(store, word, part);
    if (ends_open)
      add_finite_glue(&gatherer->next->start, &engine->workspace->joints[sized->cell.glue].spec);
    gatherer->next++;
  }
  gatherer->totals.width += parts->width - sized->width;
  return ends_open;
}

ALWAYS_INLINE bool cell_breaks(const Cell *cell) {
  return ((cell->glue | cell->penalty) != 0) & (cell->penalty < INFINITE_PENALTY);
}

// A regular word for whose breaks room has been left among the candidates.
typedef struct {
  CandidateHalf start;
  uint32_t cell, first_candidate;
} HeldPlace;

// Which words have breaks cannot be predicted, and in a loop of their own the cache misses of many
// overlap.
ALWAYS_INLINE void fill_places(const Gatherer *gatherer, const CandidateHalf *turn,
                               const HeldPlace *held, size_t count) {
  const Workspace *const workspace = gatherer->engine->workspace;
  const WordStore *const store = workspace->words;
  const SizedCell *const cells = workspace->cells.cells.items;
  const int16_t penalty = candidate_penalty(hyphen_penalty(gatherer->engine, DISC_REGULAR));
  const WordBreak *breaks[GATHERED_AT_ONCE];
  for (size_t index = 0; index < count; index++) {
    const Word *const word = &store->words.items[cells[held[index].cell].cell.word];
    breaks[index] = &store->breaks.items[word_parts(store, word)->first_break];
    __builtin_prefetch(breaks[index]);
  }
  for (size_t index = 0; index < count; index++, held++) {
    Candidate *const first = gatherer->search->candidates.items + held->first_candidate;
    const uint32_t break_count = cells[held->cell].cell.flags / CELL_BREAK_UNIT;
    for (uint32_t part = 0; part < break_count; part++)
      write_word_break(first + part, &held->start, turn, held->cell, breaks[index] + part, penalty,
                       part + 1);
  }
}

// Takes cells from `index` on, up to an irregular one other than the first, and returns the next.
ALWAYS_INLINE uint32_t gather_row(Gatherer *gatherer, uint32_t index, uint32_t end,
                                  bool with_patterns) {
  const Workspace *const workspace = gatherer->engine->workspace;
  if (with_patterns && end - index > GATHERED_AT_ONCE) end = index + GATHERED_AT_ONCE;
  reserve_candidates(gatherer, (size_t)(end - index) + MOST_REGULAR_BREAKS);
  const Candidate *const first = gatherer->search->candidates.items;
  const Candidate *const limit = gatherer->limit - MOST_REGULAR_BREAKS;
  HeldPlace held[GATHERED_AT_ONCE];
  FILLED_WITHOUT_BRANCHES(held);
  size_t held_count = 0;
  CandidateHalf totals, turn;
  load_totals(gatherer, &totals);
  find_turn(gatherer, &turn);
  Candidate *next = gatherer->next;
  const SizedCell *sized = workspace->cells.cells.items + index;
  do {
    const Cell cell = sized->cell;
    if (with_patterns) {
      held[held_count] = (HeldPlace){totals, index, (uint32_t)(next - first)};
      held_count += cell.flags >= CELL_BREAK_UNIT;
      next += cell.flags / CELL_BREAK_UNIT;
    }
    const CandidateHalf at_end = totals + (CandidateHalf){sized->width};
    totals = at_end + workspace->joint_totals[cell.glue];
    write_candidate(next, &at_end, &totals, &turn, index, cell.penalty);
    next += cell_breaks(&cell);
  } while (++index < end && LIKELY(!((++sized)->cell.flags & CELL_IRREGULAR)) &&
           (!with_patterns || LIKELY(next < limit)));
  gatherer->totals = (Totals){totals[0], totals[1], totals[2]};
  gatherer->next = next;
  if (with_patterns) fill_places(gatherer, &turn, held, held_count);
  return index;
}

FOR_EACH_CPU NEVER_INLINE void gather_cells(Gatherer *gatherer, uint32_t index, uint32_t end) {
  const SizedCell *const cells = gatherer->engine->workspace->cells.cells.items;
  bool ends_open = false;
  while (index < end) {
    if (cells[index].cell.flags & CELL_IRREGULAR)
      ends_open = gather_irregular_word(gatherer, &cells[index], index) && index + 1 == end;
    index = gatherer->with_patterns ? gather_row(gatherer, index, end, true)
                                    : gather_row(gatherer, index, end, false);
  }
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

// Takes cells until it has a batch of words that are still in the text but long enough to have
// breaks, and moves those to the store. Returns the next cell.
ALWAYS_INLINE SizedCell *store_long_words(Engine *engine, SizedCell *next, const SizedCell *end) {
  const WordStore *const store = engine->workspace->words;
  const WordRules rules = engine->pool.default_rules;
  const uint32_t shortest = (uint32_t)rules.left_minimum + rules.right_minimum;
  WantedWord wanted[WORDS_LOOKED_UP_AT_ONCE];
  FILLED_WITHOUT_BRANCHES(wanted);
  size_t count = 0;
  for (; next < end && count < WORDS_LOOKED_UP_AT_ONCE; next++) {
    wanted[count].cell = next;
    count += ((next->cell.flags & CELL_IN_TEXT) != 0) & (cell_text_length(&next->cell) >= shortest);
  }
  for (WantedWord *word = wanted; word < wanted + count; word++) {
    word->text = cell_text(store, &word->cell->cell);
    word->length = cell_text_length(&word->cell->cell);
  }
  if (count) look_up_words(engine, wanted, count);
  return next;
}

// Takes cells until it has a batch of words to hyphenate, and returns the next.
ALWAYS_INLINE SizedCell *hyphenate_cells(Engine *engine, SizedCell *next, const SizedCell *end) {
  WordStore *const store = engine->workspace->words;
  SizedCell *cells[WORDS_HYPHENATED_AT_ONCE];
  uint32_t numbers[WORDS_HYPHENATED_AT_ONCE];
  FILLED_WITHOUT_BRANCHES(cells);
  size_t count = 0;
  for (; next < end && count < WORDS_HYPHENATED_AT_ONCE; next++) {
    cells[count] = next;
    numbers[count] = next->cell.word;
    count += !(next->cell.flags & (CELL_HYPHENATED | CELL_IDEOGRAPH | CELL_IN_TEXT));
  }
  hyphenate_stored_words(engine, store, numbers, count);
  for (size_t index = 0; index < count; index++)
    cell_fit_word(cells[index], &store->words.items[numbers[index]]);
  return next;
}

void hyphenate_segments(Engine *engine, Node head) {
  Pool *const pool = &engine->pool;
  CellParagraph *const paragraph = &engine->workspace->cells;
  paragraph->all_hyphenated += paragraph->cells.count;
  for (size_t index = 0; index < paragraph->segments.count; index++) {
    Segment *const segment = &paragraph->segments.items[index];
    if (!segment->nodes) continue;
    node_couple(pool, head, segment->nodes);
    hyphenate_on_demand(engine, head, index == 0);
    segment->nodes = node_cut_after(pool, head);
  }
  SizedCell *const end = paragraph->cells.items + paragraph->cells.count;
  for (SizedCell *next = paragraph->cells.items; next < end && paragraph->has_text_cells;)
    next = store_long_words(engine, next, end);
  for (SizedCell *next = paragraph->cells.items; next < end;)
    next = hyphenate_cells(engine, next, end);
}
