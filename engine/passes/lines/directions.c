#include "engine/passes/lines/directions.h"

uint8_t paragraph_direction(const Pool *pool, Node first) {
  return first && node_type(pool, first) == NODE_LOCAL_PAR ? local_par_direction(pool, first)
                                                           : DIRECTION_TLT;
}

// `open` is a stack of copies of the dir nodes that are in force. Returns it after `node`.
static inline Node track_direction(Pool *pool, Node open, Node node) {
  if (!node_subtype(pool, node)) {
    const Node copy = node_new(pool, NODE_DIR, 0, NO_NODE);
    dir_set_direction(pool, copy, dir_direction(pool, node));
    node_couple(pool, copy, open);
    return copy;
  }
  if (!open || dir_direction(pool, open) != dir_direction(pool, node)) return open;
  const Node outer = node_cut_after(pool, open);
  node_free(pool, open);
  return outer;
}

// Closes, before the glue that ends the line after `head`, what is open there. Returns that stack.
static inline Node close_directions(Pool *pool, Node head) {
  Node open = NO_NODE;
  Node last = head;
  Node before_last = head;
  for (Node node = node_next(pool, head); node_next(pool, node); node = node_next(pool, node)) {
    if (node_type(pool, node) == NODE_DIR) open = track_direction(pool, open, node);
    before_last = last;
    last = node;
  }
  if (node_is(pool, last, NODE_GLUE, GLUE_PAR_FILL_SKIP)) last = before_last;
  const Node attributes = node_attributes(pool, node_next(pool, last));
  for (Node opener = open; opener; opener = node_next(pool, opener)) {
    const Node closer = node_new(pool, NODE_DIR, 1, attributes);
    dir_set_direction(pool, closer, dir_direction(pool, opener));
    node_insert_after(pool, last, closer);
    last = closer;
  }
  return open;
}

void balance_directions(Pool *pool, CutLine *lines, size_t count) {
  const Node head = node_new(pool, NODE_TEMP, 0, NO_NODE);
  Node open = NO_NODE;
  for (CutLine *line = lines; line < lines + count; line++) {
    node_couple(pool, head, line->list);
    const Node start = node_is(pool, line->list, NODE_GLUE, GLUE_LEFT_SKIP) ? line->list : head;
    // The \leftskip has the attributes of what follows it, and these openers have none.
    if (open && pool_has_attributes(pool)) node_set_attributes(pool, start, NO_NODE);
    while (open) {
      const Node outer = node_cut_after(pool, open);
      node_insert_after(pool, start, open);
      open = outer;
    }
    open = close_directions(pool, head);
    line->list = node_cut_after(pool, head);
  }
  list_free(pool, open);
  node_free(pool, head);
}
