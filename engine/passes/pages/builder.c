#include "engine/passes/pages/builder.h"

#include "engine/breaking/badness.h"
#include "engine/page_state.h"
#include "engine/passes/callbacks.h"
#include "engine/passes/lines/measuring.h"
#include "engine/passes/lines/packing.h"
#include "engine/passes/pages/ship.h"
#include "engine/threads/intake.h"

enum { DEPLORABLE = 100000, AWFUL = MAX_DIMENSION };

uint32_t count_lines(const Pool *pool, Node list) {
  uint32_t lines = 0;
  for (; list; list = node_next(pool, list)) lines += node_type(pool, list) == NODE_HLIST;
  return lines;
}

// With --keep-pages N, a page lives until N - 1 more are done.
static inline void retire_page(Engine *engine, Node box) {
  PageBuilder *const page = engine->page_builder;
  const size_t kept = engine->options.keep_pages - 1;
  engine_phase(engine, PHASE_FREE);
  if (page->kept.count < kept) {
    PUSH_OR_FAIL(engine, &page->kept, box);
    return;
  }
  if (kept) {
    Node *const oldest = &page->kept.items[page->oldest_kept++ % kept];
    const Node displaced = *oldest;
    *oldest = box;
    box = displaced;
  }
  if (UNLIKELY(engine->intake))
    intake_retire(engine->intake, count_lines(&engine->pool, box_list(&engine->pool, box)));
  list_free(&engine->pool, box);
  pool_end_page(&engine->pool);
}

// Ends the page at its best break, and gives what follows back to the main vertical list.
NEVER_INLINE void output_page(Engine *engine) {
  Pool *const pool = &engine->pool;
  PageBuilder *const page = engine->page_builder;
  const Node contributions = engine->contributions.head;
  const Node rest = node_cut_after(pool, page->before_best);
  if (rest) {
    node_couple(pool, page->tail, node_next(pool, contributions));
    node_couple(pool, contributions, rest);
  }
  const Node at = node_next(pool, contributions);
  engine->parameters.outputpenalty = INFINITE_PENALTY;
  if (node_type(pool, at) == NODE_PENALTY) {
    engine->parameters.outputpenalty = penalty_value(pool, at);
    penalty_set_value(pool, at, INFINITE_PENALTY);
  }
  Node list = node_cut_after(pool, page->head);
  const FilterArguments arguments = {"output", page->goal, page->max_depth, PACK_EXACTLY, NO_NODE};
  page_builder_clear(page);
  list = filter_page(engine, list, &arguments);
  const Node box = vpack(engine, list, arguments.size, PACK_EXACTLY, arguments.max_depth, NULL);
  const uint32_t lines = engine->marks.page ? count_lines(pool, list) : 0;
  if (engine->output.page) {
    engine_verify(engine, box);
    ship_page(engine, box);
  }
  retire_page(engine, box);
  engine_verify(engine, NO_NODE); // a plugin may have linked the freed page to what is left
  page->pages_done++;
  if (engine->marks.page) engine->marks.page(engine->marks.context, lines);
  call_buildpage(engine, "after_output");
  engine_phase(engine, PHASE_PAGE);
}

ALWAYS_INLINE int32_t page_badness(const PageBuilder *page) {
  if (page->total < page->goal)
    return highest_order(page->stretch) != ORDER_NORMAL
               ? 0
               : badness(page->goal - page->total, page->stretch[ORDER_NORMAL]);
  return page->total - page->goal > page->shrink ? AWFUL
                                                 : badness(page->total - page->goal, page->shrink);
}

// Weighs a break after the page's last node, and says whether the page must end now.
ALWAYS_INLINE bool consider_page_break(PageBuilder *page, int32_t penalty) {
  if (penalty >= INFINITE_PENALTY) return false;
  int32_t cost = page_badness(page);
  if (cost < AWFUL && penalty <= -INFINITE_PENALTY)
    cost = penalty;
  else if (cost < AWFUL)
    cost = cost < INFINITE_BADNESS ? cost + penalty : DEPLORABLE;
  if (cost <= page->best_cost) {
    page->best_cost = cost;
    page->before_best = page->tail;
  }
  return cost == AWFUL || penalty <= -INFINITE_PENALTY;
}

