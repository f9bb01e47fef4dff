// Lua errors, and filters that do not come back.
#include "base/clock.h"
#include "lua/check/checker.h"
#include "lua/inspect/error_causes.h"
#include "lua/inspect/holders.h"

#include <limits.h>
#include <stdlib.h>

enum {
  LOOP_SEARCH_LINES = 20000,
  FEWEST_SEARCHED_LINES = 16,
  LIST_ARGUMENTS = 3,
  RUNAWAY_NODES = 2000000
};

// A hook on returns slows Lua, so it names the line of a bad return only early in a run.
static void set_resting_hook(const Checker *checker, lua_State *lua) {
  if (lua == checker->script->main)
    lua_sethook(lua, checker->returns_left ? on_lua_hook : NULL, LUA_MASKRET, 0);
}

void clock_start(Checker *checker, lua_State *lua, double seconds) {
  checker->deadline_ns = clock_ns() + (uint64_t)(seconds * NS_PER_SECOND);
  checker->node_limit = pool_live_nodes(checker->pool) + RUNAWAY_NODES;
  checker->ticker.lua = checker->script->main;
  if (!checker->is_loading) set_resting_hook(checker, lua);
}

void clock_note_birth(Checker *checker) {
  if (checker->has_run_away || pool_live_nodes(checker->pool) <= checker->node_limit) return;
  checker->has_run_away = true;
  checker->deadline_ns = clock_ns();
}

void clock_stop(Checker *checker, lua_State *lua) {
  checker->ticker.lua = NULL;
  checker->loop.lines_seen = 0;
  checker->has_run_away = false;
  if (lua == checker->script->main) lua_sethook(lua, NULL, 0, 0);
}

static int stack_depth(lua_State *lua) {
  enum { DEEPEST = 200 }; // each level takes longer to reach
  lua_Debug frame;
  int depth = 0;
  while (depth < DEEPEST && lua_getstack(lua, depth, &frame)) depth++;
  return depth;
}

// The loop that does not end is the outermost one still moving, and starts at its first line.
static void search_for_loop(Checker *checker, lua_State *lua) {
  Sites *const sites = &checker->report->findings.sites;
  const Site site = sites_running(sites, lua);
  const int depth = stack_depth(lua);
  const Site known = checker->loop.lines_seen++ ? checker->loop.site : NO_SITE;
  if (site && (!known || depth < checker->loop.depth ||
               (depth == checker->loop.depth &&
                sites_line(sites, site)->line < sites_line(sites, known)->line))) {
    checker->loop.site = site;
    checker->loop.depth = depth;
  }
}

static noreturn void time_out(Checker *checker, lua_State *lua) {
  const Frame *const frame = checker_frame(checker);
  if (!checker->is_stopped && (!frame || lists_check_unfinished(checker, frame->list, DISCS_ANY)) &&
      lists_check_for_rings(checker))
    checker_report(checker, FINDING_TIMEOUT, checker->loop.site, NO_NODE,
                   checker->has_run_away ? SAYS_RUNAWAY
                   : checker->is_loading ? "the plugin does not finish loading, with --timeout %g"
                                         : SAYS_STILL_RUNNING,
                   checker->options->timeout_seconds);
  checker->is_stopped = checker->has_timed_out = true;
  // The hook stays, so that the error outlasts any pcall.
  lua_sethook(checker->script->main, on_lua_hook, LUA_MASKCOUNT, 1);
  api_fail(lua, "out of time");
}

static void note_return(Checker *checker, lua_State *lua, lua_Debug *event) {
  if (!checker->returns_left || !--checker->returns_left) {
    checker->returned = NO_SITE;
    return;
  }
  lua_getinfo(lua, "l", event);
  if (event->currentline < 0) return;
  lua_getinfo(lua, "S", event);
  if (plugin_file(event))
    checker->returned =
        sites_add(&checker->report->findings.sites, plugin_file(event), event->currentline);
}

void on_lua_hook(lua_State *lua, lua_Debug *event) {
  if (!script_of(lua)->watcher) return;
  Checker *const checker = checker_of(lua);
  if (checker->has_timed_out) time_out(checker, lua);
  if (event->event == LUA_HOOKRET) {
    note_return(checker, lua, event);
    // A tick that fell in a C function must last until the next instruction.
    if (!checker->returns_left && !checker->ticker.ticks) set_resting_hook(checker, lua);
    return;
  }
  const bool is_ticked = checker->ticker.ticks || checker->loop.lines_seen;
  checker->ticker.ticks = 0;
  const uint64_t now_ns = is_ticked && checker->ticker.lua ? clock_ns() : 0;
  if (now_ns <= checker->deadline_ns) {
    set_resting_hook(checker, lua);
    return;
  }
  lua_sethook(lua, on_lua_hook, LUA_MASKLINE, 0);
  search_for_loop(checker, lua);
  // However slow its lines are, the loop gets a few of them.
  const bool is_late = now_ns > checker->deadline_ns + NS_PER_SECOND / 4;
  if (checker->loop.lines_seen >= (is_late ? FEWEST_SEARCHED_LINES : LOOP_SEARCH_LINES))
    time_out(checker, lua);
}

