// Hands a result to the terminal and to the exports.
#include "bench/report/result.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "bench/export/export.h"
#include "bench/report/pages.h"

#include <string.h>

static size_t count_standard_outputs(const Arguments *arguments) {
  size_t count = 0;
  for (SharedOption option = OPTION_JSON; option <= OPTION_HTML; option++)
    count += arguments->shared[option].given && strcmp(arguments->shared[option].text, "-") == 0;
  return count;
}

// One export would replace the other.
static bool check_distinct(const Arguments *arguments, SharedOption option, Error *error) {
  const char *const path = arguments->shared[option].text;
  for (SharedOption earlier = OPTION_JSON; earlier < option; earlier++) {
    const char *const taken = arguments->shared[earlier].text;
    if (taken && strcmp(taken, path) == 0 && strcmp(path, "/dev/null") != 0)
      return error_set(error, "--%s and --%s cannot both write %s", shared_options[earlier].name,
                       shared_options[option].name, path);
  }
  return true;
}

bool result_check_outputs(const Arguments *arguments, Error *error) {
  if (count_standard_outputs(arguments) > 1)
    return error_set(error, "only one result can go to standard output");
  const char *const chart_path = arguments->shared[OPTION_CHART].text;
  if (chart_path && !export_chart_check(chart_path, error)) return false;
  for (SharedOption option = OPTION_JSON; option <= OPTION_HTML; option++) {
    const char *const path = arguments->shared[option].text;
    if (!path) continue;
    OutputFile file;
    if (!check_distinct(arguments, option, error) ||
        !arguments_check_output(arguments, path, error) || !output_open(&file, path, error))
      return false;
    output_discard(&file);
  }
  return true;
}

static bool write_export(SharedOption option, const char *path, const json_t *result,
                         const Document *document, Error *error) {
  OutputFile file;
  if (!output_open(&file, path, error)) return false;
  bool done = true;
  switch (option) {
  case OPTION_CSV: export_csv(document, file.stream); break;
  case OPTION_MARKDOWN: export_markdown(document, file.stream); break;
  case OPTION_CHART: done = export_chart(result, path, file.stream, error); break;
  case OPTION_HTML: done = export_html(result, document, file.stream, error); break;
  default:
    done = result_write(result, file.stream) || ferror(file.stream) || error_out_of_memory(error);
  }
  done = done && output_commit(&file, error);
  output_discard(&file);
  return done;
}

bool result_publish(const Arguments *arguments, const json_t *result, Error *error) {
  const Command *const command = command_find(json_text_at(result, "command"));
  if (!command) return error_out_of_memory(error);
  interrupt_defer_broken_pipe(true); // a reader such as head must not cost the exports
  Document document = {.omits_csv = !arguments->shared[OPTION_CSV].given};
  if (command->present) command->present(result, &document);
  if (!document.failed && !count_standard_outputs(arguments)) document_print(&document, stdout);
  export_describe_origin(result, &document);
  // One export's failure does not cost the others.
  bool done = !document.failed || error_out_of_memory(error);
  for (SharedOption option = OPTION_JSON; option <= OPTION_HTML && !document.failed; option++) {
    const char *const path = arguments->shared[option].text;
    if (path && !write_export(option, path, result, &document, error)) done = false;
  }
  document_free(&document);
  return done;
}
