// --chart: one picture, in the format that its file's name asks for.
#include "bench/export/export.h"

#include "bench/export/gnuplot.h"

#include <string.h>

static bool find_format(const char *path, ChartFormat *format, Error *error) {
  static const char *const suffixes[] = {
      [CHART_SVG] = ".svg", [CHART_PNG] = ".png", [CHART_PDF] = ".pdf"};
  const char *const suffix = strcmp(path, "-") == 0 ? suffixes[CHART_SVG] : strrchr(path, '.');
  for (*format = 0; suffix && *format < CHART_FORMAT_COUNT; ++*format)
    if (strcasecmp(suffix, suffixes[*format]) == 0) return true;
  return error_set(error, "--chart takes a name that ends in .svg, .png or .pdf, not '%s'", path);
}

bool export_chart_check(const char *path, Error *error) {
  ChartFormat format = CHART_SVG;
  return find_format(path, &format, error) && gnuplot_check(error);
}

bool export_chart(const json_t *result, const char *path, FILE *stream, Error *error) {
  ChartFormat format = CHART_SVG;
  Charts charts = {0};
  Buffer image = {0};
  const bool done = find_format(path, &format, error) && charts_of_result(result, &charts, error) &&
                    (charts.list.count || error_set(error, "the result has no figures to chart")) &&
                    gnuplot_draw(&charts, 0, format, &image, error);
  if (done) fwrite(image.bytes, 1, image.length, stream);
  buffer_free(&image);
  charts_free(&charts);
  return done;
}
