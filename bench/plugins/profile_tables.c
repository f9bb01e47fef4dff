#include "bench/measure/measure.h"
#include "bench/plugins/profile_report.h"

#include <math.h>

typedef enum { SHOW_TEXT, SHOW_TIME, SHOW_SHARE, SHOW_COUNT, SHOW_BYTES } Showing;

typedef struct {
  const char *title, *key;
  Showing showing;
} ProfileColumn;

static const struct {
  const char *title, *key;
  ProfileColumn columns[6]; // up to the first with no title
} tables[] = {
    {"Filters",
     "filters",
     {{"filter", "name", SHOW_TEXT},
      {"time", "ns", SHOW_TIME},
      {"share", "ns", SHOW_SHARE},
      {"calls", "calls", SHOW_COUNT},
      {"allocates", "allocated_bytes", SHOW_BYTES}}},
    {"Functions, with the API calls that they make",
     "functions",
     {{"function", "name", SHOW_TEXT},
      {"self", "self_ns", SHOW_TIME},
      {"share", "self_ns", SHOW_SHARE},
      {"with callees", "total_ns", SHOW_SHARE}}},
    {"Lines",
     "lines",
     {{"line", "name", SHOW_TEXT},
      {"in", "function", SHOW_TEXT},
      {"time", "self_ns", SHOW_TIME},
      {"share", "self_ns", SHOW_SHARE}}},
    {"API calls",
     "api",
     {{"function", "name", SHOW_TEXT},
      {"calls", "calls", SHOW_COUNT},
      {"nodes walked unseen", "nodes_walked", SHOW_COUNT},
      {"share", "ns", SHOW_SHARE}}},
};

static void present_cell(const json_t *entry, const ProfileColumn *column, double filter_ns,
                         Document *document) {
  const double value = json_figure_at(entry, column->key);
  const double percent = 100 * value / filter_ns;
  switch (column->showing) {
  case SHOW_TEXT: table_text(document, "%s", json_text_at(entry, column->key)); break;
  case SHOW_TIME: table_figure(document, value, "%s", format_duration(value).text); break;
  case SHOW_SHARE: table_figure(document, percent, "%.1f%%", percent); break;
  case SHOW_COUNT: table_number(document, value, 0); break;
  case SHOW_BYTES: table_figure(document, value, "%s", format_bytes(value).text); break;
  }
}

static void present_table(const json_t *profile, size_t table, Document *document) {
  const json_t *const entries = json_object_get(profile, tables[table].key);
  const ProfileColumn *const columns = tables[table].columns;
  const size_t count = json_array_size(entries);
  const size_t shown = (size_t)fmax(0, fmin((double)count, json_figure_at(profile, "top")));
  if (!shown) return;
  if (shown < count)
    document_table(document, FOR_READING, "%s (the first %zu of %zu)", tables[table].title, shown,
                   count);
  else
    document_table(document, FOR_READING, "%s", tables[table].title);
  for (const ProfileColumn *column = columns; column->title; column++)
    table_column(document, column->showing == SHOW_TEXT ? COLUMN_TEXT : COLUMN_NUMBER, "%s",
                 column->title);
  for (size_t row = 0; row < shown; row++)
    for (const ProfileColumn *column = columns; column->title; column++)
      present_cell(json_array_get(entries, row), column, json_figure_at(profile, "filter_ns"),
                   document);
}

static void present_cost(const json_t *runs, Document *document) {
  document_table(document, FOR_BOTH, "Cost, without the profiler");
  table_column(document, COLUMN_TEXT, "%s", "");
  table_column(document, COLUMN_NUMBER, "pages/s");
  present_ratio_columns(document, "time");
  for (size_t index = 0; index < json_array_size(runs); index++) {
    const json_t *const run = json_array_get(runs, index);
    table_text(document, "%s", json_text_at(run, "label"));
    table_number(document, json_figure_at(run, "pages_per_second"), 0);
    present_ratio(json_object_get(run, "versus_baseline"), document);
  }
}

void present_profile(const json_t *result, Document *document) {
  const json_t *const profile = json_object_get(result, "profile");
  const double filter_ns = json_figure_at(profile, "filter_ns");
  present_text(json_array_get(json_object_get(result, "texts"), 0), document);
  present_cost(json_object_get(result, "runs"), document);
  for (size_t table = 0; table < COUNT_OF(tables); table++) present_table(profile, table, document);
  document_note(
      document,
      "Loading takes %s, apart from all the above; compiling its files (%.0f) takes %s of that.",
      format_duration(json_figure_at(profile, "load_ns")).text,
      json_figure_at(profile, "files_compiled"),
      format_duration(json_figure_at(profile, "compile_ns")).text);
  if (!(filter_ns > 0)) {
    document_warning(document, "no filter of the plugin ran on this text.");
    present_findings(profile, document);
    return;
  }
  document_note(
      document,
      "Lua allocates %s in %s blocks; collecting them takes %s, %.1f%% of the time in filters.",
      format_bytes(json_figure_at(profile, "allocated_bytes")).text,
      format_count(json_figure_at(profile, "allocations"), 0).text,
      format_duration(json_figure_at(profile, "collector_ns")).text,
      100 * json_figure_at(profile, "collector_ns") / filter_ns);
  document_note(
      document,
      "Shares are of the %s that one run spends in filters, from %s samples. The profiler's "
      "overhead on a run is %+.0f%%.",
      format_duration(filter_ns).text, format_count(json_figure_at(profile, "samples"), 0).text,
      100 * json_figure_at(profile, "overhead"));
  present_findings(profile, document);
}
