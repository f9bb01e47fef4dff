// At the end of the run, accounts for every node that Lua still owes the engine.
#include "base/map.h"
#include "lua/inspect/holders.h"
#include "probe/check/checker.h"

#include <stdlib.h>

// Nodes that Lua still holds are templates or a cache, unless one line adds to them in nearly every
// call of its filter.
enum { HOARD_CALLS = 10, HOARD_PERCENT = 90 };

// The nodes that one line is to blame for.
typedef struct {
  Touch debt; // the earliest
  Site unlinked;
  Node example;
  LossCounts counts;
  uint64_t calls; // in which a hoard has grown
} Loss;

static struct {
  uint32_t linked, reached; // stamps
  ARRAY(Node) alive;
  ARRAY(Node) pending;
  ARRAY(Loss) losses;
  Map loss_of_site, hoarding_calls;
} audit;

// What is made while a module loads is made once.
static bool is_owed(Node node) {
  const Touch debt = history_of(node)->debt;
  return debt.moment && !checker.moments.items[debt.moment].is_loading;
}

static void queue(Node node) {
  if (!node_is_sound(node) || mark_of(node)->stamp == audit.reached) return;
  mark_of(node)->stamp = audit.reached;
  checker_require(ARRAY_PUSH(&audit.pending, node));
}

// What follows a node, or none. A removed node still names its old neighbour.
static Node follower(Node node) {
  const Node next = node_next(node);
  if (!node_is_sound(next) || node_type(node) > NODE_TEMP) return NO_NODE;
  const History *const history = history_of(node), *const other = history_of(next);
  if (other->debt.moment && !other->is_makers_debt) return NO_NODE;
  const bool was_removed = history->unlinked.moment && history->debt.moment;
  return node_prev(next) == node || !was_removed || other->placed_by == node ? next : NO_NODE;
}

// Returns the next node that the queued ones lead to, themselves included; none at the end.
static Node reach_next(bool follows_all) {
  if (!audit.pending.count) return NO_NODE;
  const Node node = audit.pending.items[--audit.pending.count];
  const Sublists *const sublists = node_sublists(node);
  for (uint32_t index = 0; index < sublists->count; index++)
    queue((Node)node_half(node, sublists->places[index]));
  queue(follows_all ? node_next(node) : follower(node));
  return node;
}

static Loss *loss_for(Touch debt, Node node, LossKind kind) {
  const uint64_t key = (uint64_t)debt.site << 32 | kind;
  if (!map_get(&audit.loss_of_site, key))
    checker_require(ARRAY_PUSH(&audit.losses, (Loss){.counts.kind = kind}) &&
                    map_set(&audit.loss_of_site, key, (uint32_t)audit.losses.count));
  Loss *const loss = &audit.losses.items[map_get(&audit.loss_of_site, key) - 1];
  if (!loss->counts.nodes || debt.moment < loss->debt.moment) {
    loss->debt = debt;
    loss->unlinked = history_of(node)->unlinked.site;
    loss->example = node;
  }
  loss->counts.nodes++;
  loss->counts.glyphs += node_type(node) == NODE_GLYPH;
  return loss;
}

static bool hold_for_engine(void *unused, Node list) {
  (void)unused;
  queue(list);
  while (reach_next(true)) continue;
  return false;
}

static void count_hoarded(Node node) {
  const Touch debt = history_of(node)->debt;
  if (!history_of(node)->is_makers_debt ||
      !watched_filter(checker.moments.items[debt.moment].filter)->rule)
    return;
  Loss *const loss = loss_for(debt, node, LOSS_HOARDED);
  const uint64_t key = (uint64_t)debt.site << 32 | debt.moment;
  loss->calls += !map_get(&audit.hoarding_calls, key);
  checker_require(map_set(&audit.hoarding_calls, key, true));
}

