// Once the pages are done and freed, accounts for every node that is still alive.
#include "lua/check/checker.h"
#include "lua/inspect/holders.h"

#include <stdlib.h>

// Nodes that Lua still holds are templates or a cache, unless one line adds to them in nearly
// every paragraph.
enum { HOARD_PARAGRAPHS = 10, HOARD_PERCENT = 90 };

// The nodes that one line is to blame for.
typedef struct {
  uint64_t nodes, glyphs;
  Node example;
  Moment moment;
  Site unlinked;
  bool was_made_there;
} Loss;

typedef struct {
  Site site;
  uint32_t paragraph;
  Node node;
} Kept;

typedef struct {
  Checker *checker;
  uint32_t linked, reached; // stamps
  ARRAY(Node) alive;
  ARRAY(Node) pending;
  ARRAY(Kept) kept;
  Loss *losses; // by site, once all that is held has been reached
} Audit;

static void queue(Audit *audit, Node node) {
  Checker *const checker = audit->checker;
  if (!is_list_node(checker->pool, node) || mark_of(checker, node)->stamp == audit->reached) return;
  mark_of(checker, node)->stamp = audit->reached;
  checker->report->findings.failed |= !ARRAY_PUSH(&audit->pending, node);
}

// What follows a node, or none. A removed node still names its old neighbour: if that was linked
// anew and unlinked in its turn, the two were not lost together.
static Node follower(const Audit *audit, Node node) {
  const Checker *const checker = audit->checker;
  const Node next = node_next(checker->pool, node);
  if (!audit->losses || !next) return next;
  const Trace *const trace = trace_of(checker, next);
  const bool is_lost_apart = trace->placed > trace_of(checker, node)->next.serial &&
                             trace->unlinked.serial > trace->placed;
  return is_lost_apart ? NO_NODE : next;
}

// Returns the next node that the queued ones lead to, themselves included; none at the end.
static Node reach_next(Audit *audit) {
  const Pool *const pool = audit->checker->pool;
  if (!audit->pending.count) return NO_NODE;
  const Node node = audit->pending.items[--audit->pending.count];
  Node lists[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, node, lists);
  for (uint32_t index = 0; index < count; index++) queue(audit, lists[index]);
  queue(audit, follower(audit, node));
  return node;
}

static void hold(void *context, Node list) {
  Audit *const audit = context;
  queue(audit, list);
  for (Node node = reach_next(audit); node; node = reach_next(audit)) {
    const Trace *const trace = trace_of(audit->checker, node);
    if (trace->made && trace->moment.filter)
      audit->checker->report->findings.failed |=
          !ARRAY_PUSH(&audit->kept, (Kept){trace->made, trace->moment.paragraph, node});
  }
}

static bool hold_value(lua_State *lua, void *audit) {
  if (any_node_at(lua, -1)) hold(audit, any_node_at(lua, -1));
  return is_userdata_node(lua, -1);
}

static void hold_for_lua(lua_State *lua, void *audit) {
  lua_gc(lua, LUA_GCSTOP); // a finaliser must not make or free nodes during the search
  lua_settop(lua, 0);
  push_table(lua, TABLE_PROPERTIES);
  each_value_held(lua, hold_value, audit);
}

// What is made while a plugin loads is made once.
static bool is_suspect(const Trace *trace) {
  return (trace->made || trace->unlinked.site) && trace->moment.filter;
}

// A node that the engine made goes to the account of the one that it was lost with.
static void charge_list(Audit *audit, Node root) {
  const Checker *const checker = audit->checker;
  const Trace *const root_trace = trace_of(checker, root);
  queue(audit, root);
  for (Node node = reach_next(audit); node; node = reach_next(audit)) {
    const Trace *const trace = trace_of(checker, node)->made ? trace_of(checker, node) : root_trace;
    if (!is_suspect(trace)) continue;
    Loss *const loss = &audit->losses[trace->made ? trace->made : trace->unlinked.site];
    if (!loss->nodes || trace->moment.paragraph < loss->moment.paragraph)
      *loss = (Loss){loss->nodes,   loss->glyphs,         node,
                     trace->moment, trace->unlinked.site, trace->made != NO_SITE};
    loss->nodes++;
    loss->glyphs += node_is_glyph(checker->pool, node);
  }
}

