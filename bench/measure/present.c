// A measurement's summary.
#include "bench/measure/present.h"

#include "bench/measure/census.h"
#include "bench/measure/excerpt.h"
#include "bench/measure/phase_timer.h"
#include "bench/measure/present_pages.h"
#include "bench/measure/remarks/remarks.h"
#include "bench/measure/simulation.h"
#include "bench/report/estimates.h"

#include <math.h>
#include <string.h>

Figure run_letter(size_t index) {
  enum { LETTERS = 26 };
  Figure name = {{0}};
  for (index++; index; index = (index - 1) / LETTERS) {
    memmove(name.text + 1, name.text, strlen(name.text));
    name.text[0] = (char)('A' + (index - 1) % LETTERS);
  }
  return name;
}

static double figure_within(const json_t *run, const char *within, const char *key) {
  return json_figure_at(within ? json_object_get(run, within) : run, key);
}

bool any_run_has(const RunGroup *group, const char *within, const char *key) {
  for (size_t index = 0; index < group->count; index++)
    if (figure_within(run_at(group, index), within, key) > 0) return true;
  return false;
}

double time_in_phase(const json_t *object, Phase phase) {
  return json_number_value(json_object_get(json_object_get(object, "phases"), phase_names[phase]));
}

bool group_is_simulated(const RunGroup *group) {
  return strcmp(json_text_at(run_with_misses(group), "cache_source"), "simulated") == 0;
}

const char *ll_source(const json_t *run) {
  const char *const source = json_text_at(json_object_get(run, "cache"), "ll_source");
  return *source ? source : json_text_at(run, "cache_source");
}

double pages_counted(const json_t *run, const char *event) {
  const double apart = figure_within(run, "cache", "ll_pages");
  return strcmp(event, event_names[EVENT_LL_MISSES]) == 0 && !isnan(apart)
             ? apart
             : figure_within(run, "cache", "pages");
}

const json_t *run_with_misses(const RunGroup *group) {
  for (size_t index = 0; index < group->count; index++)
    if (figure_within(run_at(group, index), "cache", "pages") > 0) return run_at(group, index);
  return run_at(group, 0);
}

const char *cache_caveat(const RunGroup *group) {
  const json_t *const run = run_with_misses(group);
  if (group_is_simulated(group)) return " (instructions and misses simulated)";
  return strcmp(ll_source(run), "simulated") == 0 ? " (LL misses simulated)" : "";
}

void present_text(const json_t *text, Document *document) {
  const double paragraphs = json_figure_at(text, "paragraphs");
  const char *const rule = json_text_at(text, "paragraph_rule");
  document_heading(document, "%s%s: %s, %s%s", json_text_at(text, "name"),
                   json_is_true(json_object_get(text, "bundled")) ? " (bundled)" : "",
                   format_bytes(json_figure_at(text, "bytes")).text,
                   isnan(paragraphs) ? "TeX input" : format_plural(paragraphs, "paragraph").text,
                   strcmp(rule, "lines") == 0 && paragraphs > 1 ? ", one to a line" : "");
  present_excerpt(text, document);
}

static void start_row(size_t index, Document *document) {
  table_text(document, "%s", run_letter(index).text);
}

static void present_speeds(const RunGroup *group, Document *document) {
  double longest_ns = 0;
  for (size_t index = 0; index < group->count; index++)
    longest_ns = fmax(longest_ns, json_figure_at(run_at(group, index), "ns"));
  const bool compares = group->count > 1;
  document_table(document, FOR_READING, "Speed on %s, without start-up",
                 format_plural(json_figure_at(run_at(group, 0), "page_count"), "page").text);
  table_column(document, COLUMN_TEXT, "%s", "");
  table_column(document, COLUMN_TEXT, "configuration");
  table_column(document, COLUMN_NUMBER, "pages/s");
  table_column(document, COLUMN_NUMBER, "time");
  if (compares) {
    present_ratio_columns(document, "ratio");
    table_column(document, COLUMN_BAR, "%s", "");
  } else {
    table_column(document, COLUMN_NUMBER, "95%% interval");
  }
  for (size_t index = 0; index < group->count; index++) {
    const json_t *const run = run_at(group, index);
    const double ns = json_figure_at(run, "ns"), speed = json_figure_at(run, "pages_per_second");
    start_row(index, document);
    table_text(document, "%s", json_text_at(run, "label"));
    table_number(document, speed, speed < 100);
    table_figure(document, ns, "%s", format_duration(ns).text);
    if (compares) {
      present_ratio(json_object_get(run, "versus_baseline"), document);
      table_bar(document, 0, ns / longest_ns);
    } else {
      const double low_ns = json_figure_at(run, "ns_low");
      table_figure(document, low_ns, "%s – %s", format_duration(low_ns).text,
                   format_duration(json_figure_at(run, "ns_high")).text);
    }
  }
}

