#include "bench/export/gnuplot.h"

#include "base/utf8.h"

#include <math.h>
#include <string.h>
#include <utf8proc.h>

// The layout is worked out here, in CSS pixels, so that all formats look alike.
enum {
  WIDTH = 900,
  EDGE = 14,
  TITLE_HEIGHT = 42,
  AXIS_HEIGHT = 68,
  AXIS_WIDTH = 86,
  LINES_HEIGHT = 260,
  ROW_HEIGHT = 28,
  BYTES_ROW_HEIGHT = 19,
  KEY_ROW_HEIGHT = 19,
  CAVEAT_HEIGHT = 17,
  CAVEAT_COLUMNS = 130,
  KEY_SAMPLE_WIDTH = 56,
  CHARACTER_WIDTH = 7,
};
enum { NAME_COLUMNS = 40, TITLE_COLUMNS = 100, MOST_POINTS_MARKED = 40, WORD_JOINER = 0x2060 };
static const double HALF_BAR = 0.34; // of a row

// Okabe and Ito's colours for the colour-blind, and a few of Paul Tol's for long keys. Yellow,
// faint as a line, comes late, and none is so dark as to hide an interval.
static const char *const colours[] = {"0072b2", "e69f00", "009e73", "d55e00", "56b4e9", "cc79a7",
                                      "999999", "999933", "aa4499", "f0e442", "99ddff", "ffaabb"};
static const char *const byte_colours[BYTE_SERIES] = {"d55e00", "e69f00", "f0e442",
                                                      "56b4e9", "dddddd", "000000"};
static const int point_types[] = {7, 5, 9, 13, 11, 6, 4};

typedef struct {
  Buffer *script;
  const Panel *panel;
  double value_unit;
  int left, right; // the plot's edges, shared by a chart's panels
} Plot;

static int columns_of(const char *text) {
  int columns = 0;
  while (*text) columns += utf8proc_charwidth((utf8proc_int32_t)utf8_next(&text));
  return columns;
}

// Appends a gnuplot string, shortened in the middle if it is wider than `limit` columns. Between
// single quotes nothing is special but the quote and a line's end.
static void quote(Buffer *script, const char *text, int limit) {
  const int total = columns_of(text);
  bool is_cut = false;
  buffer_append_text(script, "'");
  for (int column = 0; *text;) {
    const utf8proc_int32_t character = (utf8proc_int32_t)utf8_next(&text);
    const utf8proc_category_t category = utf8proc_category(character);
    column += utf8proc_charwidth(character);
    if (total > limit && column >= limit / 2 && column <= total - limit / 2) {
      if (!is_cut) buffer_append_text(script, "…");
      is_cut = true;
    } else if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CN) {
      buffer_append_text(script, " ");
    } else {
      if (character == '\'') buffer_append_text(script, "'");
      buffer_append_character(script, (uint32_t)character);
      // gnuplot would copy "]]>" into an SVG file, and XML forbids it.
      if (character == ']' && *text == '>') buffer_append_character(script, WORD_JOINER);
    }
  }
  buffer_append_text(script, "'");
}

static int widest_name(const WordList *names) {
  int widest = 0;
  for (size_t index = 0; index < names->words.count; index++) {
    const int columns = columns_of(names->words.items[index]);
    if (columns > widest) widest = columns;
  }
  return (widest < NAME_COLUMNS ? widest : NAME_COLUMNS) * CHARACTER_WIDTH;
}

static int plot_height(const Panel *panel) {
  const int row = panel->shows_bytes ? BYTES_ROW_HEIGHT : ROW_HEIGHT;
  const int own =
      panel->kind == PANEL_BARS ? (int)panel->labels.words.count * row + EDGE : LINES_HEIGHT;
  const int key = panel->hides_key ? 0 : (int)panel->series.words.count * KEY_ROW_HEIGHT;
  return own > key ? own : key;
}

// The least and the greatest value, over one row of bars or, for NAN, over the whole panel.
static Estimate extent(const Panel *panel, double row) {
  Estimate range = exactly(NAN);
  for (size_t index = 0; index < panel->marks.count; index++) {
    const Mark *const mark = &panel->marks.items[index];
    if (!isnan(row) && mark->position != row) continue;
    const Estimate end = mark->estimate;
    range.low = fmin(range.low, fmin(mark->start, fmin(end.value, end.low)));
    range.high = fmax(range.high, fmax(mark->start, fmax(end.value, end.high)));
  }
  return range;
}