static void charge_lost_nodes(Audit *audit) {
  const Checker *const checker = audit->checker;
  const Pool *const pool = checker->pool;
  for (size_t index = 0; index < audit->alive.count; index++) {
    const Node node = audit->alive.items[index];
    if (!pool->live[node] || mark_of(checker, node)->stamp == audit->reached) continue;
    Node lists[MAX_SUBLISTS + 1];
    uint32_t count = node_sublists(pool, node, lists);
    Node next = follower(audit, node);
    lists[count++] = next;
    while (count--)
      if (is_list_node(pool, lists[count]) &&
          mark_of(checker, lists[count])->stamp != audit->reached)
        mark_of(checker, lists[count])->stamp = audit->linked;
  }
  // The heads of lost lists first, then what is left: the rings.
  for (int pass = 0; pass < 2; pass++)
    for (size_t index = 0; index < audit->alive.count; index++) {
      const Node node = audit->alive.items[index];
      if ((pass || mark_of(checker, node)->stamp != audit->linked) &&
          is_suspect(trace_of(checker, node)))
        charge_list(audit, node);
    }
}

static Finding *report_leak(Checker *checker, Site site, Moment moment) {
  Finding *const finding = findings_add(&checker->report->findings, FINDING_LEAK, site);
  if (finding) checker_place(checker, finding, moment);
  return finding;
}

static void report_loss(Checker *checker, Site site, const Loss *loss) {
  Finding *const finding = report_leak(checker, site, loss->moment);
  if (!finding) return;
  const LossCounts counts = {loss->nodes, loss->glyphs,
                             loss->was_made_there ? LOSS_MADE : LOSS_UNLINKED};
  finding_describe_loss(finding, counts, node_name(checker, loss->example).text);
  if (loss->unlinked != site) finding_relate(finding, loss->unlinked, "unlinked here");
}

static int compare_kept(const void *left, const void *right) {
  const Kept *const first = left, *const second = right;
  if (first->site != second->site) return first->site < second->site ? -1 : 1;
  return (first->paragraph > second->paragraph) - (first->paragraph < second->paragraph);
}

static void report_hoards(Audit *audit) {
  Checker *const checker = audit->checker;
  const Kept *const kept = audit->kept.items;
  const uint64_t paragraphs = checker->script->engine->paragraphs_done;
  if (!audit->kept.count || paragraphs < HOARD_PARAGRAPHS) return;
  qsort(audit->kept.items, audit->kept.count, sizeof *kept, compare_kept);
  for (size_t first = 0, end = 0; first < audit->kept.count; first = end) {
    uint64_t growing = 0;
    for (; end < audit->kept.count && kept[end].site == kept[first].site; end++)
      growing += end == first || kept[end].paragraph != kept[end - 1].paragraph;
    if (growing * 100 < paragraphs * HOARD_PERCENT) continue;
    Finding *const finding =
        report_leak(checker, kept[first].site, trace_of(checker, kept[first].node)->moment);
    if (finding) finding_describe_loss(finding, (LossCounts){end - first, 0, LOSS_HOARDED}, "");
  }
}

static void run_finalisers(lua_State *lua, void *unused) {
  (void)unused;
  lua_gc(lua, LUA_GCCOLLECT);
}

static bool audit_nodes(Audit *audit, Error *error) {
  Checker *const checker = audit->checker;
  const Engine *const engine = checker->script->engine;
  bool has_suspects = false;
  for (Node node = 1; node < checker->pool->high_water; node++) {
    if (!is_list_node(checker->pool, node)) continue;
    if (!ARRAY_PUSH(&audit->alive, node)) return error_out_of_memory(error);
    has_suspects |= is_suspect(trace_of(checker, node));
  }
  if (!has_suspects) return true;
  if (!script_protect(checker->script, run_finalisers, NULL, error)) return false;
  if (!marks_reserve(checker)) return error_out_of_memory(error);
  hold(audit, engine->contributions.head);
  hold(audit, page_builder_head(engine->page_builder));
  script_each_stored_list(checker->script, hold, audit);
  if (!script_protect(checker->script, hold_for_lua, audit, error)) return false;

  const size_t site_count = checker->report->findings.sites.lines.count;
  audit->losses = calloc(site_count + 1, sizeof *audit->losses);
  if (!audit->losses) return error_out_of_memory(error);
  charge_lost_nodes(audit);
  for (Site site = 1; site <= site_count; site++)
    if (audit->losses[site].nodes) report_loss(checker, site, &audit->losses[site]);
  report_hoards(audit);
  return true;
}

bool leaks_find(Checker *checker, Error *error) {
  Audit audit = {.checker = checker, .linked = checker->stamp + 1, .reached = checker->stamp + 2};
  checker->stamp = audit.reached;
  const bool done =
      marks_reserve(checker) ? audit_nodes(&audit, error) : error_out_of_memory(error);
  free(audit.alive.items);
  free(audit.pending.items);
  free(audit.kept.items);
  free(audit.losses);
  return done;
}
