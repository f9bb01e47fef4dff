#include "bench/probed/profile/document_profile.h"
#include "bench/report/result.h"

enum { OWN_PAGES, OWN_FOLDED };

static Status run(const Arguments *arguments, Error *error) {
  json_t *const result = result_check_outputs(arguments, error)
                             ? result_load(arguments->operands.items[0], error)
                             : NULL;
  if (arguments->own[OWN_PAGES].given) json_object_set_new(result, "page_rows", json_true());
  const char *const folded_path = arguments->own[OWN_FOLDED].text;
  OutputFile folded = {0};
  const bool done =
      result &&
      (!folded_path || result_document(result, 0) ||
       error_set(error,
                 "--folded needs a profile from the real engine; no other result holds stacks")) &&
      folded_open(arguments, folded_path, &folded, error) &&
      result_publish(arguments, result, error) && documents_save_folded(result, &folded, error);
  output_discard(&folded);
  json_decref(result);
  return status_of(done);
}

const Command command_report = {
    .name = "report",
    .summary = "tables and charts from a saved result",
    .usage = "RESULT.json",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = TAKES_EXPORTS,
    .options = {[OWN_PAGES] = {"pages", VALUE_NONE, NULL, "add a row for each page"},
                [OWN_FOLDED] = {"folded", VALUE_FILE, "FILE", "save a document's folded stacks"}},
    .examples = {{"report result.json", "print the tables again"},
                 {"report result.json --chart figure.pdf --html report.html",
                  "draw them, without measuring again"}},
    .run = run,
};
