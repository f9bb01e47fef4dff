#include "bench/probed/check/coverage.h"

#include "bench/report/memory.h"
#include "bench/report/result.h"

#include <stdlib.h>

enum { MOST_SHOWN = 12 }; // ranges of lines, or functions

static Covered *entry_for(Coverage *coverage, Covered wanted) {
  const uint64_t key = hash_mix(hash_mix(hash_mix(0, wanted.file), wanted.function), wanted.line);
  if (!map_get(&coverage->index, key))
    result_require(ARRAY_PUSH(&coverage->all, wanted) &&
                   map_set(&coverage->index, key, (uint32_t)coverage->all.count));
  return &coverage->all.items[map_get(&coverage->index, key) - 1];
}

void coverage_take(Coverage *coverage, Scope *scope, const Trace *trace,
                   const CoverageRecord *record, size_t bytes) {
  if (record->function >= trace->functions.count) return;
  const TracedFunction *const function = &trace->functions.items[record->function];
  if (!scope_has(scope, trace, function->file)) return;
  const Name file = names_add(&coverage->names, scope_file_name(scope, trace, function->file));
  const InstructionCount *const counts = (const InstructionCount *)(record + 1);
  const size_t count = (bytes - sizeof *record) / sizeof *counts;
  if (count && !record->first && !function->is_chunk) {
    const Name name = names_add(&coverage->names, trace_text(trace, function->name));
    entry_for(coverage, (Covered){file, name, function->line, 0})->count += counts->count;
  }
  // A line has run as often as the busiest of its instructions.
  Map most = {0};
  for (uint32_t index = 0; index < count; index++) {
    const Frame frame = {FRAME_LUA, .id = record->function, .line = counts[index].line,
                         .instruction = record->first + index};
    // Lua ends each function with a return, also where nothing leads to it.
    if (frame.instruction && frame.instruction + 1 == record->instructions && !counts[index].count)
      continue;
    const uint32_t line = trace_frame_line(trace, &frame), known = map_get(&most, line);
    if (!line) continue;
    Covered *const entry = entry_for(coverage, (Covered){file, 0, line, 0});
    if (counts[index].count <= known) continue;
    entry->count += counts[index].count - known;
    result_require(map_set(&most, line, counts[index].count));
  }
  map_free(&most);
}

static int compare_covered(const void *left, const void *right, void *names) {
  const Covered *const first = left, *const second = right;
  if (first->file != second->file)
    return strcmp(names_text(names, first->file), names_text(names, second->file));
  if (first->line != second->line) return first->line < second->line ? -1 : 1;
  return strcmp(names_text(names, first->function), names_text(names, second->function));
}

json_t *coverage_finish(Coverage *coverage) {
  if (coverage->all.count)
    qsort_r(coverage->all.items, coverage->all.count, sizeof(Covered), compare_covered,
            &coverage->names);
  json_t *const files = json_array(), *file = NULL;
  for (size_t index = 0; index < coverage->all.count; index++) {
    const Covered *const entry = &coverage->all.items[index];
    if (!index || entry->file != entry[-1].file) {
      file = json_pack("{so s[] s[]}", "file", json_text(names_text(&coverage->names, entry->file)),
                       "functions", "lines");
      json_array_append_new(files, file);
    }
    json_t *const object =
        json_pack("{sI sI}", "line", (json_int_t)entry->line, "count", (json_int_t)entry->count);
    if (entry->function)
      json_object_set_new(object, "name", json_text(names_text(&coverage->names, entry->function)));
    json_append_at(file, entry->function ? "functions" : "lines", object);
  }
  names_free(&coverage->names);
  free(coverage->all.items);
  map_free(&coverage->index);
  return files;
}

static bool has_run(const json_t *entries, size_t index) {
  return json_figure_at(json_array_get(entries, index), "count") > 0;
}

static double line_at(const json_t *entries, size_t index) {
  return json_figure_at(json_array_get(entries, index), "line");
}

static size_t count_run(const json_t *entries) {
  size_t count = 0;
  for (size_t index = 0; index < json_array_size(entries); index++)
    count += has_run(entries, index);
  return count;
}

// Lines that follow each other make one range.
static void list_idle(const json_t *entries, const char *title, Buffer *text) {
  size_t shown = 0;
  for (size_t first = 0, last = 0; first < json_array_size(entries); first = ++last) {
    if (has_run(entries, first)) continue;
    const char *const name = json_text_at(json_array_get(entries, first), "name");
    while (!*name && last + 1 < json_array_size(entries) && !has_run(entries, last + 1)) last++;
    if (++shown > MOST_SHOWN) continue;
    buffer_append_text(text, shown == 1 ? title : ", ");
    if (*name && *name != '(')
      buffer_format(text, "%s (line %.0f)", name, line_at(entries, first));
    else
      buffer_format(text, *name ? "one at line %.0f" : "%.0f", line_at(entries, first));
    if (last > first) buffer_format(text, "-%.0f", line_at(entries, last));
  }
  if (shown > MOST_SHOWN) buffer_format(text, " and %zu more", shown - MOST_SHOWN);
}

void coverage_present(const json_t *files, Document *document) {
  for (size_t index = 0; index < json_array_size(files); index++) {
    const json_t *const file = json_array_get(files, index);
    const json_t *const functions = json_object_get(file, "functions");
    const json_t *const lines = json_object_get(file, "lines");
    Buffer text = {0};
    buffer_format(&text, "%s: %zu of %s and %zu of %s ran", json_text_at(file, "file"),
                  count_run(functions),
                  format_plural((double)json_array_size(functions), "function").text,
                  count_run(lines), format_plural((double)json_array_size(lines), "line").text);
    list_idle(functions, "\n  functions that never ran: ", &text);
    list_idle(lines, "\n  lines that never ran: ", &text);
    buffer_append_text(&text, "\n");
    document_lines(document, buffer_text(&text));
    document->failed |= text.failed;
    buffer_free(&text);
  }
}

// A function's name must be the only such in its file, and may have no comma.
static void write_function(const json_t *functions, size_t index, const char *key, double number,
                           FILE *stream) {
  const char *const name = json_text_at(json_array_get(functions, index), "name");
  fprintf(stream, "%s:%.0f,%s@%.0f\n", key, number, *name == '(' ? "function" : name,
          line_at(functions, index));
}

void coverage_write_lcov(const json_t *files, FILE *stream) {
  for (size_t file = 0; file < json_array_size(files); file++) {
    const json_t *const functions = json_object_get(json_array_get(files, file), "functions");
    const json_t *const lines = json_object_get(json_array_get(files, file), "lines");
    fprintf(stream, "TN:\nSF:%s\n", json_text_at(json_array_get(files, file), "file"));
    for (size_t index = 0; index < json_array_size(functions); index++)
      write_function(functions, index, "FN", line_at(functions, index), stream);
    for (size_t index = 0; index < json_array_size(functions); index++)
      write_function(functions, index, "FNDA",
                     json_figure_at(json_array_get(functions, index), "count"), stream);
    fprintf(stream, "FNF:%zu\nFNH:%zu\n", json_array_size(functions), count_run(functions));
    for (size_t index = 0; index < json_array_size(lines); index++)
      fprintf(stream, "DA:%.0f,%.0f\n", line_at(lines, index),
              json_figure_at(json_array_get(lines, index), "count"));
    fprintf(stream, "LF:%zu\nLH:%zu\nend_of_record\n", json_array_size(lines), count_run(lines));
  }
}
