#include "engine/passes/runs/lines.h"

#include "engine/passes/lines/cutting.h"
#include "engine/passes/lines/measuring.h"
#include "engine/passes/lines/packing.h"
#include "engine/passes/lines/stacking.h"
#include "engine/passes/words/word_breaks.h"

// What is left of the paragraph: the nodes after `head`, then the segment's cells from `cell` on.
typedef struct {
  Engine *engine;
  Node head;
  const Segment *segment;
  uint32_t cell;
  // When a line has ended inside a word: that break, and the whole word.
  const Candidate *split;
  uint32_t split_word;
} CellCutter;

typedef struct {
  Node first, last;
  Dimensions size; // but for its width, which the search knows
  bool has_cells;
} RunLine;

ALWAYS_INLINE void extend_line(Pool *pool, RunLine *line, Node first, Node last) {
  if (line->first)
    node_couple(pool, line->last, first);
  else
    line->first = first;
  line->last = last;
}

// Takes the nodes up to and with `at`; with none, all.
static inline void take_nodes(const CellCutter *cutter, RunLine *line, Node at, Node next_break) {
  Engine *const engine = cutter->engine;
  Node last = NO_NODE;
  const Node first =
      cut_line(&engine->pool, cutter->head, at, next_break, &engine->parameters.rightskip, &last);
  if (!first) return;
  grow(&line->size, measure(engine, first, NO_NODE, (GlueSetting){0}));
  extend_line(&engine->pool, line, first, last);
}

ALWAYS_INLINE void take_cells(CellCutter *cutter, RunLine *line, uint32_t end) {
  Pool *const pool = &cutter->engine->pool;
  const Workspace *const workspace = cutter->engine->workspace;
  while (cutter->cell < end) {
    const uint32_t count =
        end - cutter->cell < MOST_RUN_CELLS ? end - cutter->cell : MOST_RUN_CELLS;
    const Node node = run_new(pool, count, &workspace->words->users, cutter->segment->attributes);
    Run *const run = run_of(pool, node);
    const SizedCell *const cells = workspace->cells.cells.items + cutter->cell;
    Dimensions size = line->size;
    for (size_t index = 0; index < count; index++) {
      run->cells[index] = cells[index].cell;
      grow(&size, (Dimensions){0, cells[index].height, cells[index].depth});
    }
    run->end = count;
    cutter->cell += count;
    line->size = size;
    line->has_cells = true;
    extend_line(pool, line, node, node);
  }
}

ALWAYS_INLINE void next_segment(CellCutter *cutter) {
  Pool *const pool = &cutter->engine->pool;
  attributes_release(pool, cutter->segment++->attributes);
  node_couple(pool, cutter->head, cutter->segment->nodes);
}

// Makes the cell hold the part of the split word from one of its breaks to another.
static inline void set_fragment(const CellCutter *cutter, SizedCell *sized, uint32_t from,
                                uint32_t to) {
  WordStore *const store = cutter->engine->workspace->words;
  sized->cell.word = add_fragment(cutter->engine, store, cutter->split_word, from, to);
  cell_fit_word(sized, &store->words.items[sized->cell.word]);
}

ALWAYS_INLINE bool shares_cell(const Candidate *one, const Candidate *other) {
  return one && one->is_at_cell && one->place == other->place;
}

// After a break in a word: leaves the rest in its cell. False if there is none.
static inline bool keep_rest(const CellCutter *cutter, SizedCell *sized, const Candidate *at,
                             const Candidate *next) {
  const WordStore *const store = cutter->engine->workspace->words;
  // The rest is made only once it is known to end no line, which keeps a long word linear.
  if (shares_cell(next, at) && next->part) return true;
  set_fragment(cutter, sized, at->part, 0);
  return shares_cell(next, at) ||
         !word_ends_at(store, &store->words.items[cutter->split_word], at->part);
}

ALWAYS_INLINE Node break_node(const Candidate *at) {
  return at->is_at_cell ? NO_NODE : at->place;
}

