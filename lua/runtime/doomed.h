// Lists that Lua has freed last a little longer: until some more are, or the callback ends.
// LuaTeX leaves a freed node's fields as they were, and published plugins read them.
#pragma once

#include "lua/runtime/state.h"

// Frees the list, soon. Under a checker, which is to report such reads, it goes at once.
void doomed_add(lua_State *lua, Node list);
void doomed_free_all(lua_State *lua);
