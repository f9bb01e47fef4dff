#include "bench/micro/lab.h"

#include "base/hash.h"
#include "base/interrupt.h"
#include "bench/report/estimates.h"

#include <inttypes.h>
#include <math.h>

enum { QUICK_POINTS = 2, QUICK_LAP_DIVISOR = 16 };

// A dump's tag names a variant; its lowest bit says whether the run had one lap or two.
enum { TAG_OF_SETUP = 0, TAG_SECOND_LAP = 1, TAG_ALWAYS_SET = 2 };

void probe_start(Probe *probe) {
  if (probe->tag)
    simulation_dump(TAG_OF_SETUP);
  else
    probe->clock = work_clock_start();
}

void probe_stop(Probe *probe) {
  if (probe->tag)
    simulation_dump(probe->tag);
  else
    probe->ns += work_clock_ns(&probe->clock);
}

json_t *lab_panel(const Lab *lab, const char *title, const char *item, const char *swept) {
  json_t *const panel =
      json_pack("{ss ss ss s[]}", "name", lab->name, "title", title, "item", item, "variants");
  if (swept)
    json_object_set_new(panel, "swept", json_pack("{ss sb}", "name", swept, "logarithmic", true));
  return json_append_at(lab->result, "experiments", panel) ? panel : NULL;
}

bool lab_reaches(const Lab *lab, size_t point) {
  return !interrupt_is_pending() && (!lab->is_quick || point < QUICK_POINTS);
}

static size_t count_contenders(const Race *race) {
  size_t count = 0;
  while (count < MOST_CONTENDERS && race->contenders[count].label) count++;
  return count;
}

void race_enter(Race *race, Contender contender) {
  const size_t count = count_contenders(race);
  if (count == MOST_CONTENDERS) __builtin_trap();
  race->contenders[count] = contender;
}

// The first result of some number of laps, which all later ones must equal.
typedef struct {
  const char *label;
  uint32_t laps;
  uint64_t result;
} Agreement;

// A contender during its race.
typedef struct {
  const Race *race;
  const json_t *panel;
  Contender *contender;
  uint32_t laps;
  Agreement *agreement;
} Lane;

static bool run_and_compare(const Lane *lane, Probe *probe, Agreement *agreed, Error *error) {
  const Contender *const contender = lane->contender;
  probe->entry = contender->entry;
  if (!contender->run(contender, probe, error)) return false;
  if (!agreed->label) *agreed = (Agreement){contender->label, probe->laps, probe->result};
  return probe->laps != agreed->laps || probe->result == agreed->result ||
         error_set(error, "%s: the variants disagree: '%s' computed %" PRIu64 ", and '%s' %" PRIu64,
                   json_text_at(lane->panel, "name"), agreed->label, agreed->result,
                   contender->label, probe->result);
}

static bool time_lane(void *context, double *ns, Error *error) {
  const Lane *const lane = context;
  Probe probe = {.laps = lane->laps};
  if (!run_and_compare(lane, &probe, lane->agreement, error)) return false;
  *ns = (double)probe.ns / lane->laps / lane->race->items_per_lap;
  return true;
}

// The same in both copies of the program.
static int32_t tag_of_lane(const Lane *lane) {
  const char *const title = json_text_at(lane->panel, "title"), *const label =
                                                                    lane->contender->label;
  const uint64_t hash = hash_bytes(hash_bytes((uint64_t)lane->contender->at, title, strlen(title)),
                                   label, strlen(label));
  return ((int32_t)(hash >> 33) & ~TAG_SECOND_LAP) | TAG_ALWAYS_SET;
}

static bool count_lane(const Lane *lane, Error *error) {
  Probe one = {.laps = 1, .tag = tag_of_lane(lane)};
  Probe two = {.laps = 2, .tag = one.tag | TAG_SECOND_LAP};
  return lane->contender->run(lane->contender, &one, error) &&
         lane->contender->run(lane->contender, &two, error);
}

static double counted_instructions(const Simulation *counts, int32_t tag) {
  double sum = 0;
  for (size_t index = 0; index < counts->dumps.count; index++)
    if (counts->dumps.items[index].tag == tag)
      sum += (double)counts->dumps.items[index].events[EVENT_INSTRUCTIONS];
  return sum > 0 ? sum : NAN;
}

// What a second lap adds, which leaves out the cost of starting and of counting.
static bool describe_instructions(const Lab *lab, const Lane *lane) {
  const int32_t tag = tag_of_lane(lane);
  const double per_item = (counted_instructions(lab->counts, tag | TAG_SECOND_LAP) -
                           counted_instructions(lab->counts, tag)) /
                          lane->race->items_per_lap;
  entry_figure(lane->contender->entry, "simulated_instructions", per_item);
  return isnan(per_item) || per_item >= 1 ||
         error_set(lab->error, "%s: '%s' was optimised away: more items took no more instructions",
                   lab->name, lane->contender->label);
}

static double noise_of(Estimate ratio) {
  return fmax(ratio.high - 1, 1 - ratio.low);
}

