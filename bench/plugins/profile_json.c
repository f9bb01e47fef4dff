#include "bench/plugins/profile_report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  double cost;
  json_t *entry;
} Ranked;

typedef struct {
  ARRAY(Ranked) all;
  bool failed;
} Ranking;

static void rank(Ranking *ranking, double cost, json_t *entry) {
  if (ARRAY_PUSH(&ranking->all, (Ranked){cost, entry})) return;
  json_decref(entry);
  ranking->failed = true;
}

static int by_falling_cost(const void *left, const void *right) {
  const double first = ((const Ranked *)left)->cost, second = ((const Ranked *)right)->cost;
  return (first < second) - (first > second);
}

// Ends the ranking. NULL if memory ran out.
static json_t *ranking_json(Ranking *ranking) {
  json_t *const array = json_array();
  if (ranking->all.count)
    qsort(ranking->all.items, ranking->all.count, sizeof(Ranked), by_falling_cost);
  for (size_t index = 0; index < ranking->all.count; index++)
    json_array_append_new(array, ranking->all.items[index].entry);
  free(ranking->all.items);
  if (!ranking->failed) return array;
  json_decref(array);
  return NULL;
}

static json_t *per_round(const Profile *profile, uint64_t total) {
  return json_figure(round((double)total / profile->rounds));
}

static json_t *sampled_ns(const Profile *profile, uint64_t samples) {
  return json_figure(round(profile_ns(profile, samples)));
}

// Named such as "plugin.lua:12 shape", which stays the same when the plugin's folder moves.
static json_t *code_json(const Sites *sites, Site site, const char *function) {
  Buffer name = {0};
  buffer_format(&name, "%s:%d%s%s", basename(sites_line(sites, site)->file),
                sites_line(sites, site)->line, *function ? " " : "", function);
  json_t *const entry = json_pack("{so}", "name", json_text(buffer_text(&name)));
  site_describe(sites, site, entry);
  buffer_free(&name);
  return entry;
}

static json_t *filters_json(const Profile *profile) {
  Ranking ranking = {0};
  for (size_t index = 0; index < profile->filters.count; index++) {
    const FilterCost *const filter = &profile->filters.items[index];
    if (filter->is_host && !filter->ns) continue;
    Buffer name = {0};
    buffer_format(&name, "%s: %s%s", buffer_text(&filter->callback),
                  buffer_text(&filter->description), filter->is_host ? " (the plugin's part)" : "");
    rank(&ranking, (double)filter->ns,
         json_pack("{so so so so}", "name", json_text(buffer_text(&name)), "ns",
                   per_round(profile, filter->ns), "calls", per_round(profile, filter->calls),
                   "allocated_bytes",
                   filter->is_host ? json_null() : per_round(profile, filter->allocated_bytes)));
    buffer_free(&name);
  }
  return ranking_json(&ranking);
}

static json_t *functions_json(const Profile *profile) {
  Ranking ranking = {0};
  for (Site site = 1; site < profile->functions.count; site++) {
    const FunctionCost *const function = &profile->functions.items[site];
    json_t *const entry = code_json(&profile->function_sites, site, function->name);
    json_object_set_new(entry, "self_ns", sampled_ns(profile, function->self_samples));
    json_object_set_new(entry, "total_ns", sampled_ns(profile, function->total_samples));
    rank(&ranking, (double)function->self_samples, entry);
  }
  return ranking_json(&ranking);
}

static json_t *lines_json(const Profile *profile) {
  Ranking ranking = {0};
  for (Site site = 1; site < profile->lines.count; site++) {
    const LineCost *const line = &profile->lines.items[site];
    if (!line->samples) continue;
    json_t *const entry = code_json(&profile->findings.sites, site, "");
    json_object_set_new(entry, "function",
                        json_text(profile->functions.items[line->function].name));
    json_object_set_new(entry, "self_ns", sampled_ns(profile, line->samples));
    rank(&ranking, (double)line->samples, entry);
  }
  return ranking_json(&ranking);
}

static json_t *api_json(const Profile *profile) {
  Ranking ranking = {0};
  for (size_t slot = 0; slot < profile->api.count; slot++) {
    const ApiCost *const api = &profile->api.items[slot];
    if (api->calls)
      rank(&ranking, (double)(api->calls + api->nodes_walked),
           json_pack("{ss so so so}", "name", api->name, "calls", per_round(profile, api->calls),
                     "nodes_walked", per_round(profile, api->nodes_walked), "ns",
                     api->samples ? sampled_ns(profile, api->samples) : json_null()));
  }
  return ranking_json(&ranking);
}

json_t *profile_json(const Profile *profile, double plain_ns) {
  const double run_ns = (double)profile->run_ns / profile->rounds;
  return json_pack(
      "{si sI si so so so so so si so so so so so so so so}", "rounds", (int)profile->rounds,
      "samples", (json_int_t)profile->samples, "sample_interval_ns", SAMPLE_INTERVAL_NS, "run_ns",
      json_figure(round(run_ns)), "overhead", json_figure(run_ns / plain_ns - 1), "filter_ns",
      per_round(profile, profile->filter_ns), "load_ns", per_round(profile, profile->load_ns),
      "compile_ns", json_figure((double)profile->compile_ns), "files_compiled",
      (int)profile->files_compiled, "allocated_bytes", per_round(profile, profile->allocated_bytes),
      "allocations", per_round(profile, profile->allocations), "collector_ns",
      per_round(profile, profile->collector_ns), "collections",
      per_round(profile, profile->collections), "filters", filters_json(profile), "functions",
      functions_json(profile), "lines", lines_json(profile), "api", api_json(profile));
}

void profile_write_folded(const Profile *profile, FILE *stream) {
  for (Site stack = 1; stack < profile->stack_samples.count; stack++)
    fprintf(stream, "%s %" PRIu64 "\n", sites_line(&profile->stacks, stack)->file,
            profile->stack_samples.items[stack]);
}
