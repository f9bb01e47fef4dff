#include "bench/report/result.h"

enum { OWN_PAGES };

static Status run(const Arguments *arguments, Error *error) {
  json_t *const result = result_check_outputs(arguments, error)
                             ? result_load(arguments->operands.items[0], error)
                             : NULL;
  if (arguments->own[OWN_PAGES].given) json_object_set_new(result, "page_rows", json_true());
  const bool done = result && result_publish(arguments, result, error);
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
    .options = {[OWN_PAGES] = {"pages", VALUE_NONE, NULL, "add a row for each page"}},
    .examples = {{"report result.json", "print the tables again"},
                 {"report result.json --chart figure.pdf --html report.html",
                  "draw them, without measuring again"}},
    .run = run,
};
