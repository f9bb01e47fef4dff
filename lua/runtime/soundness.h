// Checks lists that Lua may have changed, before code that trusts them walks them.
#pragma once

#include "lua/runtime/state.h"

typedef enum {
  CHECK_TOP,        // all but the contents of the list's own boxes: enough to measure or pack it
  CHECK_DEEP,       // everything
  CHECK_AND_RELINK, // everything, and back links are put right, as LuaTeX does after a callback
} CheckDepth;

// No node may be met twice between one start and the next.
void soundness_start(Script *script);
// Checks the list up to `end` and returns its last node. An unsound one fails through pool_fail.
Node soundness_check(Script *script, Node list, Node end, CheckDepth depth);
// Checks the lists that the engine holds, and finds their tails again.
void soundness_check_engine(Script *script);
// For a list that has just been checked, and is to be broken into lines.
void soundness_check_discs(const Script *script, Node list);
