#include "bench/peers/launch.h"

#include "base/clock.h"
#include "base/shell.h"
#include "bench/report/result.h"

#include <math.h>
#include <string.h>

enum { MOST_RUNS = 9, SAMPLE_NS = 60000000 };

bool hyperfine_check(Error *error) {
  return program_find("hyperfine", NULL) ||
         error_set(error, "peers needs hyperfine, which is not installed (package hyperfine)");
}

bool launch_open(Launch *launch, Error *error) {
  *launch = (Launch){.folder = scratch_folder_new(error)};
  return launch->folder;
}

void launch_close(Launch *launch) {
  scratch_folder_free(launch->folder);
  word_list_free(&launch->command);
  word_list_free(&launch->environment);
  *launch = (Launch){0};
}

// TeX's message starts with "!", on standard output. Others use standard error.
static bool report_failure(const Launch *launch, const Process *process, Error *error) {
  const char *const tex_message = strstr(buffer_text(&process->output), "\n! ");
  const char *const message = tex_message ? tex_message + 3 : buffer_text(&process->errors);
  return error_set(error, "%s ended with status %d%s%.*s", basename(launch->command.words.items[0]),
                   process->status, *message ? ": " : "", (int)strcspn(message, "\n"), message);
}

static bool run(const Launch *launch, const WordList *command, Process *process, Error *error) {
  const ProcessOptions options = {.argv =
                                      launch->environment.failed ? NULL : word_list_argv(command),
                                  .environment = word_list_argv(&launch->environment),
                                  .folder = launch->runs_in_folder ? launch->folder : NULL};
  return process_run(process, &options, error) &&
         (process->status == 0 || report_failure(launch, process, error));
}

bool launch_try(Launch *launch, Buffer *output, Error *error) {
  Process process = {0};
  const uint64_t start_ns = clock_ns();
  const bool done = run(launch, &launch->command, &process, error);
  launch->first_ns = (double)(clock_ns() - start_ns);
  buffer_append(output, buffer_text(&process.output), process.output.length);
  process_free(&process);
  return done;
}

// With no shell, hyperfine still splits its command as a shell would.
static void add_quoted(WordList *words, const WordList *command) {
  Buffer line = {0};
  for (size_t index = 0; index < command->words.count; index++)
    shell_append_word(&line, command->words.items[index]);
  word_list_add(words, "%s", buffer_text(&line));
  words->failed |= line.failed;
  buffer_free(&line);
}

bool launch_time(void *context, double *ns, Error *error) {
  const Launch *const launch = context;
  // In a session of its own, a run outlives Ctrl-C and so is never cut short.
  static const char *const fixed_words[] = {"setsid", "--wait", "hyperfine", "--shell=none",
                                            "--style=none"};
  WordList words = {0};
  for (size_t index = 0; index < COUNT_OF(fixed_words); index++)
    word_list_add(&words, "%s", fixed_words[index]);
  word_list_add(&words, "--runs=%.0f", fmin(ceil(SAMPLE_NS / launch->first_ns), MOST_RUNS));
  Buffer path = {0};
  buffer_format(&path, "%s/times.json", launch->folder);
  word_list_add(&words, "--export-json=%s", buffer_text(&path));
  add_quoted(&words, &launch->command);

  Process process = {0};
  const bool done = run(launch, &words, &process, error);
  json_t *const times = done ? json_load_file(buffer_text(&path), 0, NULL) : NULL;
  const json_t *const first = json_array_get(json_object_get(times, "results"), 0);
  *ns = json_figure_named(first, "median") * NS_PER_SECOND;
  json_decref(times);
  process_free(&process);
  buffer_free(&path);
  word_list_free(&words);
  return done && (*ns > 0 || error_set(error, "hyperfine reported no time"));
}
