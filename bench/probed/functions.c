#include "bench/probed/functions.h"

#include "base/strings.h"
#include "bench/probed/directlua.h"
#include "bench/probed/packages.h"
#include "bench/probed/sources.h"
#include "bench/report/memory.h"

#include <ctype.h>

static const char ENGINES_CHUNK[] = "=[\\"; // how the names of \directlua and \latelua start
static const char LATE_CHUNK[] = "=[\\latelua";

static bool is_name_character(char character) {
  return isalnum((unsigned char)character) || (character && strchr("_.:", character));
}

// Lua keeps no name for a function, but its first line has one: after the keyword, or before "=".
static Name name_in_line(Trace *trace, const char *line) {
  static const char keyword[] = "function";
  const char *found = strstr(line, keyword);
  while (found && ((found > line && is_name_character(found[-1])) ||
                   !strchr(" \t(", found[strlen(keyword)])))
    found = strstr(found + 1, keyword);
  if (!found) return 0;
  const char *start = found + strlen(keyword) + strspn(found + strlen(keyword), " \t"),
             *end = start;
  while (is_name_character(*end)) end++;
  if (end == start) {
    for (end = found; end > line && strchr(" \t", end[-1]);) end--;
    if (end == line || *--end != '=') return 0;
    while (end > line && strchr(" \t", end[-1])) end--;
    for (start = end; start > line && is_name_character(start[-1]);) start--;
  }
  return names_format(&trace->names, "%.*s", (int)(end - start), start);
}

static Name name_of(Trace *trace, const TracedFunction *function, const char *source) {
  if (has_prefix(source, LATE_CHUNK) && (function->is_chunk || !function->file))
    return names_add(&trace->names, "\\latelua");
  if (!function->file)
    return names_add(&trace->names, !*source ? "(stripped code)"
                                    : has_prefix(source, ENGINES_CHUNK)
                                        ? "(the format's \\directlua)"
                                        : "(compiled string)");
  if (function->is_chunk)
    return names_add(&trace->names, function->is_in_tex_file ? "\\directlua" : "(main chunk)");
  const Name name =
      name_in_line(trace, trace_text(trace, source_line(trace, function->file, function->line)));
  return name ? name : names_format(&trace->names, "(line %u)", function->line);
}

// Code in a hook has no line.
static bool find_in_macro(Trace *trace, FileId file, const FunctionRecord *record,
                          TracedFunction *function) {
  return record->macro.line ? directlua_find(trace, file, record->macro.line, record, function)
                            : directlua_search(trace, file, false, record, function);
}

// The code stands in the running macro, or was handed to it from the file that is being read.
static void place_in_tex(Trace *trace, const FunctionRecord *record, bool is_surely_there,
                         TracedFunction *function) {
  const FileId macro = trace_file(trace, record->macro.file);
  const FileId reading = trace_file(trace, record->reading.file);
  const bool has_macro = trace_owner(trace, macro);
  if ((has_macro && find_in_macro(trace, macro, record, function)) ||
      directlua_find(trace, reading, record->reading.line, record, function) || !is_surely_there)
    return;
  // The format's own \directlua is in no file, so the one being read must show that it has it.
  if (has_macro)
    directlua_guess(trace, macro, record->macro.line, true, function);
  else
    directlua_guess(trace, reading, record->reading.line, false, function);
}

// What is running as a page is shipped out says nothing of who put a \latelua on it.
static void place_late(Trace *trace, const FunctionRecord *record, TracedFunction *function) {
  for (FileId file = (FileId)trace->files.count; --file;)
    if (trace_owner(trace, file) && !has_suffix(trace_file_name(trace, file), ".lua") &&
        directlua_search(trace, file, true, record, function))
      return;
}

static uint64_t chunk_key(const Trace *trace, const FunctionRecord *record) {
  const uint32_t parts[] = {trace_name(trace, record->source),
                            record->ordinal,
                            record->instructions,
                            trace_file(trace, record->macro.file),
                            record->macro.line,
                            trace_file(trace, record->reading.file),
                            record->reading.line};
  return hash_bytes(0, parts, sizeof parts);
}

void functions_add(Trace *trace, const FunctionRecord *record) {
  const char *const source = trace_text(trace, trace_name(trace, record->source));
  TracedFunction function = {.is_chunk = !record->line};
  if (source[0] == '@') {
    const FileId macro = trace_file(trace, record->macro.file);
    function.file = packages_add_file(
        trace, names_add(&trace->names, source + 1),
        trace_owner(trace, macro) ? macro : trace_file(trace, record->reading.file));
    function.line = record->line;
  } else {
    // A \directlua is compiled anew each time that it runs.
    const bool is_late = has_prefix(source, LATE_CHUNK);
    FunctionRecord unplaced = *record;
    unplaced.macro = unplaced.reading = (Place){0};
    const uint64_t key = chunk_key(trace, is_late ? &unplaced : record);
    const uint32_t known = map_get(&trace->chunk_functions, key);
    if (known)
      function = trace->functions.items[known];
    else if (is_late)
      place_late(trace, record, &function);
    else
      place_in_tex(trace, record, has_prefix(source, ENGINES_CHUNK), &function);
    result_require(map_set(&trace->chunk_functions, key, (uint32_t)trace->functions.count));
  }
  if (!function.name) function.name = name_of(trace, &function, source);
  result_require(ARRAY_PUSH(&trace->functions, function));
}
