#include "engine/passes/input/ends.h"

#include "engine/passes/callbacks.h"

Node first_attributes(Pool *pool, const Source *source) {
  const Inline *const first = source->inline_count ? source->inlines : NULL;
  return first && first->kind == INLINE_ATTRIBUTES && !first->offset ? first->node
                                                                     : attributes_current(pool);
}

Node start_paragraph(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  const bool is_indented = call_new_graf(engine);
  const Node head = engine->horizontal = node_new(pool, NODE_TEMP, 0, NO_NODE);
  if (pool_layout(pool)->has_local_par || pool->guarded) {
    node_insert_after(pool, head,
                      node_new(pool, NODE_LOCAL_PAR, 0, first_attributes(pool, source)));
    call_insert_local_par(engine, node_next(pool, head));
  }
  if (is_indented) {
    const Node indent = node_new(pool, NODE_HLIST, BOX_INDENT, first_attributes(pool, source));
    box_set_width(pool, indent, engine->parameters.parindent);
    node_couple(pool, node_tail(pool, head), indent);
  }
  show_page_to_plugins(engine, "new_graf");
  return head;
}

void end_paragraph(Engine *engine, Node head, Node tail) {
  Pool *const pool = &engine->pool;
  if (node_type(pool, tail) == NODE_GLUE) {
    tail = node_before(pool, head, tail);
    node_free(pool, node_remove_after(pool, tail));
  }
  const Node attributes = attributes_current(pool);
  const Node penalty = penalty_new(pool, PENALTY_LINE, INFINITE_PENALTY, attributes);
  node_couple(pool, tail, penalty);
  node_couple(pool, penalty,
              glue_from(pool, GLUE_PAR_FILL_SKIP, &engine->parameters.parfillskip, attributes));
}
