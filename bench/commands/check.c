#include "lua/check/check.h"
#include "bench/plugins/plugin_command.h"

#include <string.h>

enum { OWN_TIMEOUT };

static const char *const verdicts[] = {[VERDICT_PASSED] = "passed",
                                       [VERDICT_FAILED] = "failed",
                                       [VERDICT_BEYOND_MODEL] = "unsupported",
                                       [VERDICT_NOTHING_RAN] = "nothing-ran"};

static json_t *filter_json(const CheckReport *report, const FilterSummary *filter) {
  json_t *const entry =
      json_pack("{so so sI}", "callback", json_text(buffer_text(&filter->callback)), "filter",
                json_text(buffer_text(&filter->description)), "calls", (json_int_t)filter->calls);
  site_describe(&report->findings.sites, filter->site, entry);
  return entry;
}

static json_t *report_json(const CheckReport *report, const char *plugin) {
  json_t *const object =
      json_pack("{ss si si sb s[] s[]}", "verdict", verdicts[check_verdict(report)], "paragraphs",
                (int)report->paragraphs, "pages", (int)report->pages, "complete",
                report->is_complete, "filters", "never_ran");
  for (size_t index = 0; index < report->filters.count; index++)
    json_append_at(object, "filters", filter_json(report, &report->filters.items[index]));
  for (size_t index = 0; index < report->registered.count; index++)
    if (!report->registered.items[index].calls)
      json_append_at(object, "never_ran", filter_json(report, &report->registered.items[index]));
  if (findings_describe(&report->findings, plugin, object)) return object;
  json_decref(object);
  return NULL;
}

static const char *obstacle_of(const json_t *result) {
  for (Verdict verdict = 0; verdict < COUNT_OF(verdicts); verdict++)
    if (!strcmp(json_text_at(result, "verdict"), verdicts[verdict]))
      return verdict_obstacle(verdict);
  return NULL;
}

static void present(const json_t *result, Document *document) {
  const size_t findings = json_array_size(json_object_get(result, "findings"));
  const size_t filters = json_array_size(json_object_get(result, "filters"));
  const size_t idle = json_array_size(json_object_get(result, "never_ran"));
  const char *const text =
      json_text_at(json_array_get(json_object_get(result, "texts"), 0), "name");
  present_findings(result, document);
  present_findings_for_csv(result, document);
  Figure never_ran = {""};
  if (idle) snprintf(never_ran.text, sizeof never_ran.text, ", and %zu never ran", idle);
  if (obstacle_of(result))
    document_note(document, "Not checked: %s.", obstacle_of(result));
  else if (json_is_true(json_object_get(result, "complete")))
    document_note(document, "%s; %s ran on %s of %s%s.",
                  findings ? format_plural((double)findings, "finding").text : "No findings",
                  format_plural((double)filters, "filter").text,
                  format_plural(json_figure_at(result, "paragraphs"), "paragraph").text, text,
                  never_ran.text);
  else
    document_note(document, "%s. Not all of %s could be checked, so check again after fixing.",
                  format_plural((double)findings, "finding").text, text);
}

static Status run(const Arguments *arguments, Error *error) {
  const CheckOptions options = {.timeout_seconds = arguments->own[OWN_TIMEOUT].real,
                                .adds_boxes = true,
                                .adds_rare_nodes = arguments->operands.count == 1,
                                .goes_on_after_mistakes = true};
  PluginCommand command;
  CheckReport report = {0};
  bool done = plugin_command_open(&command, arguments, "check/awkward.txt", error) &&
              (options.timeout_seconds > 0 || error_set(error, "--timeout must be above 0")) &&
              check_plugins(&command.plugin_job, &options, &report, error);
  if (done) {
    if (arguments->operands.count > 1) job_warn(&command.job);
    json_append_at(command.result, "texts", result_describe_text(&command.job));
    done = json_object_update_new(command.result,
                                  report_json(&report, arguments->operands.items[0])) == 0
               ? result_publish(arguments, command.result, error)
               : error_out_of_memory(error);
  }
  const Verdict verdict = check_verdict(&report);
  if (done && verdict_obstacle(verdict))
    done = error_set(error, "cannot check %s: %s", arguments->operands.items[0],
                     verdict_obstacle(verdict));
  check_report_free(&report);
  plugin_command_close(&command);
  return done && verdict == VERDICT_FAILED ? STATUS_FINDING : status_of(done);
}

const Command command_check = {
    .name = "check",
    .summary = "find a plugin's mistakes, and their lines",
    .usage = "PLUGIN.lua [TEXT]",
    .fewest_operands = 1,
    .most_operands = 2,
    .takes = TAKES_TEXT | TAKES_PLUGINS | TAKES_JSON | TAKES_EXPORTS,
    .options = {[OWN_TIMEOUT] = {"timeout", VALUE_REAL, "SECONDS",
                                 "how long one callback may run (5)", .maximum = 86400,
                                 .preset = DEFAULT_TIMEOUT_SECONDS}},
    .examples = {{"check my-plugin.lua", "on a text made to trip plugins"},
                 {"check my-plugin.lua book.txt --hsize 150pt --json -", "on your own, for CI"}},
    .run = run,
    .present = present,
};
