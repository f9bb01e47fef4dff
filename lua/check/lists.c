// Walks the lists that a filter leaves, and traces each fault to the write that caused it.
#include "lua/check/checker.h"

#include <stdlib.h>

// How the walk came to a node: from the node before it, as the head of a node's list, or neither.
typedef struct {
  Node before, owner;
} Arrival;

// A node whose prev is not the node before it.
typedef struct {
  Node node;
  Arrival arrival;
} Misled;

typedef struct {
  Checker *checker;
  uint32_t stamp;
  bool has_met_mistake; // in a box register
  bool is_finished;     // else back links may be wrong for the while
  ARRAY(Node) roots;
  ARRAY(Misled) misled;
} Walk;

static LinkWrite later(LinkWrite first, LinkWrite second) {
  return first.serial > second.serial ? first : second;
}

static LinkWrite arriving_write(const Checker *checker, Node node, Arrival arrival) {
  if (arrival.before) return trace_of(checker, arrival.before)->next;
  return arrival.owner ? trace_of(checker, node)->holder : (LinkWrite){0};
}

// Whether the write was half of an insertion: the node now leads on to what it displaced.
static bool is_insertion(const Checker *checker, Node node, LinkWrite write) {
  return write.serial && trace_of(checker, node)->next.serial &&
         node_next(checker->pool, node) == write.old;
}

static bool report_linked_twice(Checker *checker, Node node, LinkWrite second, LinkWrite first) {
  // A node put in front of what a filter returns gains no link but its own.
  if (!second.site) second = trace_of(checker, node)->next;
  Finding *const finding = checker_report(checker, FINDING_LINKED_TWICE, second.site, node,
                                          SAYS_LINKED_TWICE, node_name(checker, node).text);
  if (finding && first.site != second.site)
    finding_relate(finding, first.site, "first linked here");
  return false;
}

void report_freed_in_list(Checker *checker, Node node) {
  const Site freed = trace_of(checker, node)->freed;
  checker_report(checker, FINDING_USE_AFTER_FREE, freed, node,
                 freed ? SAYS_FREED_IN_LIST : SAYS_DEAD_IN_LIST, node_name(checker, node).text);
}

// Finds how the walk first came to a node, by walking again. All that it passes is sound.
static bool find_first_arrival(const Pool *pool, Node list, Node owner, Node wanted,
                               Arrival *arrival, uint64_t *steps_left) {
  Node before = NO_NODE;
  for (Node node = list; is_list_node(pool, node) && *steps_left;
       before = node, node = node_next(pool, node)) {
    --*steps_left;
    if (node == wanted) {
      *arrival = (Arrival){before, before ? NO_NODE : owner};
      return true;
    }
    Node lists[MAX_SUBLISTS];
    const uint32_t count = node_sublists(pool, node, lists);
    for (uint32_t index = 0; index < count; index++)
      if (find_first_arrival(pool, lists[index], node, wanted, arrival, steps_left)) return true;
  }
  return false;
}

// Whether `to` can be reached from `from`, going along lists and into them.
static bool leads_to(const Pool *pool, Node from, Node to) {
  Arrival ignored;
  uint64_t steps_left = pool->high_water;
  return find_first_arrival(pool, from, NO_NODE, to, &ignored, &steps_left);
}

// The latest write on the way round a loop is the one that closed it.
static LinkWrite closing_write(const Checker *checker, Node node, Arrival arrival, Node *target) {
  const Pool *const pool = checker->pool;
  LinkWrite latest = arriving_write(checker, node, arrival);
  const Node last = arrival.before ? arrival.before : arrival.owner;
  *target = node;
  uint32_t steps_left = pool->high_water;
  for (; node != last && is_list_node(pool, node) && steps_left--; node = node_next(pool, node)) {
    const LinkWrite write = trace_of(checker, node)->next;
    if (write.serial <= latest.serial || !node_next(pool, node)) continue;
    latest = write;
    *target = node_next(pool, node);
  }
  return latest;
}

static bool report_second_arrival(const Walk *walk, Node node, Arrival second) {
  Checker *const checker = walk->checker;
  const Pool *const pool = checker->pool;
  Arrival first = {0};
  uint64_t steps_left = pool->high_water;
  for (size_t index = 0; index < walk->roots.count; index++)
    if (find_first_arrival(pool, walk->roots.items[index], NO_NODE, node, &first, &steps_left))
      break;
  const LinkWrite writes[] = {arriving_write(checker, node, first),
                              arriving_write(checker, node, second)};
  const LinkWrite newer = later(writes[0], writes[1]);
  const LinkWrite older = writes[newer.serial == writes[0].serial];
  const Node from = second.before ? second.before : second.owner;
  if (!from || !leads_to(pool, node, from) || is_insertion(checker, node, newer))
    return report_linked_twice(checker, node, newer, older);

  // Put before the head, or where it already is, a node gains no link but its own.
  const Frame *const frame = checker_frame(checker);
  const Trace *const trace = trace_of(checker, node);
  const bool leads_to_head = frame && node != frame->list && node_next(pool, node) == frame->list;
  const bool was_inserted = trace->inserted && trace->inserted + 1 == trace->next.serial;
  if ((leads_to_head || was_inserted) && trace->next.serial >= newer.serial)
    return report_linked_twice(checker, node, trace->next,
                               trace->next.serial > newer.serial ? newer : older);
  Node target = NO_NODE;
  const LinkWrite closing = closing_write(checker, node, second, &target);
  checker_report(checker, FINDING_CYCLE, closing.site, target, SAYS_CYCLE,
                 node_name(checker, target).text);
  return false;
}

