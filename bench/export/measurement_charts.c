// The charts of `tsbench TEXT`: a sweep, page by page, and phases.
#include "bench/export/charts.h"

#include "bench/report/estimates.h"
#include "bench/report/pages.h"
#include "bench/report/result.h"

#include <math.h>
#include <string.h>

enum { FEWEST_SWEPT = 3, LOGARITHMIC_SPAN = 12 };

static const Axis time_axis = {"time per page", .is_time = true};
static const Axis miss_axis = {.title = "L1 data misses per page"};

static const char *text_name(const json_t *result, const json_t *run) {
  const size_t index = (size_t)json_integer_value(json_object_get(run, "text"));
  return json_text_at(json_array_get(json_object_get(result, "texts"), index), "name");
}

static bool has_several_texts(const json_t *result) {
  return json_array_size(json_object_get(result, "texts")) > 1;
}

static const json_t *first_run(const json_t *result) {
  return json_array_get(json_object_get(result, "runs"), 0);
}

// Such as "simulated on the first 200 pages".
static Figure miss_source(const json_t *result) {
  bool is_simulated = false;
  double covered = NAN;
  size_t index = 0;
  const json_t *run = NULL;
  json_array_foreach(json_object_get(result, "runs"), index, run) {
    is_simulated |= strcmp(json_text_at(run, "cache_source"), "simulated") == 0;
    const double pages = json_figure_at(json_object_get(run, "cache"), "pages");
    if (pages < json_figure_at(run, "page_count")) covered = fmin(covered, pages);
  }
  Figure source;
  snprintf(source.text, sizeof source.text, "%s%s%.20s", is_simulated ? "simulated" : "counted",
           isnan(covered) ? "" : " on the first ",
           isnan(covered) ? "" : format_plural(covered, "page").text);
  return source;
}

static Estimate time_per_page(const json_t *run) {
  return estimate_times(time_from_json(run), 1 / json_figure_at(run, "page_count"));
}

static Estimate misses_per_page(const json_t *run) {
  const json_t *const cache = json_object_get(run, "cache");
  return exactly(json_figure_at(cache, "l1d_misses") / json_figure_at(cache, "pages"));
}

// Names a run by its label or, in a sweep, by the knobs that vary besides the swept one.
static const char *name_run(const json_t *result, const json_t *run, const Knob *swept,
                            Buffer *name) {
  buffer_clear(name);
  if (has_several_texts(result)) buffer_format(name, "%s ", text_name(result, run));
  if (!swept) buffer_format(name, "%s ", json_text_at(run, "label"));
  size_t index = 0;
  const json_t *varied = NULL;
  json_array_foreach(json_object_get(result, "varied"), index, varied) {
    const char *const key = json_string_value(varied);
    if (!swept || !key || strcmp(key, swept->key) == 0) continue;
    const json_t *const value = json_object_get(json_object_get(run, "config"), key);
    if (json_is_string(value)) buffer_format(name, "%s ", json_string_value(value));
    if (json_is_number(value)) buffer_format(name, "%s=%.0f ", key, json_number_value(value));
    if (json_is_true(value)) buffer_format(name, "+%s ", key);
  }
  if (name->length) name->bytes[--name->length] = '\0';
  return buffer_text(name);
}

static double swept_value(const json_t *run, const Knob *knob) {
  return json_figure_named(json_object_get(run, "config"), knob->key);
}

// Whether a few runs differ from the first in that number alone.
static bool is_swept(const json_t *result, const Knob *knob) {
  Buffer first = {0}, name = {0};
  name_run(result, first_run(result), knob, &first);
  size_t index = 0, others = 0;
  const json_t *run = NULL;
  json_array_foreach(json_object_get(result, "runs"), index, run) {
    others += islessgreater(swept_value(run, knob), swept_value(first_run(result), knob)) &&
              strcmp(name_run(result, run, knob, &name), buffer_text(&first)) == 0;
  }
  buffer_free(&first);
  buffer_free(&name);
  return others + 1 >= FEWEST_SWEPT;
}

