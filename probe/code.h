// Tells tsbench what it needs to name the addresses in samples, which would take too long here.
#pragma once

#include <lua.h>

void code_report_objects(void);
// The C functions of Lua's libraries and metatables, and those of its collector.
void code_report_lua(lua_State *lua);
