// --link-repair on: LuaTeX trusts no back link, and walks a list to set them all again before it
// hyphenates and before it makes ligatures.
#pragma once

#include "engine/passes/stage.h"

ALWAYS_INLINE void repair_links(Engine *engine, Node head, Phase phase) {
  if (LIKELY(engine->options.mechanisms.link_repair == LINK_REPAIR_OFF)) return;
  Pool *const pool = &engine->pool;
  engine_phase(engine, phase);
  uint64_t walked = 0;
  for (Node next = NO_NODE; (next = node_next(pool, head)); head = next, walked++)
    node_set_prev(pool, next, head);
  engine->counters.nodes_walked += walked;
}
