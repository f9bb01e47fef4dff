// A Lua state with some lists of English text, running one of the scripts in bench/micro/lua.
//
// A script gets the lists, as an array of direct nodes, and its setting. It returns an array of
// variants, each a table with these fields, of which the last four are optional:
//   label
//   run(laps)   does the timed work, and returns a whole number
//   laps        in place of the race's
//   reset()     called before each run, untimed
//   report()    called after the race; returns further figures by name
//   count()     called after the race; runs one lap, whose API calls are counted, and returns an
//               array of {name=, calls=} for any others
#pragma once

#include "bench/micro/lab.h"
#include "nodes/types.h"

#include <lua.h>

enum { MOST_RIG_LISTS = 32 };

typedef struct {
  const char *script; // without .lua
  uint32_t list_count, list_nodes;
  bool has_no_glue; // spaces are left out, so that every node is a glyph
  Collector collector;
  const char *mode; // these two make the script's setting
  uint32_t size;

  Typesetter typesetter;
  const Text *text;
  Node lists[MOST_RIG_LISTS];
  int variants; // a reference into the registry
  Race *race;
} LuaRig;

// Loads the script and enters its variants in the race. The caller ends the rig with
// lua_rig_close, also after a failure.
bool lua_rig_open(LuaRig *rig, const Lab *lab, Race *race);
// After the race: adds what the variants report to the panel.
bool lua_rig_report(LuaRig *rig, const Lab *lab, json_t *panel);
void lua_rig_close(LuaRig *rig);
// All three, around the race.
bool lua_rig_race(LuaRig *rig, const Lab *lab, json_t *panel, Race *race);

// Pushes a field of the table that the script returned.
void lua_rig_push(const LuaRig *rig, lua_State *lua, const char *field);
