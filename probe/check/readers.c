// Judges a list where LuaTeX's line breaker or page builder is about to read it. That is after the
// last filter, since one may put right what another has left.
#include "base/strings.h"
#include "probe/check/checker.h"

enum { DISC_FIRST = 4, DISC_SECOND = 5, PARTS_WITH_TAILS = 2, MOST_LAST_PAGES = 50 };

void report_disc_content(Node node, uint32_t part, Touch touch) {
  if (history_of(node)->is_disc_content_reported) return;
  history_edit(node)->is_disc_content_reported = true;
  report(FINDING_BAD_DISC_CONTENT, touch, node, SAYS_DISC_CONTENT, node_name(node).text,
         disc_part_name(part));
}

// Blames the write that made a node the last of its list.
static void refuse_last(Refusal refusal, Node last, Node before) {
  const LinkWrite cut = history_of(last)->next, arriving = arriving_write(last, before);
  const bool was_cut = !cut.target && cut.serial > arriving.serial && !history_of(last)->born;
  if (was_cut ? is_recent(cut) : is_recent(arriving))
    refuse_at(refusal, last, was_cut ? cut.touch : arriving.touch);
}

static void judge_disc(Node disc, bool precedes_breaking) {
  const Sublists *const sublists = node_sublists(disc);
  for (uint32_t part = 0; part < sublists->count; part++) {
    const Node list = (Node)node_half(disc, sublists->places[part]);
    Node last = NO_NODE, before = NO_NODE;
    for (Node node = list; node_is_sound(node);
         before = last, last = node, node = node_next(node)) {
      if (fits_in_disc(node_type(node), DISCS_BREAKABLE) || node_type(node) == NODE_DISC) continue;
      const LinkWrite own = arriving_write(node, last);
      const LinkWrite write = own.serial ? own : arriving_write(list, NO_NODE);
      if (!write.serial) continue;
      report_disc_content(node, part, write.touch);
      if (precedes_breaking) checker_stop();
    }
    if (precedes_breaking && last && part < PARTS_WITH_TAILS && last != node_disc_tail(disc, part))
      refuse_last(REFUSED_STALE_DISC_TAIL, last, before);
  }
  const Node next = node_next(disc);
  if (precedes_breaking && node_subtype(disc) == DISC_FIRST &&
      !(node_is_sound(next) && node_type(next) == NODE_DISC && node_subtype(next) == DISC_SECOND))
    refuse(REFUSED_LONE_FIRST_DISC, disc);
}

static Refusal judge_known(lua_State *lua, Reader reader, Node node) {
  const NodeType type = node_type(node);
  if (refusal_of_type(reader, type)) return refusal_of_type(reader, type);
  if (type == NODE_MARK) return refusal_of_mark((int32_t)node_number_field(lua, node, "class"));
  if (type == NODE_GLUE) {
    const GlueSpec spec = {.shrink = node_scalar(node, SCALAR_SHRINK),
                           .shrink_order = node_scalar(node, SCALAR_SHRINK_ORDER) != 0};
    return refusal_of_glue(reader, &spec);
  }
  if (reader != READER_PAGE_BUILDER || type > NODE_RULE) return ACCEPTED;
  const int64_t shift = type == NODE_RULE ? 0 : node_scalar(node, SCALAR_SHIFT);
  return node_scalar(node, SCALAR_WIDTH) + shift > MAX_DIMENSION
             ? REFUSED_HUGE_PAGE
             : refusal_of_extent(node_scalar(node, SCALAR_HEIGHT), node_scalar(node, SCALAR_DEPTH));
}

static void judge_top_level(lua_State *lua, Reader reader, Node list) {
  for (Node node = list; node_is_sound(node); node = node_next(node)) {
    if (node_type(node) == NODE_DISC && reader == READER_LINE_BREAKER) judge_disc(node, true);
    if (node_is_sealed(node) && !(node == list && node_type(node) == NODE_TEMP))
      refuse(judge_known(lua, reader, node), node);
  }
}

void readers_judge_paragraph(lua_State *lua, Node list) {
  activity_needed();
  lists_check_for_rings(list);
  checker.judged = list;
  judge_top_level(lua, READER_LINE_BREAKER, list);
  Node last = NO_NODE, before = NO_NODE;
  bool has_final_glue = false;
  for (Node node = list; node_is_sound(node); before = last, last = node, node = node_next(node))
    has_final_glue |= node_type(node) == NODE_GLUE &&
                      (node_subtype(node) == GLUE_PAR_FILL_SKIP || !node_next(node));
  if (last && node_type(last) == NODE_GLYPH)
    refuse_last(REFUSED_LAST_GLYPH, last, before);
  else if (last && !has_final_glue && !engine_has_callback("linebreak_filter"))
    refuse_last(REFUSED_NO_FINAL_GLUE, last, before);
  checker.judged = NO_NODE;
}

