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
  if (isnan(real.low)) return "unclear";
  if (isnan(model.low)) model.low = model.high = model.value; // a phase, which is clocked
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
  document_table(document, FOR_READING, "%s, in ns for each glyph", section->title);
  table_column(document, COLUMN_TEXT, "what");
  for (size_t index = 0; index < COUNT_OF(figures); index++)
    table_column(document, COLUMN_NUMBER, "%s", figures[index]);
  table_column(document, COLUMN_TEXT, "verdict");
  size_t index = 0;
  const json_t *row = NULL;
  json_array_foreach(rows, index, row) present_row(section, row, document);
}

static void present_for_csv(const json_t *result, Document *document) {
  static const char *const figures[] = {"predicted_ns", "predicted_low", "predicted_high",
                                        "measured_ns",  "measured_low",  "measured_high"};
  document_table(document, FOR_CSV, "For each glyph");
  table_column(document, COLUMN_TEXT, "section");
  table_column(document, COLUMN_TEXT, "what");
  for (size_t index = 0; index < COUNT_OF(figures); index++)
    table_column(document, COLUMN_NUMBER, "%s", figures[index]);
  table_column(document, COLUMN_TEXT, "verdict");
  for (const Section *section = sections; section < sections + COUNT_OF(sections); section++) {
    size_t index = 0;
    const json_t *row = NULL;
    json_array_foreach(json_object_get(result, section->key), index, row) {
      const Estimate model = predicted(row), real = measured(row);
      const double values[] = {model.value, model.low, model.high, real.value, real.low, real.high};
      table_text(document, "%s", section->key);
      table_text(document, "%s", json_text_at(row, "name"));
      for (size_t cell = 0; cell < COUNT_OF(values); cell++)
        table_number(document, values[cell], 1);
      table_text(document, "%s", verdict(section, model, real));
    }
  }
}

static void add_row_caveats(const json_t *rows, WordList *lines) {
  size_t index = 0;
  const json_t *row = NULL;
  json_array_foreach(rows, index, row) {
    const char *const name = json_text_at(row, "name");
    const double model = json_figure_at(row, "model_pages"),
                 real = json_figure_at(row, "engine_pages");
    if (json_is_true(json_object_get(row, "excerpt")))
      word_list_add(lines, "On the first %s only: %s.", format_plural(model, "page").text, name);
    if (fabs(model - real) > fmax(1, PAGE_TOLERANCE * real))
      word_list_add(lines, "Warning: %s: the model set %s, and the engine %s.", name,
                    format_plural(model, "page").text, format_count(real, 0).text);
  }
}

// For the report and for the chart.
static void add_caveats(const json_t *result, WordList *lines) {
  if (json_is_true(json_object_get(result, "spacing_in_lua")))
    word_list_add(lines, "Both sides do the CJK spacing in Lua, as with --callbacks spacing.");
  add_row_caveats(json_object_get(result, "totals"), lines);
  add_row_caveats(json_object_get(result, "factors"), lines);
  size_t index = 0;
  const json_t *skipped = NULL;
  json_array_foreach(json_object_get(result, "skipped"), index, skipped) {
    word_list_add(lines, "Left out: %s, as %s.", json_text_at(skipped, "label"),
                  json_text_at(skipped, "reason"));
  }
}

void calibration_present(const json_t *result, Document *document) {
  present_text(json_array_get(json_object_get(result, "texts"), 0), document);
  for (const Section *section = sections; section < sections + COUNT_OF(sections); section++)
    present_section(section, json_object_get(result, section->key), document);
  present_for_csv(result, document);
  const bool has_pdftex = json_array_size(json_object_get(result, "totals")) > 1;
  document_note(document,
                "Predicted by --like; measured in %s%s, without start-up. `close` is within %.0f%% "
                "for a total, and else within %.0f%% or %.0f ns.",
                has_pdftex ? "pdfTeX and " : "", json_text_at(result, "engine"),
                100 * sections[TOTALS].share, 100 * sections[FACTORS].share, sections[FACTORS].ns);
  WordList caveats = {0};
  add_caveats(result, &caveats);
  for (size_t index = 0; index < caveats.words.count; index++)
    document_note(document, "%s", caveats.words.items[index]);
  document->failed |= caveats.failed;
  word_list_free(&caveats);
  present_rounds(result, document);
}

static void chart_time(const char *label, const char *series, Estimate ns, Charts *charts) {
  chart_row(charts, label, "%s ns", format_count(ns.value, 0).text);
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
  add_caveats(result, &charts->caveats);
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
