#include "base/interrupt.h"
#include "bench/growth/series.h"
#include "bench/measure/measure.h"
#include "bench/report/estimates.h"

static bool scale(const Arguments *arguments, const Job *job, json_t *result, Error *error) {
  if (job->text.format == FORMAT_TEX)
    return error_set(error, "scale cuts its text to length, which TeX input does not survive");
  const Config *const config = &arguments->config;
  Buffer label = {0};
  config_label(config, NULL, &label);
  json_append_at(result, "texts", result_describe_text(job));
  json_object_set_new(result, "label", json_string(buffer_text(&label)));
  json_object_set_new(result, "config", config_json(config));
  buffer_free(&label);
  for (SeriesKind kind = 0; kind < SERIES_COUNT && !interrupt_is_pending(); kind++)
    if (!series_measure(arguments, job, kind, result, error)) return false;
  job_warn(job);
  return true;
}

static bool is_superlinear(const json_t *fit) {
  return json_is_true(json_object_get(fit, "superlinear"));
}

static bool has_finding(const json_t *result) {
  const json_t *const all = json_object_get(result, "series");
  for (size_t index = 0; index < json_array_size(all); index++) {
    const json_t *const fits = json_object_get(json_array_get(all, index), "fits");
    for (size_t fit = 0; fit < json_array_size(fits); fit++)
      if (is_superlinear(json_array_get(fits, fit))) return true;
  }
  return false;
}

static Status run(const Arguments *arguments, Error *error) {
  return result_of_job(arguments, scale, has_finding, error);
}

static void present_points(const json_t *series, Document *document) {
  const json_t *const points = json_object_get(series, "points");
  document_table(document, FOR_READING, "A growing %s", json_text_at(series, "name"));
  table_column(document, COLUMN_NUMBER, "characters");
  table_column(document, COLUMN_NUMBER, "time");
  table_column(document, COLUMN_NUMBER, "ns/character");
  table_column(document, COLUMN_NUMBER, "peak memory");
  for (size_t index = 0; index < json_array_size(points); index++) {
    const json_t *const point = json_array_get(points, index);
    const double characters = json_figure_at(point, "characters");
    const double ns = json_figure_at(point, "ns"), bytes = json_figure_at(point, "peak_bytes");
    table_number(document, characters, 0);
    table_figure(document, ns, "%s", format_duration(ns).text);
    table_number(document, ns / characters, 1);
    table_figure(document, bytes, "%s", format_bytes(bytes).text);
  }
}

static void present_fits(const json_t *all, Document *document) {
  document_table(document, FOR_BOTH, "Exponents: 0 is constant, 1 linear, 2 quadratic");
  table_column(document, COLUMN_TEXT, "growing");
  table_column(document, COLUMN_TEXT, "phase");
  table_column(document, COLUMN_NUMBER, "time");
  table_column(document, COLUMN_NUMBER, "memory");
  table_column(document, COLUMN_NUMBER, "share of time");
  table_column(document, COLUMN_TEXT, "finding");
  for (size_t index = 0; index < json_array_size(all); index++) {
    const json_t *const series = json_array_get(all, index);
    const json_t *const fits = json_object_get(series, "fits");
    for (size_t at = 0; at < json_array_size(fits); at++) {
      const json_t *const fit = json_array_get(fits, at);
      const double share = json_figure_at(fit, "share");
      table_text(document, "%s", json_text_at(series, "name"));
      table_text(document, "%s", json_text_at(fit, "phase"));
      table_number(document, json_figure_at(fit, "time_exponent"), 2);
      table_number(document, json_figure_at(fit, "memory_exponent"), 2);
      table_figure(document, share, "%.0f%%", 100 * share);
      table_text(document, "%s", is_superlinear(fit) ? "worse than linear" : "");
    }
  }
}

static void present_finding(const json_t *series, const json_t *fit, Document *document) {
  const double time = json_figure_at(fit, "time_exponent");
  const double memory = json_figure_at(fit, "memory_exponent");
  document_warning(document,
                   "phase %s is worse than linear in the %s's length: its %s has exponent %.2f.",
                   json_text_at(fit, "phase"), json_text_at(series, "name"),
                   memory > time ? "memory" : "time", memory > time ? memory : time);
}

// The total, which comes first, is named only when no one phase is to blame.
static void present_findings(const json_t *series, Document *document) {
  const json_t *const fits = json_object_get(series, "fits");
  bool is_named = false;
  for (size_t at = json_array_size(fits); at-- > 0;) {
    const json_t *const fit = json_array_get(fits, at);
    if (!is_superlinear(fit) || (at == 0 && is_named)) continue;
    is_named = true;
    present_finding(series, fit, document);
  }
}

static void present(const json_t *result, Document *document) {
  const json_t *const all = json_object_get(result, "series");
  present_text(json_array_get(json_object_get(result, "texts"), 0), document);
  document_note(document, "Configuration: %s.", json_text_at(result, "label"));
  for (size_t index = 0; index < json_array_size(all); index++)
    present_points(json_array_get(all, index), document);
  present_fits(all, document);
  for (size_t index = 0; index < json_array_size(all); index++) {
    present_findings(json_array_get(all, index), document);
    present_interruption(json_array_get(all, index), document);
  }
  if (!has_finding(result)) document_note(document, "Every phase is linear or better.");
}

const Command command_scale = {
    .name = "scale",
    .summary = "fit how time and memory grow with the document and the paragraph",
    .usage = "[KNOBS] TEXT",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = TAKES_KNOBS | TAKES_TEXT | TAKES_PLUGINS | TAKES_ROUNDS | TAKES_JSON | TAKES_EXPORTS,
    .examples = {{"scale --plugin my.lua english.txt", "does a plugin hide a quadratic loop?"},
                 {"scale --links single --callbacks spacing japanese.txt --chart scale.svg",
                  "what Lua pays when nodes do not link back"}},
    .run = run,
    .present = present,
};
