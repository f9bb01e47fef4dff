// One piece of Lua code, used again and again; the variants are in lua/bytecode.lua.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/lua_rig.h"

enum { CALLS_PER_RUN = 256 };

static const uint32_t call_counts[] = {1, 2, 4, 16, 64, 256};

static bool measure(const Lab *lab, json_t *panel, const char *mode, uint32_t calls) {
  return lua_rig_race(&(LuaRig){"bytecode", .mode = mode, .size = calls}, lab, panel,
                      &(Race){calls, CALLS_PER_RUN / calls, .items_per_lap = calls});
}

bool experiment_bytecode(const Lab *lab) {
  json_t *const panel = lab_panel(lab, "Running Lua code, with its compile time", "call", "calls");
  for (size_t point = 0; point < COUNT_OF(call_counts) && lab_reaches(lab, point); point++)
    if (!measure(lab, panel, "cold", call_counts[point])) return false;
  panel_note_payoffs(panel, "call");
  return measure(lab, lab_panel(lab, "Running Lua code that was compiled beforehand", "call", NULL),
                 "ready", 1);
}
