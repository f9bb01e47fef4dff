// One piece of Lua code, used again and again; the variants are in lua/bytecode.lua.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/lua_rig.h"

enum { CALLS_PER_RUN = 256 };

static const uint32_t call_counts[] = {1, 2, 4, 16, 64, 256};

// From its second variant on, the first race names them all.
static void note_break_even(json_t *panel) {
  const json_t *const entries = json_object_get(panel, "variants");
  for (size_t index = 1; json_figure_at(json_array_get(entries, index), "at") == call_counts[0];
       index++) {
    json_t *const entry = json_array_get(entries, index);
    const char *const label = json_text_at(entry, "label");
    const json_t *const onset = panel_onset(panel, label, VERDICT_FASTER);
    const double calls = json_figure_at(onset, "at");
    if (!json_object_get(panel, "pays_from_calls"))
      json_object_set_new(panel, "pays_from_calls", json_object());
    json_object_set_new(json_object_get(panel, "pays_from_calls"), label, json_figure(calls));
    if (onset)
      panel_note(panel, "'%s' pays from %s on.", label, format_plural(calls, "call").text);
    else
      panel_note(panel, "'%s' was not shown to pay.", label);
  }
}

static bool measure(const Lab *lab, json_t *panel, const char *mode, uint32_t calls) {
  return lua_rig_race(&(LuaRig){"bytecode", .mode = mode, .size = calls}, lab, panel,
                      &(Race){calls, CALLS_PER_RUN / calls, .items_per_lap = calls});
}

bool experiment_bytecode(const Lab *lab) {
  json_t *const panel = lab_panel(lab, "Running Lua code, with its compile time", "call", "calls");
  for (size_t point = 0; point < COUNT_OF(call_counts) && lab_reaches(lab, point); point++)
    if (!measure(lab, panel, "cold", call_counts[point])) return false;
  note_break_even(panel);
  return measure(lab, lab_panel(lab, "Running Lua code that was compiled beforehand", "call", NULL),
                 "ready", 1);
}
