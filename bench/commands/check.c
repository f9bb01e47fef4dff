#include "lua/check/check.h"
#include "bench/plugins/plugin_command.h"

enum { OWN_TIMEOUT };

static json_t *report_json(const CheckReport *report, const char *plugin) {
  json_t *const object = json_pack("{si si sb s[]}", "paragraphs", (int)report->paragraphs, "pages",
                                   (int)report->pages, "complete", report->is_complete, "filters");
  for (size_t index = 0; index < report->filters.count; index++) {
    const FilterSummary *const filter = &report->filters.items[index];
    json_t *const entry =
        json_pack("{so so sI}", "callback", json_text(buffer_text(&filter->callback)), "filter",
                  json_text(buffer_text(&filter->description)), "calls", (json_int_t)filter->calls);
    site_describe(&report->findings.sites, filter->site, entry);
    json_append_at(object, "filters", entry);
  }
  if (findings_describe(&report->findings, plugin, object)) return object;
  json_decref(object);
  return NULL;
}

static void present(const json_t *result, Document *document) {
  const size_t findings = json_array_size(json_object_get(result, "findings"));
  const size_t filters = json_array_size(json_object_get(result, "filters"));
  const bool is_complete = json_is_true(json_object_get(result, "complete"));
  const char *const text =
      json_text_at(json_array_get(json_object_get(result, "texts"), 0), "name");
  present_findings(result, document);
  present_findings_for_csv(result, document);
  if (is_complete)
    document_note(document, "%s finding%s; %zu filter%s ran on %s paragraphs of %s.",
                  findings ? format_count((double)findings, 0).text : "No",
                  findings == 1 ? "" : "s", filters, filters == 1 ? "" : "s",
                  format_count(json_figure_at(result, "paragraphs"), 0).text, text);
  else
    document_note(document,
                  "%zu finding%s. Not all of %s could be checked, so check again after fixing.",
                  findings, findings == 1 ? "" : "s", text);
}

static Status run(const Arguments *arguments, Error *error) {
  const CheckOptions options = {.timeout_seconds = arguments->own[OWN_TIMEOUT].real,
                                .adds_boxes = true,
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
  const bool has_mistakes = findings_count_mistakes(&report.findings) > 0;
  check_report_free(&report);
  plugin_command_close(&command);
  return done && has_mistakes ? STATUS_FINDING : status_of(done);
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
