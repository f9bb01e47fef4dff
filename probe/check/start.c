// The checker's start and end, and its one hook.
#include "probe/check/check.h"

#include "probe/check/checker.h"
#include "probe/guard.h"
#include "probe/lua_stack.h"
#include "probe/luatex.h"
#include "probe/stream.h"

#include <stdlib.h>

enum { HISTORY_LIMIT = 1 << 23 };

Checker checker;

static struct {
  bool has_tried, has_closed;
  uint32_t pages;
} run;

static void report_extent(Extent extent) {
  const CheckedRecord record = {extent};
  STREAM_WRITE(RECORD_CHECKED, record);
}

void checker_stop(void) {
  checker.is_watching = false;
  samples_hold();
  report_extent(CHECKED_UNTIL_MISTAKE);
  engine_stop("the check has found a mistake that the run cannot survive");
}

void checker_require(bool has_memory) {
  if (LIKELY(has_memory && checker.history_count < HISTORY_LIMIT)) return;
  checker.is_watching = false;
  engine_stop("the check has run out of memory");
}

static void on_hook(lua_State *lua, lua_Debug *event) {
  if (failures_on_hook(lua)) return;
  // The sooner, the fewer nodes are made where they cannot be held back.
  if (UNLIKELY(!run.has_tried)) checker_wakes(lua);
  const Call *const call = ((const Thread *)lua)->call;
  if (event->event == LUA_HOOKRET && lua == checker.lua && !call->previous->previous) {
    checker_set_hook(lua, 0);
    activities_settle(lua);
    return;
  }
  const int old = lua_gethookmask(lua) & ~LUA_MASKCALL,
            counting = coverage_on_hook(lua, event->event);
  // Once covered code is on the stack, any return may lead back into it.
  const int mask = counting | (counting ? LUA_MASKRET : old & LUA_MASKRET);
  if (mask != old) checker_set_hook(lua, mask);
}

void checker_set_hook(lua_State *lua, int mask) {
  lua_sethook(lua, on_hook, mask | LUA_MASKCALL, 1);
}

bool checker_wakes(lua_State *lua) {
  if (LIKELY(run.has_tried) || !luatex_is_running()) return checker.is_watching;
  run.has_tried = true;
  if (node_memory_will_be_dumped()) return false;
  samples_hold();
  checker.is_watching = lua_checkstack(lua, LUA_MINSTACK) && node_memory_start(lua);
  if (checker.is_watching)
    engine_watch_pages(back_end_judge);
  else
    report_extent(CHECKED_NOTHING);
  samples_release();
  return checker.is_watching;
}

// Lua finalises in the reverse order of making, so all that packages free that way is free by now.
static int on_closing(lua_State *lua) {
  run.has_closed = true;
  lua_sethook(lua, NULL, 0, 0);
  if (checker.is_watching && engine_has_failed())
    calls_report_fatal(lua, ((const Thread *)lua)->call->previous);
  if (engine_has_failed() || ((const Thread *)lua)->call->previous->previous) return 0;
  samples_hold();
  if (checker.is_watching) leaks_find(lua);
  if (checker.is_watching || !run.has_tried || node_memory_will_be_dumped())
    report_extent(node_memory_will_be_dumped() ? CHECKED_NO_FORMAT : CHECKED_ALL);
  checker.is_watching = false;
  samples_release();
  return 0;
}

static void watch_closing(lua_State *lua) {
  lua_newtable(lua);
  lua_newtable(lua);
  lua_pushcfunction(lua, on_closing);
  lua_setfield(lua, -2, "__gc");
  lua_setmetatable(lua, -2);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &checker);
}

bool check_start(lua_State *lua, const char *settings) {
  char *paths = NULL;
  checker.lua = lua;
  checker.timeout_seconds = (double)strtoull(settings, &paths, 10) / 1000;
  checker.marks = sparse_table(NODE_LIMIT / 2 * sizeof *checker.marks);
  checker.histories = sparse_table((HISTORY_LIMIT + 1) * sizeof *checker.histories);
  if (!checker.marks || !checker.histories || !ARRAY_PUSH(&checker.moments, (Moment){0}) ||
      !lua_checkstack(lua, LUA_MINSTACK) || !node_memory_find(lua) || !calls_start(lua))
    return false;
  code_start(paths);
  report_extent(CHECKED_SO_FAR);
  activities_start();
  failures_start(lua);
  watch_closing(lua);
  checker_set_hook(lua, 0);
  return true;
}

static void look_at_clock(void *unused) {
  (void)unused;
  failures_on_tick();
}

void check_on_tick(void) {
  if (checker.is_watching && !run.has_closed) guarded(look_at_clock, NULL);
}

void check_on_open(void) {
  failures_restart_clock();
}

void check_on_compile(void) {
  failures_notice_syntax_error();
}

void check_between_commands(void) {
  failures_notice_syntax_error();
  if (!checker_wakes(checker.lua) || run.pages == luatex_pages()) return;
  // Or the page's nodes would be used again long before the next filter runs.
  run.pages = luatex_pages();
  hold_freed_nodes();
}

static void report_sudden_end(void *signal) {
  if (*(int *)signal)
    failures_on_crash(*(int *)signal);
  else
    calls_report_fatal(lua_running_thread(), ((const Thread *)lua_running_thread())->call);
}

void check_end(int signal) {
  if (!signal) failures_notice_syntax_error();
  if (checker.is_watching && !run.has_closed) guarded(report_sudden_end, &signal);
  coverage_report();
}