static void present_marks(const json_t *marks, Document *document) {
  const Estimate measured = ratio_from_json(json_object_get(marks, "measured"));
  const bool is_resolved = ratio_is_tight(measured) && measured.value > 1;
  const double overhead = is_resolved ? measured.value - 1 : json_figure_at(marks, "overhead");
  table_figure(document, overhead, "%s%.1f%%", is_resolved ? "" : "~", 100 * overhead);
}

static void present_phases(const RunGroup *group, Document *document) {
  document_table(document, FOR_READING, "Time by phase, in µs for a mean page");
  table_column(document, COLUMN_TEXT, "%s", "");
  bool is_shown[PHASE_COUNT];
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
    is_shown[phase] = any_run_has(group, "phases", phase_names[phase]);
    if (is_shown[phase]) table_column(document, COLUMN_NUMBER, "%s", phase_names[phase]);
  }
  table_column(document, COLUMN_NUMBER, "total");
  table_column(document, COLUMN_NUMBER, "marks' cost");
  for (size_t index = 0; index < group->count; index++) {
    const json_t *const run = run_at(group, index);
    const double unit = 1000 * json_figure_at(run, "page_count");
    start_row(index, document);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
      if (is_shown[phase])
        table_number(document, figure_within(run, "phases", phase_names[phase]) / unit, 1);
    table_number(document, json_figure_at(run, "ns") / unit, 1);
    present_marks(json_object_get(run, "marks"), document);
  }
}

typedef enum { SHOWN_PER_PAGE, SHOWN_BYTES, SHOWN_DURATION, SHOWN_PERCENT } Shown;

// A column appears if any run has a figure for it.
typedef struct {
  const char *title, *within, *key;
  Shown shown;
} RunColumn;

static const RunColumn page_columns[] = {
    {"glyphs", NULL, "glyphs", SHOWN_PER_PAGE},
    {"nodes", NULL, "nodes", SHOWN_PER_PAGE},
    {"node bytes", NULL, "node_bytes", SHOWN_PER_PAGE},
    {"Lua callbacks", "counters", "lua_callbacks", SHOWN_PER_PAGE},
    {"API calls", "counters", "lua_calls", SHOWN_PER_PAGE},
    {"expansions", "counters", "expansions", SHOWN_PER_PAGE},
    {"instructions", "cache", "instructions", SHOWN_PER_PAGE},
    {"L1 misses", "cache", "l1d_misses", SHOWN_PER_PAGE},
    {"LL misses", "cache", "ll_misses", SHOWN_PER_PAGE},
    {0},
};

static const RunColumn run_columns[] = {
    {"start-up", NULL, "startup_ns", SHOWN_DURATION},
    {"of it engine and Lua", NULL, "setup_ns", SHOWN_DURATION},
    {"finishing the PDF", NULL, "finish_ns", SHOWN_DURATION},
    {"peak memory", NULL, "peak_bytes", SHOWN_BYTES},
    {"shaper cache hits", "shaper_cache", "hit_rate", SHOWN_PERCENT},
    {"shaper cache size", "shaper_cache", "bytes", SHOWN_BYTES},
    {0},
};

static void present_cell(const json_t *run, const RunColumn *column, Document *document) {
  const double value = figure_within(run, column->within, column->key);
  const bool is_event = column->within && strcmp(column->within, "cache") == 0;
  const double covered = is_event ? pages_counted(run, column->key) : NAN;
  const double pages = isnan(covered) ? json_figure_at(run, "page_count") : covered;
  switch (column->shown) {
  case SHOWN_PER_PAGE: table_number(document, value / pages, 0); break;
  case SHOWN_BYTES: table_figure(document, value, "%s", format_bytes(value).text); break;
  case SHOWN_DURATION: table_figure(document, value, "%s", format_duration(value).text); break;
  case SHOWN_PERCENT: table_figure(document, value, "%.1f%%", 100 * value); break;
  }
}

static void present_columns(const RunGroup *group, const RunColumn *columns, Document *document) {
  uint32_t shown = 0;
  table_column(document, COLUMN_TEXT, "%s", "");
  for (size_t column = 0; columns[column].title; column++) {
    if (!any_run_has(group, columns[column].within, columns[column].key)) continue;
    shown |= 1U << column;
    table_column(document, COLUMN_NUMBER, "%s", columns[column].title);
  }
  for (size_t index = 0; index < group->count; index++) {
    start_row(index, document);
    for (size_t column = 0; columns[column].title; column++)
      if (shown >> column & 1) present_cell(run_at(group, index), &columns[column], document);
  }
}

