// Functions that touch no node. Like Lua's own they are not counted as API calls, and lua/library
// adds each set to a table when it needs it.
#pragma once

#include <lauxlib.h>

// X(name): a file that defines NAME_helpers, which ends with an empty row.
#define HELPER_SETS(X) X(arithmetic) X(bit32) X(kpse) X(math) X(md5) X(random) X(sha2) X(string)

#define AS_HELPER_DECLARATION(name) extern const luaL_Reg name##_helpers[];
HELPER_SETS(AS_HELPER_DECLARATION)
