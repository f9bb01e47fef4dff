// Judges a list where LuaTeX's line breaker, page builder or back end would read it. That is after
// the last filter, since one may put right what another has left.
#include "lua/check/checker.h"

enum { DISC_FIRST = 4, DISC_SECOND = 5 };

static void judge_top_level(Checker *checker, Reader reader, Node list) {
  const Pool *const pool = checker->pool;
  checker->judged = list;
  for (Node node = list; node; node = node_next(pool, node)) {
    const NodeType type = node_type(pool, node);
    Refusal refusal = refusal_of_type(reader, type);
    if (!refusal && (type == NODE_GLUE || type == NODE_MATH)) {
      const GlueSpec spec = glue_amount(pool, node);
      refusal = refusal_of_glue(reader, &spec);
    }
    if (reader == READER_PAGE_BUILDER && type <= NODE_RULE)
      refusal = type == NODE_RULE
                    ? refusal_of_extent(rule_height(pool, node), rule_depth(pool, node))
                    : refusal_of_extent(box_height(pool, node), box_depth(pool, node));
    if (UNLIKELY(refusal)) checker_refuse(checker, refusal, node);
  }
}

static void judge_margin(Checker *checker, const GlueSpec *skip, const char *name) {
  const Refusal refusal = refusal_of_glue(READER_LINE_BREAKER, skip);
  if (!refusal) return;
  const Site site = checker_filter_site(checker, checker_moment(checker).filter);
  refusal_add(&checker->report->findings, refusal, site, name);
}

// Returns its last node.
static Node judge_paragraph(Checker *checker, Node list, const Parameters *parameters) {
  const Pool *const pool = checker->pool;
  judge_top_level(checker, READER_LINE_BREAKER, list);
  judge_margin(checker, &parameters->leftskip.spec, "paragraph's leftskip");
  judge_margin(checker, &parameters->rightskip.spec, "paragraph's rightskip");
  Node last = NO_NODE;
  for (Node node = list; node; last = node, node = node_next(pool, node))
    if (node_is(pool, node, NODE_DISC, DISC_FIRST) &&
        !(node_next(pool, node) && node_is(pool, node_next(pool, node), NODE_DISC, DISC_SECOND)))
      checker_refuse(checker, REFUSED_LONE_FIRST_DISC, node);
  if (node_is_glyph(pool, last)) refuse_last_node(checker, REFUSED_LAST_GLYPH, last);
  return last;
}

static bool has_final_glue(const Pool *pool, Node list) {
  for (Node node = list; node; node = node_next(pool, node))
    if (node_type(pool, node) == NODE_GLUE &&
        (node_subtype(pool, node) == GLUE_PAR_FILL_SKIP || !node_next(pool, node)))
      return true;
  return false;
}

static void judge_whole_paragraph(Checker *checker, Node list) {
  const Pool *const pool = checker->pool;
  const Node last = judge_paragraph(checker, list, &checker->script->engine->parameters);
  if (node_type(pool, list) != NODE_LOCAL_PAR) checker_refuse(checker, REFUSED_NO_LOCAL_PAR, list);
  if (!node_is_glyph(pool, last) && !has_final_glue(pool, list))
    refuse_last_node(checker, REFUSED_NO_FINAL_GLUE, last);
}

static void on_handing_over(void *context, Hook hook, Node list) {
  Checker *const checker = context;
  if (hook == HOOK_LINEBREAK) judge_whole_paragraph(checker, list);
  if (hook == HOOK_BUILDPAGE) judge_top_level(checker, READER_PAGE_BUILDER, list);
  if (hook == HOOK_PRE_OUTPUT) back_end_judge(checker, list);
  checker->judged = NO_NODE;
}

// For tex.linebreak.
static void break_lines(Engine *engine, Node list, Parameters *parameters,
                        BrokenParagraph *result) {
  Checker *const checker = checker_of_engine(engine);
  if (checker->pool) judge_paragraph(checker, list, parameters);
  checker->judged = NO_NODE;
  checker->engine_passes->break_lines(engine, list, parameters, result);
}

// TeX's \end ships out pages until nothing is left, and a filter may add more each time.
static void finish(Engine *engine) {
  enum { MOST_PAGES = 25, END_PENALTY = -0x40000000 };
  Checker *const checker = checker_of_engine(engine);
  Pool *const pool = &engine->pool;
  const bool is_watched =
      checker->script->lua_hooks & (1U << HOOK_BUILDPAGE | 1U << HOOK_PRE_OUTPUT);
  for (uint32_t pages = 0; is_watched; pages++) {
    Node left = node_next(pool, page_builder_head(engine->page_builder));
    if (!left) left = node_next(pool, engine->contributions.head);
    if (!left) break;
    if (pages == MOST_PAGES) {
      while (node_next(pool, left) && !trace_of(checker, left)->made) left = node_next(pool, left);
      checker_refuse(checker, REFUSED_ENDLESS_PAGES, left);
      break;
    }
    const Node box = node_new(pool, NODE_HLIST, BOX_UNKNOWN, NO_NODE);
    node_couple(pool, engine->contributions.tail, box);
    engine->contributions.tail = box;
    const GlueSpec fill = {.stretch = POINT, .stretch_order = ORDER_FILL};
    checker->engine_passes->contribute(engine, glue_new(pool, GLUE_USER, fill, NO_NODE));
    checker->engine_passes->contribute(engine,
                                       penalty_new(pool, PENALTY_USER, END_PENALTY, NO_NODE));
  }
  checker->engine_passes->finish(engine);
}

void watch_readers(Watcher *watcher) {
  watcher->handing_over = on_handing_over;
}

void readers_open(Checker *checker) {
  checker->passes.break_lines = break_lines;
  checker->passes.finish = finish;
}
