#include "bench/export/walks.h"

#include "bench/export/charts.h"
#include "bench/report/result.h"

#include <math.h>

const char *const walk_keys[WALK_COUNT] = {[TO_LUA] = "lua", [TO_FASTEST] = "faster"};

const json_t *result_walk(const json_t *result, size_t index) {
  return walk_keys[index] ? json_object_get(result, walk_keys[index]) : result;
}

const char *walk_start(const json_t *walk) {
  return json_object_get(walk, "from") ? json_text_at(walk, "from") : "TeX's way";
}

const char *walk_end(const json_t *walk) {
  return json_object_get(walk, "to") ? json_text_at(walk, "to") : "LuaTeX's way";
}

static void chart_total(Charts *charts, const char *label, double ns) {
  chart_row(charts, label, "%s", format_duration(ns).text);
  chart_bar(charts, "total", 0, exactly(ns));
}

static void chart_waterfall(const json_t *walk, const char *subject, Charts *charts) {
  const json_t *const steps = json_object_get(walk, "steps"), *step = NULL;
  size_t index = 0;
  double reached = json_figure_at(walk, "start_ns");
  chart_bars(charts, (Axis){"time in the model", .is_time = true},
             "From %s to %s, with 95%% intervals: %s", walk_start(walk), walk_end(walk), subject);
  chart_order_series(charts, (const char *const[]){"total", "added", "saved"}, 3);
  chart_total(charts, walk_start(walk), reached);
  json_array_foreach(steps, index, step) {
    const Estimate added = time_from_json(step);
    chart_row(charts, json_text_at(step, "factor"), "%s%s", added.value < 0 ? "−" : "+",
              format_duration(fabs(added.value)).text);
    chart_bar(charts, added.value < 0 ? "saved" : "added", reached,
              (Estimate){reached + added.value, reached + added.low, reached + added.high});
    reached += added.value;
  }
  chart_total(charts, walk_end(walk), json_figure_at(walk, "end_ns"));
}

void charts_of_explanation(const json_t *result, Charts *charts) {
  chart_begin(charts);
  for (size_t index = 0; index < WALK_COUNT; index++)
    if (result_walk(result, index))
      chart_waterfall(result_walk(result, index), chart_subject(result), charts);

  const json_t *const steps = json_object_get(result, "steps"), *step = NULL;
  size_t index = 0;
  chart_begin(charts);
  chart_bars(charts, (Axis){"time saved", .is_time = true},
             "Each factor taken alone out of LuaTeX's way");
  json_array_foreach(steps, index, step) {
    const double saved = json_figure_at(step, "removed_ns");
    chart_row(charts, json_text_at(step, "factor"), "%s", format_duration(saved).text);
    chart_bar(charts, "", 0, exactly(saved));
  }
}
