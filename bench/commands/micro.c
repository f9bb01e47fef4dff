#include "base/files.h"
#include "base/interrupt.h"
#include "bench/export/experiments.h"
#include "bench/micro/experiments/list.h"

#include <stdlib.h>
#include <string.h>

enum { OWN_LIST, OWN_QUICK, OWN_INSTRUCTIONS, OWN_COUNTING };

#define RACE_SECONDS 0.25
#define QUICK_RACE_SECONDS 0.02

typedef struct {
  const char *name, *question;
  bool (*run)(const Lab *lab);
} Experiment;

#define AS_EXPERIMENT(function, name, question) {name, question, experiment_##function},
static const Experiment experiments[] = {EXPERIMENTS(AS_EXPERIMENT)};
enum { EXPERIMENT_COUNT = COUNT_OF(experiments) };

typedef struct {
  const Experiment *items[EXPERIMENT_COUNT];
  size_t count;
} Selection;

static bool select_experiment(Selection *selection, const char *name, Error *error) {
  for (size_t index = 0; index < selection->count; index++)
    if (strcmp(selection->items[index]->name, name) == 0) return true;
  for (size_t index = 0; index < EXPERIMENT_COUNT; index++) {
    if (strcmp(experiments[index].name, name) != 0) continue;
    selection->items[selection->count++] = &experiments[index];
    return true;
  }
#define AS_LISTED_NAME(function, name, question) ", " name
  return error_set(error, "unknown experiment '%s'; the experiments are%s", name,
                   &EXPERIMENTS(AS_LISTED_NAME)[1]);
}

static bool select_experiments(const Arguments *arguments, Selection *selection, Error *error) {
  for (size_t index = 0; index < arguments->operands.count; index++)
    if (!select_experiment(selection, arguments->operands.items[index], error)) return false;
  for (size_t index = 0; !arguments->operands.count && index < EXPERIMENT_COUNT; index++)
    selection->items[selection->count++] = &experiments[index];
  return true;
}

// By its whole path, so that no file of the user's stands in for it.
static bool open_english(Job *job, const Arguments *arguments, Error *error) {
  Buffer path = {0};
  const bool is_found = data_folder(&path, error);
  buffer_append_text(&path, "/corpora/english.txt");
  const bool done =
      is_found && (path.failed ? error_out_of_memory(error)
                               : job_open(job, job_settings(arguments), path.bytes, error));
  buffer_free(&path);
  return done;
}

static bool count_instructions(const Selection *selection, Simulation *counts, Error *error) {
  Error reason;
  if (!simulation_is_possible(&reason))
    return error_set(error, "--instructions: %s", reason.message);
  for (size_t index = 0; index < selection->count; index++) {
    counts[index].counts_only = true;
    const char *const words[] = {"micro", "--quick", "--counting", selection->items[index]->name};
    for (size_t word = 0; word < COUNT_OF(words); word++)
      word_list_add(&counts[index].words, "%s", words[word]);
  }
  return simulations_run(counts, selection->count, error);
}

// After Ctrl-C, what was measured stands.
static bool keep_finished(json_t *result, Error *error) {
  json_t *const panels = json_object_get(result, "experiments");
  for (size_t index = json_array_size(panels); index-- > 0;)
    if (!json_array_size(json_object_get(json_array_get(panels, index), "variants")))
      json_array_remove(panels, index);
  if (!json_array_size(panels)) return error_set(error, "interrupted before a round had finished");
  json_object_set_new(json_array_get(panels, json_array_size(panels) - 1), "interrupted",
                      json_true());
  return true;
}

static bool run_experiments(const Arguments *arguments, const Selection *selection, json_t *result,
                            Error *error) {
  const bool is_quick = arguments->own[OWN_QUICK].given;
  const bool wants_counts = arguments->own[OWN_INSTRUCTIONS].given;
  Job job = {0};
  Simulation counts[EXPERIMENT_COUNT] = {0};
  Lab lab = {.job = &job,
             .result = result,
             .plan = round_plan(arguments, NULL, is_quick ? QUICK_RACE_SECONDS : RACE_SECONDS),
             .is_quick = is_quick,
             .is_counting = arguments->own[OWN_COUNTING].given,
             .error = error};
  json_object_set_new(result, "quick", json_boolean(is_quick));
  bool done = open_english(&job, arguments, error) &&
              (!wants_counts || count_instructions(selection, counts, error));
  if (lab.is_counting) simulation_start();
  for (size_t index = 0; done && index < selection->count && !interrupt_is_pending(); index++) {
    lab.name = selection->items[index]->name;
    lab.counts = wants_counts ? &counts[index] : NULL;
    done = selection->items[index]->run(&lab);
  }
  if (lab.is_counting) simulation_stop();
  for (size_t index = 0; index < selection->count; index++) simulation_free(&counts[index]);
  job_close(&job);
  return done && (!interrupt_is_pending() || keep_finished(result, error));
}

static Status run(const Arguments *arguments, Error *error) {
  Selection selection = {0};
  if (!select_experiments(arguments, &selection, error)) return STATUS_ERROR;
  if (arguments->own[OWN_LIST].given) {
    for (size_t index = 0; index < selection.count; index++)
      printf("%-12s%s\n", selection.items[index]->name, selection.items[index]->question);
    return STATUS_SUCCESS;
  }
  json_t *const result = result_new(arguments);
  const bool done =
      result_check_outputs(arguments, error) &&
      run_experiments(arguments, &selection, result, error) &&
      (arguments->own[OWN_COUNTING].given || result_publish(arguments, result, error));
  json_decref(result);
  return status_of(done);
}

static void present(const json_t *result, Document *document) {
  present_experiments(result, document);
  if (json_is_true(json_object_get(result, "quick")))
    document_warning(document, "--quick shrinks the work, so these figures are not for quoting.");
}

const Command command_micro = {
    .name = "micro",
    .summary = "run the microbenchmarks, each of which asks one question",
    .usage = "[NAME...]",
    .most_operands = ANY_NUMBER,
    .takes = TAKES_ROUNDS | TAKES_JSON | TAKES_EXPORTS,
    .options = {[OWN_LIST] = {"list", VALUE_NONE, NULL, "name the experiments and their questions"},
                [OWN_QUICK] = {"quick", VALUE_NONE, NULL, "a trial: small sizes and short runs"},
                [OWN_INSTRUCTIONS] = {"instructions", VALUE_NONE, NULL,
                                      "add simulated instructions for each item"},
                [OWN_COUNTING] = {"counting", VALUE_NONE, NULL, NULL}},
    .examples = {{"micro --html micro.html", "all of them, as one page"},
                 {"micro keywords csname --instructions", "what \\advance's by and \\csname cost"},
                 {"micro walk --chart walk.svg", "the working set at which node size matters"}},
    .run = run,
    .present = present,
};
