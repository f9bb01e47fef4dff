#include "engine/passes/lines/cutting.h"

// Puts the disc's lists on either side of it, and says whether it had a post-break one.
static inline bool open_disc(Pool *pool, Node head, Node disc) {
  const Node pre = disc_take_list(pool, disc, DISC_PRE);
  const Node post = disc_take_list(pool, disc, DISC_POST);
  list_free(pool, disc_take_list(pool, disc, DISC_REPLACE));
  if (pre) {
    const Node before = node_before(pool, head, disc);
    node_couple(pool, before, list_join(pool, pre, disc));
  }
  node_couple(pool, disc, list_join(pool, post, node_next(pool, disc)));
  return post != NO_NODE;
}

// What stands at a break takes no room. Returns whether a post-break list follows it.
ALWAYS_INLINE bool open_break(Pool *pool, Node head, Node at, GlueSource *right_skip) {
  switch (node_type(pool, at)) {
  case NODE_DISC: return open_disc(pool, head, at);
  case NODE_KERN: kern_set_width(pool, at, 0); break;
  case NODE_MATH:
    math_set_surround(pool, at, 0);
    glue_set_amount(pool, at, (GlueSpec){0});
    break;
  case NODE_GLUE:
    glue_reset(pool, at, GLUE_RIGHT_SKIP, right_skip);
    list_free(pool, glue_leader(pool, at));
    glue_set_leader(pool, at, NO_NODE);
    break;
  default: break;
  }
  return false;
}

void drop_discardables(Pool *pool, Node head, Node next_break) {
  for (Node first = node_next(pool, head);
       first && first != next_break && is_discardable(pool, first); first = node_next(pool, head))
    node_free(pool, node_remove_after(pool, head));
}

Node cut_line(Pool *pool, Node head, Node at, Node next_break, GlueSource *right_skip, Node *last) {
  const bool has_post = at && open_break(pool, head, at, right_skip);
  *last = at ? at : node_tail(pool, head);
  const Node rest = node_cut_after(pool, *last);
  const Node line = node_cut_after(pool, head);
  node_couple(pool, head, rest);
  if (!has_post) drop_discardables(pool, head, next_break);
  return line;
}

void cut_into_lines(Engine *engine, Node head, Parameters *parameters) {
  Pool *const pool = &engine->pool;
  Workspace *const workspace = engine->workspace;
  const Search *const search = &workspace->search;
  engine_phase(engine, PHASE_PACK);
  RESERVE_OR_FAIL(engine, &workspace->lines, workspace->lines.count + search->line_count);
  for (size_t line = 0; line < search->line_count; line++) {
    const Candidate *const at = search_break(search, line);
    Node last = NO_NODE;
    Node list = cut_line(pool, head, at->place, search_break(search, line + 1)->place,
                         &parameters->rightskip, &last);
    if (!at->place || node_type(pool, last) != NODE_GLUE) {
      const Node skip =
          glue_from(pool, GLUE_RIGHT_SKIP, &parameters->rightskip, node_attributes(pool, last));
      if (list)
        node_couple(pool, last, skip);
      else
        list = skip;
    }
    if (!spec_is_zero(&parameters->leftskip.spec))
      list = list_join(
          pool, glue_from(pool, GLUE_LEFT_SKIP, &parameters->leftskip, node_attributes(pool, list)),
          list);
    workspace->lines.items[workspace->lines.count++] = (CutLine){list, at->hyphenated};
  }
  node_free(pool, head);
}
