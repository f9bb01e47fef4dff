// What each of LuaTeX's callbacks for nodes is given, and what it must give back. This is compiled
// for the model's Lua and for LuaTeX's.
#pragma once

#include "nodes/types.h"

#include <lua.h>

typedef enum { RETURNS_NOTHING, RETURNS_LIST, RETURNS_LINES, RETURNS_BOX, RETURNS_EXTRA } Returns;
typedef enum { DISCS_ANY, DISCS_NO_SPACE, DISCS_BREAKABLE } DiscRule;

// What LuaTeX asks of a callback.
typedef struct {
  const char *name;
  int list_argument; // from 1; 0 for none
  Returns returns;
  DiscRule discs;
  bool is_vertical;
  bool precedes_breaking; // no built-in pass comes between it and the line breaker
} CallbackRule;

// The model calls only the first ones.
enum { MODEL_CALLBACK_COUNT = 17, CALLBACK_RULE_COUNT = 24 };
extern const CallbackRule callback_rules[CALLBACK_RULE_COUNT];
// NULL for any other callback.
const CallbackRule *luatex_callback_rule(const char *name);

bool fits_in_disc(NodeType type, DiscRule rule);

// The two halves of SAYS_RETURN; `what` is NULL if the value will do.
typedef struct {
  const char *what, *why;
} BadReturn;

// For a result that is no userdata node.
BadReturn bad_return_of(const CallbackRule *rule, lua_State *lua, int index, bool is_direct_node);