static bool report_wrong_prev(Checker *checker, Node node, Arrival arrival) {
  const Pool *const pool = checker->pool;
  const Node prev = node_prev(pool, node);
  const Trace *const trace = trace_of(checker, node);
  const LinkWrite arriving = arriving_write(checker, node, arrival);
  if (is_list_node(pool, prev) && node_next(pool, prev) == node) {
    const LinkWrite other = trace_of(checker, prev)->next;
    const bool was_in_place = arrival.before || arrival.owner || trace->next.old;
    if (other.serial > arriving.serial && was_in_place && is_insertion(checker, node, other))
      return report_linked_twice(checker, node, other, arriving);
  }
  // tex.lists and node.kerning leave none to the first node after a temp node.
  if (!prev && arrival.before && node_type(pool, arrival.before) == NODE_TEMP) return true;
  // The head of a list may have any prev that is not left dangling.
  const bool dangles = prev && !pool->live[prev] && trace_of(checker, prev)->freed;
  if (trace->is_stale_link_reported || (!arrival.before && (arrival.owner || !dangles)))
    return true;
  const LinkWrite blamed = later(later(arriving, trace->prev), trace->unlinked);
  const Site site = arrival.before ? blamed.site : trace_of(checker, prev)->freed;
  if (!site) return true;
  trace_edit(checker, node)->is_stale_link_reported = true;
  Finding *const finding = checker_report(checker, FINDING_STALE_LINK, site, node, SAYS_STALE,
                                          node_name(checker, node).text,
                                          !prev               ? STALE_NIL
                                          : !pool->live[prev] ? STALE_FREED
                                                              : STALE_OTHER);
  if (finding && arriving.site != site) finding_relate(finding, arriving.site, "linked here");
  return true;
}

static bool check_disc_list(Checker *checker, Node disc, DiscPart part, DiscRule rule) {
  const Pool *const pool = checker->pool;
  const Node list = disc_list(pool, disc, part);
  Arrival arrival = {.owner = disc};
  for (Node node = list; node; arrival = (Arrival){.before = node}, node = node_next(pool, node)) {
    if (fits_in_disc(node_type(pool, node), rule)) continue;
    const LinkWrite write =
        later(trace_of(checker, list)->holder, arriving_write(checker, node, arrival));
    checker_report(checker, FINDING_BAD_DISC_CONTENT, write.site, node, SAYS_DISC_CONTENT,
                   node_name(checker, node).text, disc_part_name(part));
    return rule != DISCS_BREAKABLE; // only the line breaker cannot go on
  }
  return true;
}

static bool walk_list(Walk *walk, Node list, Node owner, DiscRule discs, uint32_t depth);

static bool walk_sublists(Walk *walk, Node node, DiscRule discs, uint32_t depth) {
  const Pool *const pool = walk->checker->pool;
  Node lists[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, node, lists);
  // The line breaker does not look inside boxes.
  const DiscRule inner = discs == DISCS_BREAKABLE ? DISCS_NO_SPACE : discs;
  for (uint32_t index = 0; index < count; index++) {
    if (!lists[index]) continue;
    if (!walk_list(walk, lists[index], node, inner, depth + 1)) return false;
    if (discs != DISCS_ANY && node_type(pool, node) == NODE_DISC &&
        !check_disc_list(walk->checker, node, index, discs))
      return false;
  }
  return true;
}

static bool walk_list(Walk *walk, Node list, Node owner, DiscRule discs, uint32_t depth) {
  Checker *const checker = walk->checker;
  const Pool *const pool = checker->pool;
  if (depth >= MAX_NESTING) return true; // the API refuses it
  Node before = NO_NODE;
  for (Node node = list; node; before = node, node = node_next(pool, node)) {
    const Arrival arrival = {before, before ? NO_NODE : owner};
    if (UNLIKELY(!is_list_node(pool, node))) {
      report_freed_in_list(checker, node);
      return false;
    }
    NodeMark *const mark = mark_of(checker, node);
    if (UNLIKELY(mark->stamp == walk->stamp)) return report_second_arrival(walk, node, arrival);
    mark->stamp = walk->stamp;
    if (UNLIKELY(node_prev(pool, node) != before) && walk->is_finished &&
        !ARRAY_PUSH(&walk->misled, (Misled){node, arrival}))
      checker->report->findings.failed = true;
    if ((!node_is_glyph(pool, node) || glyph_components(pool, node)) &&
        !walk_sublists(walk, node, discs, depth))
      return false;
  }
  return true;
}

