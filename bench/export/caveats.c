#include "bench/export/caveats.h"

#include "bench/report/estimates.h"
#include "bench/report/result.h"

#include <math.h>
#include <string.h>

static void add_hardware(const json_t *result, WordList *lines) {
  const json_t *const machine = json_object_get(result, "machine");
  const char *const cpu = json_text_at(machine, "cpu");
  const char *const name = *cpu ? cpu : json_text_at(machine, "architecture");
  const double cores = json_figure_at(machine, "cores");
  if (!*name || isnan(cores)) {
    word_list_add(lines, "The hardware is not recorded.");
    return;
  }
  const json_t *const versions = json_object_get(result, "versions");
  word_list_add(lines, "%s, %s; tsbench %s, compiler %s; %.10s", name,
                format_plural(cores, "core").text, json_text_at(versions, "tsbench"),
                json_text_at(versions, "compiler"), json_text_at(result, "date"));
}

// The worst of all that were timed in rounds.
typedef struct {
  double noise_floor;
  bool lacks_interval, is_interrupted;
} Doubts;

static void note_rounds(const json_t *timed, Doubts *doubts) {
  if (!json_object_get(timed, "noise_floor")) return;
  const double noise_floor = noise_floor_of(timed);
  doubts->noise_floor = fmax(doubts->noise_floor, noise_floor);
  doubts->lacks_interval |= isnan(noise_floor);
  doubts->is_interrupted |= json_is_true(json_object_get(timed, "interrupted"));
}

static void add_doubts(const json_t *result, WordList *lines) {
  static const char *const lists[] = {"texts", "series", "experiments"};
  Doubts doubts = {0};
  note_rounds(result, &doubts);
  for (size_t list = 0, index = 0; list < COUNT_OF(lists); list++) {
    const json_t *timed = NULL;
    json_array_foreach(json_object_get(result, lists[list]), index, timed) {
      note_rounds(timed, &doubts);
    }
  }
  if (doubts.is_interrupted) word_list_add(lines, "Interrupted: only some rounds had finished.");
  if (doubts.lacks_interval) word_list_add(lines, "Too few rounds for an interval.");
  if (doubts.noise_floor > TOO_NOISY)
    word_list_add(lines, "Too noisy to judge a difference under %.0f%%.", 100 * doubts.noise_floor);
}

static void add_preemption(const json_t *result, WordList *lines) {
  double share = 0;
  size_t index = 0;
  const json_t *run = NULL;
  json_array_foreach(json_object_get(result, "runs"), index, run) {
    share = fmax(share, json_figure_at(run, "preempted_share"));
  }
  if (share > TOO_NOISY)
    word_list_add(lines, "Threads waited for a core up to %.0f%% of the time.", 100 * share);
}

static void add_excerpt(const json_t *result, WordList *lines) {
  const json_t *const text = json_array_get(json_object_get(result, "texts"), 0);
  const double whole = json_figure_at(text, "whole_paragraphs");
  if (whole > 0)
    word_list_add(lines, "Measured on the first %s of %s.",
                  format_count(json_figure_at(text, "paragraphs"), 0).text,
                  format_plural(whole, "paragraph").text);
}

void caveats_of_result(const json_t *result, WordList *lines) {
  // A comparison's own "machine" is where the two files were read.
  const bool is_comparison = strcmp(json_text_at(result, "command"), "compare") == 0;
  add_hardware(is_comparison ? json_object_get(result, "new_origin") : result, lines);
  add_excerpt(result, lines);
  add_doubts(result, lines);
  add_preemption(result, lines);
  size_t index = 0;
  const json_t *warning = NULL;
  json_array_foreach(json_object_get(result, "warnings"), index, warning) {
    if (json_is_string(warning)) word_list_add(lines, "Warning: %s.", json_string_value(warning));
  }
}
