// The compiler of LuaTeX's Lua, 5.3.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Its functions, under other names: see CMakeLists.txt. Their signatures did not change in 5.4.
extern __typeof__(lua_tolstring) lua53_tolstring;
extern __typeof__(lua_topointer) lua53_topointer;
extern __typeof__(lua_close) lua53_close;

typedef struct {
  lua_State *state; // with the function or the error on its stack
  bool is_sound, lacks_memory;
} Compilation;

// False when memory runs out; else the caller ends the state with lua53_close.
bool compiler53_run(Compilation *compilation, const char *text, size_t length, const char *name);
