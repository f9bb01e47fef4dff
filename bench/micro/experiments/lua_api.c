// Adding up the characters of paragraphs from Lua; the variants are in lua/lua-api.lua.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/lua_rig.h"

enum { LISTS = 8, LIST_NODES = 500, LAPS = 8, NODES_PER_RUN = 32768 };

static const uint32_t short_lists[] = {1, 2, 4, 8, 32, 128, 512};

static bool measure(const Lab *lab, const char *mode, const char *title) {
  return lua_rig_race(&(LuaRig){"lua-api", LISTS, LIST_NODES, .mode = mode}, lab,
                      lab_panel(lab, title, "node", NULL),
                      &(Race){.laps = LAPS, .items_per_lap = LISTS * LIST_NODES});
}

static bool sweep_lengths(const Lab *lab) {
  json_t *const panel = lab_panel(lab, "A bulk call on lists of growing length", "node", "nodes");
  for (size_t point = 0; point < COUNT_OF(short_lists) && lab_reaches(lab, point); point++) {
    const uint32_t nodes = short_lists[point];
    Race race = {nodes, NODES_PER_RUN / LISTS / nodes, .items_per_lap = LISTS * nodes};
    if (!lua_rig_race(&(LuaRig){"lua-api", LISTS, nodes, .mode = "lengths"}, lab, panel, &race))
      return false;
  }
  panel_note_payoffs(panel, "node");
  return true;
}

bool experiment_lua_api(const Lab *lab) {
  return measure(lab, "styles", "Reading each glyph's character from Lua") &&
         measure(lab, "wrappers", "Wrapper functions around node.direct") && sweep_lengths(lab);
}