static void judge_first(const Activity *activity, Node first) {
  if (!activity->starts_paragraph || !node_is_sound(first) || node_type(first) == NODE_LOCAL_PAR ||
      engine_has_callback("linebreak_filter"))
    return;
  if (first == checker.new_head)
    report(FINDING_BAD_RETURN, checker.new_head_return, first, SAYS_RETURN, RETURNED_NO_LOCAL_PAR);
  else
    refuse(REFUSED_NO_LOCAL_PAR, first);
}

bool check_kept(Refusal refusal, Node list, Node tail) {
  if (list_has(list, tail) || !node_is_in_memory(tail)) return true;
  const Touch unlinked = history_of(tail)->unlinked;
  const Site freed = node_is_dead(tail) ? mark_of(tail)->freed : NO_SITE;
  if (!unlinked.moment && !freed) return true;
  refuse_at(refusal, tail, unlinked.moment ? unlinked : (Touch){freed, moment_now()});
  return false;
}

// The list of these three starts with a temp node.
static void judge_pass(const Activity *activity) {
  const Node list = activity->list, tail = activity->tail;
  for (Node node = list; node_is_sound(node); node = node_next(node))
    if (node_type(node) == NODE_DISC && activity->starts_paragraph)
      judge_disc(node, rule_of(activity)->precedes_breaking &&
                           !engine_has_callback("pre_linebreak_filter"));
  judge_first(activity, node_next(list));
  if (strcmp(rule_of(activity)->name, "hyphenate") != 0 || !node_is_in_memory(tail)) return;
  // The next pass writes to the tail, and then finds the end again.
  if (node_is_dead(tail) && !check_kept(REFUSED_TAIL_REMOVED, list, tail)) checker_stop();
  // A box, or a later callback in place of a built-in pass, keeps what follows it.
  if (node_is_sound(tail) && activity->starts_paragraph && is_recent(history_of(tail)->next) &&
      node_is_sound(node_next(tail)) && !engine_has_callback("ligaturing") &&
      !engine_has_callback("kerning"))
    refuse(REFUSED_TAIL_PASSED, node_next(tail));
}

// TeX's \end ships out pages until nothing is left, and a filter may add more each time.
static void judge_last_page(const Activity *activity) {
  static uint32_t pages;
  const Node written = engine_nest(checker.lua, 0).tail;
  if (!activity->is_at_end || !checker.last_write.moment || ++pages < MOST_LAST_PAGES) return;
  refuse_subject(REFUSED_ENDLESS_PAGES, node_name(written).text, checker.last_write);
  checker_stop();
}

// Glue and cells take turns in a row.
static void judge_row(Node list) {
  bool wants_glue = true;
  for (Node node = list, before = NO_NODE; node_is_sound(node);
       before = node, node = node_next(node)) {
    if (node_type(node) == (wants_glue ? NODE_GLUE : NODE_UNSET)) {
      wants_glue = !wants_glue;
      continue;
    }
    const LinkWrite write = arriving_write(node, before);
    const Touch placed = history_of(node)->touches[ASPECT_PLACE];
    refuse_at(REFUSED_IN_ROW, node,
              is_recent(write)                          ? write.touch
              : history_of(node)->born && placed.moment ? placed
                                                        : checker.last_edit);
    return;
  }
}

void readers_judge(lua_State *lua, const Activity *activity, Node result) {
  const CallbackRule *const rule = rule_of(activity);
  if (checker.edits == activity->edits && (!result || result == activity->list)) return;
  if (!strcmp(rule->name, "buildpage_filter")) judge_last_page(activity);
  const Node list = result ? result : activity->list;
  if (!node_is_sound(list)) return;
  const bool is_kept = result || lua_toboolean(lua, 1) || rule->returns == RETURNS_LINES;
  checker.judged = list;
  if (rule->returns == RETURNS_NOTHING) {
    judge_pass(activity);
  } else if (is_kept &&
             (engine_has_callback("linebreak_filter") ? rule->returns == RETURNS_LINES && !result
                                                      : rule->precedes_breaking)) {
    judge_first(activity, list);
    readers_judge_paragraph(lua, list);
  } else if (is_kept && activity->has_row) {
    judge_row(list);
  } else if (is_kept && !engine_nest_top() &&
             is_among(rule->name, " post_linebreak_filter append_to_vlist_filter ")) {
    judge_top_level(lua, READER_PAGE_BUILDER, list);
  }
  checker.judged = NO_NODE;
}
