// Adding up the characters of paragraphs from Lua; the variants are in lua/lua-api.lua.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/lua_rig.h"

enum { LISTS = 8, LIST_NODES = 500, LAPS = 8 };

static bool measure(const Lab *lab, const char *mode, const char *title) {
  return lua_rig_race(&(LuaRig){"lua-api", LISTS, LIST_NODES, .mode = mode}, lab,
                      lab_panel(lab, title, "node", NULL),
                      &(Race){.laps = LAPS, .items_per_lap = LISTS * LIST_NODES});
}

bool experiment_lua_api(const Lab *lab) {
  return measure(lab, "styles", "Reading each glyph's character from Lua") &&
         measure(lab, "wrappers", "Wrapper functions around node.direct");
}
