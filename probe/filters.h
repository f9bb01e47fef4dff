// Finds each function that is registered for a callback, directly or through luatexbase, and puts
// a C closure around it, which counts its calls and marks it in a stack.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

enum { FILTER_LIMIT = 1 << 12 }; // distinct ones; any more run uncounted
// luatexbase's own function for a callback is numbered from FILTER_LIMIT.
enum { DISPATCHER_LIMIT = 64 };

typedef struct {
  void (*registering)(const char *callback, bool has_function);
  // Returns whether a function of luatexbase's is to get a closure too.
  bool (*adding)(uint32_t filter, const char *callback, bool is_called_by_engine);
  // Makes each call. The function is the closure's first upvalue.
  int (*run)(lua_State *lua, uint32_t filter);
} FilterWatcher;

void filters_watch(const FilterWatcher *watcher);
void filters_start(lua_State *lua);
// What those closures run.
int filter_run(lua_State *lua);
// Writes the counts that have changed. Samples must be held back.
void filters_report_calls(void);