// Titles the axis, and returns the size of its unit.
static double set_axis(Buffer *script, char name, Axis axis, double greatest) {
  static const char *const time_units[] = {"ns", "µs", "ms", "s"};
  size_t unit = 0;
  while (axis.is_time && unit + 1 < COUNT_OF(time_units) &&
         greatest >= 2 * pow(1000, (double)unit + 1))
    unit++;
  buffer_format(script, "set %clabel ", name);
  quote(script, axis.title, TITLE_COLUMNS);
  if (axis.object) {
    buffer_append_text(script, ".' '.");
    quote(script, axis.object, NAME_COLUMNS);
  }
  if (axis.is_time) buffer_format(script, ".' (%s)'", time_units[unit]);
  buffer_format(script, "\nset %ctics nomirror out scale 0.6,0.3\nset format %c '%%.9g'\n", name,
                name);
  if (axis.is_logarithmic) buffer_format(script, "set logscale %c\n", name);
  return pow(1000, (double)unit);
}

static void write_data(const Plot *plot, size_t series) {
  const Panel *const panel = plot->panel;
  buffer_format(plot->script, "$series%zu << END\n", series);
  for (size_t index = 0; index < panel->marks.count; index++) {
    const Mark *const mark = &panel->marks.items[index];
    if (mark->series != series) continue;
    const Estimate end = estimate_times(mark->estimate, 1 / plot->value_unit);
    buffer_format(plot->script, "%.9g %.9g %.9g %.9g %.9g\n", mark->position,
                  mark->start / plot->value_unit, end.value, end.low, end.high);
  }
  buffer_append_text(plot->script, "END\n");
}

typedef struct {
  size_t marks, intervals;
} SeriesCounts;

static SeriesCounts count_series(const Panel *panel, size_t series) {
  SeriesCounts counts = {0};
  for (size_t index = 0; index < panel->marks.count; index++) {
    if (panel->marks.items[index].series != series) continue;
    counts.marks++;
    if (!isnan(panel->marks.items[index].estimate.low)) counts.intervals++;
  }
  return counts;
}

static void set_rows(const Plot *plot, Estimate range) {
  const Panel *const panel = plot->panel;
  Buffer *const script = plot->script;
  for (size_t row = 0; row < panel->labels.words.count; row++) {
    buffer_append_text(script, "set label ");
    quote(script, panel->labels.words.items[row], NAME_COLUMNS);
    buffer_format(script, " right at graph 0, first %zu offset -1,0\nset label ", row);
    quote(script, panel->notes.words.items[row], NAME_COLUMNS);
    buffer_format(script, " left front at first %.9g, first %zu offset 0.8,0\n",
                  fmax(panel->shows_bytes ? range.high : extent(panel, (double)row).high, 0) /
                      plot->value_unit,
                  row);
  }
  // The longest bar leaves room for a note.
  const double width = plot->right - plot->left;
  const double bars_share = fmax(0.4, 1 - (widest_name(&panel->notes) + EDGE) / width);
  const double low = fmin(range.low, 0) / plot->value_unit;
  const double span = range.high / plot->value_unit - low;
  buffer_format(script, "set xrange [%.9g:%.9g]\nset yrange [%zu-0.3:-0.7]\n", low,
                low + (span > 0 ? span / bars_share : 1), panel->labels.words.count);
  buffer_append_text(script, "unset ytics\nset grid xtics lt 1 lc '#e4e4e4'\n");
}

static void rule_cache_lines(Buffer *script, double bytes) {
  enum { MOST_LINES = 32 };
  buffer_format(script, "set xtics 0, %d, %.9g\n",
                8 * (int)ceil(fmin(bytes / CACHE_LINE_BYTES, MOST_LINES)),
                fmin(bytes, MOST_LINES * CACHE_LINE_BYTES));
  for (int line = 1; line <= MOST_LINES && line * CACHE_LINE_BYTES <= bytes; line++)
    buffer_format(
        script,
        "set arrow from first %d, graph 0 rto first 0, graph 1 nohead front lc '#0072b2' lw 1.5\n",
        line * CACHE_LINE_BYTES);
}

