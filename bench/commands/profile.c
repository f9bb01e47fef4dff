#include "base/files.h"
#include "bench/measure/measure.h"
#include "bench/plugins/profile_report.h"

#include <string.h>

enum { OWN_FOLDED, OWN_TOP };

#define BUDGET_SECONDS 1.0

// Adds the runs without the plugin and with it, and returns the time of the latter. Both load the
// dependencies, which are all that the `given` arguments name.
static bool measure_cost(const PluginCommand *command, const Arguments *given, double *plain_ns,
                         Error *error) {
  const char *const labels[] = {given->plugins.count ? "dependencies alone" : "no plugin",
                                "with the plugin"};
  Job without_plugin = command->job;
  without_plugin.arguments = given;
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

static bool open_folded(const Arguments *arguments, OutputFile *folded, Error *error) {
  const char *const path = arguments->own[OWN_FOLDED].text;
  if (path && !strcmp(path, "-"))
    return error_set(error, "--folded takes a file, not standard output");
  return !path ||
         (arguments_check_output(arguments, path, error) && output_open(folded, path, error));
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

static Status run(const Arguments *arguments, Error *error) {
  PluginCommand command;
  Profile profile = {0};
  OutputFile folded = {0};
  double plain_ns = 0;
  bool done = plugin_command_open(&command, arguments, "corpora/mixed.txt", error) &&
              open_folded(arguments, &folded, error);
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

const Command command_profile = {
    .name = "profile",
    .summary = "find where a plugin's time goes",
    .usage = "PLUGIN.lua [TEXT]",
    .fewest_operands = 1,
    .most_operands = 2,
    .takes = TAKES_TEXT | TAKES_PLUGINS | TAKES_ROUNDS | TAKES_JSON | TAKES_EXPORTS,
    .options = {[OWN_FOLDED] = {"folded", VALUE_FILE, "FILE",
                                "save folded stacks for a flame graph"},
                [OWN_TOP] = {"top", VALUE_COUNT, "N", "rows in each table (10)", .minimum = 1,
                             .maximum = 100000, .preset = 10}},
    .examples = {{"profile my-plugin.lua book.txt", "by filter, function, line and API call"},
                 {"profile my-plugin.lua --json new.json --folded stacks.txt",
                  "for compare, and for a flame graph"}},
    .run = run,
    .present = present_profile,
};
