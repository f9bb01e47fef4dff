// LuaTeX remembers the last node of some lists while a callback runs. The model looks for it anew,
// so it would not notice that a plugin has moved the end.
#include "lua/check/checker.h"

// The list may be halfway through a change.
static Node last_of(const Pool *pool, Node list) {
  Node last = NO_NODE;
  for (uint32_t steps = pool->high_water; is_list_node(pool, list) && steps; steps--) {
    last = list;
    list = node_next(pool, list);
  }
  return last;
}

static void remember(Checker *checker, Node disc) {
  Trace *const trace = trace_edit(checker, disc);
  trace->tails_epoch = checker->tails_epoch;
  for (DiscPart part = DISC_PRE; part <= DISC_POST; part++)
    trace->tails[part] = last_of(checker->pool, disc_list(checker->pool, disc, part));
}

void tails_forget(Checker *checker) {
  checker->tails_epoch++;
}

// The callbacks whose list is the one that LuaTeX is building.
#define BUILDING " pre_linebreak_filter post_linebreak_filter hpack_filter vpack_filter "

static Frame *building_frame(const Checker *checker) {
  Frame *const frame = checker->frames.count == 1 ? checker->frames.items : NULL;
  return frame_is_for(frame, BUILDING) ? frame : NULL;
}

Node tails_write(Checker *checker, Node list) {
  // The local_par is not yet in its list.
  if (frame_is_for(checker_frame(checker), " insert_local_par "))
    checker_refuse(checker, REFUSED_NO_LOCAL_PAR, list);
  Frame *const frame = building_frame(checker);
  if (!frame) return NO_NODE;
  const Node tail = frame->tail;
  frame->tail = last_of(checker->pool, list);
  return tail;
}

Node tails_take(Checker *checker) {
  Frame *const frame = building_frame(checker);
  if (!frame || frame->tail == frame->list) return NO_NODE;
  const Node tail = frame->tail;
  if (is_list_node(checker->pool, tail)) frame->tail = node_prev(checker->pool, tail);
  return tail;
}

void tails_on_entering(Checker *checker, Frame *frame) {
  tails_forget(checker);
  checker->page_tail = page_builder_tail(checker->script->engine->page_builder);
  if (frame_is_for(frame, " hyphenate" BUILDING)) frame->tail = last_of(checker->pool, frame->list);
  if (!frame->rule || !frame->rule->precedes_breaking) return;
  for (size_t index = 0; index < checker->own_nodes.count; index++)
    if (node_type(checker->pool, checker->own_nodes.items[index]) == NODE_DISC)
      remember(checker, checker->own_nodes.items[index]);
}

void tails_on_assigning(Checker *checker, Node disc, DiscPart part, Node list) {
  if (trace_of(checker, disc)->tails_epoch != checker->tails_epoch) remember(checker, disc);
  trace_edit(checker, disc)->tails[part] = last_of(checker->pool, list);
}

void refuse_last_node(Checker *checker, Refusal refusal, Node last) {
  const Trace *const trace = trace_of(checker, last);
  const bool was_cut = !trace->made && trace->next.serial > trace->placed;
  if (was_cut)
    checker_refuse_at(checker, refusal, last, trace->cut);
  else
    checker_refuse(checker, refusal, last);
}

static void check_discs(Checker *checker, Node list) {
  const Pool *const pool = checker->pool;
  for (Node disc = list; disc; disc = node_next(pool, disc)) {
    if (node_type(pool, disc) != NODE_DISC ||
        trace_of(checker, disc)->tails_epoch != checker->tails_epoch)
      continue;
    for (DiscPart part = DISC_PRE; part <= DISC_POST; part++) {
      const Node last = last_of(pool, disc_list(pool, disc, part));
      if (last && last != trace_of(checker, disc)->tails[part])
        refuse_last_node(checker, REFUSED_STALE_DISC_TAIL, last);
    }
  }
}

// Returns whether the list still holds it.
static bool check_kept(Checker *checker, Refusal refusal, Node list, Node tail) {
  while (list && list != tail) list = node_next(checker->pool, list);
  const Trace *const trace = trace_of(checker, tail);
  const Site site = trace->unlinked.site ? trace->unlinked.site : trace->freed;
  if (!list) checker_refuse_at(checker, refusal, tail, (Touch){site, 0});
  return list;
}

// A box, or a later callback in place of a built-in pass, finds the end again.
static void check_hyphenated(Checker *checker, Node list, Node tail) {
  const Pool *const pool = checker->pool;
  const uint32_t later_passes = 1U << HOOK_LIGATURING | 1U << HOOK_KERNING;
  if (check_kept(checker, REFUSED_TAIL_REMOVED, list, tail) && node_next(pool, tail) &&
      !(checker->script->lua_hooks & later_passes) &&
      node_subtype(pool, checker->script->engine->horizontal) != TEMP_OF_BOX)
    checker_refuse(checker, REFUSED_TAIL_PASSED, node_next(pool, tail));
}

void tails_on_leaving(Checker *checker, const Frame *frame, Node list) {
  if (checker->script->edits == frame->edits) return;
  if (frame->rule->precedes_breaking) check_discs(checker, list);
  if (frame_is_for(frame, " hyphenate ") && frame->tail)
    check_hyphenated(checker, list, frame->tail);
  // Only then has the page been walked, and found sound.
  if (frame->touches_other_lists && checker->page_tail)
    check_kept(checker, REFUSED_PAGE_TAIL_REMOVED,
               page_builder_head(checker->script->engine->page_builder), checker->page_tail);
}
