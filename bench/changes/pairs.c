// Finds the runs that answer to each other in two results, and what makes them hard to compare.
#include "bench/changes/changes.h"
#include "bench/cli/knobs.h"
#include "bench/probed/profile/document_profile.h"
#include "bench/report/estimates.h"
#include "bench/report/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// One run, with the result that holds it.
typedef struct {
  const json_t *result, *run;
  size_t index;
} Side;

typedef enum { MATCH_WITH_LABEL, MATCH_WITH_TEXT, MATCH_CONFIG, MATCH_POSITION, MATCH_COUNT } Match;

static const json_t *runs_of(const json_t *result) {
  return json_object_get(result, "runs");
}

static Side side_at(const json_t *result, size_t index) {
  return (Side){result, json_array_get(runs_of(result), index), index};
}

static const json_t *text_of(Side side) {
  return json_array_get(json_object_get(side.result, "texts"),
                        (size_t)json_integer_value(json_object_get(side.run, "text")));
}

// A plugin's profile is of the run with the plugin, which is the last.
static const json_t *profile_of(Side side) {
  if (json_object_get(side.result, "document")) return result_document(side.result, side.index);
  const bool is_last = side.index + 1 == json_array_size(runs_of(side.result));
  return is_last ? json_object_get(side.result, "profile") : NULL;
}

static bool same_at(const json_t *left, const json_t *right, const char *key) {
  const json_t *const first = json_object_get(left, key), *const second =
                                                              json_object_get(right, key);
  return first == second || json_equal(first, second);
}

// A knob that came after the older result was saved must be at its default.
// Returns the key of the first knob that differs; else NULL.
static const char *config_difference(Side before, Side after) {
  const json_t *const older = json_object_get(before.run, "config");
  const json_t *const newer = json_object_get(after.run, "config");
  if (!older || !newer) return older == newer ? NULL : "engine";
  // A profile's labels name no knob.
  if (!json_object_get(older, "like") && json_object_get(newer, "like") &&
      strcmp(json_text_at(newer, "like"), "none") != 0)
    return "like";
  for (const Knob *knob = knobs; knob < knobs + KNOB_COUNT; knob++) {
    const bool in_older = json_object_get(older, knob->key),
               in_newer = json_object_get(newer, knob->key);
    const char *const label = json_text_at(in_newer ? after.run : before.run, "label");
    if (in_older == in_newer ? !same_at(older, newer, knob->key)
                             : label_departs_from_default(label, (KnobId)(knob - knobs)))
      return knob->key;
  }
  return same_at(older, newer, "plugins") ? NULL : "plugins";
}

static bool matches(Side before, Side after, Match match) {
  const bool has_config = json_object_get(after.run, "config");
  return (has_config ? !config_difference(before, after)
                     : same_at(before.run, after.run, "label")) &&
         (match != MATCH_WITH_LABEL || same_at(before.run, after.run, "label")) &&
         (match > MATCH_WITH_TEXT || same_at(text_of(before), text_of(after), "name"));
}

bool changes_share_simulation(const json_t *old_run, const json_t *new_run) {
  return strcmp(json_text_at(old_run, "cache_source"), "simulated") == 0 &&
         same_at(old_run, new_run, "cache_source") &&
         same_at(json_object_get(old_run, "cache"), json_object_get(new_run, "cache"), "pages");
}

static void warn(json_t *result, json_t *warning) {
  const json_t *const warnings = json_object_get(result, "warnings");
  for (size_t index = 0; index < json_array_size(warnings); index++)
    if (json_equal(json_array_get(warnings, index), warning)) {
      json_decref(warning);
      return;
    }
  json_append_at(result, "warnings", warning);
}

static void warn_of_differences(Side before, Side after, json_t *result) {
  static const char *const settings[] = {"hsize_sp", "size_sp", "font",
                                         "cjk_font", "lang",    "patterns"};
  const json_t *const old_text = text_of(before), *const new_text = text_of(after);
  const char *const label = json_text_at(after.run, "label");
  if (!same_at(old_text, new_text, "hash"))
    warn(result, json_sprintf("the texts differ: %s, then %s", json_text_at(old_text, "name"),
                              json_text_at(new_text, "name")));
  for (size_t index = 0; index < COUNT_OF(settings); index++)
    if (!same_at(old_text, new_text, settings[index]))
      warn(result, json_sprintf("the page settings differ in %s", settings[index]));
  const char *const knob = config_difference(before, after);
  if (knob)
    warn(result, json_sprintf("the configurations differ: %s, then %s; first in `%s`",
                              json_text_at(before.run, "label"), label, knob));
  const double old_threads = json_figure_at(before.run, "threads_run");
  const double new_threads = json_figure_at(after.run, "threads_run");
  if (!knob && islessgreater(old_threads, new_threads))
    warn(result,
         json_sprintf("%s ran %.0f threads, and had run %.0f", label, new_threads, old_threads));
  if (!same_at(profile_of(before), profile_of(after), "engine"))
    warn(result,
         json_sprintf("the engines differ: %s, then %s", json_text_at(profile_of(before), "engine"),
                      json_text_at(profile_of(after), "engine")));
  if (json_object_get(after.result, "document") && !same_at(before.run, after.run, "page_count"))
    warn(result, json_sprintf("%s has %.0f pages, and had %.0f", label,
                              json_figure_at(after.run, "page_count"),
                              json_figure_at(before.run, "page_count")));
  if (!same_at(before.run, after.run, "digest"))
    warn(result, json_sprintf("the digests of %s differ, so the pages are not the same", label));
}

