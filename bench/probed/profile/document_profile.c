#include "bench/probed/profile/document_profile.h"

#include "bench/probed/profile/account.h"
#include "bench/report/result.h"

#include <unistd.h>

static const RunListener listener = {
    .begin = account_begin, .take = account_take, .end = account_end};

const json_t *result_document(const json_t *result, size_t index) {
  const json_t *const earlier = json_object_get(result, "earlier_documents");
  return index == json_array_size(earlier) ? json_object_get(result, "document")
                                           : json_array_get(earlier, index);
}

static bool has_auxiliary(const Target *target) {
  return target->auxiliary.length && access(target->auxiliary.bytes, F_OK) == 0;
}

// A first run's figures would be those of work that later ones are spared.
static bool run_warm(const Target *target, const SessionOptions *options, Outcome *outcome,
                     json_t *result, Error *error) {
  const bool had_auxiliary = has_auxiliary(target);
  if (!session_run(target, &listener, options, outcome, error)) return false;
  const bool lacked_auxiliary = !had_auxiliary && has_auxiliary(target);
  if (target->kind == TARGET_COMMAND || outcome->failure.length ||
      !(lacked_auxiliary || outcome->caches_built))
    return true;
  json_object_set_new(
      result, "first_run",
      json_pack("{so so sI}", "ns",
                json_figure(json_figure_at(json_array_get(outcome->runs, 0), "ns")), "lacked",
                lacked_auxiliary ? json_text(basename(target->auxiliary.bytes)) : json_null(),
                "font_caches_built", (json_int_t)outcome->caches_built));
  outcome_free(outcome);
  SessionOptions again = *options;
  again.title = "Profiling a warm run";
  return session_run(target, &listener, &again, outcome, error);
}

static json_t *run_json(const json_t *document, size_t earlier_namesakes) {
  const double ns = json_figure_at(document, "ns"),
               format_ns = json_figure_at(document, "format_ns");
  const double before_ns = json_figure_at(document, "before_pages_ns");
  const double after_ns = json_figure_at(document, "after_pages_ns");
  const char *const name = json_text_at(document, "name");
  return json_pack("{so so s[o] sI s{so so so so}}", "label",
                   earlier_namesakes ? json_sprintf("%s, run %zu", name, earlier_namesakes + 1)
                                     : json_string(name),
                   "ns", json_figure(ns), "rounds_ns", json_figure(ns), "page_count",
                   (json_int_t)json_array_size(json_object_get(document, "pages")), "phases",
                   "format", json_figure(format_ns), "preamble", json_figure(before_ns - format_ns),
                   "pages", json_figure(ns - before_ns - after_ns), "end", json_figure(after_ns));
}

static void describe_runs(const Outcome *outcome, bool is_plugin, json_t *result) {
  const size_t count = json_array_size(outcome->runs);
  json_t *const seen = json_object();
  for (size_t index = 0; index < count; index++) {
    json_t *const document = json_array_get(outcome->runs, index);
    if (is_plugin || !*json_text_at(document, "name"))
      json_object_set(document, "name", json_object_get(result, "subject"));
    const char *const name = json_text_at(document, "name");
    const json_int_t namesakes = json_integer_value(json_object_get(seen, name));
    json_object_set_new(seen, name, json_integer(namesakes + 1));
    json_append_at(result, "runs", run_json(document, (size_t)namesakes));
    if (index + 1 < count) json_append_at(result, "earlier_documents", json_incref(document));
  }
  json_decref(seen);
  json_t *const last = json_array_get(outcome->runs, count - 1);
  json_object_set(result, "document", last);
  if (!outcome->failure.length) return;
  json_object_set_new(result, "failure", json_text(outcome->failure.bytes));
  json_object_set_new(last, "complete", json_false());
}

// More rounds give `compare` an interval. The profile stays the first's.
static bool add_rounds(const Target *target, const SessionOptions *options, uint32_t rounds,
                       json_t *result, Error *error) {
  json_t *const run = json_array_get(json_object_get(result, "runs"), 0);
  bool ran = true;
  for (uint32_t round = 1; ran && round < rounds && !json_object_get(result, "failure"); round++) {
    Outcome outcome;
    ran = session_run(target, &listener, options, &outcome, error);
    if (ran && outcome.failure.length)
      json_object_set_new(result, "failure", json_text(outcome.failure.bytes));
    else if (ran)
      json_append_at(run, "rounds_ns",
                     json_figure(json_figure_at(json_array_get(outcome.runs, 0), "ns")));
    outcome_free(&outcome);
  }
  return ran;
}

bool document_profile(const Arguments *arguments, const DocumentProfileOptions *options,
                      json_t *result, Error *error) {
  const OptionValue *const rounds = &arguments->shared[OPTION_ROUNDS];
  if (rounds->given && arguments->program)
    return error_set(error,
                     "--rounds does not go with -- COMMAND, which may do its work only once");
  const SessionOptions session = {"Profiling", options->stall_seconds};
  Target target;
  Outcome outcome = {0};
  bool done = target_open(&target, arguments, options->engine, "corpora/english.txt", error) &&
              run_warm(&target, &session, &outcome, result, error);
  if (done) {
    json_object_update_new(result, json_pack("{so sI sb}", "subject", json_text(target.name.bytes),
                                             "top", (json_int_t)options->top, "page_rows",
                                             options->has_page_rows));
    describe_runs(&outcome, target.kind == TARGET_PLUGIN, result);
    done = add_rounds(&target, &session, rounds->number, result, error);
  }
  outcome_free(&outcome);
  target_close(&target);
  return done;
}
