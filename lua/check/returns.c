// What each of LuaTeX's callbacks is given, and what it must give back.
#include "lua/check/checker.h"

static const CallbackRule rules[] = {
    {"hyphenate", 1, RETURNS_NOTHING, DISCS_BREAKABLE, false, false},
    {"ligaturing", 1, RETURNS_NOTHING, DISCS_BREAKABLE, false, false},
    {"kerning", 1, RETURNS_NOTHING, DISCS_BREAKABLE, false, true},
    {"pre_linebreak_filter", 1, RETURNS_LIST, DISCS_BREAKABLE, false, true},
    {"linebreak_filter", 1, RETURNS_LINES, DISCS_BREAKABLE, true, false},
    {"hpack_quality", 3, RETURNS_EXTRA, DISCS_NO_SPACE, false, false},
    {"append_to_vlist_filter", 1, RETURNS_BOX, DISCS_NO_SPACE, true, false},
    {"post_linebreak_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, true, false},
    {"new_graf", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"insert_local_par", 0, RETURNS_NOTHING, DISCS_NO_SPACE, false, false},
    {"contribute_filter", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"buildpage_filter", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"pre_output_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, true, false},
    {"hpack_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, false, false},
    {"vpack_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, true, false},
    {"stop_run", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"wrapup_run", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
};

const CallbackRule *callback_rule(const char *name) {
  for (size_t index = 0; index < COUNT_OF(rules); index++)
    if (!strcmp(name, rules[index].name)) return &rules[index];
  return NULL;
}

static Site return_site(const Checker *checker, const Frame *frame) {
  return checker->returned ? checker->returned : checker_filter_site(checker, frame->filter);
}

static bool refuse(Checker *checker, const Frame *frame, const char *what, const char *why) {
  Finding *const finding = checker_report(checker, FINDING_BAD_RETURN, return_site(checker, frame),
                                          NO_NODE, "the filter returns %s, %s", what, why);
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
  const int type = lua_type(lua, index) == LUA_TNONE ? LUA_TNIL : lua_type(lua, index);
  const Returns returns = frame->rule->returns;
  if (type == LUA_TNUMBER && any_node_at(lua, index))
    return refuse(checker, frame, "a direct node", "which LuaTeX takes for a plain number");
  if (returns == RETURNS_LINES && type != LUA_TUSERDATA) return true;
  if (returns == RETURNS_EXTRA && type == LUA_TNIL) return true;
  if (returns == RETURNS_LIST && type == LUA_TNIL)
    return refuse(checker, frame, "nothing", "which loses the list");
  if (returns == RETURNS_LIST && type == LUA_TBOOLEAN)
    return lua_toboolean(lua, index) || frame->rule->discs != DISCS_BREAKABLE ||
           refuse(checker, frame, "false", "which frees the paragraph before it is broken");
  if (type != LUA_TNIL)
    return refuse(checker, frame, lua_pushfstring(lua, "a %s", lua_typename(lua, type)),
                  "not a node list");
  const bool is_dealt_with = checker->script->edits != frame->edits ||
                             is_in_list(checker->pool, engine->contributions.head, frame->list);
  return is_dealt_with || refuse(checker, frame, "nothing", "which loses the box");
}

// For a sound list that goes into a vertical one.
static bool check_vertical(Checker *checker, const Frame *frame, Node list) {
  const Pool *const pool = checker->pool;
  bool has_line = false;
  for (Node node = list; node; node = node_next(pool, node)) {
    const NodeType type = node_type(pool, node);
    if (type == NODE_GLYPH || type == NODE_DISC)
      return refuse(checker, frame, "characters", "where a vertical list of boxes belongs");
    has_line |= type == NODE_HLIST;
  }
  return has_line || frame->rule->returns != RETURNS_LINES ||
         refuse(checker, frame, "a list without a line", "which LuaTeX cannot append");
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
    refuse(checker, frame, "no boolean", "of which LuaTeX warns");
  const Node result = is_node ? (Node)api_handle((Api){lua, false}, index) : NO_NODE;
  if (is_node && pool_is_live(checker->pool, result) && !is_list_node(checker->pool, result))
    return refuse(checker, frame, "an attribute node", "not a node list");
  if (is_node && result >= checker->pool->high_water)
    return refuse(checker, frame, "a number made into a node", "not a node list");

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
    refuse(checker, frame, "a paragraph that does not start with its local_par",
           "which is fatal in LuaTeX's line breaker");
  if (!is_replaced && result) return lists_check(checker, frame, result, DISCS_NO_SPACE);
  const bool is_vertical = rule->is_vertical && (is_broken || rule->returns != RETURNS_LINES);
  return !is_vertical || check_vertical(checker, frame, list);
}
