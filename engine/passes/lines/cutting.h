// Chooses a paragraph's breaks and cuts its list into lines.
#pragma once

#include "engine/passes/glyphs/on_demand.h"
#include "engine/passes/input/horizontal.h"
#include "engine/passes/lines/candidates.h"

static inline bool try_pass(Engine *engine, const Parameters *parameters, SearchPass pass) {
  engine->counters.break_passes++;
  const SearchResult result = search_breaks(&engine->workspace->search, parameters, pass);
  if (result == SEARCH_OUT_OF_MEMORY) pool_out_of_memory(&engine->pool);
  return result == SEARCH_FOUND;
}

// TeX's three passes over the list after `head`. The breaks are left in the workspace's search.
static inline void choose_breaks(Engine *engine, Node head, const Parameters *parameters) {
  const Pool *const pool = &engine->pool;
  if (parameters->pretolerance >= 0) {
    gather_candidates(engine, node_next(pool, head), false);
    if (try_pass(engine, parameters, (SearchPass){.threshold = parameters->pretolerance})) return;
  }
  if (engine->options.passes == PASSES_FUSED) hyphenate_on_demand(engine, head);
  gather_candidates(engine, node_next(pool, head), true);
  const scaled emergency = parameters->emergencystretch;
  if (!try_pass(engine, parameters, (SearchPass){parameters->tolerance, 0, emergency <= 0}))
    try_pass(engine, parameters, (SearchPass){parameters->tolerance, emergency, true});
}

// What is left of the paragraph follows `head`.
typedef struct {
  Engine *engine;
  Node head;
  const Candidate *next_break;
  // When the last line ended inside a word of a run: that word, and which of its breaks it was.
  const Candidate *split;
  uint32_t split_word;
} Cutter;

static inline Node node_before(const Pool *pool, Node head, Node node) {
  if (pool_has_back_links(pool) && node_prev(pool, node) &&
      node_next(pool, node_prev(pool, node)) == node)
    return node_prev(pool, node);
  while (node_next(pool, head) != node) head = node_next(pool, head);
  return head;
}

// The cut functions return the line's last node, and say whether a post-break list follows it.

static inline Node cut_at_disc(const Cutter *cutter, Node disc, bool *has_post) {
  Pool *const pool = &cutter->engine->pool;
  const Node pre = disc_take_list(pool, disc, DISC_PRE);
  const Node post = disc_take_list(pool, disc, DISC_POST);
  list_free(pool, disc_take_list(pool, disc, DISC_REPLACE));
  if (pre) {
    const Node before = node_before(pool, cutter->head, disc);
    node_couple(pool, before, list_join(pool, pre, disc));
  }
  node_couple(pool, disc, list_join(pool, post, node_next(pool, disc)));
  *has_post = post != NO_NODE;
  return disc;
}

static inline void set_fragment(const Cutter *cutter, WordStore *store, Cell *cell, uint32_t from,
                                uint32_t to) {
  cell->word = add_fragment(cutter->engine, store, cutter->split_word, from, to);
  cell->flags = cell_flags(&store->words.items[cell->word]);
}

// Splits a word. The line gets `end`, and the run keeps `rest`, which has the word's glue.
static inline bool split_word(Cutter *cutter, const Candidate *at, WordStore *store, Cell *end,
                              Cell *rest) {
  const Candidate *const earlier = cutter->split;
  const bool again = earlier && earlier->node == at->node && earlier->cell == at->cell;
  if (!again) cutter->split_word = rest->word;
  cutter->split = at;
  set_fragment(cutter, store, end, again ? earlier->part : 0, at->part);
  // The rest is made only once it is known to end no line, which keeps a long word linear.
  const Candidate *const next = cutter->next_break;
  if (next->node == at->node && next->cell == at->cell && next->part) return true;
  set_fragment(cutter, store, rest, at->part, 0);
  return !word_ends_at(store, &store->words.items[cutter->split_word], at->part) ||
         (next->node == at->node && next->cell == at->cell);
}

