// What changes from the start of a text to its end, for each glyph, so that fuller pages are none.
#include "bench/measure/remarks/remarks.h"

#include "bench/report/estimates.h"
#include "bench/report/memory.h"

#include <math.h>
#include <stdlib.h>

enum { STRETCH_SHARE = 10, FEWEST_IN_STRETCH = 6, MOST_RUNS_NAMED = 4 };
// As factors from the first stretch to the last. All of a trend's interval is beyond the second.
#define SMALLEST_TREND 1.2
#define SURE_TREND 1.1
// Of a climb in misses, the most that a change in instructions may be, if scattering is to be
// blamed.
#define MOST_BY_WORK 0.25
// Of the change, what the middle of the text must have made. With less, it is only an odd ending.
#define LEAST_BY_MIDDLE 0.1
// How many noise floors a trend in time must have to spare, if no count bears it out.
#define NOISE_MARGIN 4

typedef struct {
  Estimate change; // the last stretch over the first
  bool is_gradual;
} Course;

// The first page is cold and the last is seldom full, so both are left out.
static Course course_of(const PageSeries *series, PageFigure figure) {
  const size_t pages = series_covered(series, figure);
  double *const rates = result_allocate(pages, sizeof *rates);
  size_t count = 0;
  for (size_t page = 1; page + 1 < pages; page++) {
    const double glyphs = series->figures[FIGURE_GLYPHS][page];
    if (glyphs > 0) rates[count++] = series->figures[figure][page] / glyphs;
  }
  const size_t share = count / STRETCH_SHARE;
  const size_t width = share > FEWEST_IN_STRETCH ? share : FEWEST_IN_STRETCH;
  Course course = {{NAN, NAN, NAN}, false};
  const double start = count >= 3 * width ? median_of(rates, width).value : 0;
  if (start > 0) {
    const double *const last = rates + count - width;
    const double middle = median_of(rates + width, count - 2 * width).value;
    const double made = (middle - start) / (median_of(last, width).value - start);
    course = (Course){unpaired_ratio(last, width, rates, width),
                      made >= LEAST_BY_MIDDLE && made <= 1 + 2 * LEAST_BY_MIDDLE};
  }
  free(rates);
  return course;
}

// 1 for a rise by at least the factor, -1 for such a fall, else 0.
static int direction_of(Course course, double factor) {
  if (!course.is_gradual) return 0;
  if (course.change.value >= factor && course.change.low >= SURE_TREND) return 1;
  return course.change.value <= 1 / factor && course.change.high <= 1 / SURE_TREND ? -1 : 0;
}

typedef struct {
  PageFigure figure;
  const char *name, *ending; // of the verb
} Topic;

enum { TOPIC_CALLS, TOPIC_INSTRUCTIONS, TOPIC_MISSES, TOPIC_TIME, TOPIC_COUNT };
static const Topic topics[TOPIC_COUNT] = {
    [TOPIC_CALLS] = {FIGURE_API_CALLS, "Calls from Lua", ""},
    [TOPIC_INSTRUCTIONS] = {FIGURE_INSTRUCTIONS, "Instructions", ""},
    [TOPIC_MISSES] = {FIGURE_L1_MISSES, "L1 misses", ""},
    [TOPIC_TIME] = {FIGURE_NS, "Time", "s"},
};

typedef enum { TREND_NONE, TREND_SCATTERING, TREND_RISE, TREND_FALL, TREND_KINDS } TrendKind;

typedef struct {
  TrendKind kind;
  double factor;
  size_t pages; // that it was seen in
} Trend;

// The work is much the same, and nothing but the order of the free nodes has changed.
static bool is_scattering(const json_t *run, Course misses, Course instructions) {
  const json_t *const config = json_object_get(run, "config");
  return fabs(instructions.change.value - 1) < MOST_BY_WORK * (misses.change.value - 1) &&
         run_has_setting(run, "alloc", "freelist") &&
         !json_is_true(json_object_get(config, "plugins")) && !run_has_setting(run, "gc", "off") &&
         !run_has_setting(run, "tokens", "scattered");
}

static void find_trends(const PageSeries *series, double noise_floor, Trend trends[TOPIC_COUNT]) {
  Course courses[TOPIC_COUNT];
  for (size_t topic = 0; topic < TOPIC_COUNT; topic++) {
    const Course course = courses[topic] = course_of(series, topics[topic].figure);
    int direction = direction_of(course, SMALLEST_TREND);
    bool is_borne_out =
        topic != TOPIC_TIME || direction_of(course, SMALLEST_TREND + NOISE_MARGIN * noise_floor);
    for (size_t count = 0; count < topic; count++)
      is_borne_out |= direction_of(courses[count], SMALLEST_TREND) == direction;
    if (!direction || !is_borne_out) continue;
    trends[topic] = (Trend){direction > 0 ? TREND_RISE : TREND_FALL, course.change.value,
                            series_covered(series, topics[topic].figure)};
    if (topic == TOPIC_MISSES && direction > 0 &&
        is_scattering(series->run, course, courses[TOPIC_INSTRUCTIONS]))
      trends[topic].kind = TREND_SCATTERING;
  }
}

static void append_change(double factor, Buffer *line) {
  if (factor >= 2)
    buffer_format(line, "%.1f-fold", factor);
  else
    buffer_format(line, "by %.0f%%", 100 * fabs(factor - 1));
}

static void remark_on_trend(const RunGroup *group, const Trend (*trends)[TOPIC_COUNT], size_t topic,
                            TrendKind kind, Document *document) {
  size_t count = 0;
  for (size_t run = 0; run < group->count; run++) count += trends[run][topic].kind == kind;
  if (!count) return;
  const size_t named = count < MOST_RUNS_NAMED ? count : MOST_RUNS_NAMED;
  const bool is_event = topic == TOPIC_INSTRUCTIONS || topic == TOPIC_MISSES;
  Buffer line = {0};
  for (size_t run = 0, index = 0; index < named; run++) {
    const Trend *const trend = &trends[run][topic];
    if (trend->kind != kind) continue;
    if (!index) {
      const bool is_whole =
          !((double)trend->pages < json_figure_at(run_at(group, run), "page_count"));
      buffer_format(&line, "%s for each glyph%s %s%s through the %s%s, ", topics[topic].name,
                    is_event && group_is_simulated(group) ? " (simulated)" : "",
                    kind == TREND_FALL ? "fall" : "climb", topics[topic].ending,
                    is_whole ? "text" : "first ",
                    is_whole ? "" : format_plural((double)trend->pages, "page").text);
    }
    buffer_append_text(&line, list_separator(index++, named + (count > named)));
    append_change(trend->factor, &line);
    buffer_format(&line, " in %s", run_letter(run).text);
  }
  if (count > named) buffer_format(&line, " and in %zu more", count - named);
  document_note(
      document, "%s%s.", buffer_text(&line),
      kind == TREND_SCATTERING
          ? ", and instructions hardly do: the free list scatters. Try --alloc freelist,sorted"
          : "");
  document->failed |= line.failed;
  buffer_free(&line);
}

void remark_on_trends(const RunGroup *group, const PageSeries *series, Document *document) {
  Trend(*const trends)[TOPIC_COUNT] = result_allocate(group->count, sizeof *trends);
  for (size_t run = 0; run < group->count; run++)
    find_trends(&series[run], noise_floor_of(group->text), trends[run]);
  for (size_t topic = 0; topic < TOPIC_COUNT; topic++)
    for (TrendKind kind = TREND_NONE + 1; kind < TREND_KINDS; kind++)
      remark_on_trend(group, trends, topic, kind, document);
  free(trends);
}
