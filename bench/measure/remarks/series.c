#include "bench/measure/remarks/series.h"

#include "bench/measure/phase_timer.h"
#include "bench/report/memory.h"
#include "bench/report/pages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AS_KEY(enumerator, key) key,
static const char *const keys[] = {PAGE_FIGURES(AS_KEY)};

// The pages on either side share the cost: Lua marks before it frees, and a paragraph runs on.
static void find_collections(PageSeries *series) {
  const double *const heap = series->figures[FIGURE_LUA_HEAP];
  for (size_t page = 0; page < series->count; page++) {
    double freed = 0;
    for (size_t near = page > 1 ? page - 1 : 1; near <= page + 1 && near < series->count; near++)
      freed = fmax(freed, heap[near - 1] - heap[near]);
    series->figures[FIGURE_COLLECTED][page] = isnan(heap[page]) ? NAN : freed;
  }
}

static PageSeries series_of_run(const json_t *run) {
  PageSeries series = {.run = run, .count = run_page_count(run)};
  double *column = result_allocate(series.count, (FIGURE_COUNT + PHASE_COUNT) * sizeof *column);
  for (PageFigure figure = 0; figure < FIGURE_COUNT; figure++, column += series.count)
    series.figures[figure] = column;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++, column += series.count)
    series.phase_ns[phase] = column;
  for (size_t index = 0; index < series.count; index++) {
    json_t *const page = run_page(run, index);
    for (size_t figure = 0; figure < COUNT_OF(keys); figure++)
      series.figures[figure][index] = json_figure_at(page, keys[figure]);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
      series.phase_ns[phase][index] = time_in_phase(page, phase);
    json_decref(page);
  }
  find_collections(&series);
  return series;
}

PageSeries *series_of_group(const RunGroup *group) {
  PageSeries *const all = result_allocate(group->count, sizeof *all);
  for (size_t index = 0; index < group->count; index++)
    all[index] = series_of_run(run_at(group, index));
  return all;
}

void series_free(PageSeries *all, size_t runs) {
  for (size_t index = 0; all && index < runs; index++) free(all[index].figures[0]);
  free(all);
}

size_t series_covered(const PageSeries *series, PageFigure figure) {
  size_t count = 0;
  while (count < series->count && series->figures[figure][count] >= 0) count++;
  return count;
}

double series_typical(const PageSeries *series, PageFigure figure) {
  return median_of(series->figures[figure], series_covered(series, figure)).value;
}

bool run_has_setting(const json_t *run, const char *key, const char *value) {
  const char *const own = json_string_value(json_object_get(json_object_get(run, "config"), key));
  return own && strcmp(own, value) == 0;
}

bool run_is_threaded(const json_t *run) {
  return json_figure_named(json_object_get(run, "config"), "threads") > 1;
}

const char *list_separator(size_t index, size_t count) {
  if (!index) return "";
  return index + 1 < count ? ", " : " and ";
}
