#include "bench/probed/check/document_check.h"

#include "base/strings.h"
#include "bench/probed/check/harvest.h"
#include "bench/report/memory.h"
#include "bench/report/result.h"
#include "lua/check/check.h"
#include "lua/inspect/wording.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// The probe itself stops Lua code after ten times a filter's time.
enum { STALL_TIMEOUTS = 12 };

// A package's own files are those in its folder.
static void add_installed(const Target *target, const Arguments *arguments, Scope *scope) {
  char real[PATH_MAX];
  if (target->kind == TARGET_PLUGIN && realpath(arguments->operands.items[0], real))
    word_list_add(&scope->installed, "%s", real);
  if (target->kind == TARGET_PACKAGE && realpath(buffer_text(&target->package), real))
    word_list_add(&scope->installed, "%.*s", (int)(basename(real) - real), real);
}

static bool run(const Target *target, const DocumentCheckOptions *options, Harvest *harvest,
                Outcome *outcome, Error *error) {
  const WordList *const paths =
      options->only->words.count ? options->only : &harvest->scope.installed;
  Buffer setting = {0};
  buffer_format(&setting, PROBE_CHECK_VARIABLE "=%.0f", ceil(1000 * options->timeout_seconds));
  for (size_t index = 0; index < paths->words.count; index++)
    buffer_format(&setting, "\n%s", paths->words.items[index]);
  result_require(!setting.failed && !paths->failed);
  const RunListener listener = {harvest, setting.bytes, harvest_begin, harvest_take, harvest_end};
  const SessionOptions session = {
      "Checking", fmax(DEFAULT_STALL_SECONDS, STALL_TIMEOUTS * options->timeout_seconds)};
  const bool ran = session_run(target, &listener, &session, outcome, error);
  buffer_free(&setting);
  return ran && (!harvest->runs[CHECKED_NOTHING] || outcome->failure.length ||
                 error_set(error,
                           "cannot check in %s, which keeps its Lua or its nodes in a way "
                           "that tsbench does not know",
                           buffer_text(&harvest->engine)));
}

static void describe_filters(Harvest *harvest, json_t *result) {
  json_object_update_new(result, json_pack("{s[] s[]}", "filters", "never_ran"));
  const char *key = NULL;
  json_t *filter = NULL;
  json_object_foreach(harvest->filters, key, filter) {
    const bool has_run = json_figure_at(filter, "calls") > 0;
    if (has_run || json_is_true(json_object_get(filter, "checked")))
      json_append_at(result, has_run ? "filters" : "never_ran", json_incref(filter));
  }
}

static void note_idle_filters(const json_t *idle, Findings *findings) {
  for (size_t index = 0; index < json_array_size(idle); index++) {
    const json_t *const filter = json_array_get(idle, index);
    const Site site = sites_add(&findings->sites, json_text_at(filter, "file"),
                                (int)json_figure_at(filter, "line"));
    Finding *const note = findings_add(findings, FINDING_NOTE, site);
    if (note)
      buffer_format(&note->message, SAYS_NEVER_RAN, json_text_at(filter, "callback"),
                    json_text_at(filter, "filter"), NOTHING_CALLED_IT);
  }
}

static bool is_dependency(const Arguments *arguments, const char *file) {
  char real[PATH_MAX], other[PATH_MAX];
  for (size_t index = 0; realpath(file, real) && index < arguments->plugins.count; index++)
    if (realpath(arguments->plugins.items[index], other) && !strcmp(real, other)) return true;
  return strstr(file, "/share/tsbench/");
}

// A check that meets none of its subject has not passed. NULL if it has met some.
static const char *obstacle_of(const Target *target, const Arguments *arguments,
                               const Harvest *harvest, const json_t *result) {
  const json_t *const filters = json_object_get(result, "filters");
  bool has_own_run = false, has_checked_run = false;
  for (size_t index = 0; index < json_array_size(filters); index++) {
    const json_t *const filter = json_array_get(filters, index);
    has_own_run |= !is_dependency(arguments, json_text_at(filter, "file"));
    has_checked_run |= json_is_true(json_object_get(filter, "checked"));
  }
  if (!harvest->runs[CHECKED_ALL]) return "LuaTeX only made a format";
  if (target->kind == TARGET_PLUGIN)
    return has_own_run ? NULL : verdict_obstacle(VERDICT_NOTHING_RAN);
  if (has_checked_run || json_array_size(json_object_get(result, "coverage"))) return NULL;
  if (harvest->scope.only->words.count) return "no Lua code ran in the files that --only names";
  return target->kind == TARGET_PACKAGE ? "no Lua code of the package's ran" : NULL;
}

