// Hands a result to the terminal and to the exports.
#include "bench/report/result.h"

#include "base/files.h"

#include <string.h>

enum { SIGNIFICANT_DIGITS = 9 };

static size_t count_standard_outputs(const Arguments *arguments) {
  size_t count = 0;
  for (SharedOption option = OPTION_JSON; option <= OPTION_HTML; option++)
    count += arguments->shared[option].given && strcmp(arguments->shared[option].text, "-") == 0;
  return count;
}

bool result_check_outputs(const Arguments *arguments, Error *error) {
  if (count_standard_outputs(arguments) > 1)
    return error_set(error, "only one result can go to standard output");
  for (SharedOption option = OPTION_JSON; option <= OPTION_HTML; option++) {
    if (!arguments->shared[option].given) continue;
    OutputFile file;
    if (!output_open(&file, arguments->shared[option].text, error)) return false;
    output_discard(&file);
  }
  return true;
}

static bool write_json(const json_t *result, const char *path, Error *error) {
  OutputFile file;
  if (!output_open(&file, path, error)) return false;
  const size_t flags = JSON_INDENT(1) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS);
  if (json_dumpf(result, file.stream, flags) == 0 || ferror(file.stream)) {
    fputc('\n', file.stream);
    return output_commit(&file, error);
  }
  output_discard(&file);
  return error_out_of_memory(error);
}

bool result_publish(const Arguments *arguments, const json_t *result, Error *error) {
  const Command *const command = command_find(json_text_at(result, "command"));
  if (!command) return error_out_of_memory(error);
  Document document = {0};
  if (command->present) command->present(result, &document);
  bool done = !document.failed || error_out_of_memory(error);
  if (done && !count_standard_outputs(arguments)) document_print(&document, stdout);
  const char *const json_path = arguments->shared[OPTION_JSON].text;
  done = done && (!json_path || write_json(result, json_path, error));
  document_free(&document);
  return done;
}
