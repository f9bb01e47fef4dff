#include "bench/export/chart.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Estimate exactly(double value) {
  return (Estimate){value, NAN, NAN};
}

Estimate estimate_times(Estimate estimate, double factor) {
  return (Estimate){estimate.value * factor, estimate.low * factor, estimate.high * factor};
}

static Chart *last_chart(const Charts *charts) {
  return charts->list.count ? &charts->list.items[charts->list.count - 1] : NULL;
}

static Panel *last_panel(const Charts *charts) {
  const Chart *const chart = last_chart(charts);
  return chart && chart->count ? &chart->items[chart->count - 1] : NULL;
}

static void panel_free(Panel *panel) {
  free(panel->title);
  word_list_free(&panel->series);
  word_list_free(&panel->labels);
  word_list_free(&panel->notes);
  free(panel->marks.items);
}

static void end_panel(Charts *charts) {
  Panel *const panel = last_panel(charts);
  if (!panel) return;
  charts->failed |= panel->series.failed || panel->labels.failed || panel->notes.failed;
  if (panel->marks.count) return;
  panel_free(panel);
  last_chart(charts)->count--;
}

static void end_chart(Charts *charts) {
  end_panel(charts);
  const Chart *const chart = last_chart(charts);
  if (!chart || chart->count) return;
  free(chart->items);
  charts->list.count--;
}

void chart_begin(Charts *charts) {
  end_chart(charts);
  charts->failed |= !ARRAY_PUSH(&charts->list, (Chart){0});
}

__attribute__((format(printf, 3, 0))) static void
begin_panel(Charts *charts, Panel panel, const char *format, va_list arguments) {
  end_panel(charts);
  Chart *const chart = last_chart(charts);
  if (!chart || vasprintf(&panel.title, format, arguments) < 0) {
    charts->failed = true;
  } else if (!ARRAY_PUSH(chart, panel)) {
    free(panel.title);
    charts->failed = true;
  }
}

void chart_bars(Charts *charts, Axis values, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  begin_panel(charts, (Panel){.kind = PANEL_BARS, .values = values}, format, arguments);
  va_end(arguments);
}

const char *const byte_series[BYTE_SERIES] = {"3 reads or more", "0.5 to 3 reads",
                                              "under 0.5 reads", "never read",
                                              "padding",         "a node starts"};

void chart_bytes(Charts *charts, bool has_key, const char *format, ...) {
  const Axis bytes = {.title = "bytes; a cache line has 64"};
  va_list arguments;
  va_start(arguments, format);
  begin_panel(charts,
              (Panel){PANEL_BARS, .values = bytes, .shows_bytes = true, .hides_key = !has_key},
              format, arguments);
  va_end(arguments);
  chart_order_series(charts, byte_series, BYTE_SERIES);
}

void chart_order_series(Charts *charts, const char *const *names, size_t count) {
  Panel *const panel = last_panel(charts);
  for (size_t series = 0; panel && series < count; series++)
    word_list_add(&panel->series, "%s", names[series]);
}

void chart_lines(Charts *charts, Axis positions, Axis values, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  begin_panel(charts, (Panel){.kind = PANEL_LINES, .positions = positions, .values = values},
              format, arguments);
  va_end(arguments);
}

void chart_columns(Charts *charts, Axis positions, double width, Axis values, const char *format,
                   ...) {
  va_list arguments;
  va_start(arguments, format);
  begin_panel(
      charts,
      (Panel){PANEL_COLUMNS, .positions = positions, .values = values, .column_width = width},
      format, arguments);
  va_end(arguments);
}

void chart_row(Charts *charts, const char *label, const char *format, ...) {
  Panel *const panel = last_panel(charts);
  if (!panel) return;
  char note[128];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(note, sizeof note, format, arguments);
  va_end(arguments);
  word_list_add(&panel->labels, "%s", label);
  word_list_add(&panel->notes, "%s", note);
}

static bool fits(Axis axis, double value) {
  return isfinite(value) && (value > 0 || !axis.is_logarithmic);
}

static void add_mark(Charts *charts, const char *series, Mark mark) {
  Panel *const panel = last_panel(charts);
  if (!panel || !fits(panel->values, mark.estimate.value) ||
      !fits(panel->positions, mark.position) || !isfinite(mark.start))
    return;
  if (!fits(panel->values, mark.estimate.low) || !fits(panel->values, mark.estimate.high))
    mark.estimate = exactly(mark.estimate.value);
  const size_t known = panel->series.words.count;
  while (mark.series < known && strcmp(panel->series.words.items[mark.series], series) != 0)
    mark.series++;
  if (mark.series == known) word_list_add(&panel->series, "%s", series);
  charts->failed |= !ARRAY_PUSH(&panel->marks, mark);
}

void chart_bar(Charts *charts, const char *series, double start, Estimate end) {
  const Panel *const panel = last_panel(charts);
  if (!panel || !panel->labels.words.count) return;
  const size_t row = panel->labels.words.count - 1;
  add_mark(charts, series, (Mark){.position = (double)row, .start = start, .estimate = end});
}

void chart_point(Charts *charts, const char *series, double position, Estimate value) {
  add_mark(charts, series, (Mark){.position = position, .estimate = value});
}

void chart_column(Charts *charts, const char *series, double position, double start, double end) {
  add_mark(charts, series, (Mark){.position = position, .start = start, .estimate = exactly(end)});
}

bool charts_finish(Charts *charts, Error *error) {
  end_chart(charts);
  return !(charts->failed || charts->caveats.failed) || error_out_of_memory(error);
}

void charts_free(Charts *charts) {
  for (size_t index = 0; index < charts->list.count; index++) {
    Chart *const chart = &charts->list.items[index];
    for (size_t panel = 0; panel < chart->count; panel++) panel_free(&chart->items[panel]);
    free(chart->items);
  }
  free(charts->list.items);
  word_list_free(&charts->caveats);
  *charts = (Charts){0};
}
