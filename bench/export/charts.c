#include "bench/export/charts.h"

#include "bench/calibration/calibration.h"
#include "bench/export/caveats.h"
#include "bench/export/experiments.h"
#include "bench/export/walks.h"
#include "bench/probed/profile/document_profile.h"
#include "bench/report/estimates.h"
#include "bench/report/result.h"

#include <math.h>
#include <string.h>

static const Axis time_axis = {"time", .is_time = true};

Estimate time_from_json(const json_t *object) {
  return (Estimate){json_figure_at(object, "ns"), json_figure_at(object, "ns_low"),
                    json_figure_at(object, "ns_high")};
}

void chart_phases(Charts *charts, const json_t *phases, double scale) {
  double start = 0;
  const char *name = NULL;
  const json_t *ns = NULL;
  json_object_foreach((json_t *)phases, name, ns) {
    const double end = start + scale * json_number_value(ns);
    if (end > start) chart_bar(charts, name, start, exactly(end));
    start = end;
  }
}

const char *chart_subject(const json_t *result) {
  const json_t *const texts = json_object_get(result, "texts");
  if (json_array_size(texts) > 1) return "several texts";
  if (json_object_get(result, "subject")) return json_text_at(result, "subject");
  const char *const plugin = json_text_at(result, "plugin");
  return basename(*plugin ? plugin : json_text_at(json_array_get(texts, 0), "name"));
}

static void add_growth(const json_t *series, Charts *charts) {
  Buffer name = {0};
  size_t index = 0, place = 0;
  const json_t *fit = NULL, *point = NULL;
  json_array_foreach(json_object_get(series, "fits"), index, fit) {
    const char *const phase = json_text_at(fit, "phase");
    const double exponent = json_figure_at(fit, "time_exponent");
    buffer_clear(&name);
    buffer_append_text(&name, phase);
    if (!isnan(exponent)) buffer_format(&name, " (exponent %.2f)", exponent);
    json_array_foreach(json_object_get(series, "points"), place, point) {
      chart_point(charts, buffer_text(&name), json_figure_at(point, "characters"),
                  index ? exactly(json_figure_named(json_object_get(point, "phases"), phase))
                        : time_from_json(point));
    }
  }
  charts->failed |= name.failed;
  buffer_free(&name);
}

static void charts_of_scaling(const json_t *result, Charts *charts) {
  const json_t *const all = json_object_get(result, "series"), *series = NULL, *point = NULL;
  const Axis size = {"characters", .is_logarithmic = true};
  size_t index = 0, place = 0;
  chart_begin(charts);
  json_array_foreach(all, index, series) {
    chart_lines(charts, size, (Axis){"time", .is_time = true, .is_logarithmic = true},
                "Time as the %s grows: %s", json_text_at(series, "name"), chart_subject(result));
    add_growth(series, charts);
  }
  chart_begin(charts);
  chart_lines(charts, size, (Axis){"peak memory (kB)", .is_logarithmic = true},
              "Memory, by what grows");
  json_array_foreach(all, index, series) {
    json_array_foreach(json_object_get(series, "points"), place, point) {
      chart_point(charts, json_text_at(series, "name"), json_figure_at(point, "characters"),
                  exactly(json_figure_at(point, "peak_bytes") / 1000));
    }
  }
}

static void charts_of_comparison(const json_t *result, Charts *charts) {
  size_t index = 0;
  const json_t *pair = NULL;
  chart_begin(charts);
  chart_bars(charts, time_axis, "Time by phase, old and new, with the new time's 95%% interval");
  json_array_foreach(json_object_get(result, "pairs"), index, pair) {
    const Estimate change = ratio_from_json(json_object_get(pair, "change"));
    const double old_ns = json_figure_at(pair, "old_ns"), new_ns = json_figure_at(pair, "new_ns");
    Buffer label = {0};
    buffer_format(&label, "%s, old", json_text_at(pair, "label"));
    chart_row(charts, buffer_text(&label), "%s", format_duration(old_ns).text);
    chart_phases(charts, json_object_get(pair, "old_phases"), 1);
    chart_row(charts, "new", "%s (%+.1f%%)", format_duration(new_ns).text,
              100 * (change.value - 1));
    chart_phases(charts, json_object_get(pair, "new_phases"), 1);
    chart_bar(charts, "", new_ns, (Estimate){new_ns, old_ns * change.low, old_ns * change.high});
    charts->failed |= label.failed;
    buffer_free(&label);
  }
}

