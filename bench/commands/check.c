#include "lua/check/check.h"
#include "base/files.h"
#include "bench/plugins/plugin_command.h"
#include "bench/plugins/sarif.h"
#include "bench/probed/check/coverage.h"
#include "bench/probed/check/document_check.h"

#include <string.h>

enum { OWN_ENGINE, OWN_ONLY, OWN_SUPPRESSIONS, OWN_SARIF, OWN_LCOV, OWN_TIMEOUT };

// What a check in either engine starts with.
typedef struct {
  const Arguments *arguments;
  Selection selection;
  OutputFile sarif, lcov;
} Request;

static const char *const verdicts[] = {[VERDICT_PASSED] = "passed",
                                       [VERDICT_FAILED] = "failed",
                                       [VERDICT_BEYOND_MODEL] = "unsupported",
                                       [VERDICT_NOTHING_RAN] = "nothing-ran",
                                       [VERDICT_STOPPED] = "stopped"};

static json_t *filter_json(const CheckReport *report, const FilterSummary *filter) {
  json_t *const entry =
      json_pack("{so so sI}", "callback", json_text(buffer_text(&filter->callback)), "filter",
                json_text(buffer_text(&filter->description)), "calls", (json_int_t)filter->calls);
  site_describe(&report->findings.sites, filter->site, entry);
  return entry;
}

static json_t *report_json(const CheckReport *report) {
  json_t *const object =
      json_pack("{si si sb s[] s[]}", "paragraphs", (int)report->paragraphs, "pages",
                (int)report->pages, "complete", report->is_complete, "filters", "never_ran");
  for (size_t index = 0; index < report->filters.count; index++)
    json_append_at(object, "filters", filter_json(report, &report->filters.items[index]));
  for (size_t index = 0; index < report->registered.count; index++)
    if (!report->registered.items[index].calls)
      json_append_at(object, "never_ran", filter_json(report, &report->registered.items[index]));
  return object;
}

static const char *obstacle_of(const json_t *result) {
  for (Verdict verdict = 0; verdict < COUNT_OF(verdicts); verdict++)
    if (!strcmp(json_text_at(result, "verdict"), verdicts[verdict]))
      return verdict_obstacle(verdict);
  return NULL;
}

