#include "lua/inspect/ticker.h"

#include "base/clock.h"

#include <errno.h>
#include <lauxlib.h>
#include <lualib.h>
#include <string.h>
#include <unistd.h>

#define TICK_SIGNAL SIGRTMIN
enum { POLL_INSTRUCTIONS = 200 };

// lua_sethook is the one function that Lua allows in a signal handler.
static void on_signal(int number, siginfo_t *information, void *context) {
  (void)number;
  (void)context;
  if (information->si_code != SI_TIMER) return;
  Ticker *const ticker = information->si_value.sival_ptr;
  lua_State *const lua = ticker->lua;
  if (!lua) return;
  ticker->ticks++;
  lua_sethook(lua, ticker->hook, ticker->mask, 1);
}

bool ticker_start(Ticker *ticker, uint64_t interval_ns, Error *error) {
  struct sigevent event = {
      .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK_SIGNAL, .sigev_value.sival_ptr = ticker};
  event._sigev_un._tid = gettid(); // sigevent(7) calls it sigev_notify_thread_id
  if (timer_create(CLOCK_MONOTONIC, &event, &ticker->timer) != 0)
    return error_set(error, "cannot make a timer: %s", strerror(errno));
  const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
  sigaction(TICK_SIGNAL, &action, &ticker->outer);
  const struct timespec interval = {(time_t)(interval_ns / NS_PER_SECOND),
                                    (long)(interval_ns % NS_PER_SECOND)};
  timer_settime(ticker->timer, 0, &(struct itimerspec){interval, interval}, NULL);
  ticker->is_running = true;
  return true;
}

void ticker_stop(Ticker *ticker) {
  ticker->lua = NULL;
  if (!ticker->is_running) return;
  timer_delete(ticker->timer);
  sigaction(TICK_SIGNAL, &ticker->outer, NULL);
  ticker->is_running = false;
}

// The upvalues are coroutine.create or coroutine.wrap, and the ticker.
static int make_polling_coroutine(lua_State *lua) {
  const Ticker *const ticker = lua_touserdata(lua, lua_upvalueindex(2));
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, lua_gettop(lua) - 1, 1);
  // What wrap returns holds the coroutine as an upvalue.
  for (int index = 1; !lua_isthread(lua, -1); index++) {
    lua_settop(lua, 1);
    if (!lua_getupvalue(lua, 1, index)) break;
  }
  if (lua_isthread(lua, -1))
    lua_sethook(lua_tothread(lua, -1), ticker->hook, LUA_MASKCOUNT, POLL_INSTRUCTIONS);
  lua_settop(lua, 1);
  return 1;
}

void ticker_watch_coroutines(Ticker *ticker, lua_State *lua) {
  static const char *const makers[] = {"create", "wrap"};
  lua_getglobal(lua, LUA_COLIBNAME);
  for (size_t index = 0; index < sizeof makers / sizeof *makers; index++) {
    lua_getfield(lua, -1, makers[index]);
    lua_pushlightuserdata(lua, ticker);
    lua_pushcclosure(lua, make_polling_coroutine, 2);
    lua_setfield(lua, -2, makers[index]);
  }
  lua_pop(lua, 1);
}
