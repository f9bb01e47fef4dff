// Lists of glyphs in each layout, from one that fits the first cache to one that fits none.
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/ring.h"
#include "engine/state.h"

#include <stdlib.h>

enum { SHORTEST_GLYPHS = 2 * STRETCH_GLYPHS, GROWTH = 4, POINTS = 8 };
enum { STRETCHES_PER_LAP = 8, LAPS = 32, CACHE_LINE_WORDS = 8 };

typedef enum { WORK_WALK, WORK_EDIT, WORK_COUNT } Work;
typedef enum { ORDERED, SCATTERED, ARRANGEMENT_COUNT } Arrangement;

static const char *const titles[WORK_COUNT][ARRANGEMENT_COUNT] = {
    {"Walking a list that lies in order", "Walking a scattered list"},
    {"Inserting and removing a kern after every fifth glyph, in order",
     "Inserting and removing a kern after every fifth glyph, scattered"}};

#define AS_LOOPS(layout) {&ring_loops_##layout##_0, &ring_loops_##layout##_1},
static const RingLoops *const loops_by_storage[LAYOUT_COUNT][2] = {LAYOUTS(AS_LOOPS)};

// TeX's layout without back links and with them, and then each of the others.
enum { LIST_COUNT = LAYOUT_COUNT + 1 };

typedef struct {
  const char *label;
  Storage storage;
  const RingLoops *loops;
  Engine *engine; // for its pool
  Ring ring;
  uint32_t glyphs, first_word;
  Arrangement arrangement;
  Work work;
  Probe *probe;
} List;

static void choose_storages(List lists[LIST_COUNT]) {
  List *list = lists;
  *list++ = (List){"tex", .storage = {LAYOUT_ID_tex}};
  *list++ = (List){"tex, back links", .storage = {LAYOUT_ID_tex, LINKS_DOUBLE}};
  for (LayoutId layout = 0; layout < LAYOUT_COUNT; layout++)
    if (layout != LAYOUT_ID_tex) *list++ = (List){storage_layout_name(layout), .storage = {layout}};
  for (list = lists; list < lists + LIST_COUNT; list++)
    list->loops = loops_by_storage[list->storage.layout][storage_has_back_links(&list->storage)];
}

static void fill(Engine *engine, void *argument) {
  List *const list = argument;
  const uint32_t count =
      list->glyphs / (pool_layout(&engine->pool)->holds_runs ? STRETCH_GLYPHS : 1);
  list->ring = (Ring){&engine->pool, calloc(count, sizeof(Node)), .node_count = count};
  if (!list->ring.nodes) pool_out_of_memory(&engine->pool);
  list->first_word = engine->pool.high_water;
  list->loops->fill(&list->ring);
}

static void get_ready(Engine *engine, void *argument) {
  (void)engine;
  List *const list = argument;
  Ring *const ring = &list->ring;
  if (list->work == WORK_EDIT) {
    list->loops->insert(ring, list->glyphs / STRETCH_GLYPHS / 2);
    return;
  }
  if (list->arrangement == SCATTERED) random_shuffle(&(Random){1}, ring->nodes, ring->node_count);
  list->loops->link(ring);
}

// The other lists have had the caches in the meantime. This leaves as much in them as a whole walk
// would, in far less time.
static void warm_caches(const Pool *pool) {
  const volatile uint64_t *const words = pool->words;
  for (uint32_t index = 0; index < pool->high_water; index += CACHE_LINE_WORDS) (void)words[index];
}

static uint64_t go_round(List *list, uint32_t laps) {
  if (list->work == WORK_WALK) return list->loops->walk(&list->ring, laps * STRETCHES_PER_LAP);
  uint64_t sum = 0;
  for (uint32_t left = laps * STRETCHES_PER_LAP; left; left--) {
    sum += list->loops->insert(&list->ring, 1);
    sum += list->loops->remove(&list->ring, 1);
  }
  return sum;
}

static void work(Engine *engine, void *argument) {
  List *const list = argument;
  warm_caches(&engine->pool);
  go_round(list, 1); // and the branch predictor
  probe_start(list->probe);
  list->probe->result = go_round(list, list->probe->laps);
  probe_stop(list->probe);
  entry_figure(list->probe->entry, "working_set_bytes",
               (double)(engine->pool.high_water - list->first_word) * WORD_BYTES);
}

static bool run(const Contender *contender, Probe *probe, Error *error) {
  List *const list = contender->context;
  list->probe = probe;
  return engine_protect(list->engine, work, list, error);
}

static bool race_lists(const Lab *lab, json_t *panel, List *lists, Work kind,
                       Arrangement arrangement) {
  Race race = {lists->glyphs, LAPS, .items_per_lap = STRETCHES_PER_LAP * STRETCH_GLYPHS};
  for (List *list = lists; list < lists + LIST_COUNT; list++) {
    list->work = kind;
    list->arrangement = arrangement;
    if (!engine_protect(list->engine, get_ready, list, lab->error)) return false;
    race_enter(&race, (Contender){list->label, run, .context = list});
  }
  return lab_race(lab, panel, &race);
}

static bool measure_length(const Lab *lab, json_t *panels[WORK_COUNT][ARRANGEMENT_COUNT],
                           Arrangement arrangement, uint32_t glyphs) {
  List lists[LIST_COUNT];
  choose_storages(lists);
  bool done = true;
  for (List *list = lists; done && list < lists + LIST_COUNT; list++) {
    list->glyphs = glyphs;
    list->engine =
        engine_new(&(EngineOptions){.storage = list->storage}, lab->job->fonts, NULL, lab->error);
    done = list->engine && engine_protect(list->engine, fill, list, lab->error);
  }
  for (Work kind = 0; done && kind < WORK_COUNT; kind++)
    done = race_lists(lab, panels[kind][arrangement], lists, kind, arrangement);
  for (List *list = lists; list < lists + LIST_COUNT; list++) {
    free(list->ring.nodes);
    engine_free(list->engine);
  }
  return done;
}

static void note_onsets(json_t *panel) {
  List lists[LIST_COUNT];
  choose_storages(lists);
  for (const List *list = lists + 1; list < lists + LIST_COUNT; list++) {
    const json_t *const onset = panel_onset(panel, list->label, VERDICT_SLOWER);
    if (!onset) continue;
    const double bytes = json_figure_at(json_object_get(onset, "figures"), "working_set_bytes");
    panel_note(panel, "'%s' is slower than '%s' from %s glyphs on, where its working set is %s.",
               list->label, lists->label, format_count(json_figure_at(onset, "at"), 0).text,
               format_bytes(bytes).text);
  }
}

bool experiment_walk(const Lab *lab) {
  json_t *panels[WORK_COUNT][ARRANGEMENT_COUNT];
  for (Work kind = 0; kind < WORK_COUNT; kind++)
    for (Arrangement order = 0; order < ARRANGEMENT_COUNT; order++)
      panels[kind][order] = lab_panel(lab, titles[kind][order], "glyph", "glyphs");
  uint32_t glyphs = SHORTEST_GLYPHS;
  for (size_t point = 0; point < POINTS && lab_reaches(lab, point); point++, glyphs *= GROWTH)
    for (Arrangement order = 0; order < ARRANGEMENT_COUNT; order++)
      if (!measure_length(lab, panels, order, glyphs)) return false;
  for (Work kind = 0; kind < WORK_COUNT; kind++)
    for (Arrangement order = 0; order < ARRANGEMENT_COUNT; order++)
      note_onsets(panels[kind][order]);
  return true;
}