static void present_cache_source(const RunGroup *group, Document *document) {
  const json_t *const run = run_with_misses(group);
  const char *const source = json_text_at(run, "cache_source");
  const char *const note = json_text_at(group->text, "cache_note");
  const double pages = pages_counted(run, event_names[EVENT_LL_MISSES]);
  const bool is_counted = strcmp(source, "pmu") == 0;
  if (is_counted)
    document_note(document,
                  "Instructions and %smisses are from the processor's counters. Whether L1 misses "
                  "include writes depends on the processor.",
                  strcmp(ll_source(run), "pmu") == 0 && any_run_has(group, "cache", "ll_misses")
                      ? ""
                      : "L1 ");
  if (strcmp(ll_source(run), "simulated") == 0)
    document_note(document,
                  "%s are simulated under Valgrind (L1 %d KiB, last level %d MiB) on %s %s%s%s.",
                  is_counted ? "LL misses" : "Instructions and misses", SIMULATED_L1_BYTES >> 10,
                  SIMULATED_LL_BYTES >> 20,
                  pages < json_figure_at(run, "page_count") ? "the first"
                  : pages > 1                               ? "all"
                                                            : "its",
                  format_plural(pages, "page").text, *note ? ", as " : "", note);
  else if (*note)
    document_note(document, "No %s misses: %s.", is_counted ? "LL" : "cache", note);
}

static void present_digests(const RunGroup *group, Document *document) {
  const char *const first = json_text_at(run_at(group, 0), "digest");
  Buffer others = {0};
  for (size_t index = 1; index < group->count; index++)
    if (strcmp(first, json_text_at(run_at(group, index), "digest")) != 0)
      buffer_format(&others, "%s%s", others.length ? ", " : "", run_letter(index).text);
  if (others.length)
    document_note(document, "The plugin or the shaper makes the pages of %s differ from A's.",
                  buffer_text(&others));
  else
    document_note(document, "%s %s.",
                  group->count > 1 ? "All set the same pages: digest" : "Digest", first);
  document->failed |= others.failed;
  buffer_free(&others);
}

static void present_unsettled(const RunGroup *group, Document *document) {
  for (size_t index = 0; index < group->count; index++) {
    const double pages = json_figure_at(run_at(group, index), "unsettled_pages");
    if (pages > 0)
      document_warning(document, "in %s, the high time of %s did not repeat, and may be noise.",
                       run_letter(index).text, format_plural(pages, "page").text);
  }
}

static void present_skipped(const json_t *result, size_t text, Document *document) {
  size_t index = 0;
  const json_t *entry = NULL;
  json_array_foreach(json_object_get(result, "skipped"), index, entry) {
    if (json_figure_at(entry, "text") == (double)text)
      document_note(document, "Skipped %s: %s.", json_text_at(entry, "label"),
                    json_text_at(entry, "reason"));
  }
}

static void present_summary(const RunGroup *group, bool by_page, Document *document) {
  present_speeds(group, document);
  present_phases(group, document);
  present_threads(group, document);
  document_table(document, FOR_READING, "A mean page%s", cache_caveat(group));
  present_columns(group, page_columns, document);
  document_table(document, FOR_READING, "Apart from the pages");
  present_columns(group, run_columns, document);
  present_csv(group, by_page, document);
  present_digests(group, document);
  present_rounds(group->text, document);
  present_unsettled(group, document);
  present_cache_source(group, document);
  present_thread_notes(group, document);
}

void present_measurement(const json_t *result, Document *document) {
  const json_t *const texts = json_object_get(result, "texts");
  const bool by_page = json_is_true(json_object_get(result, "page_rows"));
  RunGroup group = {.all = json_object_get(result, "runs")};
  for (size_t text = 0; text < json_array_size(texts); text++) {
    group.text = json_array_get(texts, text);
    group.first += group.count;
    group.count = 0;
    while (json_figure_at(run_at(&group, group.count), "text") == (double)text) group.count++;
    present_text(group.text, document);
    PageSeries *const series = by_page ? series_of_group(&group) : NULL;
    if (by_page) present_pages(&group, series, document);
    present_summary(&group, by_page, document);
    present_skipped(result, text, document);
    present_remarks(&group, series, document);
    series_free(series, group.count);
  }
}