// When the API refuses a list, finds out why: in the filter's own list or in the call's arguments.
static bool finds_corruption(Checker *checker, lua_State *lua, const char *message) {
  const bool is_about_discs = strstr(message, "a discretionary may hold only");
  if (!is_about_discs && !strstr(message, "corrupt node list")) return false;
  const DiscRule discs = is_about_discs ? DISCS_BREAKABLE : DISCS_ANY;
  const Frame *const frame = checker_frame(checker);
  if (frame && !lists_check_unfinished(checker, frame->list, discs)) return true;
  lua_Debug call;
  if (!lua_getstack(lua, 1, &call) || !lua_checkstack(lua, 1)) return false;
  for (int index = 1; index <= LIST_ARGUMENTS && lua_getlocal(lua, &call, index); index++) {
    const Node list = any_node_at(lua, -1);
    lua_pop(lua, 1);
    if (!lists_check_unfinished(checker, list, discs)) return true;
  }
  return false;
}

// The API refuses to relink an attribute list, which LuaTeX would allow.
static bool finds_shared_relinking(Checker *checker, lua_State *lua, const char *message) {
  lua_Debug call;
  if (!strstr(message, "attribute") || !lua_getstack(lua, 1, &call) || !lua_checkstack(lua, 1) ||
      !lua_getlocal(lua, &call, 1))
    return false;
  const uint64_t handle = api_handle((Api){lua, !is_userdata_node(lua, -1)}, -1);
  lua_pop(lua, 1);
  return pool_is_live(checker->pool, handle) && !is_list_node(checker->pool, handle) &&
         (strstr(message, "set field next") || strstr(message, "cannot be linked")) &&
         report_if_shared(checker, (Node)handle);
}

// A message may start with a position, whose file name Lua shortens. Moves past it, and returns
// the site that it names.
static Site take_position(Checker *checker, lua_State *lua, const char **message) {
  Sites *const sites = &checker->report->findings.sites;
  const char *colon = strchr(*message, ':');
  char *end = NULL;
  long line = 0;
  for (; colon; colon = strchr(colon + 1, ':')) {
    line = strtol(colon + 1, &end, 10);
    if (end > colon + 1 && !strncmp(end, ": ", 2)) break;
  }
  char file[PATH_MAX];
  const ptrdiff_t longest = strstr(*message, SYNTAX_OF_54) ? PATH_MAX : LUA_IDSIZE;
  if (!colon || colon - *message >= longest || **message == '[') return NO_SITE;
  snprintf(file, sizeof file, "%.*s", (int)(colon - *message), *message);
  *message = end + 2;
  lua_Debug frame;
  for (int level = 0; level < stack_depth(lua) && lua_getstack(lua, level, &frame); level++)
    if (lua_getinfo(lua, "S", &frame) && plugin_file(&frame) && !strcmp(frame.short_src, file))
      return sites_add(sites, plugin_file(&frame), (int)line);
  const bool is_shortened = !strncmp(file, "...", 3);
  const char *const path = checker->loading_path;
  return sites_add(sites, is_shortened && path && strstr(path, file + 3) ? path : file, (int)line);
}

static bool is_node(lua_State *lua, int index) {
  return is_userdata_node(lua, index);
}

static bool holds_node_as_key(lua_State *lua) {
  lua_Debug frame;
  int level = 0;
  while (lua_getstack(lua, level, &frame) && lua_getinfo(lua, "S", &frame) && !plugin_file(&frame))
    level++;
  return frame_has_node_as_key(lua, level, is_node);
}

static void on_failing(void *context, lua_State *lua) {
  Checker *const checker = context;
  const char *message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an error";
  if (checker->is_stopped || !checker->script) return; // before `opened`, no plugin is to blame
  checker->is_stopped = true;
  const char *const colon = strrchr(message, ':');
  checker->report->findings.failed |=
      !strcmp(colon ? colon + 1 + (colon[1] == ' ') : message, "out of memory");
  if (finds_corruption(checker, lua, message) || finds_shared_relinking(checker, lua, message))
    return;
  const Site running = sites_running(&checker->report->findings.sites, lua);
  Site named = take_position(checker, lua, &message);
  // `require` puts its own line before the compiler's.
  const Site compiled =
      strstr(message, SYNTAX_OF_54) ? take_position(checker, lua, &message) : NO_SITE;
  if (compiled) named = compiled;
  ErrorCause cause = error_cause(message);
  if (cause.kind == FINDING_LUA_ERROR && strstr(message, "nil") && holds_node_as_key(lua))
    cause.kind = FINDING_NODE_AS_KEY;
  const Moment moment = checker_moment(checker);
  const Site site = named ? named : running ? running : checker_filter_site(checker, moment.filter);
  Finding *const finding =
      findings_add_with_fix(&checker->report->findings, cause.kind, site, cause.fix);
  if (!finding) return;
  buffer_format(&finding->message, "%.*s%s", (int)strcspn(message, "\n"), message,
                cause.kind == FINDING_NODE_AS_KEY ? SAYS_NODE_AS_KEY : "");
  if (named && running != named) finding_relate(finding, running, "raised here");
  checker_place(checker, finding, moment);
}

void watch_failures(Watcher *watcher) {
  watcher->failing = on_failing;
}
