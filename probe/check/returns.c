// What a filter gives back.
#include "probe/check/checker.h"

static void refuse_return(Touch returned, const char *what, const char *why) {
  report(FINDING_BAD_RETURN, returned, NO_NODE, SAYS_RETURN, what, why);
}

// For a result that is no node. False if it is refused.
static bool check_value(lua_State *lua, const Activity *activity, Touch returned) {
  const CallbackRule *const rule = rule_of(activity);
  const int type = lua_type(lua, 1) == LUA_TNONE ? LUA_TNIL : lua_type(lua, 1);
  // A filter may have freed its list, or a box may have been put somewhere else.
  if (type == LUA_TNIL && !rule->precedes_breaking &&
      (node_is_dead(activity->list) ||
       (rule->returns == RETURNS_BOX && checker.edits != activity->edits)))
    return true;
  const bool is_direct = node_at(lua, 1) >= node_memory.first && node_is_sound(node_at(lua, 1));
  const BadReturn bad = bad_return_of(rule, lua, 1, is_direct);
  if (bad.what) refuse_return(returned, bad.what, bad.why);
  return !bad.what;
}

// The run goes on as if the filter had handed its list back.
static void mend_result(lua_State *lua, const Activity *activity) {
  const Returns returns = rule_of(activity)->returns;
  const Node direct = lua_isinteger(lua, 1) ? node_at(lua, 1) : NO_NODE;
  const Node list = direct >= node_memory.first && node_is_sound(direct) ? direct : activity->list;
  const bool is_wanted = returns == RETURNS_LIST || list == direct;
  if (!is_wanted && returns == RETURNS_BOX) checker_stop();
  lua_settop(lua, 0);
  if (is_wanted) push_userdata_node(lua, list);
}

static void check_vertical(const Activity *activity, Node list, Touch returned) {
  bool has_line = false;
  for (Node node = list; node_is_sound(node); node = node_next(node)) {
    has_line |= node_type(node) == NODE_HLIST;
    if (node_type(node) != NODE_GLYPH && node_type(node) != NODE_DISC) continue;
    refuse_return(returned, RETURNED_CHARACTERS);
    checker_stop();
  }
  if (has_line || rule_of(activity)->returns != RETURNS_LINES) return;
  refuse_return(returned, RETURNED_NO_LINE);
  checker_stop();
}

// No link is overwritten when a filter drops the head of its list. The write that cleared the next
// node's back link is to blame, or else the return.
static void note_dropped_head(Node head, Touch returned) {
  if (!node_is_sound(head) || mark_of(head)->stamp == checker.stamp ||
      history_of(head)->debt.moment || history_of(head)->placed > current_activity()->first_serial)
    return;
  const Node next = node_next(head);
  const LinkWrite cut = node_is_in_memory(next) ? history_of(next)->prev : (LinkWrite){0};
  note_unlinking(head, cut.old == head && is_recent(cut) ? cut.touch : returned);
}

void returns_check(lua_State *lua, Activity *activity, Touch returned) {
  const CallbackRule *const rule = rule_of(activity);
  if (!strcmp(rule->name, "new_graf") && lua_type(lua, 1) > LUA_TBOOLEAN)
    refuse_return(returned, RETURNED_NO_BOOLEAN);
  const bool wants_result = rule->returns != RETURNS_NOTHING && activity->list;
  if (wants_result && !is_userdata_node(lua, 1) && !check_value(lua, activity, returned))
    mend_result(lua, activity);
  const Node result = wants_result && is_userdata_node(lua, 1) ? node_at(lua, 1) : NO_NODE;
  if (result && (!node_is_in_memory(result) || node_type(result) == NODE_ATTRIBUTE ||
                 node_type(result) == NODE_ATTRIBUTE_LIST)) {
    refuse_return(returned, node_is_in_memory(result) ? RETURNED_ATTRIBUTE : RETURNED_NUMBER,
                  NOT_A_LIST);
    checker_stop();
  }
  const bool is_gone = wants_result && !result && lua_isnoneornil(lua, 1) &&
                       (rule->returns == RETURNS_BOX || rule->returns == RETURNS_LIST);
  const Node list = result && rule->returns != RETURNS_EXTRA ? result
                    : is_gone                                ? NO_NODE
                                                             : activity->list;
  const bool is_broken = result && rule->returns == RETURNS_LINES;
  if (list == activity->list && checker.edits == activity->edits && !is_broken &&
      !(result && rule->returns == RETURNS_EXTRA))
    return;
  returned.moment = moment_now();
  if (result && node_is_dead(result)) {
    report_freed_in_list(result, returned);
    checker_stop();
  }
  if (result && rule->returns == RETURNS_EXTRA) activity_add_root(result, ROOT_GIVEN);
  lists_check(lua, activity, list);
  if (list != activity->list) {
    note_dropped_head(activity->list, returned);
    checker.new_head = list;
    checker.new_head_return = returned;
  }
  if (rule->is_vertical && (is_broken || rule->returns != RETURNS_LINES))
    check_vertical(activity, list, returned);
}