static void describe(const Target *target, const Arguments *arguments, Harvest *harvest,
                     const Outcome *outcome, json_t *result) {
  const uint32_t *const runs = harvest->runs;
  const bool is_complete =
      !runs[CHECKED_SO_FAR] && !runs[CHECKED_UNTIL_MISTAKE] && !runs[CHECKED_NOTHING];
  json_object_update_new(
      result, json_pack("{so so sI sI sb}", "subject", json_text(target->name.bytes), "engine",
                        json_text(buffer_text(&harvest->engine)), "engine_runs",
                        (json_int_t)json_array_size(outcome->runs) - runs[CHECKED_NO_FORMAT],
                        "pages", (json_int_t)harvest->pages, "complete", is_complete));
  describe_filters(harvest, result);
  if (is_complete) note_idle_filters(json_object_get(result, "never_ran"), harvest->findings);
  // LuaTeX's last words then only say that the check has stopped it.
  if (runs[CHECKED_UNTIL_MISTAKE]) return;
  if (outcome->failure.length || !is_complete)
    json_object_set_new(result, "failure",
                        json_text(outcome->failure.length
                                      ? outcome->failure.bytes
                                      : "a run of LuaTeX did not reach its end"));
  const char *const obstacle = obstacle_of(target, arguments, harvest, result);
  if (obstacle && is_complete) json_object_set_new(result, "obstacle", json_string(obstacle));
}

bool document_check(const Arguments *arguments, const DocumentCheckOptions *options,
                    Findings *findings, json_t *result, Error *error) {
  Harvest harvest = {{.only = options->only}, findings, .filters = json_object()};
  Target target;
  Outcome outcome = {0};
  bool done = target_open(&target, arguments, options->engine, "check/awkward.txt", error);
  if (done && target.kind == TARGET_PLUGIN) {
    harvest.plugin = arguments->operands.items[0];
    json_object_set_new(result, "plugin", json_text(harvest.plugin));
  }
  harvest.scope.scratch = target.alias;
  if (done) add_installed(&target, arguments, &harvest.scope);
  done = done && run(&target, options, &harvest, &outcome, error);
  json_object_set_new(result, "coverage", coverage_finish(&harvest.coverage));
  if (done) describe(&target, arguments, &harvest, &outcome, result);
  outcome_free(&outcome);
  target_close(&target);
  scope_free(&harvest.scope);
  json_decref(harvest.filters);
  buffer_free(&harvest.engine);
  return done;
}

void present_document_check(const json_t *result, Document *document) {
  coverage_present(json_object_get(result, "coverage"), document);
  const size_t findings = json_array_size(json_object_get(result, "findings"));
  const size_t idle = json_array_size(json_object_get(result, "never_ran"));
  const double runs = json_figure_at(result, "engine_runs");
  Buffer text = {0};
  buffer_format(
      &text, "%s; %s ran on %s of %s, in %s%s%s",
      findings ? format_plural((double)findings, "finding").text : "No findings",
      format_plural((double)json_array_size(json_object_get(result, "filters")), "filter").text,
      format_plural(json_figure_at(result, "pages"), "page").text,
      json_object_get(result, "plugin") ? "text" : json_text_at(result, "subject"),
      runs > 1 ? format_plural(runs, "run").text : "", runs > 1 ? " of " : "",
      json_text_at(result, "engine"));
  if (idle) buffer_format(&text, ", and %zu never ran", idle);
  buffer_append_text(&text, ".");
  if (!json_is_true(json_object_get(result, "complete")))
    buffer_append_text(&text, " Not all could be checked, so check again after fixing.");
  // Without a finding, the failure is the command's error.
  if (findings && *json_text_at(result, "failure"))
    document_lines(document, json_text_at(result, "failure"));
  if (!findings && *json_text_at(result, "obstacle"))
    document_note(document, "Not checked: %s.", json_text_at(result, "obstacle"));
  else
    document_note(document, "%s", buffer_text(&text));
  document->failed |= text.failed;
  buffer_free(&text);
}
