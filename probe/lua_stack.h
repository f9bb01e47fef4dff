// Lua's side of a stack, read from Lua 5.3's own memory. A hook would fire
// too late to have the right line, and not at all in a coroutine.
#pragma once

#include "probe/lua53.h"
#include "probe/stack.h"

#include <lua.h>
#include <stdbool.h>

// Checks what the rest assumes, on a state of its own.
bool lua_stack_is_understood(void);
// From now on each function that is compiled notes what TeX was doing, after a call of `on_compile`
// with samples held back. A C closure of `filter_runner` stands for the filter whose number is its
// last upvalue.
void lua_stack_start(lua_State *lua, void (*on_compile)(void), lua_CFunction filter_runner);

typedef struct {
  uint32_t id, ordinal; // as in its FunctionRecord; the id is 0 until that is written
  Place macro, reading;
  uint32_t code; // the checker's
} PrototypeNotes;

// NULL for a function that was compiled before the start.
PrototypeNotes *lua_notes(const Prototype *prototype);
// Of the function that was last compiled, or failed to be.
const PrototypeNotes *lua_latest_notes(void);
// The coroutine that is running, or else the main thread.
lua_State *lua_running_thread(void);

// These need samples held back, and give nothing before the start.
void lua_stack_gather(Stack *stack);
// The number of the function at a stack index; 0 for one in C.
uint32_t lua_function_id(lua_State *lua, int index);
uint32_t lua_prototype_id(const Prototype *prototype);
