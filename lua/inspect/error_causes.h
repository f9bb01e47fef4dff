// What the wording of a Lua error says about its cause.
#pragma once

#include "lua/inspect/findings.h"

// Follows a message of Lua 5.3's compiler, or of a function that stands in for one of 5.3's.
#define IN_LUA_53 " in LuaTeX, whose Lua is 5.3"
#define SYNTAX_OF_54 "a syntax error" IN_LUA_53

typedef struct {
  FindingKind kind;
  const char *fix; // NULL for the kind's own
} ErrorCause;

// FINDING_LUA_ERROR unless the message tells more.
ErrorCause error_cause(const char *message);
// For an error in the real engine, whose Lua knows nothing of 5.4. `code` is the line's text.
ErrorCause error_cause_in_luatex(const char *message, const char *code);