// The line's cells move to a run of their own, just large enough.
ALWAYS_INLINE Node cut_in_run(Cutter *cutter, const Candidate *at, bool *has_post) {
  Pool *const pool = &cutter->engine->pool;
  Run *const run = run_of(pool, at->node);
  const uint32_t count = at->cell + 1U - run->first;
  const Node before = node_before(pool, cutter->head, at->node);
  const Node line_node = run_new(pool, count, run->users, node_attributes(pool, at->node));
  Run *const line = run_of(pool, line_node);
  memcpy(line->cells, run->cells + run->first, count * sizeof(Cell));
  line->end = count;
  Cell *const end = &line->cells[count - 1];
  end->glue = JOINT_NONE;
  end->penalty = 0;
  node_insert_after(pool, before, line_node);
  *has_post = at->part && split_word(cutter, at, run_store(run), end, &run->cells[at->cell]);
  run->first = at->cell + !*has_post;
  if (run->first == run->end) node_free(pool, node_remove_after(pool, line_node));
  return line_node;
}

ALWAYS_INLINE Node cut_at(Cutter *cutter, const Candidate *at, bool *has_post) {
  Pool *const pool = &cutter->engine->pool;
  if (!at->node) return node_tail(pool, cutter->head);
  if (is_run(pool, at->node)) return cut_in_run(cutter, at, has_post);
  switch (node_type(pool, at->node)) {
  case NODE_DISC: return cut_at_disc(cutter, at->node, has_post);
  case NODE_KERN: kern_set_width(pool, at->node, 0); break;
  case NODE_MATH:
    math_set_surround(pool, at->node, 0);
    glue_set_amount(pool, at->node, (GlueSpec){0});
    break;
  default: break;
  }
  return at->node;
}

// The glue at a break becomes the \rightskip; otherwise the line gets one. Runs need no empty one.
ALWAYS_INLINE Node end_with_right_skip(Pool *pool, Node last, bool at_glue, GlueSource *skip) {
  if (at_glue) {
    glue_reset(pool, last, GLUE_RIGHT_SKIP, skip);
    list_free(pool, glue_leader(pool, last));
    glue_set_leader(pool, last, NO_NODE);
    return last;
  }
  if (pool_layout(pool)->holds_runs && spec_is_zero(&skip->spec)) return last;
  node_insert_after(pool, last,
                    glue_from(pool, GLUE_RIGHT_SKIP, skip, node_attributes(pool, last)));
  return node_next(pool, last);
}

// Breaks the list after the temp node `head`, and pushes its lines on the workspace's stack.
NEVER_INLINE void cut_into_lines(Engine *engine, Node head, Parameters *parameters) {
  Pool *const pool = &engine->pool;
  Workspace *const workspace = engine->workspace;
  const Search *const search = &workspace->search;
  engine_phase(engine, PHASE_BREAK);
  choose_breaks(engine, head, parameters);
  engine_phase(engine, PHASE_PACK);
  const size_t count = search->line_count;
  RESERVE_OR_FAIL(engine, &workspace->lines, workspace->lines.count + count);
  Cutter cutter = {.engine = engine, .head = head};
  for (size_t line = 0; line < count; line++) {
    const Candidate *const at = &search->candidates.items[search->chosen[line]];
    cutter.next_break = &search->candidates.items[search->chosen[line + (line + 1 < count)]];
    const bool at_glue = at->node && node_type(pool, at->node) == NODE_GLUE;
    bool has_post = false;
    const Node last =
        end_with_right_skip(pool, cut_at(&cutter, at, &has_post), at_glue, &parameters->rightskip);
    const Node rest = node_cut_after(pool, last);
    Node list = node_cut_after(pool, head);
    if (list && !spec_is_zero(&parameters->leftskip.spec))
      list = list_join(
          pool, glue_from(pool, GLUE_LEFT_SKIP, &parameters->leftskip, node_attributes(pool, list)),
          list);
    workspace->lines.items[workspace->lines.count++] = (CutLine){list, at->hyphenated};
    node_couple(pool, head, rest);
    for (Node first = rest;
         !has_post && first && first != cutter.next_break->node && is_discardable(pool, first);
         first = node_next(pool, head))
      node_free(pool, node_remove_after(pool, head));
  }
}
