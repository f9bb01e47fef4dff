// The checker, as the rest of the probe sees it.
#pragma once

#include <lua.h>
#include <stdbool.h>

// `settings` is the value of PROBE_CHECK_VARIABLE. False if it cannot check.
bool check_start(lua_State *lua, const char *settings);
void check_on_tick(void);
void check_on_open(void);
void check_on_compile(void);
// As each definition begins.
void check_between_commands(void);
// Samples must be held back.
void check_end(int signal);
