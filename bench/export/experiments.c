#include "bench/export/experiments.h"

#include "bench/export/charts.h"
#include "bench/report/estimates.h"
#include "bench/report/result.h"

#include <math.h>
#include <string.h>

// Lines whose times differ by more than this get a logarithmic axis.
#define WIDEST_LINEAR_SPREAD 12

// Adds the keys of the variants' further figures to the set `keys`.
static void gather_figures(const json_t *experiment, json_t *keys) {
  const json_t *const variants = json_object_get(experiment, "variants");
  for (size_t index = 0; index < json_array_size(variants); index++)
    json_object_update(keys, json_object_get(json_array_get(variants, index), "figures"));
}

static void figure_column(const char *key, Document *document) {
  char title[64];
  const char *const unit = strstr(key, "_bytes");
  snprintf(title, sizeof title, "%.*s", unit ? (int)(unit - key) : (int)strlen(key), key);
  for (char *at = strchr(title, '_'); at; at = strchr(at, '_')) *at = ' ';
  table_column(document, COLUMN_NUMBER, "%s", title);
}

static void present_figure(const json_t *variant, const char *key, Document *document) {
  const double value = json_figure_named(json_object_get(variant, "figures"), key);
  if (strstr(key, "_bytes"))
    table_figure(document, value, "%s", format_bytes(value).text);
  else
    table_number(document, value, (value > 0 && value < 0.01) + (value < 10) + (value < 100));
}

static void present_time(const json_t *variant, Document *document) {
  const Estimate time = time_from_json(variant);
  const double margin = fmax(time.high - time.value, time.value - time.low) / time.value;
  table_figure(document, time.value, "%s", format_duration(time.value).text);
  table_figure(document, margin, "%.1f%%", 100 * margin);
}

static void present_variants(const json_t *experiment, Document *document) {
  const json_t *const swept = json_object_get(experiment, "swept"), *variant = NULL, *unused = NULL;
  json_t *const keys = json_object();
  const char *key = NULL;
  size_t index = 0;
  gather_figures(experiment, keys);
  document_table(document, FOR_READING, "%s", "");
  table_column(document, COLUMN_TEXT, "variant");
  if (json_is_object(swept))
    table_column(document, COLUMN_NUMBER, "%s", json_text_at(swept, "name"));
  table_column(document, COLUMN_NUMBER, "per %s", json_text_at(experiment, "item"));
  table_column(document, COLUMN_NUMBER, "±");
  present_ratio_columns(document, "ratio");
  json_object_foreach(keys, key, unused) figure_column(key, document);
  json_array_foreach(json_object_get(experiment, "variants"), index, variant) {
    table_text(document, "%s", json_text_at(variant, "label"));
    if (json_is_object(swept)) table_number(document, json_figure_at(variant, "at"), 0);
    present_time(variant, document);
    present_ratio(json_object_get(variant, "versus_baseline"), document);
    json_object_foreach(keys, key, unused) present_figure(variant, key, document);
  }
  json_decref(keys);
}

static void present_csv(const json_t *experiments, Document *document) {
  static const char *const texts[] = {"experiment", "title", "item", "variant"};
  static const char *const times[] = {"at", "ns", "ns_low", "ns_high"};
  static const char *const ratios[] = {"ratio", "low", "high"};
  document_table(document, FOR_CSV, "%s", "");
  for (size_t key = 0; key < COUNT_OF(texts); key++)
    table_column(document, COLUMN_TEXT, "%s", texts[key]);
  for (size_t key = 0; key < COUNT_OF(times); key++)
    table_column(document, COLUMN_NUMBER, "%s", times[key]);
  for (size_t key = 0; key < COUNT_OF(ratios); key++)
    table_column(document, COLUMN_NUMBER, "%s", ratios[key]);
  size_t index = 0, place = 0;
  const json_t *experiment = NULL, *variant = NULL, *unused = NULL;
  json_t *const figures = json_object();
  const char *figure = NULL;
  json_array_foreach(experiments, index, experiment) gather_figures(experiment, figures);
  json_object_foreach(figures, figure, unused) table_column(document, COLUMN_NUMBER, "%s", figure);
  json_array_foreach(experiments, index, experiment) {
    json_array_foreach(json_object_get(experiment, "variants"), place, variant) {
      const json_t *const ratio = json_object_get(variant, "versus_baseline");
      table_text(document, "%s", json_text_at(experiment, "name"));
      table_text(document, "%s", json_text_at(experiment, "title"));
      table_text(document, "%s", json_text_at(experiment, "item"));
      table_text(document, "%s", json_text_at(variant, "label"));
      for (size_t key = 0; key < COUNT_OF(times); key++)
        table_number(document, json_figure_at(variant, times[key]), 0);
      for (size_t key = 0; key < COUNT_OF(ratios); key++)
        table_number(document, json_figure_at(ratio, ratios[key]), 0);
      json_object_foreach(figures, figure, unused) {
        table_number(document, json_figure_named(json_object_get(variant, "figures"), figure), 0);
      }
    }
  }
  json_decref(figures);
}

void present_experiments(const json_t *result, Document *document) {
  const json_t *const experiments = json_object_get(result, "experiments");
  size_t index = 0, place = 0;
  const json_t *experiment = NULL, *note = NULL;
  json_array_foreach(experiments, index, experiment) {
    document_heading(document, "%s: %s", json_text_at(experiment, "name"),
                     json_text_at(experiment, "title"));
    present_variants(experiment, document);
    json_array_foreach(json_object_get(experiment, "notes"), place, note) {
      if (json_is_string(note)) document_note(document, "%s", json_string_value(note));
    }
    present_rounds(experiment, document);
  }
  present_csv(experiments, document);
}

static double spread_of_times(const json_t *experiment) {
  const json_t *const variants = json_object_get(experiment, "variants");
  double least = NAN, greatest = NAN;
  for (size_t index = 0; index < json_array_size(variants); index++) {
    least = fmin(least, json_figure_at(json_array_get(variants, index), "ns"));
    greatest = fmax(greatest, json_figure_at(json_array_get(variants, index), "ns"));
  }
  return greatest / least;
}

void charts_of_experiments(const json_t *result, Charts *charts) {
  size_t index = 0, place = 0;
  const json_t *experiment = NULL, *variant = NULL;
  chart_begin(charts);
  json_array_foreach(json_object_get(result, "experiments"), index, experiment) {
    const json_t *const swept = json_object_get(experiment, "swept");
    const char *const name = json_text_at(experiment, "name");
    const char *const title = json_text_at(experiment, "title");
    const Axis positions = {json_text_at(swept, "name"),
                            .is_logarithmic = json_is_true(json_object_get(swept, "logarithmic"))};
    const Axis values = {"time per", json_text_at(experiment, "item"), .is_time = true,
                         .is_logarithmic = json_is_object(swept) &&
                                           spread_of_times(experiment) > WIDEST_LINEAR_SPREAD};
    if (json_is_object(swept))
      chart_lines(charts, positions, values, "%s: %s", name, title);
    else
      chart_bars(charts, values, "%s: %s", name, title);
    json_array_foreach(json_object_get(experiment, "variants"), place, variant) {
      const char *const label = json_text_at(variant, "label");
      const Estimate time = time_from_json(variant);
      if (json_is_object(swept)) {
        chart_point(charts, label, json_figure_at(variant, "at"), time);
      } else {
        chart_row(charts, label, "%s", format_duration(time.value).text);
        chart_bar(charts, "", 0, time);
      }
    }
  }
}
