// A document's profile as tables: the answer on one screen, and then the detail.
#include "bench/plugins/plugin_command.h"
#include "bench/probed/profile/document_profile.h"
#include "bench/report/listing.h"
#include "bench/report/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_PAGES_RANKED = 2, SLOWEST_PAGES = 5 };

#define SMALLEST_SHARE 0.001 // of the run, for a row of the detail

static const Listing packages = {"",
                                 "packages",
                                 {{"package", "name", SHOW_TEXT},
                                  {"time", "ns", SHOW_TIME},
                                  {"share", "ns", SHOW_SHARE},
                                  {"", "ns", SHOW_BAR},
                                  {"loading", "loading_ns", SHOW_TIME},
                                  {"Lua", "lua_ns", SHOW_TIME},
                                  {"macros", "macros_ns", SHOW_TIME},
                                  {"with callees", "total_ns", SHOW_TIME}}};

static const Listing details[] = {
    {"The engine's C, outside Lua",
     "phases",
     {{"phase", "name", SHOW_TEXT},
      {"time", "ns", SHOW_TIME},
      {"share", "ns", SHOW_SHARE},
      {"billed to the engine", "own_ns", SHOW_TIME}}},
    {"Filters",
     "filters",
     {{"callback", "callback", SHOW_TEXT},
      {"filter", "filter", SHOW_TEXT},
      {"package", "package", SHOW_TEXT},
      {"time", "ns", SHOW_TIME},
      {"share", "ns", SHOW_SHARE},
      {"calls", "calls", SHOW_COUNT}}},
    {"Lua functions",
     "functions",
     {{"function", "name", SHOW_TEXT},
      {"at", "at", SHOW_TEXT},
      {"self", "self_ns", SHOW_TIME},
      {"share", "self_ns", SHOW_SHARE},
      {"with callees", "total_ns", SHOW_TIME}}},
    {"Lua lines",
     "lines",
     {{"line", "at", SHOW_TEXT},
      {"in", "name", SHOW_TEXT},
      {"time", "self_ns", SHOW_TIME},
      {"share", "self_ns", SHOW_SHARE}}},
    {"C functions that Lua calls",
     "api",
     {{"function", "name", SHOW_TEXT}, {"time", "ns", SHOW_TIME}, {"share", "ns", SHOW_SHARE}}},
    {"Macros, with the kernel's that they call",
     "macros",
     {{"macro", "name", SHOW_TEXT},
      {"package", "package", SHOW_TEXT},
      {"self", "self_ns", SHOW_TIME},
      {"share", "self_ns", SHOW_SHARE},
      {"with callees", "total_ns", SHOW_TIME}}},
    {"Loading fonts",
     "fonts",
     {{"font", "name", SHOW_TEXT},
      {"time", "ns", SHOW_TIME},
      {"share", "ns", SHOW_SHARE},
      {"loads", "loads", SHOW_COUNT}}},
    {"The slowest lines of the document",
     "document_lines",
     {{"line", "at", SHOW_TEXT},
      {"time", "ns", SHOW_TIME},
      {"text", "text", SHOW_EXCERPT},
      {"mostly", "package", SHOW_TEXT},
      {"in", "cause", SHOW_TEXT}}},
};

static const Listing slowest_pages = {"The slowest pages",
                                      "pages",
                                      {{"page", "page", SHOW_COUNT},
                                       {"time", "ns", SHOW_TIME},
                                       {"near", "at", SHOW_TEXT},
                                       {"mostly", "package", SHOW_TEXT},
                                       {"in", "cause", SHOW_TEXT}}};

static int slowest_first(const void *left, const void *right) {
  const double first = json_number_value(json_object_get(*(json_t *const *)left, "ns"));
  const double second = json_number_value(json_object_get(*(json_t *const *)right, "ns"));
  return (first < second) - (first > second);
}

static json_t *rank_pages(const json_t *profile) {
  const json_t *const pages = json_object_get(profile, "pages");
  const size_t count = json_array_size(pages);
  json_t **const order = result_allocate(count, sizeof(json_t *)), *const ranked = json_array();
  for (size_t index = 0; index < count; index++) order[index] = json_array_get(pages, index);
  qsort(order, count, sizeof(json_t *), slowest_first);
  for (size_t index = 0; index < count; index++) json_array_append(ranked, order[index]);
  free(order);
  return ranked;
}

