#include "lua/runtime/soundness.h"

#include "engine/workspace.h"
#include "lua/api/api.h"

#include <stdlib.h>

void soundness_start(Script *script) {
  const Pool *const pool = &script->engine->pool;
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

static Node check_list(Script *script, Node list, Node end, CheckDepth depth, uint32_t nesting);

static void check_sublists(Script *script, Node node, CheckDepth depth, uint32_t nesting) {
  const Pool *const pool = &script->engine->pool;
  const NodeType type = node_type(pool, node);
  if (depth == CHECK_TOP && !nesting && type <= NODE_VLIST) return;
  Node *links[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, node, links);
  for (uint32_t index = 0; index < count; index++)
    if (*links[index]) check_list(script, *links[index], NO_NODE, depth, nesting + 1);
  if (type == NODE_GLUE && *links[0] && node_type(pool, *links[0]) > NODE_RULE)
    pool_fail(pool, "corrupt node list: a leader is neither a box nor a rule");
}

static Node check_list(Script *script, Node list, Node end, CheckDepth depth, uint32_t nesting) {
  Pool *const pool = &script->engine->pool;
  if (nesting >= MAX_NESTING) pool_fail(pool, "lists are nested more than %d deep", MAX_NESTING);
  uint16_t *const visits = script->visits;
  const uint16_t check = script->check;
  const bool relinks = depth == CHECK_AND_RELINK && pool_has_back_links(pool);
  Node last = NO_NODE;
  for (Node node = list; node && node != end; last = node, node = node_next(pool, node)) {
    if (UNLIKELY(!pool->live[node] || visits[node] == check)) refuse(script, node);
    visits[node] = check;
    if (!node_is_glyph(pool, node) || glyph_components(pool, node)) {
      if (UNLIKELY(type_is_attribute(node_type(pool, node)))) refuse(script, node);
      check_sublists(script, node, depth, nesting);
    }
    if (relinks) node_link_word(pool, node)->prev = last;
  }
  return last;
}

Node soundness_check(Script *script, Node list, Node end, CheckDepth depth) {
  return check_list(script, list, end, depth, 0);
}

static Node check_held_list(Script *script, Node head, CheckDepth depth) {
  const Pool *const pool = &script->engine->pool;
  if (!pool->live[head] || node_type(pool, head) != NODE_TEMP)
    pool_fail(pool, "corrupt node list: the head of one of the engine's lists was freed");
  return soundness_check(script, head, NO_NODE, depth);
}

static bool follows(const Pool *pool, Node head, Node node) {
  while (head && head != node) head = node_next(pool, head);
  return head != NO_NODE;
}

void soundness_check_engine(Script *script) {
  Engine *const engine = script->engine;
  PageBuilder *const page = &engine->page;
  engine->contributions.tail = check_held_list(script, engine->contributions.head, CHECK_TOP);
  page->tail = check_held_list(script, page->head, CHECK_TOP);
  if (page->before_best && !follows(&engine->pool, page->head, page->before_best)) {
    page->before_best = NO_NODE;
    page->best_cost = MAX_DIMENSION;
  }
  check_held_list(script, engine->workspace->scratch, CHECK_DEEP);
  if (engine->horizontal) check_held_list(script, engine->horizontal, CHECK_AND_RELINK);
  for (size_t index = 0; index < engine->held.count; index++)
    check_held_list(script, engine->held.items[index], CHECK_TOP);
}

void soundness_check_discs(const Script *script, Node list) {
  const Pool *const pool = &script->engine->pool;
  for (Node disc = list; disc; disc = node_next(pool, disc)) {
    if (node_type(pool, disc) != NODE_DISC) continue;
    for (DiscPart part = 0; part < DISC_PARTS; part++)
      for (Node node = disc_list(pool, disc, part); node; node = node_next(pool, node)) {
        const NodeType type = node_type(pool, node);
        if (type != NODE_GLYPH && type != NODE_KERN && type > NODE_RULE)
          pool_fail(pool, "a discretionary may hold only glyphs, kerns, boxes and rules");
      }
  }
}