// Puts the \topskip glue in front of the page's first box.
static inline void start_page(Engine *engine, Node box) {
  Pool *const pool = &engine->pool;
  PageBuilder *const page = engine->page_builder;
  GlueSpec skip = engine->parameters.topskip.spec;
  const scaled height = solid_dimensions(pool, box).height;
  skip.width = skip.width > height ? scaled_clamp((scaled_sum)skip.width - height) : 0;
  page->has_box = true;
  page->goal = engine->parameters.vsize;
  page->max_depth = engine->parameters.maxdepth;
  page->best_cost = AWFUL;
  node_insert_after(pool, engine->contributions.head,
                    glue_new(pool, GLUE_TOP_SKIP, skip, attributes_current(pool)));
}

// The penalty for a break before `node`, which is glue, a kern or a penalty.
ALWAYS_INLINE int32_t page_break_penalty(const Pool *pool, const PageBuilder *page, Node node) {
  const NodeType type = node_type(pool, node);
  if (type == NODE_PENALTY) return penalty_value(pool, node);
  if (type == NODE_GLUE) return node_type(pool, page->tail) < NODE_MATH ? 0 : INFINITE_PENALTY;
  return node_type(pool, node_next(pool, node)) == NODE_GLUE ? 0 : INFINITE_PENALTY;
}

ALWAYS_INLINE void add_to_page(Pool *pool, PageBuilder *page, Node node) {
  const NodeType type = node_type(pool, node);
  node_couple(pool, page->tail, node);
  page->tail = node;
  Dimensions size = solid_dimensions(pool, node);
  if (type == NODE_GLUE) {
    const GlueSpec spec = glue_amount(pool, node);
    page->stretch[spec.stretch_order] += spec.stretch;
    page->shrink += spec.shrink;
    size.height = spec.width;
  } else if (type == NODE_KERN) {
    size.height = kern_width(pool, node);
  } else if (type > NODE_RULE) {
    return;
  }
  page->total += (scaled_sum)page->depth + size.height;
  page->depth = size.depth;
  if (page->depth > page->max_depth) {
    page->total += (scaled_sum)page->depth - page->max_depth;
    page->depth = page->max_depth;
  }
}

void build_page(Engine *engine, const char *reason) {
  Pool *const pool = &engine->pool;
  PageBuilder *const page = engine->page_builder;
  const Node head = engine->contributions.head;
  call_buildpage(engine, reason);
  engine_phase(engine, PHASE_PAGE);
  for (Node node = node_next(pool, head); node; node = node_next(pool, head)) {
    const NodeType type = node_type(pool, node);
    const bool is_space = type == NODE_GLUE || type == NODE_KERN || type == NODE_PENALTY;
    if (UNLIKELY(!page->has_box) && type <= NODE_RULE)
      start_page(engine, node);
    else if (UNLIKELY(!page->has_box) && is_space)
      node_free(pool, node_remove_after(pool, head));
    else if (type == NODE_KERN && !node_next(pool, node))
      return; // whether it is a break depends on what comes next
    else if (is_space && consider_page_break(page, page_break_penalty(pool, page, node)))
      output_page(engine);
    else
      add_to_page(pool, page, node_remove_after(pool, head));
  }
  engine->contributions.tail = head;
}

void free_pages(Engine *engine) {
  Pool *const pool = &engine->pool;
  PageBuilder *const page = engine->page_builder;
  engine_phase(engine, PHASE_FREE);
  list_free(pool, node_cut_after(pool, page->head)); // whatsits that no box followed
  page->tail = page->head;
  while (page->kept.count) list_free(pool, page->kept.items[--page->kept.count]);
}