static void present_stages(const json_t *run, const json_t *profile, Document *document) {
  const json_t *const stages = json_object_get(run, "phases");
  const double pages = json_figure_at(run, "page_count"), ns = json_figure_at(profile, "ns");
  const bool is_complete = json_is_true(json_object_get(profile, "complete"));
  document_heading(document, "%s: %s%s for %s, in %s", json_text_at(run, "label"),
                   format_duration(ns).text, is_complete ? "" : " so far",
                   format_plural(pages, "page").text, json_text_at(profile, "engine"));
  document_note(document, "The format %s, the preamble %s, the pages %s, %s %s.",
                format_duration(json_figure_at(stages, "format")).text,
                format_duration(json_figure_at(stages, "preamble")).text,
                format_duration(json_figure_at(stages, "pages")).text,
                is_complete ? "the end" : "after them",
                format_duration(json_figure_at(stages, "end")).text);
  if (json_figure_at(profile, "lua_ns") > 0 && json_figure_at(profile, "collector_ns") >= 0)
    document_note(document, "Lua takes %.0f%% of it, and its collector %.0f%%.",
                  100 * json_figure_at(profile, "lua_ns") / ns,
                  100 * json_figure_at(profile, "collector_ns") / ns);
}

static void present_caveats(const json_t *profile, Document *document) {
  const json_t *const omitted = json_object_get(profile, "omitted");
  for (size_t index = 0; index < json_array_size(omitted); index++)
    if (json_is_string(json_array_get(omitted, index)))
      document_warning(document, "%s.", json_string_value(json_array_get(omitted, index)));
  if (json_figure_at(profile, "font_caches_built") > 0)
    document_warning(document, "this run built font caches, which a later one will be spared.");
}

static void present_answer(const json_t *run, const json_t *profile, size_t top,
                           Document *document) {
  present_stages(run, profile, document);
  present_caveats(profile, document);
  const json_t *const all = json_object_get(profile, "packages");
  top += top + 1 == json_array_size(all); // a row takes no more room than a note of it
  present_listing(&packages, all, top, json_figure_at(profile, "ns"), document);
  double rest_ns = 0;
  for (size_t index = top; index < json_array_size(all); index++)
    rest_ns += json_figure_at(json_array_get(all, index), "ns");
  if (top < json_array_size(all))
    document_note(document, "The other %zu take %s.", json_array_size(all) - top,
                  format_duration(rest_ns).text);
  json_t *const pages = rank_pages(profile);
  const json_t *const slowest = json_array_get(pages, 0);
  if (json_array_size(pages) >= FEWEST_PAGES_RANKED)
    document_note(
        document, "The slowest is page %.0f, with %s against a median of %s: mostly %s, in %s.",
        json_figure_at(slowest, "page"), format_duration(json_figure_at(slowest, "ns")).text,
        format_duration(json_figure_at(json_array_get(pages, json_array_size(pages) / 2), "ns"))
            .text,
        json_text_at(slowest, "package"), json_text_at(slowest, "cause"));
  json_decref(pages);
}

static void present_first_run(const json_t *first, Document *document) {
  if (!first) return;
  const char *const lacked = json_text_at(first, "lacked");
  const bool built = json_figure_at(first, "font_caches_built") > 0;
  document_note(document, "These are a warm run's figures. A first, of %s, %s%s%s%s.",
                format_duration(json_figure_at(first, "ns")).text, *lacked ? "lacked " : "", lacked,
                *lacked && built ? " and " : "", built ? "had to build font caches" : "");
}

static size_t count_worth_showing(const json_t *entries, size_t top, double run_ns) {
  size_t count = 0;
  while (count < top &&
         fmax(json_figure_at(json_array_get(entries, count), "ns"),
              json_figure_at(json_array_get(entries, count), "self_ns")) >= SMALLEST_SHARE * run_ns)
    count++;
  return count;
}

