// Interrupts Lua at a steady rate. A timer's signal sets a hook, so Lua runs at full speed between
// ticks. Only one ticker may run in a process at a time.
#pragma once

#include "base/error.h"

#include <lua.h>
#include <signal.h>
#include <stdint.h>
#include <time.h>

typedef struct {
  lua_Hook hook; // called soon after a tick; in a coroutine, also every so often without one
  int mask;
  lua_State *volatile lua;     // the main thread while ticks are wanted, else NULL
  volatile sig_atomic_t ticks; // that the hook has not taken yet
  timer_t timer;
  struct sigaction outer;
  bool is_running;
} Ticker;

// The ticker must not move while it runs.
bool ticker_start(Ticker *ticker, uint64_t interval_ns, Error *error);
void ticker_stop(Ticker *ticker);
// A signal cannot know which coroutine is running, so each new one gets a hook that polls.
void ticker_watch_coroutines(Ticker *ticker, lua_State *lua);
