#include "bench/calibration/calibration.h"

#include "bench/export/charts.h"
#include "bench/measure/measure.h"
#include "bench/report/estimates.h"

#include <math.h>

// A prediction is close if it errs by no more than the share, or by no more than the nanoseconds.
typedef struct {
  const char *key, *title;
  double share, ns;
} Section;

enum { TOTALS, BY_PHASE, FACTORS };
static const Section sections[] = {
    [TOTALS] = {"totals", "In total", 0.20, 0},
    [BY_PHASE] = {"by_phase", "LuaTeX, phase by phase", 0.25, 10},
    [FACTORS] = {"factors", "What each factor adds to LuaTeX's time", 0.25, 10}};

static const double PAGE_TOLERANCE = 0.02;

static Estimate predicted(const json_t *row) {
  return time_from_json(json_object_get(row, "predicted"));
}

static Estimate measured(const json_t *row) {
  return time_from_json(json_object_get(row, "measured"));
}

static void present_time(Estimate ns, Document *document) {
  table_number(document, ns.value, 1);
  if (isnan(ns.low))
    table_text(document, "-");
  else
    table_text(document, "%s to %s", format_count(ns.low, 0).text, format_count(ns.high, 0).text);
}

static const char *verdict(const Section *section, Estimate model, Estimate real) {
  const double allowed_ns = fmax(section->share * fabs(real.value), section->ns);
  if (fabs(model.value - real.value) <= allowed_ns) return "close";
  return fmax(model.low - real.high, real.low - model.high) <= allowed_ns ? "unclear" : "off";
}

static void present_row(const Section *section, const json_t *row, Document *document) {
  const double real_ns = measured(row).value, error_ns = predicted(row).value - real_ns;
  table_text(document, "%s", json_text_at(row, "name"));
  present_time(predicted(row), document);
  present_time(measured(row), document);
  table_figure(document, error_ns, "%+.1f", error_ns);
  // A share of next to nothing says nothing.
  const double share = fabs(real_ns) > section->ns ? error_ns / real_ns : NAN;
  table_figure(document, share, "%+.0f%%", 100 * share);
  table_text(document, "%s",
             isnan(error_ns) ? "-" : verdict(section, predicted(row), measured(row)));
}

static void present_section(const Section *section, const json_t *rows, Document *document) {
  static const char *const figures[] = {"predicted",    "95% interval", "measured",
                                        "its interval", "error",        "share"};
  if (!json_array_size(rows)) return;
  document_table(document, FOR_BOTH, "%s, in ns for each glyph", section->title);
  table_column(document, COLUMN_TEXT, "what");
  for (size_t index = 0; index < COUNT_OF(figures); index++)
    table_column(document, COLUMN_NUMBER, "%s", figures[index]);
  table_column(document, COLUMN_TEXT, "verdict");
  size_t index = 0;
  const json_t *row = NULL;
  json_array_foreach(rows, index, row) present_row(section, row, document);
  json_array_foreach(rows, index, row) {
    const double model = json_figure_at(row, "model_pages"),
                 real = json_figure_at(row, "engine_pages");
    if (fabs(model - real) > fmax(1, PAGE_TOLERANCE * real))
      document_warning(document, "%s: the model set %s, and the engine %s.",
                       json_text_at(row, "name"), format_plural(model, "page").text,
                       format_count(real, 0).text);
  }
}

void calibration_present(const json_t *result, Document *document) {
  present_text(json_array_get(json_object_get(result, "texts"), 0), document);
  for (const Section *section = sections; section < sections + COUNT_OF(sections); section++)
    present_section(section, json_object_get(result, section->key), document);
  document_note(
      document,
      "Predicted by --like pdftex and --like luatex; measured in pdfTeX and %s, without "
      "start-up. `close` is within %.0f%% for a total, and else within %.0f%% or %.0f ns.",
      json_text_at(result, "engine"), 100 * sections[TOTALS].share, 100 * sections[FACTORS].share,
      sections[FACTORS].ns);
  size_t index = 0;
  const json_t *skipped = NULL;
  json_array_foreach(json_object_get(result, "skipped"), index, skipped) {
    document_note(document, "Left out: %s, as %s.", json_text_at(skipped, "label"),
                  json_text_at(skipped, "reason"));
  }
  present_rounds(result, document);
}

static void chart_time(const char *label, const char *series, Estimate ns, Charts *charts) {
  chart_row(charts, label, "%s", format_count(ns.value, 0).text);
  chart_bar(charts, series, 0, ns);
}

// Those that the engine measured from `least_ns` up to `most_ns`.
static void chart_rows(const json_t *rows, double least_ns, double most_ns, Charts *charts) {
  size_t index = 0;
  const json_t *row = NULL;
  json_array_foreach(rows, index, row) {
    if (!(measured(row).value >= least_ns && measured(row).value < most_ns)) continue;
    chart_time(json_text_at(row, "name"), "predicted", predicted(row), charts);
    chart_time("", "measured", measured(row), charts);
  }
}

void charts_of_calibration(const json_t *result, Charts *charts) {
  static const Axis axis = {"time for each glyph", .is_time = true};
  const json_t *const totals = json_object_get(result, "totals");
  const json_t *const factors = json_object_get(result, "factors");
  const double luatex_ns = measured(json_array_get(totals, json_array_size(totals) - 1)).value;
  chart_begin(charts);
  chart_bars(charts, axis, "The model beside the real engines, with 95%% intervals: %s",
             chart_subject(result));
  chart_rows(totals, -INFINITY, INFINITY, charts);
  chart_bars(charts, axis, "%s (sampled)", sections[BY_PHASE].title);
  chart_rows(json_object_get(result, "by_phase"), -INFINITY, INFINITY, charts);
  chart_bars(charts, axis, "%s", sections[FACTORS].title);
  chart_rows(factors, -INFINITY, luatex_ns, charts);
  // On one axis these would dwarf the rest.
  chart_bars(charts, axis, "Factors that more than double it");
  chart_rows(factors, luatex_ns, INFINITY, charts);
}