static bool walk_root(Walk *walk, Node list, DiscRule discs) {
  if (!list) return true;
  walk->checker->report->findings.failed |= !ARRAY_PUSH(&walk->roots, list);
  return walk_list(walk, list, NO_NODE, discs, 0);
}

static bool walk_engine(Walk *walk) {
  const Engine *const engine = walk->checker->script->engine;
  const Node heads[] = {engine->contributions.head, page_builder_head(engine->page_builder),
                        engine->horizontal};
  for (size_t index = 0; index < COUNT_OF(heads); index++) {
    const bool is_walked =
        heads[index] && mark_of(walk->checker, heads[index])->stamp == walk->stamp;
    if (!is_walked && !walk_root(walk, heads[index], DISCS_ANY)) return false;
  }
  for (size_t index = 0; index < engine->held.count; index++)
    if (!walk_root(walk, engine->held.items[index], DISCS_ANY)) return false;
  return true;
}

static void walk_register(void *context, Node box) {
  Walk *const walk = context;
  // A box may lie in a register for a filter to find it again.
  if (walk->has_met_mistake || mark_of(walk->checker, box)->stamp == walk->stamp) return;
  mark_of(walk->checker, box)->stamp = walk->stamp;
  walk->has_met_mistake = !walk_sublists(walk, box, DISCS_ANY, 0);
}

static bool walk_registers(Walk *walk) {
  script_each_stored_list(walk->checker->script, walk_register, walk);
  return !walk->has_met_mistake;
}

// Wrong back links come last, as any worse mistake causes some too.
static bool finish_walk(Walk *walk, bool is_sound) {
  for (size_t index = 0; is_sound && index < walk->misled.count; index++)
    is_sound = report_wrong_prev(walk->checker, walk->misled.items[index].node,
                                 walk->misled.items[index].arrival);
  free(walk->roots.items);
  free(walk->misled.items);
  return is_sound;
}

bool lists_check(Checker *checker, const Frame *frame, Node list, DiscRule discs) {
  if (!marks_reserve(checker)) return false;
  Walk walk = {.checker = checker, .stamp = ++checker->stamp, .is_finished = true};
  // An inner filter runs while the outer one is halfway through its changes.
  const bool includes_engine = !frame || (frame->touches_other_lists && checker->frames.count == 1);
  return finish_walk(&walk, walk_root(&walk, list, discs) &&
                                (!includes_engine || walk_engine(&walk)) &&
                                (checker->frames.count > 1 || walk_registers(&walk)));
}

bool lists_check_unfinished(Checker *checker, Node list, DiscRule discs) {
  if (!marks_reserve(checker) || !is_list_node(checker->pool, list)) return true;
  Walk walk = {.checker = checker, .stamp = ++checker->stamp};
  return finish_walk(&walk, walk_root(&walk, list, discs));
}

// Each walk has a stamp of its own, and ends where an earlier one has been.
bool lists_check_for_rings(Checker *checker) {
  const Pool *const pool = checker->pool;
  if (!marks_reserve(checker)) return true;
  const uint32_t first_stamp = checker->stamp + 1;
  for (size_t index = 0; index < checker->own_nodes.count; index++) {
    const Node start = checker->own_nodes.items[index];
    const uint32_t stamp = ++checker->stamp;
    Node node = start;
    for (; is_list_node(pool, node) && mark_of(checker, node)->stamp < first_stamp;
         node = node_next(pool, node))
      mark_of(checker, node)->stamp = stamp;
    if (is_list_node(pool, node) && mark_of(checker, node)->stamp == stamp)
      return lists_check_unfinished(checker, start, DISCS_ANY);
  }
  const Engine *const engine = checker->script->engine;
  return lists_check_unfinished(checker, page_builder_head(engine->page_builder), DISCS_ANY) &&
         lists_check_unfinished(checker, engine->contributions.head, DISCS_ANY);
}

// Stops at whatever is unsound: a list that a plugin passes to an inner callback may be.
static void claim(Checker *checker, Node list, uint32_t stamp, uint32_t depth) {
  const Pool *const pool = checker->pool;
  for (Node node = list; is_list_node(pool, node) && mark_of(checker, node)->stamp != stamp;
       node = node_next(pool, node)) {
    mark_of(checker, node)->stamp = stamp;
    checker->report->findings.failed |= !ARRAY_PUSH(&checker->own_nodes, node);
    if ((node_is_glyph(pool, node) && !glyph_components(pool, node)) || depth >= MAX_NESTING)
      continue;
    Node lists[MAX_SUBLISTS];
    const uint32_t count = node_sublists(pool, node, lists);
    for (uint32_t index = 0; index < count; index++)
      if (lists[index]) claim(checker, lists[index], stamp, depth + 1);
  }
}

void lists_claim(Checker *checker, Frame *frame) {
  frame->stamp = ++checker->stamp;
  if (marks_reserve(checker)) claim(checker, frame->list, frame->stamp, 0);
}