static void present_model(const json_t *result, Document *document) {
  const size_t findings = json_array_size(json_object_get(result, "findings"));
  const size_t filters = json_array_size(json_object_get(result, "filters"));
  const size_t idle = json_array_size(json_object_get(result, "never_ran"));
  const char *const text =
      json_text_at(json_array_get(json_object_get(result, "texts"), 0), "name");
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

static void present(const json_t *result, Document *document) {
  present_findings(result, document);
  present_findings_for_csv(result, document);
  (json_object_get(result, "engine") ? present_document_check : present_model)(result, document);
  const double outside = json_figure_at(result, "outside"),
               suppressed = json_figure_at(result, "suppressed");
  if (outside > 0)
    document_note(document, "Left out by --only: %s.", format_plural(outside, "finding").text);
  if (suppressed > 0)
    document_note(document, "Suppressed: %s.", format_plural(suppressed, "finding").text);
}

static bool open_output(const Arguments *arguments, int own, OutputFile *file, Error *error) {
  const char *const path = arguments->own[own].text, *const name =
                                                         arguments->command->options[own].name;
  if (!path) return true;
  if (!strcmp(path, "-")) return error_set(error, "--%s needs a file's name", name);
  bool is_taken = false;
  for (int other = OWN_SUPPRESSIONS; other < own; other++)
    is_taken |= arguments->own[other].given && !strcmp(arguments->own[other].text, path);
  for (SharedOption other = OPTION_JSON; other <= OPTION_HTML; other++)
    is_taken |= arguments->shared[other].given && !strcmp(arguments->shared[other].text, path);
  if (is_taken && strcmp(path, "/dev/null") != 0)
    return error_set(error, "--%s cannot write %s, which another option names", name, path);
  return arguments_check_output(arguments, path, error) && output_open(file, path, error);
}

static bool open_request(Request *request, Error *error) {
  const Arguments *const arguments = request->arguments;
  const OptionValue *const own = arguments->own;
  for (size_t index = 0; index < arguments->repeated.count; index++)
    if (!selection_add_only(&request->selection, arguments->repeated.items[index],
                            arguments->program, error))
      return false;
  return (own[OWN_TIMEOUT].real > 0 || error_set(error, "--timeout must be above 0")) &&
         (!own[OWN_SUPPRESSIONS].given ||
          selection_read_suppressions(&request->selection, own[OWN_SUPPRESSIONS].text, error)) &&
         open_output(arguments, OWN_SARIF, &request->sarif, error) &&
         open_output(arguments, OWN_LCOV, &request->lcov, error);
}

static bool save_for_ci(Request *request, const json_t *result, Error *error) {
  if (request->lcov.stream) {
    coverage_write_lcov(json_object_get(result, "coverage"), request->lcov.stream);
    if (!output_commit(&request->lcov, error)) return false;
  }
  if (!request->sarif.stream) return true;
  json_t *const sarif = sarif_of(result);
  json_dumpf(sarif, request->sarif.stream, JSON_INDENT(2));
  fputc('\n', request->sarif.stream);
  json_decref(sarif);
  return output_commit(&request->sarif, error);
}

// The findings have been selected.
static Status conclude(Request *request, const Findings *findings, Verdict verdict, json_t *result,
                       Error *error) {
  const Arguments *const arguments = request->arguments;
  const Selection *const selection = &request->selection;
  const char *const subject =
      arguments->program ? json_text_at(result, "subject") : arguments->operands.items[0];
  json_object_set_new(result, "verdict", json_string(verdicts[verdict]));
  if (selection->only.words.count)
    json_object_set_new(result, "outside", json_integer((json_int_t)selection->outside));
  if (selection->suppression_path)
    json_object_set_new(result, "suppressed", json_integer((json_int_t)selection->suppressed));
  if (!findings_are_whole(findings, error) ||
      !(findings_describe(findings, subject, result) || error_out_of_memory(error)) ||
      !result_publish(arguments, result, error) || !save_for_ci(request, result, error))
    return STATUS_ERROR;
  if (verdict == VERDICT_STOPPED)
    return status_of(error_set(error, "%s", json_text_at(result, "failure")));
  if (!verdict_obstacle(verdict))
    return verdict == VERDICT_FAILED ? STATUS_FINDING : STATUS_SUCCESS;
  if (verdict == VERDICT_BEYOND_MODEL)
    return status_of(
        error_set(error, "cannot check %s: %s; with --engine luatex it runs in the real engine",
                  subject, verdict_obstacle(verdict)));
  const char *const obstacle = json_text_at(result, "obstacle");
  return status_of(error_set(error, "cannot check %s: %s", subject,
                             *obstacle ? obstacle : verdict_obstacle(verdict)));
}

static Status run_in_model(Request *request, Error *error) {
  const Arguments *const arguments = request->arguments;
  if (request->lcov.stream)
    return status_of(
        error_set(error, "--lcov is for a document, or a plugin with --engine luatex"));
  const CheckOptions options = {.timeout_seconds = arguments->own[OWN_TIMEOUT].real,
                                .adds_boxes = true,
                                .adds_rare_nodes = arguments->operands.count == 1,
                                .goes_on_after_mistakes = true};
  PluginCommand command;
  CheckReport report = {0};
  Status status = STATUS_ERROR;
  if (plugin_command_open(&command, arguments, "check/awkward.txt", error) &&
      check_plugins(&command.plugin_job, &options, &report, error)) {
    if (arguments->operands.count > 1) job_warn(&command.job);
    json_append_at(command.result, "texts", result_describe_text(&command.job));
    for (size_t index = 0; index < report.findings.all.count; index++)
      report.findings.all.items[index].ends_run = !report.is_complete;
    selection_apply(&request->selection, &report.findings, report.is_complete);
    status =
        json_object_update_new(command.result, report_json(&report)) == 0
            ? conclude(request, &report.findings, check_verdict(&report), command.result, error)
            : status_of(error_out_of_memory(error));
  }
  check_report_free(&report);
  plugin_command_close(&command);
  return status;
}

static Status run_in_engine(Request *request, Error *error) {
  const Arguments *const arguments = request->arguments;
  const DocumentCheckOptions options = {arguments->own[OWN_ENGINE].text,
                                        arguments->own[OWN_TIMEOUT].real, &request->selection.only};
  json_t *const result = result_new(arguments);
  Findings findings = {0};
  Status status = STATUS_ERROR;
  if (result_check_outputs(arguments, error) &&
      document_check(arguments, &options, &findings, result, error)) {
    selection_apply(&request->selection, &findings,
                    json_is_true(json_object_get(result, "complete")));
    const Verdict verdict = findings_count_mistakes(&findings)    ? VERDICT_FAILED
                            : json_object_get(result, "failure")  ? VERDICT_STOPPED
                            : json_object_get(result, "obstacle") ? VERDICT_NOTHING_RAN
                                                                  : VERDICT_PASSED;
    status = conclude(request, &findings, verdict, result, error);
  }
  findings_free(&findings);
  json_decref(result);
  return status;
}

static Status run(const Arguments *arguments, Error *error) {
  const bool is_model = target_kind(arguments, arguments->own[OWN_ENGINE].text) == TARGET_MODEL;
  Request request = {.arguments = arguments};
  const Status status = open_request(&request, error)
                            ? (is_model ? run_in_model : run_in_engine)(&request, error)
                            : STATUS_ERROR;
  output_discard(&request.sarif);
  output_discard(&request.lcov);
  selection_free(&request.selection);
  return status;
}

const Command command_check = {
    .name = "check",
    .summary = "find Lua code's mistakes with nodes, and their lines",
    .usage = "DOC.tex | NAME.sty | PLUGIN.lua [TEXT] | -- COMMAND...",
    .fewest_operands = 1,
    .most_operands = 2,
    .wraps_programs = true,
    .takes = TAKES_TEXT | TAKES_PLUGINS | TAKES_JSON | TAKES_EXPORTS,
    .options = {[OWN_ENGINE] = {"engine", VALUE_FILE, "NAME",
                                "the LuaTeX to run; a plugin then runs in it too"},
                [OWN_ONLY] = {"only", VALUE_FILE, "PATH",
                              "keep to this file or folder; repeat for several", .repeats = true},
                [OWN_SUPPRESSIONS] = {"suppressions", VALUE_FILE, "FILE",
                                      "known findings, as FILE[:LINE]: KIND"},
                [OWN_SARIF] = {"sarif", VALUE_FILE, "FILE", "save the findings as SARIF"},
                [OWN_LCOV] = {"lcov", VALUE_FILE, "FILE", "save the lines that ran as LCOV"},
                [OWN_TIMEOUT] = {"timeout", VALUE_REAL, "SECONDS",
                                 "how long one callback may run (5)", .maximum = 86400,
                                 .preset = DEFAULT_TIMEOUT_SECONDS}},
    .examples = {{"check thesis.tex", "all Lua code that the document runs"},
                 {"check my.sty", "on a document made to trip callbacks"},
                 {"check --only . --sarif check.sarif -- l3build check",
                  "a package's tests, for CI"},
                 {"check my-plugin.lua", "in the model, on a text made to trip plugins"},
                 {"check my-plugin.lua book.txt --engine luatex", "in LuaTeX, on your own text"}},
    .run = run,
    .present = present,
};