static void plot_bars(Plot *plot, Estimate range) {
  const Panel *const panel = plot->panel;
  Buffer *const script = plot->script;
  plot->value_unit = set_axis(script, 'x', panel->values, range.high);
  if (panel->shows_bytes) {
    range.high = ceil(range.high / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    rule_cache_lines(script, range.high);
  }
  if (panel->hides_key) buffer_append_text(script, "unset key\n");
  set_rows(plot, range);
  const size_t count = panel->series.words.count;
  for (size_t series = 0; series < count; series++) write_data(plot, series);
  buffer_append_text(script, "plot ");
  for (size_t series = 0; series < count; series++) {
    buffer_format(script,
                  "$series%zu using 3:1:2:3:($1-%g):($1+%g) with boxxyerror"
                  " fill solid noborder lc '#%s' title ",
                  series, HALF_BAR, HALF_BAR,
                  panel->shows_bytes ? byte_colours[series] : colours[series % COUNT_OF(colours)]);
    quote(script, panel->series.words.items[series], NAME_COLUMNS);
    buffer_append_text(script, ", ");
  }
  for (size_t series = 0; series < count; series++)
    if (count_series(panel, series).intervals)
      buffer_format(script, "$series%zu using 3:1:4:5 with xerrorbars pt -1 lc 'black' notitle, ",
                    series);
}

// Sizes mostly go up in powers of two.
static void set_positions(const Plot *plot) {
  const Panel *const panel = plot->panel;
  double low = INFINITY, high = -INFINITY;
  for (size_t index = 0; index < panel->marks.count; index++) {
    low = fmin(low, panel->marks.items[index].position);
    high = fmax(high, panel->marks.items[index].position);
  }
  set_axis(plot->script, 'x', panel->positions, 0);
  if (panel->positions.is_logarithmic) {
    const double decades = log10(high / low);
    const int base = decades > 4 || (decades >= 2 && decades == round(decades)) ? 10 : 2;
    buffer_format(plot->script, "set logscale x %d\nset xrange [%.9g:%.9g]\n", base, low / 1.15,
                  high * 1.15);
  } else {
    const double margin = fmax(high > low ? (high - low) / 50 : 1, 0.6 * panel->column_width);
    buffer_format(plot->script, "set xrange [%.9g:%.9g]\n", low - margin, high + margin);
    if (high - low < 8 && low == round(low)) buffer_append_text(plot->script, "set xtics 1\n");
  }
}

static void plot_lines(Plot *plot, Estimate range) {
  const Panel *const panel = plot->panel;
  Buffer *const script = plot->script;
  plot->value_unit = set_axis(script, 'y', panel->values, range.high);
  set_positions(plot);
  if (!panel->values.is_logarithmic)
    buffer_format(script, "set yrange [%.9g:%.9g]\n", range.low / plot->value_unit,
                  range.high > 0 ? 1.06 * range.high / plot->value_unit : 1);
  buffer_append_text(script, "set grid ytics lt 1 lc '#e4e4e4'\n");
  const size_t count = panel->series.words.count;
  for (size_t series = 0; series < count; series++) write_data(plot, series);
  buffer_append_text(script, "plot ");
  for (size_t series = 0; series < count; series++) {
    const SeriesCounts counts = count_series(panel, series);
    const char *const colour = colours[series % COUNT_OF(colours)];
    if (counts.intervals)
      buffer_format(script, "$series%zu using 1:3:4:5 with yerrorbars pt -1 lc '#%s' notitle, ",
                    series, colour);
    buffer_format(script, "$series%zu using 1:3", series);
    const double half = panel->column_width * (counts.marks <= MOST_POINTS_MARKED ? HALF_BAR : 0.5);
    if (panel->kind == PANEL_COLUMNS)
      buffer_format(script, ":($1-%g):($1+%g):2:3 with boxxyerror fill solid noborder", half, half);
    else if (counts.marks <= MOST_POINTS_MARKED)
      buffer_format(script, " smooth unique with linespoints lw 1.8 ps dot pt %d",
                    point_types[series % COUNT_OF(point_types)]);
    else
      buffer_append_text(script, " smooth unique with lines lw 1.1");
    buffer_format(script, " dt %zu lc '#%s' title ", 1 + series / COUNT_OF(colours), colour);
    quote(script, panel->series.words.items[series], NAME_COLUMNS);
    buffer_append_text(script, ", ");
  }
}

// `top` is the panel's distance from the top of a picture `height` high.
static void write_panel(Plot *plot, int top, double height) {
  Buffer *const script = plot->script;
  const double plot_top = 1 - (top + TITLE_HEIGHT) / height;
  buffer_format(script,
                "set border 3 lc '#444444'\nset errorbars 0.7\n"
                "set margins screen %g, screen %g, screen %g, screen %g\n"
                "set key at screen %g, screen %g left top Left reverse samplen 2\nset label ",
                (double)plot->left / WIDTH, (double)plot->right / WIDTH,
                plot_top - plot_height(plot->panel) / height, plot_top,
                (double)(plot->right + EDGE) / WIDTH, plot_top);
  quote(script, plot->panel->title, TITLE_COLUMNS);
  buffer_format(script, " left font ',14' at screen %g, screen %g\n", (double)EDGE / WIDTH,
                1 - (top + TITLE_HEIGHT / 2.0) / height);
  (plot->panel->kind == PANEL_BARS ? plot_bars : plot_lines)(plot, extent(plot->panel, NAN));
  buffer_append_text(script, "\n");
}

static void set_terminal(Buffer *script, ChartFormat format, int height) {
  buffer_append_text(script, "set encoding utf8\nset terminal ");
  if (format == CHART_SVG)
    buffer_format(script, "svg size %d,%d font 'sans-serif,12'", WIDTH, height);
  else if (format == CHART_PNG) // twice as fine
    buffer_format(script, "pngcairo size %d,%d font 'sans,12' fontscale 1.5 linewidth 2", 2 * WIDTH,
                  2 * height);
  else // seven inches wide, as a paper's text
    buffer_format(script, "pdfcairo size 7in,%gin font 'sans,12' fontscale 0.42 linewidth 0.56",
                  7.0 * height / WIDTH);
  static const double point_sizes[] = {[CHART_SVG] = 0.7, [CHART_PNG] = 2, [CHART_PDF] = 0.4};
  buffer_format(script, " noenhanced background 'white'\ndot = %g\n", point_sizes[format]);
}

static void write_caveats(const WordList *caveats, double height, Buffer *script) {
  for (size_t index = 0; index < caveats->words.count; index++) {
    buffer_append_text(script, "set label ");
    quote(script, caveats->words.items[index], CAVEAT_COLUMNS);
    buffer_format(script, " left font ',11' textcolor '#555555' at screen %g, screen %g\n",
                  (double)EDGE / WIDTH,
                  (double)(caveats->words.count - index) * CAVEAT_HEIGHT / height);
  }
}

static void write_script(const Chart *chart, const WordList *caveats, ChartFormat format,
                         Buffer *script) {
  Plot plot = {.script = script, .right = WIDTH - 2 * EDGE};
  int height = (int)caveats->words.count * CAVEAT_HEIGHT + EDGE / 2;
  for (size_t index = 0; index < chart->count; index++) {
    const Panel *const panel = &chart->items[index];
    const int key = widest_name(&panel->series);
    const int left =
        panel->kind == PANEL_BARS ? widest_name(&panel->labels) + 2 * EDGE : AXIS_WIDTH;
    if (left > plot.left) plot.left = left;
    if (key && WIDTH - key - KEY_SAMPLE_WIDTH - EDGE < plot.right)
      plot.right = WIDTH - key - KEY_SAMPLE_WIDTH - EDGE;
    height += TITLE_HEIGHT + plot_height(panel) + AXIS_HEIGHT;
  }
  set_terminal(script, format, height);
  buffer_append_text(script, "set multiplot\n");
  int top = 0;
  for (size_t index = 0; index < chart->count; index++) {
    plot.panel = &chart->items[index];
    buffer_append_text(script, "reset\n");
    if (index == 0) write_caveats(caveats, height, script);
    write_panel(&plot, top, height);
    top += TITLE_HEIGHT + plot_height(plot.panel) + AXIS_HEIGHT;
  }
  buffer_append_text(script, "unset multiplot\n");
}

bool gnuplot_check(Error *error) {
  return program_find("gnuplot", NULL) ||
         error_set(error, "charts need gnuplot, which is not installed (package gnuplot-nox)");
}

// gnuplot quotes the faulty command first, and gives the reason last.
static const char *last_line(Buffer *text) {
  while (text->length && text->bytes[text->length - 1] == '\n') text->bytes[--text->length] = '\0';
  const char *const line_end = strrchr(buffer_text(text), '\n');
  return line_end ? line_end + 1 : buffer_text(text);
}

bool gnuplot_draw(const Charts *charts, size_t index, ChartFormat format, Buffer *image,
                  Error *error) {
  Buffer script = {0};
  write_script(&charts->list.items[index], &charts->caveats, format, &script);
  Process process = {0};
  const ProcessOptions options = {.argv =
                                      (const char *const[]){"gnuplot", "--default-settings", NULL},
                                  .input = script.bytes,
                                  .input_length = script.length};
  bool done = script.failed ? error_out_of_memory(error) : process_run(&process, &options, error);
  if (done && (process.status != 0 || !process.output.length))
    done = error_set(error, "gnuplot failed: %s", last_line(&process.errors));
  if (done) buffer_append(image, process.output.bytes, process.output.length);
  process_free(&process);
  buffer_free(&script);
  return done && (!image->failed || error_out_of_memory(error));
}
