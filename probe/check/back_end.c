// Walks a page as LuaTeX's back end is about to.
#include "probe/check/checker.h"

enum { COLOUR_PUSH = 1, COLOUR_POP = 2 };

static struct {
  ARRAY(Node) saves; // still open on this page
  ARRAY(uint64_t) colour_depths;
} page;

static int32_t number_of(Node node, const char *field) {
  return (int32_t)node_number_field(checker.lua, node, field);
}

static Refusal judge_glyph(Node glyph) {
  const int32_t font = node_scalar(glyph, SCALAR_FONT);
  if (!engine_has_font(font)) return REFUSED_UNKNOWN_FONT;
  if (!font) return REFUSED_NULL_FONT;
  return engine_has_character(font, node_scalar(glyph, SCALAR_CHARACTER))
             ? ACCEPTED
             : REFUSED_MISSING_CHARACTER;
}

static Refusal follow_colour_stack(Node node) {
  const int32_t stack = number_of(node, "stack"), command = number_of(node, "command");
  if (stack < 0) return REFUSED_NEGATIVE_STACK;
  if (stack && stack >= engine_colour_stacks()) return REFUSED_UNKNOWN_STACK;
  while (page.colour_depths.count <= (size_t)stack)
    checker_require(ARRAY_PUSH(&page.colour_depths, 0));
  uint64_t *const depth = &page.colour_depths.items[stack];
  if (command == COLOUR_POP && !*depth) return REFUSED_EMPTY_STACK;
  *depth = *depth + (command == COLOUR_PUSH) - (command == COLOUR_POP);
  return ACCEPTED;
}

static Refusal judge_data(Node node, bool is_matrix) {
  size_t length = 0;
  node_push_field(checker.lua, node, "data");
  const char *const data = lua_tolstring(checker.lua, -1, &length);
  const Refusal refusal = is_matrix ? refusal_of_matrix(data ? data : "", length)
                                    : refusal_of_literal(number_of(node, "mode"), true);
  lua_pop(checker.lua, 1);
  return refusal;
}

static Refusal follow_whatsit(Node node) {
  const char *const name = node_kind_name(node);
  if (!strcmp(name, "pdf_colorstack")) return follow_colour_stack(node);
  if (!strcmp(name, "pdf_save")) checker_require(ARRAY_PUSH(&page.saves, node));
  if (!strcmp(name, "pdf_restore")) {
    if (!page.saves.count) return REFUSED_LONE_RESTORE;
    page.saves.count--;
  }
  if (!node_is_sealed(node)) return ACCEPTED;
  if (!strcmp(name, "pdf_setmatrix")) return judge_data(node, true);
  return !strcmp(name, "pdf_literal") && history_of(node)->touches[ASPECT_SETTING].moment
             ? judge_data(node, false)
             : ACCEPTED;
}

static Refusal judge_known(Node node, bool is_vertical) {
  const History *const history = history_of(node);
  const NodeType type = node_type(node);
  if (is_vertical && refusal_of_type(READER_VLIST_OUT, type)) return REFUSED_IN_VBOX;
  switch (type) {
  case NODE_GLYPH: return judge_glyph(node);
  case NODE_MARK: return refusal_of_mark(number_of(node, "class"));
  case NODE_RULE: return number_of(node, "index") ? ACCEPTED : refusal_of_rule(node_subtype(node));
  case NODE_HLIST:
  case NODE_VLIST:
    return history->comes_from_new && !history->touches[ASPECT_DIRECTION].moment &&
                   node_half(node, node_sublists(node)->places[0])
               ? REFUSED_NO_DIRECTION
               : ACCEPTED;
  default: return ACCEPTED;
  }
}

// Only a node that Lua has made can lack its partner through Lua's fault.
static void refuse_on_page(Refusal refusal, Node node) {
  const bool is_unbalanced = refusal == REFUSED_EMPTY_STACK || refusal == REFUSED_LONE_RESTORE ||
                             refusal == REFUSED_OPEN_SAVE;
  if (!is_unbalanced || history_of(node)->born) refuse(refusal, node);
}

static void judge_list(Node list, bool is_vertical, bool is_whole) {
  for (Node node = list; node_is_sound(node) && mark_of(node)->stamp != checker.stamp;
       node = is_whole ? node_next(node) : NO_NODE) {
    mark_of(node)->stamp = checker.stamp;
    const NodeType type = node_type(node);
    if (type == NODE_WHATSIT)
      refuse_on_page(follow_whatsit(node), node);
    else if (node_is_sealed(node))
      refuse(judge_known(node, is_vertical), node);
    const Sublists *const sublists = node_sublists(node);
    // A discretionary's last list is its replacement.
    if (type <= NODE_VLIST || type == NODE_DISC || type == NODE_GLUE)
      judge_list((Node)node_half(node, sublists->places[sublists->count - 1]), type == NODE_VLIST,
                 true);
  }
}

// `copy` has an end, so this has too.
static bool has_same_shape(Node original, Node copy) {
  for (; node_is_sound(original) && node_is_sound(copy);
       original = node_next(original), copy = node_next(copy)) {
    if (node_type(original) != node_type(copy) || node_subtype(original) != node_subtype(copy))
      return false;
    const uint8_t list = node_memory.sublists[NODE_HLIST].places[0];
    if (node_type(copy) <= NODE_VLIST &&
        !has_same_shape((Node)node_half(original, list), (Node)node_half(copy, list)))
      return false;
  }
  return original == copy;
}

// LaTeX ships out a copy, whose nodes have no history.
static Node original_of(Node box, uint32_t number) {
  const Node original = number < BOX_REGISTERS ? engine_box(checker.lua, number) : NO_NODE;
  return has_same_shape(original, box) ? original : box;
}

void back_end_judge(Node box, uint32_t number) {
  if (!checker.is_watching || !lua_checkstack(checker.lua, LUA_MINSTACK)) return;
  // The calls of the node library are no code of the user's.
  const int mask = lua_gethookmask(checker.lua);
  lua_sethook(checker.lua, NULL, 0, 0);
  box = original_of(box, number);
  checker.stamp++;
  checker.judged = box;
  page.saves.count = 0;
  judge_list(box, false, false);
  for (size_t index = 0; index < page.saves.count; index++)
    refuse_on_page(REFUSED_OPEN_SAVE, page.saves.items[index]);
  checker.judged = NO_NODE;
  checker_set_hook(checker.lua, mask);
}