static json_t *member_or_null(const json_t *object, const char *key) {
  json_t *const member = json_object_get(object, key);
  return member ? member : json_null();
}

static double instructions_of(const json_t *run) {
  return json_figure_at(json_object_get(run, "cache"), "instructions");
}

static json_t *pair_json(Side before, Side after) {
  const Samples old_ns = samples_from_json(before.run), new_ns = samples_from_json(after.run);
  const Estimate change = unpaired_ratio(new_ns.items, new_ns.count, old_ns.items, old_ns.count);
  free(old_ns.items);
  free(new_ns.items);
  const bool has_many_texts = json_array_size(json_object_get(after.result, "texts")) > 1;
  const bool counts_are_equal = json_object_get(after.run, "counters") &&
                                same_at(before.run, after.run, "counters") &&
                                same_at(before.run, after.run, "lua_calls_by_name");
  return json_pack(
      "{so sO sO so so sb sO sO so}", "label",
      json_sprintf("%s%s%s", json_text_at(after.run, "label"), has_many_texts ? " on " : "",
                   has_many_texts ? json_text_at(text_of(after), "name") : ""),
      "old_ns", member_or_null(before.run, "ns"), "new_ns", member_or_null(after.run, "ns"),
      "change", ratio_json(change), "instructions_ratio",
      json_figure(changes_share_simulation(before.run, after.run)
                      ? instructions_of(after.run) / instructions_of(before.run)
                      : NAN),
      "counts_are_equal", counts_are_equal, "old_phases", member_or_null(before.run, "phases"),
      "new_phases", member_or_null(after.run, "phases"), "ranking",
      changes_rank(before.run, after.run, profile_of(before), profile_of(after)));
}

// Sets partners[new] to old + 1. Runs are matched by position only if nothing else matches.
static void find_partners(const json_t *older, const json_t *newer, size_t *partners, bool *taken) {
  const size_t old_count = json_array_size(runs_of(older)), count = json_array_size(runs_of(newer));
  size_t found = 0;
  for (Match match = 0; match < MATCH_COUNT; match++) {
    if (match == MATCH_POSITION && (found || old_count != count)) return;
    for (size_t index = 0; index < count; index++)
      for (size_t old = 0; old < old_count && !partners[index]; old++) {
        if (taken[old] || !(match == MATCH_POSITION ||
                            matches(side_at(older, old), side_at(newer, index), match)))
          continue;
        taken[old] = true;
        partners[index] = old + 1;
        found++;
      }
  }
}

static void warn_of_machines(const json_t *older, const json_t *newer, json_t *result) {
  static const char *const keys[] = {"cpu", "architecture", "cores", "l2_bytes", "l3_bytes"};
  const json_t *const before = json_object_get(older, "machine");
  const json_t *const after = json_object_get(newer, "machine");
  for (size_t index = 0; index < COUNT_OF(keys); index++) {
    if (same_at(before, after, keys[index])) continue;
    warn(result,
         json_sprintf("the machines differ in %s (%s, then %s), so their times do not compare",
                      keys[index], json_text_at(before, "cpu"), json_text_at(after, "cpu")));
    return;
  }
  if (!same_at(before, after, "system")) warn(result, json_string("the machines' kernels differ"));
}

bool changes_describe(const json_t *older, const json_t *newer, json_t *result) {
  const size_t old_count = json_array_size(runs_of(older)), count = json_array_size(runs_of(newer));
  size_t *const partners = result_allocate(count, sizeof *partners);
  bool *const taken = result_allocate(old_count, sizeof *taken);
  json_object_set_new(result, "warnings", json_array());
  json_object_set_new(result, "new_origin",
                      json_pack("{sO? sO? sO?}", "machine", json_object_get(newer, "machine"),
                                "versions", json_object_get(newer, "versions"), "date",
                                json_object_get(newer, "date")));
  warn_of_machines(older, newer, result);
  bool done = true;
  find_partners(older, newer, partners, taken);
  for (size_t index = 0; index < count; index++) {
    const Side after = side_at(newer, index);
    if (!partners[index]) {
      warn(result, json_sprintf("only the new result has %s", json_text_at(after.run, "label")));
      continue;
    }
    const Side before = side_at(older, partners[index] - 1);
    warn_of_differences(before, after, result);
    done &= json_append_at(result, "pairs", pair_json(before, after));
  }
  for (size_t old = 0; old < old_count; old++)
    if (!taken[old])
      warn(result, json_sprintf("only the old result has %s",
                                json_text_at(side_at(older, old).run, "label")));
  free(partners);
  free(taken);
  return done;
}
