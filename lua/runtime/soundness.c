#include "lua/runtime/soundness.h"

#include "engine/workspace.h"
#include "lua/api/api.h"

#include <stdlib.h>

void soundness_start(Script *script) {
  const Pool *const pool = &script->engine->pool;
  script->met_unfit_disc = false;
  if (++script->check && pool->high_water <= script->visit_capacity) return;
  const size_t capacity = 2 * (size_t)pool->high_water;
  free(script->visits);
  script->visits = calloc(capacity, sizeof *script->visits);
  script->visit_capacity = script->visits ? capacity : 0;
  script->check = 1;
  if (!script->visits) pool_out_of_memory(pool);
}

static noreturn void refuse(const Script *script, Node node) {
  const Pool *const pool = &script->engine->pool;
  if (!pool->live[node]) pool_fail(pool, "corrupt node list: it holds a node that was freed");
  if (type_is_attribute(node_type(pool, node)))
    pool_fail(pool, "corrupt node list: it holds an attribute node");
  pool_fail(pool, "corrupt node list: a node is linked twice, or the list is a cycle");
}

// How one list is checked.
typedef struct {
  CheckDepth depth;
  uint16_t nesting;
  bool is_in_disc;
} Walk;

static Node check_list(Script *script, Node list, Node end, Walk walk);

ALWAYS_INLINE bool suits_disc(NodeType type) {
  return type == NODE_GLYPH || type == NODE_KERN || type <= NODE_RULE;
}

NEVER_INLINE void check_sublists(Script *script, Node node, Walk walk) {
  const Pool *const pool = &script->engine->pool;
  const NodeType type = node_type(pool, node);
  if (type_is_attribute(type)) refuse(script, node);
  if (walk.depth == CHECK_TOP && !walk.nesting && type <= NODE_VLIST) return;
  const Walk inner = {walk.depth, (uint16_t)(walk.nesting + 1), type == NODE_DISC};
  Node lists[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, node, lists);
  for (uint32_t index = 0; index < count; index++)
    if (lists[index]) check_list(script, lists[index], NO_NODE, inner);
  const Node leader = type == NODE_GLUE ? glue_leader(pool, node) : NO_NODE;
  if (leader && node_type(pool, leader) > NODE_RULE)
    pool_fail(pool, "corrupt node list: a leader is neither a box nor a rule");
}

// Most nodes own no list, and are done with here.
static Node check_list(Script *script, Node list, Node end, Walk walk) {
  Pool *const pool = &script->engine->pool;
  if (walk.nesting >= MAX_NESTING)
    pool_fail(pool, "lists are nested more than %d deep", MAX_NESTING);
  const bool *const live = pool->live;
  uint16_t *const visits = script->visits;
  const uint16_t check = script->check;
  const bool relinks = walk.depth == CHECK_AND_RELINK && pool_has_back_links(pool);
  Node last = NO_NODE;
  for (Node node = list; node && node != end;) {
    if (UNLIKELY(!live[node] || visits[node] == check)) refuse(script, node);
    const Node next = node_next(pool, node);
    const NodeType type = node_type(pool, node);
    const bool may_own = type == NODE_GLYPH  ? glyph_components(pool, node) != NO_NODE
                         : type == NODE_GLUE ? glue_leader(pool, node) != NO_NODE
                                             : type != NODE_KERN && type != NODE_PENALTY;
    visits[node] = check;
    if (UNLIKELY(may_own)) check_sublists(script, node, walk);
    if (UNLIKELY(walk.is_in_disc) && !suits_disc(type)) script->met_unfit_disc = true;
    if (relinks) node_set_prev(pool, node, last);
    last = node;
    node = next;
  }
  return last;
}

Node soundness_check(Script *script, Node list, Node end, CheckDepth depth) {
  return check_list(script, list, end, (Walk){.depth = depth});
}

static Node check_held_list(Script *script, Node head, CheckDepth depth) {
  const Pool *const pool = &script->engine->pool;
  if (!pool->live[head] || node_type(pool, head) != NODE_TEMP)
    pool_fail(pool, "corrupt node list: the head of one of the engine's lists was freed");
  return soundness_check(script, head, NO_NODE, depth);
}

void soundness_check_engine(Script *script) {
  Engine *const engine = script->engine;
  engine->contributions.tail = check_held_list(script, engine->contributions.head, CHECK_TOP);
  check_held_list(script, page_builder_head(engine->page_builder), CHECK_TOP);
  page_builder_recover(engine->page_builder, &engine->pool);
  check_held_list(script, engine->workspace->scratch, CHECK_DEEP);
  if (engine->horizontal) check_held_list(script, engine->horizontal, CHECK_AND_RELINK);
  for (size_t index = 0; index < engine->held.count; index++)
    check_held_list(script, engine->held.items[index], CHECK_TOP);
}

void soundness_check_discs(const Script *script, Node list) {
  const Pool *const pool = &script->engine->pool;
  for (Node disc = list; script->met_unfit_disc && disc; disc = node_next(pool, disc))
    for (DiscPart part = 0; node_type(pool, disc) == NODE_DISC && part < DISC_PARTS; part++)
      for (Node node = disc_list(pool, disc, part); node; node = node_next(pool, node))
        if (!suits_disc(node_type(pool, node)))
          pool_fail(pool, "a discretionary may hold only glyphs, kerns, boxes and rules");
}