static void add_sweep(const json_t *result, const Knob *knob, Estimate (*figure)(const json_t *),
                      Charts *charts) {
  Buffer name = {0};
  size_t index = 0;
  const json_t *run = NULL;
  json_array_foreach(json_object_get(result, "runs"), index, run) {
    chart_point(charts, name_run(result, run, knob, &name), swept_value(run, knob), figure(run));
  }
  charts->failed |= name.failed;
  buffer_free(&name);
}

static void chart_sweep(const json_t *result, const Knob *knob, Charts *charts) {
  double least = INFINITY, most = 0;
  size_t index = 0;
  const json_t *run = NULL;
  json_array_foreach(json_object_get(result, "runs"), index, run) {
    least = fmin(least, swept_value(run, knob));
    most = fmax(most, swept_value(run, knob));
  }
  const Axis positions = {knob->option.name,
                          .is_logarithmic = least > 0 && most >= LOGARITHMIC_SPAN * least};
  chart_begin(charts);
  chart_lines(charts, positions, time_axis, "Time against --%s, with 95%% intervals: %s",
              knob->option.name, chart_subject(result));
  add_sweep(result, knob, time_per_page, charts);
  chart_lines(charts, positions, miss_axis, "Cache misses, %s", miss_source(result).text);
  add_sweep(result, knob, misses_per_page, charts);
}

static void add_pages(const json_t *result, const char *key, Charts *charts) {
  Buffer name = {0};
  size_t index = 0;
  const json_t *run = NULL;
  json_array_foreach(json_object_get(result, "runs"), index, run) {
    name_run(result, run, NULL, &name);
    for (size_t number = 0; number < run_page_count(run); number++) {
      json_t *const page = run_page(run, number);
      charts->failed |= !page;
      chart_point(charts, buffer_text(&name), (double)number + 1,
                  exactly(json_figure_at(page, key)));
      json_decref(page);
    }
  }
  charts->failed |= name.failed;
  buffer_free(&name);
}

static void chart_pages(const json_t *result, Charts *charts) {
  const Axis pages = {.title = "page"};
  chart_begin(charts);
  chart_lines(charts, pages, time_axis, "Time, page by page: %s", chart_subject(result));
  add_pages(result, "ns", charts);
  chart_lines(charts, pages, miss_axis, "Cache misses, %s", miss_source(result).text);
  add_pages(result, "l1d_misses", charts);
}

static void chart_runs(const json_t *result, Charts *charts) {
  const json_t *const runs = json_object_get(result, "runs"), *run = NULL;
  Buffer name = {0};
  size_t index = 0;
  chart_begin(charts);
  chart_bars(charts, time_axis, "Time by phase, with 95%% intervals: %s", chart_subject(result));
  json_array_foreach(runs, index, run) {
    const Estimate time = time_per_page(run);
    const json_t *const phases = json_object_get(run, "phases");
    chart_row(charts, name_run(result, run, NULL, &name), "%.2f×",
              ratio_from_json(json_object_get(run, "versus_baseline")).value);
    chart_phases(charts, phases, 1 / json_figure_at(run, "page_count"));
    chart_bar(charts, "", json_object_size(phases) ? time.value : 0, time);
  }
  chart_bars(charts, miss_axis, "Cache misses, %s", miss_source(result).text);
  json_array_foreach(runs, index, run) {
    const Estimate misses = misses_per_page(run);
    chart_row(charts, name_run(result, run, NULL, &name), "%s", format_count(misses.value, 0).text);
    chart_bar(charts, "", 0, misses);
  }
  charts->failed |= name.failed;
  buffer_free(&name);
}

void charts_of_measurement(const json_t *result, Charts *charts) {
  const bool pages_first = json_is_true(json_object_get(result, "page_rows"));
  if (pages_first) chart_pages(result, charts);
  for (const Knob *knob = knobs; knob < knobs + KNOB_COUNT; knob++)
    if (is_swept(result, knob)) chart_sweep(result, knob, charts);
  chart_runs(result, charts);
  if (!pages_first) chart_pages(result, charts);
}
