#include "bench/report/estimates.h"

#include "base/memory.h"
#include "bench/report/result.h"

#include <math.h>

json_t *ratio_json(Estimate ratio) {
  return json_pack("{so so so ss}", "ratio", json_figure(ratio.value), "low",
                   json_figure(ratio.low), "high", json_figure(ratio.high), "verdict",
                   verdict_name(ratio_verdict(ratio)));
}

Estimate ratio_from_json(const json_t *object) {
  return (Estimate){json_figure_at(object, "ratio"), json_figure_at(object, "low"),
                    json_figure_at(object, "high")};
}

const char *ratio_json_verdict(const json_t *object) {
  return verdict_name(ratio_verdict(ratio_from_json(object)));
}

json_t *time_json(Estimate ns) {
  return json_pack("{so so so}", "ns", json_figure(ns.value), "ns_low", json_figure(ns.low),
                   "ns_high", json_figure(ns.high));
}

Samples samples_from_json(const json_t *run) {
  const json_t *const array = json_object_get(run, "rounds_ns");
  Samples samples = {.items = result_allocate(json_array_size(array), sizeof(double)),
                     .capacity = json_array_size(array)};
  for (size_t index = 0; index < json_array_size(array); index++) {
    const double ns = json_number_value(json_array_get(array, index));
    if (ns > 0) samples.items[samples.count++] = ns;
  }
  return samples;
}

void rounds_describe(const Rounds *rounds, json_t *object) {
  json_object_set_new(object, "rounds", json_integer((json_int_t)rounds->finished));
  json_object_set_new(object, "interrupted", json_boolean(rounds->interrupted));
  json_object_set_new(object, "noise_floor", ratio_json(rounds->noise));
}

void rounds_describe_variant(const Rounds *rounds, size_t variant, json_t *object) {
  const Variant *const timed = &rounds->variants[variant];
  json_t *const samples = json_array();
  for (size_t index = 0; index < timed->ns.count; index++)
    json_array_append_new(samples, json_figure(timed->ns.items[index]));
  json_object_update_new(object, time_json(rounds_time(rounds, variant)));
  json_object_set_new(object, "rounds_ns", samples);
  json_object_set_new(object, "versus_baseline",
                      ratio_json(rounds_ratio(rounds, variant, timed->baseline)));
}

double noise_floor_of(const json_t *object) {
  const Estimate noise = ratio_from_json(json_object_get(object, "noise_floor"));
  return fmax(noise.high - 1, 1 - noise.low);
}

void present_interruption(const json_t *object, Document *document) {
  if (json_is_true(json_object_get(object, "interrupted")))
    document_warning(document, "interrupted; the figures are from the rounds that had finished.");
}

void present_rounds(const json_t *object, Document *document) {
  const double rounds = json_figure_at(object, "rounds");
  const Estimate noise = ratio_from_json(json_object_get(object, "noise_floor"));
  const double noise_floor = noise_floor_of(object);
  present_interruption(object, document);
  if (isnan(noise_floor)) {
    document_warning(document, "an interval or a verdict needs %d rounds, and there %s %s.",
                     FEWEST_FOR_INTERVAL, rounds == 1 ? "was" : "were",
                     format_count(rounds, 0).text);
    return;
  }
  document_note(document,
                "Noise floor: ±%.1f%% (the baseline against itself: %.3f, %.3f–%.3f), in %s "
                "shuffled rounds.",
                100 * noise_floor, noise.value, noise.low, noise.high,
                format_count(rounds, 0).text);
  if (noise_floor > TOO_NOISY)
    document_warning(document,
                     "too noisy to judge a difference under %.0f%%. Stop other work, or raise "
                     "--budget.",
                     100 * noise_floor);
}

void present_ratio_columns(Document *document, const char *title) {
  table_column(document, COLUMN_NUMBER, "%s", title);
  table_column(document, COLUMN_NUMBER, "95%% interval");
  table_column(document, COLUMN_TEXT, "verdict");
}

void present_ratio(const json_t *ratio, Document *document) {
  const Estimate estimate = ratio_from_json(ratio);
  const bool is_baseline = estimate.low == 1 && estimate.high == 1;
  const int decimals = estimate.value < 10 ? 2 : 1;
  table_figure(document, estimate.value, "%.*f×", decimals, estimate.value);
  if (is_baseline || isnan(estimate.low))
    table_text(document, "%s", is_baseline ? "" : "-");
  else
    table_text(document, "%.*f–%.*f", decimals, estimate.low, decimals, estimate.high);
  table_text(document, "%s", is_baseline ? "baseline" : ratio_json_verdict(ratio));
}
