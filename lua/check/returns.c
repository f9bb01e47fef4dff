// What a filter gives back.
#include "lua/check/checker.h"

const CallbackRule *callback_rule(const char *name) {
  const CallbackRule *const rule = luatex_callback_rule(name);
  return rule && rule < callback_rules + MODEL_CALLBACK_COUNT ? rule : NULL;
}

static Site return_site(const Checker *checker, const Frame *frame) {
  return checker->returned ? checker->returned : checker_filter_site(checker, frame->filter);
}

static bool refuse(Checker *checker, const Frame *frame, const char *what, const char *why) {
  Finding *const finding = checker_report(checker, FINDING_BAD_RETURN, return_site(checker, frame),
                                          NO_NODE, SAYS_RETURN, what, why);
  if (finding && checker->returned)
    finding_relate(finding, checker_filter_site(checker, frame->filter), "the filter starts here");
  return false;
}

static bool is_in_list(const Pool *pool, Node list, Node node) {
  for (uint32_t steps = pool->high_water; is_list_node(pool, list) && steps; steps--) {
    if (list == node) return true;
    list = node_next(pool, list);
  }
  return false;
}

// For a result that is no node.
static bool check_value(Checker *checker, lua_State *lua, const Frame *frame, int index) {
  const Engine *const engine = checker->script->engine;
  if (frame->rule->returns == RETURNS_BOX && lua_isnoneornil(lua, index) &&
      (checker->script->edits != frame->edits ||
       is_in_list(checker->pool, engine->contributions.head, frame->list)))
    return true;
  const BadReturn bad = bad_return_of(frame->rule, lua, index, any_node_at(lua, index));
  return !bad.what || refuse(checker, frame, bad.what, bad.why);
}

// For a sound list that goes into a vertical one.
static bool check_vertical(Checker *checker, const Frame *frame, Node list) {
  const Pool *const pool = checker->pool;
  bool has_line = false;
  for (Node node = list; node; node = node_next(pool, node)) {
    const NodeType type = node_type(pool, node);
    if (type == NODE_GLYPH || type == NODE_DISC) return refuse(checker, frame, RETURNED_CHARACTERS);
    has_line |= type == NODE_HLIST;
  }
  return has_line || frame->rule->returns != RETURNS_LINES ||
         refuse(checker, frame, RETURNED_NO_LINE);
}

// No link is overwritten when a filter drops the head of its list. The write that cleared the next
// node's back link is to blame, or else the filter.
static void note_dropped_heads(Checker *checker, const Frame *frame) {
  const Pool *const pool = checker->pool;
  uint64_t earlier = 0;
  for (Node head = frame->list;
       is_list_node(pool, head) && mark_of(checker, head)->stamp != checker->stamp;) {
    const Node next = node_next(pool, head);
    const LinkWrite cut = next ? trace_of(checker, next)->prev : (LinkWrite){0};
    const bool is_cut = cut.old == head && cut.serial > earlier;
    if (earlier && !is_cut) return;
    const Site site = is_cut ? cut.site : return_site(checker, frame);
    Trace *const trace = trace_edit(checker, head);
    if (earlier) trace->placed = earlier;
    trace->unlinked = (LinkWrite){++checker->serial, site, NO_NODE};
    if (!trace->made) trace->moment = checker_moment(checker);
    if (!is_cut) return;
    earlier = cut.serial;
    head = next;
  }
}

bool returns_check(Checker *checker, lua_State *lua, const Frame *frame, Node *kept) {
  const CallbackRule *const rule = frame->rule;
  const int index = frame->call->argument_count + 2;
  const bool is_node = rule->returns != RETURNS_NOTHING && is_userdata_node(lua, index);
  if (rule->returns != RETURNS_NOTHING && !is_node && !check_value(checker, lua, frame, index))
    return false;
  if (frame_is_for(frame, " new_graf ") && lua_type(lua, index) > LUA_TBOOLEAN)
    refuse(checker, frame, RETURNED_NO_BOOLEAN);
  const Node result = is_node ? (Node)api_handle((Api){lua, false}, index) : NO_NODE;
  if (is_node && pool_is_live(checker->pool, result) && !is_list_node(checker->pool, result))
    return refuse(checker, frame, RETURNED_ATTRIBUTE, NOT_A_LIST);
  if (is_node && result >= checker->pool->high_water)
    return refuse(checker, frame, RETURNED_NUMBER, NOT_A_LIST);

  const bool is_replaced = is_node ? rule->returns != RETURNS_EXTRA : rule->returns == RETURNS_BOX;
  const Node list = *kept = is_replaced ? result : frame->list;
  if (list == frame->list && checker->script->edits == frame->edits &&
      !(is_node && rule->returns != RETURNS_LIST && rule->returns != RETURNS_BOX))
    return true;
  const bool is_broken = is_node && rule->returns == RETURNS_LINES;
  if (!lists_check(checker, frame, list, is_broken ? DISCS_NO_SPACE : rule->discs)) return false;
  if (list != frame->list) note_dropped_heads(checker, frame);
  // tsbench can go on after this, though LuaTeX cannot.
  if (is_node && rule->returns == RETURNS_LIST && rule->discs == DISCS_BREAKABLE &&
      list != frame->list && node_type(checker->pool, list) != NODE_LOCAL_PAR &&
      !(checker->script->lua_hooks >> HOOK_LINEBREAK & 1) &&
      checker_first_refuses(checker, REFUSED_NO_LOCAL_PAR, list))
    refuse(checker, frame, RETURNED_NO_LOCAL_PAR);
  if (!is_replaced && result) return lists_check(checker, frame, result, DISCS_NO_SPACE);
  const bool is_vertical = rule->is_vertical && (is_broken || rule->returns != RETURNS_LINES);
  return !is_vertical || check_vertical(checker, frame, list);
}
