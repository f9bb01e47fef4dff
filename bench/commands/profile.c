#include "base/files.h"
#include "bench/measure/excerpt.h"
#include "bench/measure/measure.h"
#include "bench/plugins/profile_report.h"
#include "bench/probed/profile/document_profile.h"

#include <string.h>

enum { OWN_ENGINE, OWN_PAGES, OWN_FOLDED, OWN_TOP, OWN_TIMEOUT };

#define BUDGET_SECONDS 1.0
// About 170 English pages: ample for the samples, and for costs that grow with the document.
enum { EXCERPT_CHARACTERS = 700000 };

// Adds the runs without the plugin and with it, and returns the time of the latter. Both load the
// dependencies, which are all that the `given` arguments name. A long text is cut, for the profile
// too.
static bool measure_cost(PluginCommand *command, const Arguments *given, double *plain_ns,
                         Error *error) {
  const char *const labels[] = {given->plugins.count ? "dependencies alone" : "no plugin",
                                "with the plugin"};
  excerpt_text(given, EXCERPT_CHARACTERS, &command->job);
  Job without_plugin = command->job;
  without_plugin.settings = job_settings(given);
  Config configs[] = {command->arguments.config, command->arguments.config};
  configs[0].plugins = given->plugins.count > 0;
  const ConfigList list = {configs, COUNT_OF(configs), COUNT_OF(configs)};
  const MeasureOptions options = {.plan = round_plan(&command->arguments, "Timing", BUDGET_SECONDS),
                                  .cache = CACHE_OFF,
                                  .labels = labels,
                                  .first_job = &without_plugin};
  if (!measure_configs(&command->job, &list, &options, command->result, error)) return false;
  *plain_ns = json_figure_at(json_array_get(json_object_get(command->result, "runs"), 1), "ns");
  return true;
}

static void state_costs(Profile *profile) {
  for (size_t index = 0; index < profile->findings.all.count; index++) {
    Finding *const finding = &profile->findings.all.items[index];
    if (finding->cost_ns > 0)
      buffer_format(&finding->message, "; it takes %s, %.1f%% of the time in filters",
                    format_duration(finding->cost_ns).text,
                    100 * finding->cost_ns * profile->rounds / (double)profile->filter_ns);
  }
}

static bool publish(const Arguments *arguments, Profile *profile, double plain_ns, json_t *result,
                    Error *error) {
  json_t *const object = profile_json(profile, plain_ns);
  if (json_object_set_new(result, "profile", object) != 0) return error_out_of_memory(error);
  state_costs(profile);
  json_object_set_new(object, "top", json_integer(arguments->own[OWN_TOP].number));
  if (!findings_describe(&profile->findings, arguments->operands.items[0], object))
    return error_out_of_memory(error);
  return result_publish(arguments, result, error);
}

static Status run_in_model(const Arguments *arguments, Error *error) {
  if (arguments->own[OWN_PAGES].given || arguments->own[OWN_TIMEOUT].given)
    return status_of(error_set(error, "--%s is for a document, or a plugin with --engine luatex",
                               arguments->own[OWN_PAGES].given ? "pages" : "timeout"));
  Arguments like_luatex = *arguments;
  like_luatex.config.values[KNOB_LIKE] = LIKE_LUATEX;
  config_apply_like(&like_luatex.config, 0);
  PluginCommand command;
  Profile profile = {0};
  OutputFile folded = {0};
  double plain_ns = 0;
  bool done = plugin_command_open(&command, &like_luatex, "corpora/mixed.txt", error) &&
              folded_open(arguments, arguments->own[OWN_FOLDED].text, &folded, error);
  command.plugin_job.script.quiet = true; // the timing lets the plugin speak once
  done = done && measure_cost(&command, arguments, &plain_ns, error) &&
         profile_plugins(&command.plugin_job, &profile, error) &&
         publish(arguments, &profile, plain_ns, command.result, error);
  if (done && folded.stream) {
    profile_write_folded(&profile, folded.stream);
    done = output_commit(&folded, error);
  }
  const bool has_findings = findings_count_mistakes(&profile.findings) > 0;
  output_discard(&folded);
  profile_free(&profile);
  plugin_command_close(&command);
  return done && has_findings ? STATUS_FINDING : status_of(done);
}

static Status run_in_engine(const Arguments *arguments, Error *error) {
  const OptionValue *const own = arguments->own;
  const DocumentProfileOptions options = {own[OWN_ENGINE].text, own[OWN_TIMEOUT].real,
                                          own[OWN_TOP].number, own[OWN_PAGES].given};
  json_t *const result = result_new(arguments);
  OutputFile folded = {0};
  bool done = (options.stall_seconds > 0 || error_set(error, "--timeout must be above 0")) &&
              result_check_outputs(arguments, error) &&
              folded_open(arguments, arguments->own[OWN_FOLDED].text, &folded, error) &&
              document_profile(arguments, &options, result, error) &&
              result_publish(arguments, result, error) &&
              documents_save_folded(result, &folded, error);
  const char *const failure = json_text_at(result, "failure");
  Status status = status_of(done && (!*failure || error_set(error, "%s", failure)));
  for (size_t index = 0; status == STATUS_SUCCESS && result_document(result, index); index++)
    if (json_array_size(json_object_get(result_document(result, index), "findings")))
      status = STATUS_FINDING;
  output_discard(&folded);
  json_decref(result);
  return status;
}

static Status run(const Arguments *arguments, Error *error) {
  const bool is_model = target_kind(arguments, arguments->own[OWN_ENGINE].text) == TARGET_MODEL;
  return (is_model ? run_in_model : run_in_engine)(arguments, error);
}

static void present(const json_t *result, Document *document) {
  (json_object_get(result, "document") ? present_documents : present_profile)(result, document);
}

const Command command_profile = {
    .name = "profile",
    .summary = "find where the time of a document or a plugin goes",
    .usage = "DOC.tex | PLUGIN.lua [TEXT] | -- COMMAND...",
    .fewest_operands = 1,
    .most_operands = 2,
    .wraps_programs = true,
    .takes = TAKES_TEXT | TAKES_PLUGINS | TAKES_ROUNDS | TAKES_JSON | TAKES_EXPORTS,
    .options = {[OWN_ENGINE] = {"engine", VALUE_FILE, "NAME",
                                "the LuaTeX to run; a plugin then runs in it too"},
                [OWN_PAGES] = {"pages", VALUE_NONE, NULL, "add a row for each page"},
                [OWN_FOLDED] = {"folded", VALUE_FILE, "FILE",
                                "save folded stacks for a flame graph"},
                [OWN_TOP] = {"top", VALUE_COUNT, "N", "rows in each table (10)", .minimum = 1,
                             .maximum = 100000, .preset = 10},
                [OWN_TIMEOUT] = {"timeout", VALUE_REAL, "SECONDS",
                                 "how long LuaTeX may stay at one line (60)", .maximum = 86400,
                                 .preset = DEFAULT_STALL_SECONDS}},
    .examples = {{"profile thesis.tex --html profile.html", "by package, with a flame graph"},
                 {"profile -- latexmk -lualatex thesis", "each LuaTeX that a command starts"},
                 {"profile my-plugin.lua book.txt", "by filter, function, line and API call"},
                 {"profile my-plugin.lua --json new.json --folded stacks.txt",
                  "for compare, and for a flame graph"}},
    .run = run,
    .present = present,
};