// Ends the line inside a cell's word, or at its joint.
ALWAYS_INLINE void cut_at_cell(CellCutter *cutter, RunLine *line, const Candidate *at,
                               const Candidate *next) {
  SizedCell *const sized = &cutter->engine->workspace->cells.cells.items[at->place];
  const Cell whole = sized->cell;
  if (at->part) {
    const bool is_split_again = shares_cell(cutter->split, at);
    if (!is_split_again) cutter->split_word = whole.word;
    set_fragment(cutter, sized, is_split_again ? cutter->split->part : 0, at->part);
    cutter->split = at;
  }
  take_cells(cutter, line, at->place + 1);
  Run *const run = run_of(&cutter->engine->pool, line->last);
  run->cells[run->end - 1].glue = JOINT_NONE;
  run->cells[run->end - 1].penalty = 0;
  if (at->part) sized->cell = whole;
  if (at->part && keep_rest(cutter, sized, at, next)) cutter->cell--;
  if (cutter->cell < cutter->segment[1].first) return;
  next_segment(cutter);
  drop_discardables(&cutter->engine->pool, cutter->head, break_node(next));
}

// `number` is the line's, from 0.
ALWAYS_INLINE RunLine cut_run_line(CellCutter *cutter, const Search *search, size_t number) {
  const Candidate *const at = search_break(search, number);
  const Candidate *const next = search_break(search, number + 1);
  for (RunLine line = {0};; next_segment(cutter)) {
    if (search->chosen[number] < cutter->segment->node_breaks_end) {
      take_nodes(cutter, &line, at->place, break_node(next));
      return line;
    }
    if (node_next(&cutter->engine->pool, cutter->head)) take_nodes(cutter, &line, NO_NODE, NO_NODE);
    if (at->is_at_cell && at->place < cutter->segment[1].first) {
      cut_at_cell(cutter, &line, at, next);
      return line;
    }
    take_cells(cutter, &line, cutter->segment[1].first);
  }
}

// A line's width and glue are the difference of the totals at its two breaks.
ALWAYS_INLINE void find_extent(const Search *search, size_t number, const RunLine *line,
                               Extent *extent) {
  static const Candidate origin = {0};
  const Candidate *const from = number ? search_break(search, number - 1) : &origin;
  const Candidate *const to = search_break(search, number);
  clear_extent(extent);
  extent->natural =
      (Dimensions){to->end.width - from->start.width, line->size.height, line->size.depth};
  extent->stretch[ORDER_NORMAL] = to->end.stretch - from->start.stretch;
  extent->shrink[ORDER_NORMAL] = to->end.shrink - from->start.shrink;
  const InfiniteStretch *const sums = search->infinite.items;
  for (size_t order = ORDER_FI; to->end_infinite != from->start_infinite && order < ORDER_COUNT;
       order++)
    extent->stretch[order] =
        sums[to->end_infinite].by_order[order - 1] - sums[from->start_infinite].by_order[order - 1];
}

FOR_EACH_CPU BrokenParagraph pack_runs(Engine *engine, Node head) {
  const Search *const search = &engine->workspace->search;
  engine_phase(engine, PHASE_PACK);
  CellCutter cutter = {
      .engine = engine, .head = head, .segment = engine->workspace->cells.segments.items};
  node_couple(&engine->pool, head, cutter.segment->nodes);
  LineStack stack = start_stack(engine, &engine->parameters, IGNORE_DEPTH);
  for (size_t number = 0; number < search->line_count; number++) {
    const RunLine line = cut_run_line(&cutter, search, number);
    Extent extent;
    find_extent(search, number, &line, &extent);
    int32_t badness_found = 0;
    // Between two breaks in one row of glue, the totals are not those of the line.
    const Node box =
        LIKELY(line.has_cells)
            ? hpack_measured(engine, line.first, &extent, next_line_width(&stack), &badness_found)
            : hpack(engine, line.first, next_line_width(&stack), PACK_EXACTLY, &badness_found);
    stack_line(engine, &stack, box, badness_found, search_break(search, number)->hyphenated);
  }
  node_free(&engine->pool, head);
  return finish_stack(engine, &stack);
}
