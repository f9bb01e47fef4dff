#include "bench/measure/present_pages.h"

#include "bench/measure/census.h"
#include "bench/measure/phase_timer.h"
#include "bench/measure/remarks/remarks.h"
#include "bench/measure/simulation.h"
#include "bench/report/estimates.h"
#include "bench/report/memory.h"
#include "bench/report/pages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A column shows a member of the page, or else the sum of some phases.
typedef struct {
  const char *title, *key;
  double unit;
  int decimals;
  const char *within; // the run's member that has the key too, if the column is not always there
  Phase first_phase, last_phase;
} PageColumn;

static const PageColumn cost_columns[] = {
    {"lines", "lines", .unit = 1},
    {"glyphs", "glyphs", .unit = 1},
    {"nodes", "nodes", .unit = 1},
    {"node kB", "node_bytes", .unit = 1000},
    {"time µs", "ns", .unit = 1000},
    {"build µs", NULL, 1000, .first_phase = PHASE_EXPAND, PHASE_BUILD},
    {"passes µs", NULL, 1000, .first_phase = PHASE_HYPHENATE, PHASE_SPACING},
    {"Lua µs", NULL, 1000, .first_phase = PHASE_LUA, PHASE_LUA},
    {"break µs", NULL, 1000, .first_phase = PHASE_BREAK, PHASE_BREAK},
    {"rest µs", NULL, 1000, .first_phase = PHASE_PACK, PHASE_FREE},
    {"Lua hooks", "lua_callbacks", 1, .within = "counters"},
    {"API calls", "lua_calls", 1, .within = "counters"},
    {"instr M", "instructions", 1e6, 2, .within = "cache"},
    {"L1 misses", "l1d_misses", 1, .within = "cache"},
    {"LL miss", "ll_misses", 1, .within = "cache"},
    {0},
};

static const PageColumn macro_columns[] = {
    {"expand µs", NULL, 1000, .first_phase = PHASE_EXPAND, PHASE_EXPAND},
    {"expansions", "expansions", .unit = 1},
    {"push-backs", "push_backs", .unit = 1},
    {"input levels", "input_levels", .unit = 1},
    {"\\csname look-ups", "csname_lookups", .unit = 1},
    {"restores", "restores", .unit = 1},
    {0},
};

static bool is_shown(const RunGroup *group, const PageColumn *column) {
  if (column->key) return !column->within || any_run_has(group, column->within, column->key);
  for (Phase phase = column->first_phase; phase <= column->last_phase; phase++)
    if (any_run_has(group, "phases", phase_names[phase])) return true;
  return false;
}

static double page_figure(const json_t *page, const PageColumn *column) {
  if (column->key) return json_figure_at(page, column->key);
  double ns = 0;
  for (Phase phase = column->first_phase; phase <= column->last_phase; phase++)
    ns += time_in_phase(page, phase);
  return ns;
}

static void present_rows(const RunGroup *group, const PageColumn *columns, const bool *is_sample,
                         Document *document) {
  table_column(document, COLUMN_NUMBER, "page");
  table_column(document, COLUMN_TEXT, "%s", "");
  uint32_t shown = 0;
  for (size_t column = 0; columns[column].title; column++) {
    if (!is_shown(group, &columns[column])) continue;
    shown |= 1U << column;
    table_column(document, COLUMN_NUMBER, "%s", columns[column].title);
  }
  for (size_t page = 0, rows = 1; rows; page++) {
    rows = 0;
    for (size_t run = 0; run < group->count; run++) {
      if (page >= run_page_count(run_at(group, run))) continue;
      json_t *const figures = run_page(run_at(group, run), page);
      document->failed |= !figures;
      rows++;
      if (is_sample[page]) table_sample_row(document);
      table_figure(document, (double)page + 1, "%zu", page + 1);
      table_text(document, "%s", run_letter(run).text);
      for (size_t column = 0; columns[column].title; column++)
        if (shown >> column & 1)
          table_number(document, page_figure(figures, &columns[column]) / columns[column].unit,
                       columns[column].decimals);
      json_decref(figures);
    }
  }
}

// The words that the standard comparison's labels are made of.
static const char *gloss_of(const char *word, size_t length) {
  static const char *const glosses[][2] = {
      {"tex", "TeX's nodes"},
      {"luatex", "LuaTeX's nodes"},
      {"fused", "most work done as the list is built"},
      {"separate", "a pass for each job"},
      {"callbacks=spacing", "the spacing in Lua"},
      {"callbacks=all", "those passes in Lua"},
  };
  for (size_t index = 0; index < COUNT_OF(glosses); index++)
    if (strlen(glosses[index][0]) == length && strncmp(glosses[index][0], word, length) == 0)
      return glosses[index][1];
  return NULL;
}

// Empty unless every word has a gloss.
static void gloss_label(const char *label, Buffer *gloss) {
  for (const char *word = label; *word; word += strspn(word, " ")) {
    const size_t length = strcspn(word, " ");
    const char *const meaning = gloss_of(word, length);
    if (!meaning) {
      buffer_clear(gloss);
      return;
    }
    buffer_format(gloss, "%s%s", word == label ? ": " : ", ", meaning);
    word += length;
  }
}

static void present_legend(const RunGroup *group, Document *document) {
  for (size_t run = 0; run < group->count; run++) {
    const char *const label = json_text_at(run_at(group, run), "label");
    Buffer gloss = {0};
    gloss_label(label, &gloss);
    document_note(document, "%s  %s%s", run_letter(run).text, label, buffer_text(&gloss));
    document->failed |= gloss.failed;
    buffer_free(&gloss);
  }
}

