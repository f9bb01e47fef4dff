// Knows which Lua code is running, and has its lists checked as it ends.
#include "probe/check/checker.h"
#include "probe/filters.h"
#include "probe/lua_stack.h"

// The numbers after those of filters stand for luatexbase's loops.
static WatchedFilter watched[FILTER_LIMIT + DISPATCHER_LIMIT];
static bool is_registered[CALLBACK_RULE_COUNT];

const WatchedFilter *watched_filter(uint32_t filter) {
  return &watched[filter];
}

static Activity *begin(void) {
  if (!checker.depth) checker.roots.count = checker.suspicions.count = 0;
  Activity *const activity = &checker.activities[checker.depth];
  *activity = (Activity){.first_serial = ++checker.serial,
                         .edits = checker.edits,
                         .first_root = checker.roots.count,
                         .first_suspicion = checker.suspicions.count};
  checker.depth++;
  hold_freed_nodes();
  return activity;
}

Activity *activity_needed(void) {
  if (LIKELY(checker.depth)) return current_activity();
  checker_set_hook(checker.lua, lua_gethookmask(checker.lua) | LUA_MASKRET);
  return begin();
}

void activity_add_root(Node node, RootKind kind) {
  enum { LOOKED_AT = 8 };
  const size_t first = activity_needed()->first_root, count = checker.roots.count;
  for (size_t index = count; index > first && index + LOOKED_AT > count; index--)
    if (checker.roots.items[index - 1].node == node && checker.roots.items[index - 1].kind == kind)
      return;
  checker_require(ARRAY_PUSH(&checker.roots, (Root){node, kind}));
}

static void end(const Activity *activity) {
  checker.roots.count = activity->first_root;
  checker.suspicions.count = activity->first_suspicion;
  checker.depth = (size_t)(activity - checker.activities);
}

void activities_settle(lua_State *lua) {
  if (!checker.depth || !checker.is_watching || checker.activities->watched) return;
  checker.depth = 1;
  if (checker.edits != checker.activities->edits) lists_check(lua, checker.activities, NO_NODE);
  end(checker.activities);
}

static Activity *enter(lua_State *lua, uint32_t filter) {
  const CallbackRule *const rule = watched[filter].rule;
  Activity *const activity = begin();
  activity->watched = &watched[filter];
  activity->filter = filter < FILTER_LIMIT ? filter : 0;
  if (!rule) return activity;
  failures_restart_clock();
  activity->is_at_end = lua_type(lua, 1) == LUA_TSTRING && !strcmp(lua_tostring(lua, 1), "end");
  activity->has_row = lua_type(lua, 2) == LUA_TSTRING && !strcmp(lua_tostring(lua, 2), "fin_row");
  if (!rule->list_argument && is_userdata_node(lua, 1))
    activity_add_root(node_at(lua, 1), ROOT_LENT);
  if (!rule->list_argument || !is_userdata_node(lua, rule->list_argument)) return activity;
  const Node list = node_at(lua, rule->list_argument);
  if (!node_is_sound(list)) return activity;
  activity->list = list;
  activity->tail = is_userdata_node(lua, 2) ? node_at(lua, 2) : NO_NODE;
  const Node first = node_type(list) == NODE_TEMP ? node_next(list) : list;
  activity->starts_paragraph = node_is_sound(first) && node_type(first) == NODE_LOCAL_PAR;
  return activity;
}

// The call's record outlasts the call, until the next one.
static Site return_site(lua_State *lua, const Prototype *prototype) {
  const Call *const ended = ((const Thread *)lua)->call->next;
  if (!prototype || !ended || ended->next_instruction <= prototype->instructions ||
      ended->next_instruction > prototype->instructions + prototype->instruction_count)
    return NO_SITE;
  return site_at(prototype, ended->next_instruction);
}

// The stack has the message handler, the function, and then what that returned.
enum { HANDLER = 1, FUNCTION = 2 };

static int leave(lua_State *lua, int status, lua_KContext depth) {
  Activity *const activity = &checker.activities[depth];
  const Prototype *const prototype =
      lua_iscfunction(lua, FUNCTION) ? NULL
                                     : ((const Closure *)lua_topointer(lua, FUNCTION))->prototype;
  const Site returned = return_site(lua, prototype);
  lua_rotate(lua, HANDLER, -FUNCTION);
  lua_pop(lua, FUNCTION);
  const bool has_failed = status != LUA_OK && status != LUA_YIELD;
  if (checker.is_watching && checker.depth > (size_t)depth && lua_checkstack(lua, LUA_MINSTACK)) {
    checker.depth = (size_t)depth + 1;
    if (has_failed && status != LUA_ERRRUN) failures_report_unhandled(lua);
    const bool has_edited = checker.edits != activity->edits;
    if (activity->filter && rule_of(activity) && !has_failed)
      returns_check(lua, activity, (Touch){returned, 0});
    else if (activity->filter && has_edited)
      lists_check(lua, activity, has_failed && node_is_sound(activity->list) ? activity->list : 0);
    if (activity->watched->is_called_by_engine && rule_of(activity) && !has_failed)
      readers_judge(lua, activity, is_userdata_node(lua, 1) ? node_at(lua, 1) : NO_NODE);
    end(activity);
  }
  if (has_failed) failures_rethrow(lua);
  return lua_gettop(lua);
}

static int run_filter(lua_State *lua, uint32_t filter) {
  const bool is_outermost = lua == checker.lua && !((const Thread *)lua)->call->previous->previous;
  if (is_outermost) activities_settle(lua);
  watched[filter].calls++;
  const bool is_followed = checker_wakes(lua) && checker.depth < ACTIVITY_LIMIT;
  const lua_KContext depth = is_followed ? enter(lua, filter) - checker.activities : ACTIVITY_LIMIT;
  const int arguments = lua_gettop(lua);
  lua_pushcfunction(lua, failures_on_error);
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushvalue(lua, -1);
  lua_rotate(lua, 1, FUNCTION + 1);
  return leave(lua, lua_pcallk(lua, arguments, LUA_MULTRET, HANDLER, depth, leave), depth);
}

static bool add_filter(uint32_t filter, const char *callback, bool is_called_by_engine) {
  watched[filter] = (WatchedFilter){luatex_callback_rule(callback), is_called_by_engine,
                                    !strcmp(callback, "define_font"), 0};
  return watched[filter].rule;
}

static void on_registering(const char *callback, bool has_function) {
  const CallbackRule *const rule = luatex_callback_rule(callback);
  checker_wakes(checker.lua);
  if (rule) is_registered[rule - callback_rules] = has_function;
}

bool engine_has_callback(const char *name) {
  return is_registered[luatex_callback_rule(name) - callback_rules];
}

void activities_start(void) {
  static const FilterWatcher watcher = {on_registering, add_filter, run_filter};
  filters_watch(&watcher);
}
