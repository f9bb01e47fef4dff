// --link-repair on: LuaTeX trusts no back link, and walks a list to set them all again before it
// hyphenates, before it makes ligatures, and after a filter.
#pragma once

#include "engine/passes/stage.h"

ALWAYS_INLINE void repair_links(Engine *engine, Node head) {
  if (LIKELY(engine->options.mechanisms.link_repair == LINK_REPAIR_OFF)) return;
  Pool *const pool = &engine->pool;
  uint64_t walked = 0;
  for (Node next = NO_NODE; (next = node_next(pool, head)); head = next, walked++)
    node_set_prev(pool, next, head);
  engine->counters.nodes_walked += walked;
}

// All but the first of those walks are left out after node.fix_node_lists(false).
ALWAYS_INLINE void repair_distrusted_links(Engine *engine, Node head) {
  if (head && !engine->hooks.trusts_links) repair_links(engine, head);
}