// For each page, whether a terminal shows it: the first two, a few through the text, the dearest.
static bool *choose_samples(const RunGroup *group, const PageSeries *series) {
  enum { STRETCHES = 4, MOST_DEAR_PAGES = 3 };
  size_t pages = 0;
  for (size_t run = 0; run < group->count; run++)
    if (series[run].count > pages) pages = series[run].count;
  bool *const is_sample = result_allocate(pages + 2, sizeof *is_sample);
  is_sample[0] = is_sample[1] = true;
  for (size_t stretch = 1; stretch <= STRETCHES && pages; stretch++)
    is_sample[(pages - 1) * stretch / STRETCHES] = true;
  for (size_t run = 0; run < group->count && run < MOST_DEAR_PAGES; run++)
    is_sample[dearest_page(&series[run])] = true;
  return is_sample;
}

void present_pages(const RunGroup *group, const PageSeries *series, Document *document) {
  bool *const is_sample = choose_samples(group, series);
  present_legend(group, document);
  document_table(document, FOR_READING, "Page by page%s", cache_caveat(group));
  present_rows(group, cost_columns, is_sample, document);
  if (strcmp(json_text_at(group->text, "format"), "tex") == 0) {
    document_table(document, FOR_READING, "Macros, page by page");
    present_rows(group, macro_columns, is_sample, document);
  }
  free(is_sample);
}

// The code that writes a CSV row also writes the titles, so that the two cannot part.
typedef struct {
  Document *document;
  bool is_titles;
} CsvRow;

static void put_figure(const CsvRow *row, const char *title, const char *suffix, double value) {
  if (row->is_titles)
    table_column(row->document, COLUMN_NUMBER, "%s%s", title, suffix);
  else
    table_figure(row->document, value, "%.15g", value);
}

static void put_member(const CsvRow *row, const json_t *object, const char *key) {
  put_figure(row, key, "", json_figure_named(object, key));
}

static void put_text(const CsvRow *row, const char *title, const char *text) {
  if (row->is_titles)
    table_column(row->document, COLUMN_TEXT, "%s", title);
  else
    table_text(row->document, "%s", text);
}

static void put_summary(const CsvRow *row, const json_t *run) {
  static const char *const keys[] = {"page_count", "pages_per_second", "ns_low",    "ns_high",
                                     "startup_ns", "finish_ns",        "peak_bytes"};
  const json_t *const ratio = json_object_get(run, "versus_baseline");
  put_text(row, "digest", json_text_at(run, "digest"));
  for (size_t index = 0; index < COUNT_OF(keys); index++) put_member(row, run, keys[index]);
  put_member(row, ratio, "ratio");
  put_figure(row, "ratio_low", "", json_figure_at(ratio, "low"));
  put_figure(row, "ratio_high", "", json_figure_at(ratio, "high"));
  put_text(row, "verdict", ratio_json_verdict(ratio));
  put_member(row, run, "serial_share");
  put_figure(row, "cache_pages", "", json_figure_at(json_object_get(run, "cache"), "pages"));
}

// `page` is counted from 1; 0 stands for the whole run.
static void put_row(const CsvRow *row, const RunGroup *group, size_t index, size_t page) {
  const json_t *const run = run_at(group, index), *const config = json_object_get(run, "config");
  json_t *const page_figures = page ? run_page(run, page - 1) : NULL;
  const json_t *const figures = page ? page_figures : run;
  row->document->failed |= !figures;
  put_text(row, "text", json_text_at(group->text, "name"));
  put_text(row, "label", json_text_at(run, "label"));
  for (const Knob *knob = knobs; knob < knobs + KNOB_COUNT; knob++)
    if (knob->option.choices && !knob->has_numbers)
      put_text(row, knob->key,
               json_is_string(json_object_get(config, knob->key)) ? json_text_at(config, knob->key)
                                                                  : "");
    else
      put_member(row, config, knob->key);
  if (page)
    put_figure(row, "page", "", (double)page);
  else
    put_summary(row, run);
  static const char *const keys[] = {"ns", "lines", "glyphs", "nodes", "node_bytes"};
  for (size_t key = 0; key < COUNT_OF(keys); key++) put_member(row, figures, keys[key]);
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    put_figure(row, phase_names[phase], "_ns", time_in_phase(figures, phase));
  for (size_t id = 0; id < COUNTER_COUNT; id++)
    if (!page || counter_is_by_page(id))
      put_member(row, page ? figures : json_object_get(run, "counters"), counter_names[id]);
  put_text(row, "cache_source", json_text_at(run, "cache_source"));
  for (Event event = 0; event < EVENT_COUNT; event++)
    put_member(row, page ? figures : json_object_get(run, "cache"), event_names[event]);
  put_text(row, "ll_source", ll_source(run));
  if (page) put_member(row, figures, "lua_heap_bytes");
  if (!page) put_figure(row, "ll_pages", "", pages_counted(run, event_names[EVENT_LL_MISSES]));
  json_decref(page_figures);
}

void present_csv(const RunGroup *group, bool by_page, Document *document) {
  if (document->omits_csv) return;
  document_table(document, FOR_CSV, "%s", "");
  put_row(&(CsvRow){document, true}, group, 0, by_page);
  const CsvRow row = {document, false};
  for (size_t run = 0; run < group->count; run++) {
    if (!by_page) put_row(&row, group, run, 0);
    for (size_t page = 0; by_page && page < run_page_count(run_at(group, run)); page++)
      put_row(&row, group, run, page + 1);
  }
}
