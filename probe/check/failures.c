// Lua errors, code that does not come back, and crashes.
#include "base/clock.h"
#include "base/strings.h"
#include "lua/inspect/holders.h"
#include "probe/check/checker.h"
#include "probe/lua_stack.h"
#include "probe/luatex.h"

#include <lauxlib.h>
#include <signal.h>

enum {
  SLOWER_THAN_FILTERS = 10, // other code may draw a picture, or read a book
  RUNAWAY_WORDS = 14000000, // two million glyphs
  LOOP_SEARCH_LINES = 20000,
  LOOP_SEARCH_NS = NS_PER_SECOND / 4,
  DEEPEST_FRAME = 200,
};

static struct {
  volatile bool is_fresh;
  uint64_t start_ns, words;
  double ring_seconds; // when to look for one next
  bool has_run_away;
  struct {
    uint64_t deadline_ns; // 0 until the search begins
    volatile bool is_late;
    uint32_t lines_seen, line;
    size_t depth;
    Site site;
  } loop;
  const void *rethrown;
  const char *engines_error; // the last that has been looked at
  lua_CFunction traceback;
} watch;

// An error may name the line of a caller. Moves past the position if it is that of a frame.
static Site take_position(lua_State *lua, const char **message) {
  const Call *call = ((const Thread *)lua)->call;
  for (int level = 0; call->previous && level < DEEPEST_FRAME; level++, call = call->previous) {
    const Prototype *const prototype = prototype_of(call);
    if (!prototype) continue;
    luaL_where(lua, level);
    const size_t length = lua_rawlen(lua, -1);
    const bool is_named = length && has_prefix(*message, lua_tostring(lua, -1));
    lua_pop(lua, 1);
    if (!is_named) continue;
    *message += length;
    return code_of(prototype)->is_plumbing ? NO_SITE : site_at(prototype, call->next_instruction);
  }
  return NO_SITE;
}

static int innermost_lua_level(lua_State *lua) {
  int level = 0;
  for (const Call *call = ((const Thread *)lua)->call; call->previous && !prototype_of(call);
       call = call->previous)
    level++;
  return level;
}

static void report_error(lua_State *lua) {
  if (!checker_wakes(lua) || !lua_checkstack(lua, LUA_MINSTACK)) return;
  const char *message = lua_type(lua, 1) == LUA_TSTRING ? lua_tostring(lua, 1) : "an error";
  const bool is_rethrown = watch.rethrown == ((const Thread *)lua)->call->function[1].object;
  watch.rethrown = NULL;
  if (is_rethrown) return;
  Touch touch = touch_now(lua);
  const Site named = take_position(lua, &message);
  if (named && named != touch.site) report_relate(touch.site, RELATION_RAISED);
  if (named) touch.site = named;
  const bool has_keys = strstr(message, "nil") &&
                        frame_has_node_as_key(lua, innermost_lua_level(lua), is_userdata_node);
  report(has_keys ? FINDING_NODE_AS_KEY : FINDING_LUA_ERROR, touch, NO_NODE, "%s", message);
}

int failures_on_error(lua_State *lua) {
  report_error(lua);
  lua_settop(lua, 1);
  return 1;
}

// Lua calls no handler for some errors, such as one in a finaliser.
void failures_report_unhandled(lua_State *lua) {
  if (lua_type(lua, -1) == LUA_TSTRING)
    report(FINDING_LUA_ERROR, (Touch){0}, NO_NODE, "%s", lua_tostring(lua, -1));
}

void failures_rethrow(lua_State *lua) {
  watch.rethrown = ((const Thread *)lua)->top[-1].object;
  lua_error(lua);
}

// The engine's handler for \directlua and its kin calls debug.traceback.
static int watch_traceback(lua_State *lua) {
  const Value *const caller = ((const Thread *)lua)->call->previous->function;
  if (lua_gettop(lua) && value_tag(caller) == TAG_C_FUNCTION &&
      engine_handles_errors_with(caller->function)) {
    report_error(lua);
    activities_settle(lua);
  }
  return watch.traceback(lua);
}

// No handler sees an error in compiling a \directlua.
void failures_notice_syntax_error(void) {
  const char *const message = luatex_lua_error();
  if (LIKELY(message == watch.engines_error)) return;
  watch.engines_error = message;
  const char *const text = has_prefix(message, "[\\") ? strstr(message, ": ") : NULL;
  if (text && strstr(text, " near ") && !strchr(text, '\n'))
    report_syntax_error(text + strlen(": "));
}