static bool hold_for_lua(lua_State *lua, void *unused) {
  (void)unused;
  const Node held = node_at(lua, -1);
  if (!held) return false;
  if (!node_is_in_memory(held) || !node_is_allocated(held) ||
      (lua_isinteger(lua, -1) && held < node_memory.first))
    return true;
  queue(held);
  for (Node node = reach_next(false); node; node = reach_next(false)) {
    if (node_type(node) <= NODE_GLYPH && links_to(node_prev(node), node) &&
        !history_of(node)->unlinked.moment)
      queue(node_prev(node));
    if (is_owed(node)) count_hoarded(node);
  }
  return true;
}

// A node that the engine made goes to the account of the one that it was lost with.
static void charge_list(Node root) {
  const History *const roots = history_of(root);
  queue(root);
  for (Node node = reach_next(false); node; node = reach_next(false)) {
    const History *const payer =
        is_owed(node) && history_of(node)->is_makers_debt ? history_of(node) : roots;
    loss_for(payer->debt, node, payer->is_makers_debt ? LOSS_MADE : LOSS_UNLINKED);
  }
}

static void mark_linked(Node node) {
  if (node_is_sound(node) && mark_of(node)->stamp != audit.reached)
    mark_of(node)->stamp = audit.linked;
}

static void charge_lost_nodes(void) {
  for (size_t index = 0; index < audit.alive.count; index++) {
    const Node node = audit.alive.items[index];
    if (mark_of(node)->stamp == audit.reached) continue;
    const Sublists *const sublists = node_sublists(node);
    for (uint32_t list = 0; list < sublists->count; list++)
      mark_linked((Node)node_half(node, sublists->places[list]));
    mark_linked(is_owed(node) ? follower(node) : node_next(node));
  }
  // First what the engine keeps elsewhere or has lost itself, then lost lists, and last the rings.
  enum { ENGINES, HEADS, RINGS };
  for (int pass = ENGINES; pass <= RINGS; pass++)
    for (size_t index = 0; index < audit.alive.count; index++) {
      const Node node = audit.alive.items[index];
      const uint32_t stamp = mark_of(node)->stamp;
      if (stamp == audit.reached || (stamp == audit.linked && pass != RINGS)) continue;
      if (pass == ENGINES && !is_owed(node)) hold_for_engine(NULL, node);
      if (pass != ENGINES && is_owed(node)) charge_list(node);
    }
}

static bool has_unreached_debt(void) {
  for (size_t index = 0; index < audit.alive.count; index++)
    if (mark_of(audit.alive.items[index])->stamp != audit.reached &&
        is_owed(audit.alive.items[index]))
      return true;
  return false;
}

static bool is_hoard(const Loss *loss) {
  const uint64_t calls = watched_filter(checker.moments.items[loss->debt.moment].filter)->calls;
  return calls >= HOARD_CALLS && loss->calls * 100 >= calls * HOARD_PERCENT;
}

void leaks_find(lua_State *lua) {
  audit.linked = ++checker.stamp;
  audit.reached = ++checker.stamp;
  for (Node node = node_memory.first; node_is_in_memory(node); node++)
    if (node_is_allocated(node) && (node_type(node) <= NODE_GLYPH || node_type(node) == NODE_TEMP ||
                                    node_type(node) == NODE_GLUE_SPEC))
      checker_require(ARRAY_PUSH(&audit.alive, node));
  if (!has_unreached_debt()) return;
  each_engine_list(lua, true, hold_for_engine, NULL);
  if (!has_unreached_debt()) return;
  lua_settop(lua, 0);
  lua_getfield(lua, LUA_REGISTRYINDEX, "node.properties");
  each_value_held(lua, hold_for_lua, NULL);
  charge_lost_nodes();
  for (size_t index = 0; index < audit.losses.count; index++) {
    const Loss *const loss = &audit.losses.items[index];
    if (loss->counts.kind != LOSS_HOARDED || is_hoard(loss))
      report_loss(loss->debt, loss->unlinked, loss->example, loss->counts);
  }
}
