// Finds each function that is registered for a callback, directly or through luatexbase, and puts
// a C closure around it, which counts its calls and marks it in a stack.
#pragma once

#include <lua.h>

void filters_start(lua_State *lua);
// What those closures run.
int filter_run(lua_State *lua);
// Writes the counts that have changed. Samples must be held back.
void filters_report_calls(void);
