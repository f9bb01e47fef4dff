#include "bench/export/experiments.h"

#include "bench/export/charts.h"
#include "bench/report/result.h"
#include "bench/statistics/rounds.h"

static void present_variants(const json_t *experiment, Document *document) {
  const json_t *const swept = json_object_get(experiment, "swept"), *variant = NULL;
  size_t index = 0;
  document_table(document, FOR_READING, "%s", "");
  table_column(document, COLUMN_TEXT, "variant");
  if (json_is_object(swept))
    table_column(document, COLUMN_NUMBER, "%s", json_text_at(swept, "name"));
  table_column(document, COLUMN_NUMBER, "per %s", json_text_at(experiment, "item"));
  present_ratio_columns(document, "ratio");
  json_array_foreach(json_object_get(experiment, "variants"), index, variant) {
    const double ns = json_figure_at(variant, "ns");
    table_text(document, "%s", json_text_at(variant, "label"));
    if (json_is_object(swept)) table_number(document, json_figure_at(variant, "at"), 0);
    table_figure(document, ns, "%s", format_duration(ns).text);
    present_ratio(json_object_get(variant, "versus_baseline"), document);
  }
}

static void present_csv(const json_t *experiments, Document *document) {
  static const char *const texts[] = {"experiment", "item", "variant"};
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
  const json_t *experiment = NULL, *variant = NULL;
  json_array_foreach(experiments, index, experiment) {
    json_array_foreach(json_object_get(experiment, "variants"), place, variant) {
      const json_t *const ratio = json_object_get(variant, "versus_baseline");
      table_text(document, "%s", json_text_at(experiment, "name"));
      table_text(document, "%s", json_text_at(experiment, "item"));
      table_text(document, "%s", json_text_at(variant, "label"));
      for (size_t key = 0; key < COUNT_OF(times); key++)
        table_number(document, json_figure_at(variant, times[key]), 0);
      for (size_t key = 0; key < COUNT_OF(ratios); key++)
        table_number(document, json_figure_at(ratio, ratios[key]), 0);
    }
  }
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

void charts_of_experiments(const json_t *result, Charts *charts) {
  size_t index = 0, place = 0;
  const json_t *experiment = NULL, *variant = NULL;
  chart_begin(charts);
  json_array_foreach(json_object_get(result, "experiments"), index, experiment) {
    const json_t *const swept = json_object_get(experiment, "swept");
    const char *const title = json_text_at(experiment, "title");
    const Axis positions = {json_text_at(swept, "name"),
                            .is_logarithmic = json_is_true(json_object_get(swept, "logarithmic"))};
    const Axis values = {"time per", json_text_at(experiment, "item"), .is_time = true};
    if (json_is_object(swept))
      chart_lines(charts, positions, values, "%s", title);
    else
      chart_bars(charts, values, "%s", title);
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