static bool describe_race(const Lab *lab, json_t *panel, const Rounds *rounds) {
  // A panel of several races owns up to the noisiest.
  const double noise = noise_of(ratio_from_json(json_object_get(panel, "noise_floor")));
  if (isnan(noise) || noise_of(rounds->noise) > noise) rounds_describe(rounds, panel);
  for (size_t index = 0; index < rounds->variant_count; index++) {
    const Lane *const lane = rounds->variants[index].context;
    json_t *const entry = lane->contender->entry;
    rounds_describe_variant(rounds, index, entry);
    json_object_del(entry, "rounds_ns"); // hundreds for each variant
    if (lab->counts && !describe_instructions(lab, lane)) return false;
    if (!json_append_at(panel, "variants", json_incref(entry)))
      return error_out_of_memory(lab->error);
  }
  return true;
}

static bool time_lanes(const Lab *lab, json_t *panel, Lane *lanes, size_t count) {
  Variant variants[MOST_CONTENDERS];
  for (size_t index = 0; index < count; index++)
    variants[index] = (Variant){.context = &lanes[index], .run = time_lane};
  Rounds rounds = {.variants = variants, .variant_count = count};
  RoundPlan plan = lab->plan;
  plan.title = json_text_at(panel, "title");
  plan.is_warm = lanes[0].laps == 1; // the check was a whole run
  const bool done = rounds_run(&rounds, &plan, lab->error) ? describe_race(lab, panel, &rounds)
                                                           : interrupt_is_pending();
  rounds_free(&rounds);
  return done;
}

static void prepare(const Lab *lab, Lane *lane) {
  Contender *const contender = lane->contender;
  lane->laps = contender->laps ? contender->laps : lane->race->laps;
  if (lab->is_quick) lane->laps = (lane->laps + QUICK_LAP_DIVISOR - 1) / QUICK_LAP_DIVISOR;
  if (contender->at == 0) contender->at = lane->race->at;
  contender->entry =
      json_pack("{ss so sI}", "label", contender->label, "at",
                json_figure(json_object_get(lane->panel, "swept") ? contender->at : NAN), "items",
                (json_int_t)lane->laps * lane->race->items_per_lap);
}

bool lab_race(const Lab *lab, json_t *panel, Race *race) {
  if (!panel) return error_out_of_memory(lab->error);
  const size_t count = count_contenders(race);
  if (!count || interrupt_is_pending()) return true;
  Agreement checked = {0}, timed = {0};
  Lane lanes[MOST_CONTENDERS];
  bool done = true;
  for (size_t index = 0; index < count; index++) {
    Lane *const lane = &lanes[index];
    *lane = (Lane){race, panel, &race->contenders[index], .agreement = &timed};
    prepare(lab, lane);
    done = done &&
           run_and_compare(lane, &(Probe){.laps = 1, .is_check = true}, &checked, lab->error) &&
           (!lab->is_counting || count_lane(lane, lab->error));
  }
  done = done && (lab->is_counting || time_lanes(lab, panel, lanes, count));
  for (Contender *contender = race->contenders; contender < race->contenders + count; contender++) {
    json_t *const entry = contender->entry;
    if (!done || !json_object_get(entry, "ns")) contender->entry = NULL;
    json_decref(entry);
  }
  return done;
}

void entry_figure(json_t *entry, const char *key, double value) {
  if (!json_object_get(entry, "figures")) json_object_set_new(entry, "figures", json_object());
  json_object_set_new(json_object_get(entry, "figures"), key, json_figure(value));
}

const json_t *panel_onset(const json_t *panel, const char *label, Verdict verdict) {
  const json_t *onset = NULL, *entry = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(panel, "variants"), index, entry) {
    if (strcmp(json_text_at(entry, "label"), label) != 0) continue;
    if (ratio_verdict(ratio_from_json(json_object_get(entry, "versus_baseline"))) != verdict)
      onset = NULL;
    else if (!onset)
      onset = entry;
  }
  return onset;
}

void panel_note(json_t *panel, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  json_append_at(panel, "notes", json_vsprintf(format, arguments));
  va_end(arguments);
}

void panel_note_payoffs(json_t *panel, const char *unit) {
  const json_t *const entries = json_object_get(panel, "variants");
  const double first_at = json_figure_at(json_array_get(entries, 0), "at");
  json_t *const payoffs = json_object();
  for (size_t index = 1; json_figure_at(json_array_get(entries, index), "at") == first_at;
       index++) {
    const char *const label = json_text_at(json_array_get(entries, index), "label");
    const double at = json_figure_at(panel_onset(panel, label, VERDICT_FASTER), "at");
    json_object_set_new(payoffs, label, json_figure(at));
    if (isnan(at))
      panel_note(panel, "'%s' was not shown to pay.", label);
    else
      panel_note(panel, "'%s' pays from %s on.", label, format_plural(at, unit).text);
  }
  json_object_set_new(panel, "pays_from", payoffs);
}
