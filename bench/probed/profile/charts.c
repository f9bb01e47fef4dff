// A document's profile as charts.
#include "bench/export/charts.h"
#include "bench/probed/profile/document_profile.h"
#include "bench/report/memory.h"
#include "bench/report/result.h"

#include <math.h>
#include <stdlib.h>

enum { NAMED_PACKAGES = 7, MOST_COLUMNS = 200 };

static const Axis time_axis = {"time", .is_time = true};

static void chart_packages(const json_t *profile, double top, Charts *charts) {
  static const char *const parts[][2] = {
      {"loading", "loading_ns"}, {"Lua", "lua_ns"}, {"macros", "macros_ns"}};
  const json_t *const packages = json_object_get(profile, "packages");
  const double run_ns = json_figure_at(profile, "ns");
  chart_bars(charts, time_axis, "%s%s by package: %s in %s (sampled)", format_duration(run_ns).text,
             json_is_true(json_object_get(profile, "complete")) ? "" : " of an unfinished run",
             json_text_at(profile, "name"), json_text_at(profile, "engine"));
  for (size_t index = 0; index < json_array_size(packages) && (double)index < top; index++) {
    const json_t *const package = json_array_get(packages, index);
    const double ns = json_figure_at(package, "ns");
    chart_row(charts, json_text_at(package, "name"), "%s (%.0f%%)", format_duration(ns).text,
              100 * ns / run_ns);
    double start = 0;
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
      const double end = start + fmax(json_figure_at(package, parts[part][1]), 0);
      chart_bar(charts, parts[part][0], start, exactly(end));
      start = end;
    }
    if (start == 0) chart_bar(charts, "the engine's own", 0, exactly(ns));
  }
}

// Fills `names` with the packages that cost most on the pages, and returns how many.
static size_t rank_on_pages(const json_t *profile, const char *names[NAMED_PACKAGES]) {
  const json_t *const pages = json_object_get(profile, "pages");
  const json_t *const packages = json_object_get(profile, "packages");
  double *const sums = result_allocate(json_array_size(packages), sizeof *sums);
  for (size_t index = 0; index < json_array_size(packages); index++)
    for (size_t page = 0; page < json_array_size(pages); page++)
      sums[index] += json_number_value(
          json_object_get(json_object_get(json_array_get(pages, page), "packages"),
                          json_text_at(json_array_get(packages, index), "name")));
  size_t count = 0;
  for (; count < NAMED_PACKAGES; count++) {
    size_t best = 0;
    for (size_t index = 1; index < json_array_size(packages); index++)
      if (sums[index] > sums[best]) best = index;
    if (!(sums[best] > 0)) break;
    names[count] = json_text_at(json_array_get(packages, best), "name");
    sums[best] = 0;
  }
  free(sums);
  return count;
}

// Of a long document each column is the slowest of some pages, so that no slow one is lost.
static void chart_pages(const json_t *profile, Charts *charts) {
  const json_t *const pages = json_object_get(profile, "pages");
  const size_t count = json_array_size(pages), span = (count + MOST_COLUMNS - 1) / MOST_COLUMNS;
  const char *names[NAMED_PACKAGES];
  const size_t named = rank_on_pages(profile, names);
  if (span > 1)
    chart_columns(charts, (Axis){.title = "page"}, (double)span, time_axis,
                  "The slowest of every %zu pages, by package", span);
  else
    chart_columns(charts, (Axis){.title = "page"}, 1, time_axis, "Each page, by package");
  for (size_t first = 0; first < count; first += span) {
    const json_t *page = json_array_get(pages, first);
    for (size_t other = first + 1; other < first + span && other < count; other++)
      if (json_figure_at(json_array_get(pages, other), "ns") > json_figure_at(page, "ns"))
        page = json_array_get(pages, other);
    const double position = (double)first + (double)(span + 1) / 2;
    double start = 0;
    for (size_t index = 0; index < named; index++) {
      const double end =
          start +
          json_number_value(json_object_get(json_object_get(page, "packages"), names[index]));
      chart_column(charts, names[index], position, start, end);
      start = end;
    }
    if (json_figure_at(page, "ns") > start)
      chart_column(charts, "all others", position, start, json_figure_at(page, "ns"));
  }
}

void charts_of_documents(const json_t *result, Charts *charts) {
  const json_t *const profile = json_object_get(result, "document");
  chart_begin(charts);
  chart_packages(profile, json_figure_at(result, "top"), charts);
  chart_pages(profile, charts);
}
