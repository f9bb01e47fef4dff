// Charts as data, apart from how they are drawn. A zeroed Charts is empty. Running out of memory
// sets `failed`, which stays set. Strings are plain UTF-8, and a NAN is left out of the picture.
#pragma once

#include "base/process.h"
#include "bench/statistics/statistics.h"

typedef enum { PANEL_BARS, PANEL_LINES, PANEL_COLUMNS } PanelKind;

typedef struct {
  const char *title;  // borrowed; with its unit, unless it is a time
  const char *object; // borrowed too: a word that ends the title, or NULL
  bool is_time;       // the values are nanoseconds, shown in a unit that fits them
  bool is_logarithmic;
} Axis;

// A point of a line, or a stretch of the bar in row `position`, from `start` to the value.
typedef struct {
  size_t series;
  double position, start;
  Estimate estimate;
} Mark;

typedef struct {
  PanelKind kind;
  char *title;
  Axis positions, values;
  double column_width;
  bool shows_bytes, hides_key; // see chart_bytes
  WordList series;             // the names in the key; one empty name needs no key
  WordList labels, notes;      // before and after each row of bars
  ARRAY(Mark) marks;
} Panel;

enum { CACHE_LINE_BYTES = 64 };
enum { BYTES_HOT, BYTES_WARM, BYTES_COOL, BYTES_UNREAD, BYTES_PADDING, BYTES_START, BYTE_SERIES };
extern const char *const byte_series[BYTE_SERIES];

// One picture: panels one above the other.
typedef ARRAY(Panel) Chart;

typedef struct {
  ARRAY(Chart) list;
  WordList caveats; // the lines at the foot of each
  bool failed;
} Charts;

// Each of these adds to what was begun last. A chart or panel that gets no mark is dropped.
void chart_begin(Charts *charts);
void chart_bars(Charts *charts, Axis values, const char *format, ...) PRINTF_LIKE(3);
// Bars on an axis of bytes, ruled into cache lines. Their series are those of `byte_series`, each
// with its own colour.
void chart_bytes(Charts *charts, bool has_key, const char *format, ...) PRINTF_LIKE(3);
void chart_row(Charts *charts, const char *label, const char *format, ...) PRINTF_LIKE(3);
// For a new panel, so that a series has the same colour as in the others.
void chart_order_series(Charts *charts, const char *const *names, size_t count);
void chart_bar(Charts *charts, const char *series, double start, Estimate end);
void chart_lines(Charts *charts, Axis positions, Axis values, const char *format, ...)
    PRINTF_LIKE(4);
void chart_point(Charts *charts, const char *series, double position, Estimate value);
void chart_columns(Charts *charts, Axis positions, double width, Axis values, const char *format,
                   ...) PRINTF_LIKE(5);
// A stretch of an upright column.
void chart_column(Charts *charts, const char *series, double position, double start, double end);
// Ends the list. False if memory ran out.
bool charts_finish(Charts *charts, Error *error);
void charts_free(Charts *charts);

// An estimate with no interval.
Estimate exactly(double value);
Estimate estimate_times(Estimate estimate, double factor);