void failures_start(lua_State *lua) {
  const int top = lua_gettop(lua);
  lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  if (lua_getfield(lua, -1, "debug") == LUA_TTABLE) {
    lua_getfield(lua, -1, "traceback");
    watch.traceback = lua_tocfunction(lua, -1);
    lua_pushcfunction(lua, watch_traceback);
    if (watch.traceback) lua_setfield(lua, -3, "traceback");
  }
  lua_settop(lua, top);
}

void failures_restart_clock(void) {
  watch.is_fresh = true;
}

static double time_allowed(void) {
  return checker.timeout_seconds * (rule_of(current_activity()) ? 1 : SLOWER_THAN_FILTERS);
}

static _Noreturn void time_out(lua_State *lua) {
  lists_check_for_rings(NO_NODE);
  report(FINDING_TIMEOUT, (Touch){watch.loop.site ? watch.loop.site : site_running(lua), 0},
         NO_NODE,
         watch.has_run_away                             ? SAYS_RUNAWAY
         : checker.depth && current_activity()->watched ? SAYS_STILL_RUNNING
                                                        : SAYS_CODE_STILL_RUNNING,
         time_allowed());
  checker_stop();
}

// The loop that does not end is the outermost one still moving, and starts at its first line.
bool failures_on_hook(lua_State *lua) {
  if (LIKELY(!watch.loop.deadline_ns) || !checker.is_watching) return watch.loop.deadline_ns;
  const Call *const call = ((const Thread *)lua)->call;
  const Prototype *const prototype = prototype_of(call);
  if (!prototype || code_of(prototype)->is_plumbing) return true;
  size_t depth = 1;
  for (const Call *outer = call->previous; outer && depth < DEEPEST_FRAME; outer = outer->previous)
    depth++;
  // \directlua has one line, so its hook fires only where a loop's body starts again.
  const uint32_t instruction = instruction_before(prototype, call->next_instruction);
  const uint32_t line =
      code_of(prototype)->is_in_tex ? instruction : line_of(prototype, instruction);
  if (!watch.loop.site || depth < watch.loop.depth ||
      (depth == watch.loop.depth && line < watch.loop.line)) {
    watch.loop.site =
        site_at(prototype, call->next_instruction - (code_of(prototype)->is_in_tex &&
                                                     starts_for_body(prototype, instruction)));
    watch.loop.depth = depth;
    watch.loop.line = line;
  }
  if (++watch.loop.lines_seen == LOOP_SEARCH_LINES || watch.loop.is_late) time_out(lua);
  return true;
}

static bool is_defining_font(void) {
  for (size_t depth = 0; depth < checker.depth; depth++)
    if (checker.activities[depth].watched && checker.activities[depth].watched->defines_fonts)
      return true;
  return false;
}

// Memory goes fast when the loop makes nodes.
static uint64_t search_ns(void) {
  return watch.has_run_away ? LOOP_SEARCH_NS / 10 : LOOP_SEARCH_NS;
}

// This interrupts the engine, and goes further than reading only when the run is lost.
void failures_on_tick(void) {
  const uint64_t now_ns = thread_cpu_ns();
  lua_State *const lua = lua_running_thread();
  if (watch.loop.deadline_ns) {
    watch.loop.is_late = now_ns > watch.loop.deadline_ns;
    // The hook cannot end a loop in C.
    if (now_ns > watch.loop.deadline_ns + search_ns()) time_out(lua);
    return;
  }
  if (watch.is_fresh || !((const Thread *)lua)->call->previous || is_defining_font()) {
    watch.is_fresh = false;
    watch.start_ns = now_ns;
    watch.ring_seconds = checker.timeout_seconds;
    watch.words = node_memory_words_used();
    return;
  }
  const uint64_t scale = rule_of(current_activity()) ? 1 : SLOWER_THAN_FILTERS / 2;
  watch.has_run_away = node_memory_words_used() > watch.words + scale * RUNAWAY_WORDS;
  const double seconds = (double)(now_ns - watch.start_ns) / NS_PER_SECOND;
  // A ring is no slow work, so it needs no more patience than a filter gets.
  const bool may_look = seconds > watch.ring_seconds;
  if (may_look) watch.ring_seconds += checker.timeout_seconds;
  if (!watch.has_run_away && seconds < time_allowed() && !(may_look && lists_have_ring())) return;
  watch.loop.deadline_ns = now_ns + search_ns();
  checker_set_hook(lua, LUA_MASKLINE);
  checker_set_hook(checker.lua, LUA_MASKLINE);
}

void failures_on_crash(int signal) {
  lua_State *const lua = lua_running_thread();
  if (((const Thread *)lua)->call->previous)
    report(FINDING_CRASH, (Touch){site_running(lua), 0}, NO_NODE, SAYS_CRASH, strsignal(signal));
  else if (checker.last_edit.moment)
    report(FINDING_NOTE, checker.last_edit, NO_NODE, SAYS_LAST_EDIT);
}
