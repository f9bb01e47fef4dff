// A plain text has none of the nodes that formulas and macros leave in a document's paragraphs.
// This puts them around certain words of awkward.txt.
#include "lua/check/checker.h"

typedef struct {
  NodeType type; // NODE_TYPE_COUNT for no node
  uint16_t subtype;
  const char *contents; // of a box; if empty, it holds \hss or \vss alone
} RareNode;

#define RARE(type, subtype)                                                                        \
  { NODE_##type, subtype, NULL }
#define BOX(type, contents)                                                                        \
  { NODE_##type, 0, contents }
#define NONE RARE(TYPE_COUNT, 0)

// In the order in which they stand in a paragraph.
static const struct {
  const char *words;
  RareNode before, after;
} rarities[] = {
    {"x + y = 2", RARE(MATH, MATH_BEGIN), RARE(MATH, MATH_END)},
    {"marked", RARE(MARK, 0), NONE},
    {"special", RARE(WHATSIT, WHATSIT_SPECIAL), NONE},
    {"literal", RARE(WHATSIT, WHATSIT_PDF_LITERAL), RARE(WHATSIT, WHATSIT_PDF_LITERAL)},
    {"tagged", RARE(WHATSIT, WHATSIT_USER_DEFINED), NONE},
    {"boxed", BOX(HLIST, "An office, off a street"), BOX(VLIST, "1")},
    {"ruled", RARE(RULE, RULE_NORMAL), RARE(KERN, KERN_USER)},
    {"bounded", RARE(PENALTY, PENALTY_USER), RARE(BOUNDARY, BOUNDARY_WORD)},
    {"hollow", BOX(HLIST, ""), BOX(VLIST, "")},
    {"שלום עולם", RARE(DIR, 0), RARE(DIR, 1)},
    {"final space.", NONE, RARE(GLUE, GLUE_SPACE)},
};

static Node make_spring(Pool *pool) {
  const GlueSpec spring = {0, POINT, POINT, ORDER_FIL, ORDER_FIL};
  return glue_new(pool, GLUE_USER, spring, attributes_current(pool));
}

// Makes a box the first line of a paragraph, as a \parbox has.
static Node as_line(Pool *pool, Node box) {
  const Node local_par = node_make(pool, NODE_LOCAL_PAR, 0, attributes_current(pool));
  node_couple(pool, local_par, box_list(pool, box));
  box_set_list(pool, box, local_par);
  node_set_subtype(pool, box, BOX_LINE);
  return box;
}

static Node make(Engine *engine, RareNode rare);

static Node make_box(Engine *engine, RareNode rare) {
  char text[2 * TEXT_PADDING] = {0};
  const int length = snprintf(text, TEXT_PADDING, "%s", rare.contents);
  if (!length && rare.type == NODE_VLIST) return boxes_stack(engine, make_spring(&engine->pool));
  const Inline spring = {0, INLINE_NODE, {length ? NO_NODE : make_spring(&engine->pool)}};
  const Source source = {{text, (uint32_t)length, 0}, &spring, !length, false};
  const Node box =
      checker_of_engine(engine)->engine_passes->hbox(engine, &source, "hbox", 0, PACK_ADDITIONAL);
  if (rare.type == NODE_HLIST) return box;
  static const RareNode below[] = {RARE(MARK, 0), RARE(WHATSIT, WHATSIT_SPECIAL),
                                   RARE(PENALTY, PENALTY_USER), RARE(KERN, KERN_USER)};
  for (size_t index = 0; index < COUNT_OF(below); index++)
    list_join(&engine->pool, box, make(engine, below[index]));
  return boxes_stack(
      engine, list_join(&engine->pool, make_spring(&engine->pool), as_line(&engine->pool, box)));
}

static Node make(Engine *engine, RareNode rare) {
  if (rare.contents) return make_box(engine, rare);
  Pool *const pool = &engine->pool;
  const Node node = node_make(pool, rare.type, rare.subtype, attributes_current(pool));
  if (rare.type == NODE_RULE) rule_set_width(pool, node, POINT);
  if (rare.type == NODE_KERN) kern_set_width(pool, node, POINT);
  if (rare.type == NODE_DIR) {
    dir_set_direction(pool, node, DIRECTION_TRT);
    engine->hooks.has_directions = true;
  }
  if (node_is(pool, node, NODE_WHATSIT, WHATSIT_USER_DEFINED))
    whatsit_set_user_type(pool, node, USER_NUMBER);
  return node;
}

typedef struct {
  Source source;
  Inline inlines[2 * COUNT_OF(rarities)];
} Enriched;

static void add(Engine *engine, Enriched *enriched, RareNode rare, const char *at) {
  if (rare.type == NODE_TYPE_COUNT) return;
  enriched->inlines[enriched->source.inline_count++] =
      (Inline){(uint32_t)(at - enriched->source.text.bytes), INLINE_NODE, {make(engine, rare)}};
}

static const Source *enrich(Engine *engine, const Source *source, Enriched *enriched) {
  enriched->source = (Source){.text = source->text, .inlines = enriched->inlines};
  const char *at = source->text.bytes, *const end = at + source->text.length;
  for (size_t index = 0; index < COUNT_OF(rarities); index++) {
    const size_t length = strlen(rarities[index].words);
    const char *const words = memmem(at, (size_t)(end - at), rarities[index].words, length);
    if (!words) continue;
    at = words + length;
    add(engine, enriched, rarities[index].before, words);
    add(engine, enriched, rarities[index].after, at);
  }
  return &enriched->source;
}

// A paragraph with rare nodes has some below it too.
static void paragraph(Engine *engine, const Source *source) {
  const Passes *const passes = checker_of_engine(engine)->engine_passes;
  Enriched enriched;
  passes->paragraph(engine, enrich(engine, source, &enriched));
  if (!enriched.source.inline_count) return;
  passes->contribute(engine, make(engine, (RareNode)RARE(MARK, 0)));
  passes->contribute(engine, make(engine, (RareNode)RARE(WHATSIT, WHATSIT_SPECIAL)));
}

static Node hbox(Engine *engine, const Source *source, const char *group, scaled size,
                 PackMode mode) {
  Enriched enriched;
  return checker_of_engine(engine)->engine_passes->hbox(engine, enrich(engine, source, &enriched),
                                                        group, size, mode);
}

// As in LuaTeX, a line's marks have moved to just below it when post_linebreak_filter runs.
static void migrate_marks(Pool *pool, Node line) {
  Node below = line;
  for (Node before = box_list(pool, line); before && node_next(pool, before);) {
    if (node_type(pool, node_next(pool, before)) != NODE_MARK) {
      before = node_next(pool, before);
      continue;
    }
    node_insert_after(pool, below, node_remove_after(pool, before));
    below = node_next(pool, below);
  }
}

static Node filter(void *script, Hook hook, Node list, const FilterArguments *arguments) {
  Engine *const engine = ((Script *)script)->engine;
  if (hook == HOOK_POST_LINEBREAK) engine_verify(engine, list);
  for (Node node = list; hook == HOOK_POST_LINEBREAK && node; node = node_next(&engine->pool, node))
    if (node_is(&engine->pool, node, NODE_HLIST, BOX_LINE)) migrate_marks(&engine->pool, node);
  return checker_of_engine(engine)->engine_filter(script, hook, list, arguments);
}

void rare_nodes_open(Checker *checker) {
  Hooks *const hooks = &checker->script->engine->hooks;
  checker->passes.paragraph = paragraph;
  checker->passes.hbox = hbox;
  checker->engine_filter = hooks->filter;
  hooks->filter = filter;
}