static void present_detail(const json_t *profile, size_t top, Document *document) {
  const double ns = json_figure_at(profile, "ns");
  for (const Listing *listing = details; listing < details + COUNT_OF(details); listing++) {
    const json_t *const entries = json_object_get(profile, listing->key);
    present_listing(listing, entries, count_worth_showing(entries, top, ns), ns, document);
  }
  json_t *const pages = rank_pages(profile);
  if (json_array_size(pages) >= FEWEST_PAGES_RANKED)
    present_listing(&slowest_pages, pages, top < SLOWEST_PAGES ? top : SLOWEST_PAGES, ns, document);
  json_decref(pages);
  document_note(document, "All but calls and fonts' times rest on %s.",
                format_plural(json_figure_at(profile, "samples"), "sample").text);
}

static void present_page_rows(const char *label, const json_t *profile, TableUse use,
                              Document *document) {
  const json_t *const pages = json_object_get(profile, "pages");
  const bool is_csv = use == FOR_CSV;
  document_table(document, use, "Page by page");
  if (is_csv) table_column(document, COLUMN_TEXT, "label");
  static const char *const titles[][2] = {{"page", "page"},
                                          {"time", "ns"},
                                          {"Lua", "lua_ns"},
                                          {"callbacks", "callbacks"},
                                          {"live nodes", "live_nodes"}};
  for (size_t column = 0; column < COUNT_OF(titles); column++)
    table_column(document, COLUMN_NUMBER, "%s", titles[column][is_csv]);
  table_column(document, COLUMN_TEXT, "%s", is_csv ? "package" : "mostly");
  for (size_t index = 0; index < json_array_size(pages); index++) {
    const json_t *const page = json_array_get(pages, index);
    const double ns = json_figure_at(page, "ns"), lua_ns = json_figure_at(page, "lua_ns");
    if (is_csv) table_text(document, "%s", label);
    table_number(document, (double)index + 1, 0);
    table_figure(document, ns, "%s", format_duration(ns).text);
    table_figure(document, lua_ns, "%.0f%%", ns > 0 ? 100 * lua_ns / ns : 0);
    table_number(document, json_figure_at(page, "callbacks"), 0);
    table_number(document, json_figure_at(page, "live_nodes"), 0);
    table_text(document, "%s", json_text_at(page, "package"));
  }
}

static void present_packages_for_csv(const char *label, const json_t *profile, Document *document) {
  static const char *const keys[] = {"ns", "loading_ns", "lua_ns", "macros_ns", "total_ns"};
  const json_t *const all = json_object_get(profile, "packages");
  document_table(document, FOR_CSV, "Packages");
  table_column(document, COLUMN_TEXT, "label");
  table_column(document, COLUMN_TEXT, "name");
  for (size_t key = 0; key < COUNT_OF(keys); key++)
    table_column(document, COLUMN_NUMBER, "%s", keys[key]);
  for (size_t index = 0; index < json_array_size(all); index++) {
    table_text(document, "%s", label);
    table_text(document, "%s", json_text_at(json_array_get(all, index), "name"));
    for (size_t key = 0; key < COUNT_OF(keys); key++)
      table_number(document, json_figure_at(json_array_get(all, index), keys[key]), 0);
  }
}

// Of several runs each gets its answer, and the last its detail too.
void present_documents(const json_t *result, Document *document) {
  const size_t top = (size_t)fmax(0, fmin(json_figure_at(result, "top"), UINT32_MAX));
  const bool has_page_rows = json_is_true(json_object_get(result, "page_rows"));
  const json_t *profile = NULL;
  for (size_t index = 0; (profile = result_document(result, index)); index++) {
    const json_t *const run = json_array_get(json_object_get(result, "runs"), index);
    const char *const label = json_text_at(run, "label");
    const bool is_last = !result_document(result, index + 1);
    present_answer(run, profile, top, document);
    present_first_run(json_object_get(result, "first_run"), document);
    present_findings(profile, document);
    if (is_last) present_detail(profile, top, document);
    if (has_page_rows) present_page_rows(label, profile, FOR_READING, document);
    if (document->omits_csv) continue;
    if (has_page_rows)
      present_page_rows(label, profile, FOR_CSV, document);
    else
      present_packages_for_csv(label, profile, document);
  }
  const char *const failure = json_text_at(result, "failure");
  if (*failure)
    document_warning(document, "this is the profile so far: %.*s.", (int)strcspn(failure, "\n"),
                     failure);
}
