// Walks a finished page as LuaTeX's PDF back end would.
#include "lua/check/checker.h"

#include <stdlib.h>

enum { COLOUR_PUSH = 1, COLOUR_POP = 2 };

static void judge_glyph(Checker *checker, Node glyph) {
  const GlyphCode code = glyph_code(checker->pool, glyph);
  if (LIKELY(engine_character(checker->script->engine, code)->flags & CHARACTER_EXISTS)) return;
  // What the text itself lacks a font for is no plugin's doing.
  const Trace *const trace = trace_of(checker, glyph);
  if (!(trace->refusals >> REFUSED_UNKNOWN_FONT & 1) &&
      (trace->touches[ASPECT_FONT].site || trace->touches[ASPECT_CHARACTER].site ||
       trace->comes_from_new))
    checker_refuse(checker, code_font(code) ? REFUSED_MISSING_CHARACTER : REFUSED_NULL_FONT, glyph);
}

static Refusal follow_colour_stack(Checker *checker, Node node) {
  const Pool *const pool = checker->pool;
  const int32_t stack = whatsit_stack(pool, node), command = whatsit_mode(pool, node);
  if (stack < 0) return REFUSED_NEGATIVE_STACK;
  if (stack > checker->last_colour_stack) return REFUSED_UNKNOWN_STACK;
  while (checker->colour_depths.count <= (size_t)stack)
    if (!ARRAY_PUSH(&checker->colour_depths, 0)) pool_out_of_memory(checker->pool);
  uint64_t *const depth = &checker->colour_depths.items[stack];
  if (command == COLOUR_POP && !*depth) return REFUSED_EMPTY_STACK;
  *depth = *depth + (command == COLOUR_PUSH) - (command == COLOUR_POP);
  return ACCEPTED;
}

static Refusal follow_whatsit(Checker *checker, Node node) {
  const Pool *const pool = checker->pool;
  size_t length = 0;
  const char *const data = string_bytes(pool, whatsit_text(pool, node), &length);
  switch (node_subtype(pool, node)) {
  case WHATSIT_PDF_LITERAL:
    return refusal_of_literal(whatsit_mode(pool, node), whatsit_text(pool, node));
  case WHATSIT_PDF_SET_MATRIX: return refusal_of_matrix(data, length);
  case WHATSIT_PDF_COLOUR_STACK: return follow_colour_stack(checker, node);
  case WHATSIT_USER_DEFINED: return refusal_of_user_type(whatsit_user_type(pool, node));
  case WHATSIT_PDF_SAVE:
    if (!ARRAY_PUSH(&checker->saves, node)) pool_out_of_memory(pool);
    return ACCEPTED;
  case WHATSIT_PDF_RESTORE:
    if (!ARRAY_PUSH(&checker->restores, node)) pool_out_of_memory(pool);
    if (!checker->saves.count) return REFUSED_LONE_RESTORE;
    checker->saves.count--;
    return ACCEPTED;
  default: return ACCEPTED;
  }
}

static void judge_list(Checker *checker, Node list, bool is_vertical);

static Refusal judge_node(Checker *checker, Node node, bool is_vertical) {
  const Pool *const pool = checker->pool;
  const NodeType type = node_type(pool, node);
  if (is_vertical && refusal_of_type(READER_VLIST_OUT, type)) return REFUSED_IN_VBOX;
  switch (type) {
  case NODE_GLYPH: judge_glyph(checker, node); return ACCEPTED;
  case NODE_WHATSIT: return follow_whatsit(checker, node);
  case NODE_MARK: return refusal_of_mark(mark_class(pool, node));
  case NODE_RULE: return refusal_of_rule(node_subtype(pool, node));
  case NODE_DISC: judge_list(checker, disc_list(pool, node, DISC_REPLACE), false); return ACCEPTED;
  case NODE_GLUE:
    if (node_subtype(pool, node) >= GLUE_LEADERS)
      judge_list(checker, glue_leader(pool, node), false);
    return ACCEPTED;
  case NODE_HLIST:
  case NODE_VLIST: {
    const Node list = box_list(pool, node);
    judge_list(checker, list, type == NODE_VLIST);
    const Trace *const trace = trace_of(checker, node);
    return list && trace->comes_from_new && !trace->touches[ASPECT_DIRECTION].site
               ? REFUSED_NO_DIRECTION
               : ACCEPTED;
  }
  default: return ACCEPTED;
  }
}

static void judge_list(Checker *checker, Node list, bool is_vertical) {
  for (Node node = list; node; node = node_next(checker->pool, node)) {
    const Refusal refusal = judge_node(checker, node, is_vertical);
    if (UNLIKELY(refusal)) checker_refuse(checker, refusal, node);
  }
}

static void judge_width(Checker *checker, Node list) {
  const Pool *const pool = checker->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    const NodeType type = node_type(pool, node);
    const scaled_sum width = type <= NODE_VLIST
                                 ? (scaled_sum)box_width(pool, node) + box_shift(pool, node)
                             : type == NODE_RULE ? rule_width(pool, node)
                                                 : 0;
    if (width > MAX_DIMENSION) checker_refuse(checker, REFUSED_HUGE_PAGE, node);
  }
}

// The marks come in the order of the walk, unless leaders have repeated some.
static bool judge_positions(void *context, Page *page, Error *error) {
  Checker *const checker = context;
  ARRAY(PlacedMark) open = {0};
  size_t restores = 0, next = 0;
  for (size_t index = 0; index < page->marks.count; index++)
    restores += page->marks.items[index].kind == MARK_RESTORE;
  bool done = true;
  for (size_t index = 0; done && restores == checker->restores.count && index < page->marks.count;
       index++) {
    const PlacedMark *const mark = &page->marks.items[index];
    if (mark->kind == MARK_SAVE) done = ARRAY_PUSH(&open, *mark) || error_out_of_memory(error);
    if (mark->kind != MARK_RESTORE) continue;
    const Node restore = checker->restores.items[next++];
    const PlacedMark *const save = open.count ? &open.items[--open.count] : mark;
    if (save->x != mark->x || save->y != mark->y)
      checker_refuse(checker, REFUSED_MOVED_RESTORE, restore);
  }
  free(open.items);
  return done;
}

void back_end_judge(Checker *checker, Node list) {
  Engine *const engine = checker->script->engine;
  engine_verify(engine, list);
  checker->judged = list;
  checker->saves.count = checker->restores.count = 0;
  judge_list(checker, list, true);
  judge_width(checker, list);
  for (size_t index = 0; index < checker->saves.count; index++)
    checker_refuse(checker, REFUSED_OPEN_SAVE, checker->saves.items[index]);
  // Few pages need their positions.
  engine->output =
      (Output){.context = checker, .page = checker->restores.count ? judge_positions : NULL};
}
