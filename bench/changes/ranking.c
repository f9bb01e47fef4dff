#include "bench/changes/changes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A time that moved by less than this share of the run is left out.
#define SMALLEST_TIME_SHARE 0.01
// Simulated counts move a little with addresses and with Lua's hash seed.
#define SMALLEST_SIMULATED_CHANGE 0.005

typedef enum { QUANTITY_COUNT, QUANTITY_SIMULATED, QUANTITY_TIME } Quantity;

// Named figures: a run's object at `key`, or the `member` of each entry in a profile's list.
typedef struct {
  const char *kind, *key, *member;
  Quantity quantity;
} Source;

static const Source sources[] = {
    {"package", "packages", "ns", QUANTITY_TIME},
    {"counter", "counters", NULL, QUANTITY_COUNT},
    {"Lua call", "lua_calls_by_name", NULL, QUANTITY_COUNT},
    {"phase", "phases", NULL, QUANTITY_TIME},
    {"simulated", "cache", NULL, QUANTITY_SIMULATED},
    {"nodes walked by", "api", "nodes_walked", QUANTITY_COUNT},
    {"Lua filter", "filters", "ns", QUANTITY_TIME},
    {"Lua function", "functions", "self_ns", QUANTITY_TIME},
    {"macro", "macros", "self_ns", QUANTITY_TIME},
};

typedef struct {
  const Source *source;
  const char *name;
  double before, after, score;
  size_t order;
} Change;

typedef struct {
  ARRAY(Change) changes;
  double pages, run_ns;
  json_t *figures; // keeps the names alive
  bool failed;
} Ranking;

static json_t *figures_of(const Source *source, const json_t *run, const json_t *profile) {
  if (!source->member) return json_copy(json_object_get(run, source->key));
  const json_t *const list = json_object_get(profile, source->key);
  json_t *const figures = list ? json_object() : NULL;
  for (size_t index = 0; index < json_array_size(list); index++) {
    const json_t *const entry = json_array_get(list, index);
    // A document's names are bare. Their lines would move with each edit, so files tell them apart.
    const char *const file = json_object_get(entry, "self_ns") && json_object_get(entry, "at")
                                 ? basename(json_text_at(entry, "file"))
                                 : "";
    json_t *const name =
        json_sprintf(*file ? "%s (%s)" : "%s%s", json_text_at(entry, "name"), file);
    const double earlier = json_number_value(json_object_get(figures, json_string_value(name)));
    if (json_object_get(entry, source->member))
      json_object_set_new(figures, json_string_value(name),
                          json_figure(earlier + json_figure_at(entry, source->member)));
    json_decref(name);
  }
  return figures;
}

// Counts and times meet on one scale, the logarithm of a factor. A count is taken against itself,
// with one for each page added so that a rare event does not win by being rare. A time is taken
// against the whole run.
static void weigh(Ranking *ranking, Change change) {
  const double moved = fabs(change.after - change.before);
  if (change.source->quantity == QUANTITY_TIME) {
    if (!(moved >= SMALLEST_TIME_SHARE * ranking->run_ns)) return;
    change.score = log1p(moved / ranking->run_ns);
  } else {
    change.score = fabs(log((change.after + ranking->pages) / (change.before + ranking->pages)));
  }
  const double least =
      change.source->quantity == QUANTITY_SIMULATED ? SMALLEST_SIMULATED_CHANGE : 0;
  change.order = ranking->changes.count;
  if (change.score > least && !ARRAY_PUSH(&ranking->changes, change)) ranking->failed = true;
}

// A name that one side lacks counts as 0 there; a null was not measured.
static void weigh_source(Ranking *ranking, const Source *source, json_t *before, json_t *after) {
  const char *name = NULL;
  const json_t *value = NULL;
  json_object_foreach(after, name, value) {
    const json_t *const former = json_object_get(before, name);
    if (json_is_number(value) && !json_is_null(former))
      weigh(ranking, (Change){source, name, json_number_value(former), json_number_value(value),
                              .score = 0});
  }
  json_object_foreach(before, name, value) {
    if (!json_object_get(after, name))
      weigh(ranking, (Change){source, name, json_number_value(value), .after = 0});
  }
}

static int largest_first(const void *left, const void *right) {
  const Change *const first = left, *const second = right;
  if (first->score != second->score) return first->score < second->score ? 1 : -1;
  return (first->order > second->order) - (first->order < second->order);
}

json_t *changes_rank(const json_t *old_run, const json_t *new_run, const json_t *old_profile,
                     const json_t *new_profile) {
  Ranking ranking = {.pages = fmax(json_figure_at(old_run, "page_count"), 1),
                     .run_ns = fmin(json_figure_at(old_run, "ns"), json_figure_at(new_run, "ns")),
                     .figures = json_array()};
  for (const Source *source = sources; source < sources + COUNT_OF(sources); source++) {
    // A document's stages would only repeat, and outrank, the packages in them.
    if (!source->member && json_object_get(new_profile, "packages")) continue;
    if (source->quantity == QUANTITY_SIMULATED && !changes_share_simulation(old_run, new_run))
      continue;
    json_t *const before = figures_of(source, old_run, old_profile);
    json_t *const after = figures_of(source, new_run, new_profile);
    const bool is_kept = json_array_append_new(ranking.figures, before) == 0;
    if (json_array_append_new(ranking.figures, after) == 0 && is_kept)
      weigh_source(&ranking, source, before, after);
  }
  json_t *const ranked = ranking.failed ? NULL : json_array();
  if (ranking.changes.count)
    qsort(ranking.changes.items, ranking.changes.count, sizeof(Change), largest_first);
  for (size_t index = 0; index < ranking.changes.count; index++) {
    const Change *const change = &ranking.changes.items[index];
    const Quantity quantity = change->source->quantity;
    json_array_append_new(
        ranked, json_pack("{ss ss ss sb so so so}", "kind", change->source->kind, "name",
                          change->name, "unit", quantity == QUANTITY_TIME ? "ns" : "count", "exact",
                          quantity == QUANTITY_COUNT, "old", json_figure(change->before), "new",
                          json_figure(change->after), "score", json_figure(change->score)));
  }
  free(ranking.changes.items);
  json_decref(ranking.figures);
  return ranked;
}
