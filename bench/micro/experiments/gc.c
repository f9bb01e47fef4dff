// A filter that makes garbage, under each collector; the filter is in lua/gc.lua.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/lua_rig.h"

enum { PARAGRAPH_NODES = 500, FONT_GLYPHS = 12000, QUICK_FONT_GLYPHS = 500 };
// A run must span several whole cycles of the collector, or the median would miss them.
enum { SMALL_HEAP_PARAGRAPHS = 200, FONT_HEAP_PARAGRAPHS = 1000 };

static const struct {
  const char *mode;
  Collector collector;
} collectors[] = {{"incremental", GC_INCREMENTAL},
                  {"generational", GC_GENERATIONAL},
                  {"off", GC_OFF},
                  {"forced", GC_INCREMENTAL}};

// Each collector has a Lua state of its own.
static bool measure(const Lab *lab, const char *title, uint32_t glyphs, uint32_t paragraphs) {
  json_t *const panel = lab_panel(lab, title, "paragraph", NULL);
  Race race = {.laps = paragraphs, .items_per_lap = 1};
  LuaRig rigs[COUNT_OF(collectors)];
  bool done = true;
  for (size_t index = 0; index < COUNT_OF(rigs); index++) {
    rigs[index] = (LuaRig){"gc",
                           1,
                           PARAGRAPH_NODES,
                           .collector = collectors[index].collector,
                           .mode = collectors[index].mode,
                           .size = glyphs};
    done = done && lua_rig_open(&rigs[index], lab, &race);
  }
  done = done && lab_race(lab, panel, &race);
  for (size_t index = 0; index < COUNT_OF(rigs); index++) {
    done = done && lua_rig_report(&rigs[index], lab, panel);
    lua_rig_close(&rigs[index]);
  }
  panel_note(panel, "'forced' collects in full after each paragraph. 'off' is swept between runs.");
  return done;
}

bool experiment_gc(const Lab *lab) {
  return measure(lab, "Collecting garbage beside a small live heap", 0, SMALL_HEAP_PARAGRAPHS) &&
         measure(lab, "Collecting garbage beside a Japanese font's tables",
                 lab->is_quick ? QUICK_FONT_GLYPHS : FONT_GLYPHS, FONT_HEAP_PARAGRAPHS);
}
