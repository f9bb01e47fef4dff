// A function of LuaTeX's that the checker stands in front of.
#pragma once

#include "probe/check/checker.h"

typedef enum {
  CALL_READS,
  CALL_GETS_LINK,
  CALL_MEASURES,
  CALL_TRAVERSES,
  CALL_NEW,
  CALL_MAKES,
  CALL_PACKS,
  CALL_COPIES,
  CALL_BREAKS_LINES,
  CALL_FREES_NODE,
  CALL_FREES_LIST,
  CALL_SETS,
  CALL_SETS_FIELD,
  CALL_LINKS,
  CALL_SPLITS,
  CALL_INSERTS,
  CALL_REMOVES,
  CALL_WRITES,
  CALL_TAKES_LAST,
  CALL_GETS_BOX,
  CALL_SETS_BOX,
  CALL_GIVES_AWAY,
  CALL_ASSIGNS,
  CALL_PRINTS,
  CALL_MAKES_TOKEN,
  CALL_FETCHES_NEST,
  CALL_FETCHES_PAGE,
  CALL_SETS_GLUE,
  CALL_GIVES_ERROR,
  CALL_UNWATCHED,
} CallRole;

enum { FIRST = 1, SECOND = 2, THIRD = 4, ALL = 0xFF };

typedef struct {
  lua_CFunction original;
  CallRole role;
  uint8_t nodes;
  Aspect aspect;
  char name[48];
} Watched;

// effects.c

void effects_start(lua_State *lua);
// Makes a call that does more than read, and notes what it does.
int run_with_effects(lua_State *lua, const Watched *watched);
