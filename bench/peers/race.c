#include "bench/peers/race.h"

#include "base/clock.h"
#include "bench/report/estimates.h"

#include <math.h>
#include <stdlib.h>

enum { BUDGET_SECONDS = 15 };
// A peer that takes longer sits out rounds, unless the user has fixed their number.
static const double SLOW_NS = 2.0 * NS_PER_SECOND;
// Below this share of the start-up, what remains of a time is mostly noise.
static const double LEAST_TYPESETTING_SHARE = 0.15;

// Each entrant has three variants: two that are timed, and their difference, round by round.
typedef enum { TIME_WHOLE = PART_WHOLE, TIME_STARTUP = PART_STARTUP, TIME_TYPESETTING } TimeKind;
static const char *const time_keys[] = {"whole", "startup", "typesetting"};

typedef struct {
  Entrants *entrants;
  Rounds rounds;
} Race;

static size_t variant_of(const Race *race, size_t entrant, TimeKind kind) {
  return kind * race->entrants->count + entrant;
}

static Variant *variant_at(const Race *race, size_t entrant, TimeKind kind) {
  return &race->rounds.variants[variant_of(race, entrant, kind)];
}

static void set_variants(Race *race, const RoundPlan *plan) {
  for (size_t index = 0; index < race->entrants->count; index++) {
    Entrant *const entrant = &race->entrants->items[index];
    const double slowness = ceil(entrant->launches[PART_WHOLE].first_ns / SLOW_NS);
    for (TimeKind kind = 0; kind <= TIME_TYPESETTING; kind++)
      *variant_at(race, index, kind) =
          (Variant){.context = kind == TIME_TYPESETTING ? NULL : &entrant->launches[kind],
                    .run = launch_time,
                    .baseline = variant_of(race, 0, kind),
                    .period = entrant->peer && !plan->fixed_rounds ? (uint32_t)slowness : 1};
  }
}

static bool subtract_startups(Race *race, Error *error) {
  race->rounds.variant_count += race->entrants->count;
  for (size_t index = 0; index < race->entrants->count; index++) {
    const Samples *const whole = &variant_at(race, index, TIME_WHOLE)->ns;
    const Samples *const startup = &variant_at(race, index, TIME_STARTUP)->ns;
    Samples *const rest = &variant_at(race, index, TIME_TYPESETTING)->ns;
    for (size_t round = 0; round < whole->count; round++)
      if (!ARRAY_PUSH(rest, whole->items[round] - startup->items[round]))
        return error_out_of_memory(error);
  }
  return true;
}

static double median_ns(const Race *race, size_t entrant, TimeKind kind) {
  return rounds_time(&race->rounds, variant_of(race, entrant, kind)).value;
}

static bool is_measured(const Race *race, size_t entrant, TimeKind kind) {
  return kind != TIME_TYPESETTING ||
         median_ns(race, entrant, kind) >
             LEAST_TYPESETTING_SHARE * median_ns(race, entrant, TIME_STARTUP);
}

static json_t *describe_time(const Race *race, size_t entrant, TimeKind kind) {
  if (!is_measured(race, entrant, kind)) return json_null();
  json_t *const time = json_object();
  rounds_describe_variant(&race->rounds, variant_of(race, entrant, kind), time);
  json_object_del(time, "versus_baseline"); // "comparisons" has every pair
  const double pages = race->entrants->items[entrant].pages;
  if (kind != TIME_STARTUP)
    json_object_set_new(time, "pages_per_second",
                        json_figure(pages * NS_PER_SECOND / median_ns(race, entrant, kind)));
  return time;
}

static json_t *describe_differences(const Peer *peer, const Workload *workload) {
  json_t *const list = json_array();
  if (!peer) return list;
  const char *const output =
      workload->writes_pdf ? peer->pdf_differences : peer->discarding_differences;
  if (output) json_array_append_new(list, json_string(output));
  json_array_append_new(list, json_string(peer->differences));
  if (!peer->command) return list;
  if (workload->job->settings.plugin_count)
    json_array_append_new(list, json_string("does not load the plugins"));
  const size_t lost = peer->is_eight_bit ? workload->beyond_t1 : workload->beyond_fonts;
  if (lost)
    json_array_append_new(list, json_sprintf("its fonts may lack %zu of the characters", lost));
  return list;
}

static json_t *describe_entrant(const Race *race, size_t index, const Workload *workload) {
  const Entrant *const entrant = &race->entrants->items[index];
  const Peer *const peer = entrant->peer;
  json_t *const object = json_pack(
      "{ss so so so so so}", "name", peer ? peer->name : "tsbench", "label",
      json_text(buffer_text(&entrant->label)), "version", json_text(buffer_text(&entrant->version)),
      "config", peer ? json_null() : config_json(&entrant->config), "pages",
      json_figure(entrant->pages), "differences", describe_differences(peer, workload));
  for (TimeKind kind = 0; kind <= TIME_TYPESETTING; kind++)
    json_object_set_new(object, time_keys[kind], describe_time(race, index, kind));
  return object;
}

static json_t *compare(const Race *race, size_t own, size_t peer) {
  const Entrant *const entrants = race->entrants->items;
  json_t *const object =
      json_pack("{so so}", "tsbench", json_text(buffer_text(&entrants[own].label)), "peer",
                json_text(buffer_text(&entrants[peer].label)));
  for (TimeKind kind = 0; kind <= TIME_TYPESETTING; kind++)
    json_object_set_new(object, time_keys[kind],
                        is_measured(race, own, kind) && is_measured(race, peer, kind)
                            ? ratio_json(rounds_ratio(&race->rounds, variant_of(race, peer, kind),
                                                      variant_of(race, own, kind)))
                            : json_null());
  return object;
}

static void describe(const Race *race, const Workload *workload, json_t *result) {
  const Entrants *const entrants = race->entrants;
  json_t *const engines = json_array(), *const comparisons = json_array();
  for (size_t index = 0; index < entrants->count; index++) {
    json_array_append_new(engines, describe_entrant(race, index, workload));
    for (size_t own = 0; entrants->items[index].peer && !entrants->items[own].peer; own++)
      json_array_append_new(comparisons, compare(race, own, index));
  }
  rounds_describe(&race->rounds, result);
  json_object_set_new(result, "engines", engines);
  json_object_set_new(result, "comparisons", comparisons);
}

bool race_run(const Arguments *arguments, Entrants *entrants, const Workload *workload,
              json_t *result, Error *error) {
  RoundPlan plan = round_plan(arguments, "Timing", BUDGET_SECONDS);
  plan.is_warm = true;
  Variant *const variants = calloc(COUNT_OF(time_keys) * entrants->count, sizeof *variants);
  if (!variants) return error_out_of_memory(error);
  Race race = {entrants, {.variants = variants, .variant_count = PART_COUNT * entrants->count}};
  set_variants(&race, &plan);
  const bool done = rounds_run(&race.rounds, &plan, error) && subtract_startups(&race, error);
  if (done) describe(&race, workload, result);
  rounds_free(&race.rounds);
  free(variants);
  return done;
}
