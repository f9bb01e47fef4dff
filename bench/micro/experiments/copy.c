// Handing a list to a function that may not be trusted with it; the variants are in lua/copy.lua.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/lua_rig.h"

enum { NODES_PER_RUN = 100000, SHORTEST_NODES = 10, GROWTH = 10 };

static bool sweep(const Lab *lab, const char *mode, const char *title, bool counts_nodes) {
  json_t *const panel = lab_panel(lab, title, counts_nodes ? "node" : "list", "nodes");
  size_t point = 0;
  for (uint32_t nodes = SHORTEST_NODES; nodes <= NODES_PER_RUN && lab_reaches(lab, point++);
       nodes *= GROWTH) {
    Race race = {nodes, NODES_PER_RUN / nodes, .items_per_lap = counts_nodes ? nodes : 1};
    if (!lua_rig_race(&(LuaRig){"copy", 1, nodes, .mode = mode}, lab, panel, &race)) return false;
  }
  return true;
}

bool experiment_copy(const Lab *lab) {
  return sweep(lab, "first", "Handing a list to a function that reads its first node", false) &&
         sweep(lab, "all", "Handing a list to a function that reads every node", true);
}
