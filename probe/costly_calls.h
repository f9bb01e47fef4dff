// Reports each call that forces a collection or compiles code inside a filter.
#pragma once

#include <lua.h>

void costly_calls_start(lua_State *lua);
