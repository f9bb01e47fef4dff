// Properties: a Lua value for each node, which ends with the node and may follow its copies.
#pragma once

#include "lua/runtime/state.h"

// Copies are noted while the pool makes them, and get their properties once it is done.
ALWAYS_INLINE void properties_start_copy(Script *script) {
  script->notes_copies = script->properties && script->copies_properties;
  script->copies.count = 0;
}

void properties_give_to_copies(lua_State *lua);

ALWAYS_INLINE void properties_finish_copy(lua_State *lua) {
  script_of(lua)->notes_copies = false;
  if (script_of(lua)->copies.count) properties_give_to_copies(lua);
}
