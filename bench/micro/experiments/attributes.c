// Attribute lists of growing length, read as they are and through a small cache.
#include "bench/micro/experiments/list.h"
#include "engine/state.h"

#include <math.h>

enum { GLYPHS = 500, GLYPHS_PER_LIST = 25, CACHE_BITS = 8 };

static const uint32_t attribute_counts[] = {1, 3, 10, 30, 100};

typedef struct {
  Node list;
  int32_t index, value;
  uint32_t epoch;
} CacheEntry;

typedef struct Sample Sample;
typedef uint64_t Lap(Sample *sample);

// A paragraph in which one attribute changes every few words.
struct Sample {
  Engine *engine;
  uint32_t attribute_count;
  Node glyphs[GLYPHS];
  bool has_cache;
  // Direct-mapped. Lists are edited in place and their handles reused, so any change voids it all.
  CacheEntry cache[1 << CACHE_BITS];
  uint32_t changes;
  uint64_t misses;
  Lap *lap;
  Probe *probe;
};

ALWAYS_INLINE uint64_t look_up(Sample *sample, Node glyph, int32_t index) {
  const Pool *const pool = &sample->engine->pool;
  const Node list = node_attributes(pool, glyph);
  if (!sample->has_cache) return (uint64_t)attributes_find(pool, list, index);
  const uint32_t epoch = sample->changes + (uint32_t)pool->attributes.lists_built;
  CacheEntry *const entry =
      &sample->cache[(list + (uint32_t)index) * UINT32_C(0x9E3779B1) >> (32 - CACHE_BITS)];
  if (entry->list != list || entry->index != index || entry->epoch != epoch) {
    *entry = (CacheEntry){list, index, attributes_find(pool, list, index), epoch};
    sample->misses++;
  }
  return (uint64_t)entry->value;
}

// The attribute in the middle of the list, which costs what they do on average.
static int32_t wanted_index(const Sample *sample) {
  return (int32_t)sample->attribute_count / 2;
}

static Node new_glyph(Pool *pool) {
  return glyph_new(pool, 'a', GLYPH_CHARACTER, pool->default_rules, attributes_current(pool));
}

static uint64_t read_all(Sample *sample) {
  const int32_t index = wanted_index(sample);
  uint64_t sum = 0;
  sample->changes++; // as for a new paragraph
  for (size_t at = 0; at < GLYPHS; at++) sum += look_up(sample, sample->glyphs[at], index);
  return sum;
}

// Each glyph shares its list, which is therefore copied. It then goes back to the shared one.
static uint64_t change_all(Sample *sample) {
  Pool *const pool = &sample->engine->pool;
  const int32_t index = wanted_index(sample);
  uint64_t sum = 0;
  for (size_t at = 0; at < GLYPHS; at++) {
    const Node glyph = sample->glyphs[at], shared = node_attributes(pool, glyph);
    node_set_attribute(pool, glyph, index, (int32_t)(GLYPHS + at));
    sample->changes++;
    sum += look_up(sample, glyph, index);
    node_set_attributes(pool, glyph, shared);
  }
  return sum;
}

// As {\attribute n=v a}b, with both glyphs then read and freed.
static uint64_t group_all(Sample *sample) {
  Pool *const pool = &sample->engine->pool;
  const int32_t index = wanted_index(sample);
  uint64_t sum = 0;
  for (size_t at = 0; at < GLYPHS; at++) {
    attributes_begin_group(pool);
    attributes_assign(pool, (uint32_t)index, (int32_t)(GLYPHS + at), false);
    const Node inside = new_glyph(pool);
    attributes_end_group(pool);
    const Node after = new_glyph(pool);
    sum += look_up(sample, inside, index) + look_up(sample, after, index);
    node_free_leaf(pool, inside, NODE_GLYPH);
    node_free_leaf(pool, after, NODE_GLYPH);
  }
  return sum;
}

static const struct {
  const char *title, *item;
  Lap *lap;
  uint32_t laps;
} works[] = {{"Looking up one attribute on each glyph", "look-up", read_all, 200},
             {"Changing one attribute on a glyph, and reading it", "change", change_all, 16},
             {"A group that changes one attribute, between two glyphs", "group", group_all, 16}};

static const struct {
  const char *label;
  LayoutId layout;
  bool has_cache;
} stores[] = {{"list", LAYOUT_ID_luatex, false},
              {"list and cache", LAYOUT_ID_luatex, true},
              {"LuaMetaTeX's list", LAYOUT_ID_luametatex, false}};

static void fill(Engine *engine, void *argument) {
  Sample *const sample = argument;
  for (int32_t at = 0; at < GLYPHS; at++) {
    if (at % GLYPHS_PER_LIST == 0)
      attributes_assign(&engine->pool, (uint32_t)wanted_index(sample), at, true);
    sample->glyphs[at] = new_glyph(&engine->pool);
  }
}

static void work(Engine *engine, void *argument) {
  (void)engine;
  Sample *const sample = argument;
  Probe *const probe = sample->probe;
  sample->misses = 0;
  probe_start(probe);
  for (uint32_t lap = 0; lap < probe->laps; lap++) probe->result += sample->lap(sample);
  probe_stop(probe);
  entry_figure(probe->entry, "cache_bytes", sample->has_cache ? sizeof sample->cache : NAN);
  entry_figure(probe->entry, "misses",
               sample->has_cache ? (double)sample->misses / probe->laps / GLYPHS : NAN);
}

static bool run(const Contender *contender, Probe *probe, Error *error) {
  Sample *const sample = contender->context;
  sample->probe = probe;
  return engine_protect(sample->engine, work, sample, error);
}

static bool measure(const Lab *lab, json_t *panel, size_t kind, uint32_t count) {
  Race race = {count, works[kind].laps, .items_per_lap = GLYPHS};
  Sample samples[COUNT_OF(stores)] = {0};
  bool done = true;
  for (size_t index = 0; done && index < COUNT_OF(stores); index++) {
    const EngineOptions options = {.storage = {stores[index].layout}, .attributes = count};
    Sample *const sample = &samples[index];
    *sample = (Sample){engine_new(&options, lab->job->fonts, NULL, lab->error), count,
                       .has_cache = stores[index].has_cache, .lap = works[kind].lap};
    done = sample->engine && engine_protect(sample->engine, fill, sample, lab->error);
    race_enter(&race, (Contender){stores[index].label, run, .context = sample});
  }
  done = done && lab_race(lab, panel, &race);
  for (size_t index = 0; index < COUNT_OF(stores); index++) engine_free(samples[index].engine);
  return done;
}

bool experiment_attributes(const Lab *lab) {
  for (size_t kind = 0; kind < COUNT_OF(works); kind++) {
    json_t *const panel = lab_panel(lab, works[kind].title, works[kind].item, "attributes");
    for (size_t point = 0; point < COUNT_OF(attribute_counts) && lab_reaches(lab, point); point++)
      if (!measure(lab, panel, kind, attribute_counts[point])) return false;
  }
  return true;
}
