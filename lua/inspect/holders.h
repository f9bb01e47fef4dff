// Searches the Lua heap for nodes, as a conservative collector would: a direct node is just an
// integer. This is compiled for the model's Lua and for LuaTeX's.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Calls `visit` with each integer and userdata that Lua can still reach on top of the stack. It
// returns whether that is a node. The stack must hold the table of properties, and nothing else.
void each_value_held(lua_State *lua, bool (*visit)(lua_State *lua, void *context), void *context);

typedef bool IsUserdataNode(lua_State *lua, int index);
// Whether the function at a level of the stack has a table at hand with such a node among its keys.
bool frame_has_node_as_key(lua_State *lua, int level, IsUserdataNode *is_node);