static const char *engine_kind(const json_t *engine) {
  return strcmp(json_text_at(engine, "name"), "tsbench") == 0 ? "tsbench" : "peers";
}

static void charts_of_peers(const json_t *result, Charts *charts) {
  const json_t *const engines = json_object_get(result, "engines"), *engine = NULL;
  size_t index = 0;
  chart_begin(charts);
  chart_bars(charts, (Axis){.title = "pages per second, without start-up"},
             "%s, with 95%% intervals: %s",
             json_is_true(json_object_get(result, "pdf")) ? "Speed with PDF" : "Speed",
             chart_subject(result));
  json_array_foreach(engines, index, engine) {
    const Estimate time = time_from_json(json_object_get(engine, "typesetting"));
    const double work = json_figure_at(engine, "pages") * 1e9;
    chart_row(charts, json_text_at(engine, "label"), "%s", format_count(work / time.value, 0).text);
    chart_bar(charts, engine_kind(engine), 0,
              time.low > 0 ? (Estimate){work / time.value, work / time.high, work / time.low}
                           : exactly(work / time.value));
  }
  chart_bars(charts, time_axis, "Start-up: a whole process that sets one paragraph");
  json_array_foreach(engines, index, engine) {
    const Estimate time = time_from_json(json_object_get(engine, "startup"));
    chart_row(charts, json_text_at(engine, "label"), "%s", format_duration(time.value).text);
    chart_bar(charts, engine_kind(engine), 0, time);
  }
}

static void charts_of_profile(const json_t *result, Charts *charts) {
  if (json_object_get(result, "document")) {
    charts_of_documents(result, charts);
    return;
  }
  static const struct {
    const char *list, *time, *title;
  } panels[] = {{"filters", "ns", "Time in each filter"},
                {"functions", "self_ns", "Functions, by their own time (sampled)"},
                {"lines", "self_ns", "Lines (sampled)"}};
  const json_t *const profile = json_object_get(result, "profile"), *entry = NULL;
  chart_begin(charts);
  for (size_t panel = 0, index = 0; panel < COUNT_OF(panels); panel++) {
    chart_bars(charts, time_axis, "%s: %s", panels[panel].title, chart_subject(result));
    json_array_foreach(json_object_get(profile, panels[panel].list), index, entry) {
      const double ns = json_figure_at(entry, panels[panel].time);
      if (!(ns > 0 && (double)index < json_figure_at(profile, "top"))) break;
      chart_row(charts, json_text_at(entry, "name"), "%s", format_duration(ns).text);
      chart_bar(charts, "", 0, exactly(ns));
    }
  }
}

static const struct {
  const char *command;
  void (*add)(const json_t *result, Charts *charts);
} chart_makers[] = {
    {"measure", charts_of_measurement},   {"explain", charts_of_explanation},
    {"scale", charts_of_scaling},         {"compare", charts_of_comparison},
    {"peers", charts_of_peers},           {"micro", charts_of_experiments},
    {"profile", charts_of_profile},       {"layout", charts_of_layout},
    {"calibrate", charts_of_calibration},
};

bool charts_of_result(const json_t *result, Charts *charts, Error *error) {
  for (size_t index = 0; index < COUNT_OF(chart_makers); index++)
    if (strcmp(chart_makers[index].command, json_text_at(result, "command")) == 0)
      chart_makers[index].add(result, charts);
  caveats_of_result(result, &charts->caveats);
  return charts_finish(charts, error);
}
