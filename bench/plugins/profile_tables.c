#include "bench/measure/measure.h"
#include "bench/plugins/profile_report.h"
#include "bench/report/estimates.h"
#include "bench/report/listing.h"

#include <math.h>
#include <string.h>

static const Listing tables[] = {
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
  const json_t *const config = json_object_get(json_array_get(runs, 0), "config");
  if (strcmp(json_text_at(config, "like"), "luatex") == 0)
    document_note(document,
                  "All times are the model's, under --like luatex: they predict LuaTeX's.");
}

void present_profile(const json_t *result, Document *document) {
  const json_t *const profile = json_object_get(result, "profile");
  const double filter_ns = json_figure_at(profile, "filter_ns");
  present_text(json_array_get(json_object_get(result, "texts"), 0), document);
  present_cost(json_object_get(result, "runs"), document);
  const size_t top = (size_t)fmax(0, fmin(json_figure_at(profile, "top"), UINT32_MAX));
  for (const Listing *table = tables; table < tables + COUNT_OF(tables); table++)
    present_listing(table, json_object_get(profile, table->key), top, filter_ns, document);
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
