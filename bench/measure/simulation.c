#include "bench/measure/simulation.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/progress.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#define OBSTACLE NULL
#define REQUEST(request, argument) VALGRIND_DO_CLIENT_REQUEST_STMT(request, argument, 0, 0, 0, 0)
#else
#define OBSTACLE "this build was made without Valgrind's headers"
#define REQUEST(request, argument) (void)(argument)
#endif
#ifdef __SANITIZE_ADDRESS__
#undef OBSTACLE
#define OBSTACLE "Valgrind cannot run a build with AddressSanitizer"
#endif

#define AS_NAME(enumerator, name) name,
const char *const event_names[EVENT_COUNT] = {EVENTS(AS_NAME)};

enum { POLL_MICROSECONDS = 10000 };

void simulation_start(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL); // there is no point in outliving the parent
  REQUEST(REQUEST_START, 0);
}

void simulation_dump(int32_t tag) {
  REQUEST(REQUEST_DUMP, tag);
}

void simulation_stop(void) {
  REQUEST(REQUEST_STOP, 0);
}

typedef struct {
  Buffer valgrind, simulator;
} Programs;

static bool find_programs(Programs *programs, Error *reason) {
  const char *const obstacle = OBSTACLE;
  if (obstacle) return error_set(reason, "%s", obstacle);
  if (!program_find("valgrind", &programs->valgrind))
    return error_set(reason, "Valgrind is not installed (package valgrind)");
  if (!data_folder(&programs->simulator, reason)) return false;
  buffer_append_text(&programs->simulator, "/../../lib/tsbench/simulator");
  if (programs->valgrind.failed || programs->simulator.failed) return error_out_of_memory(reason);
  return access(programs->simulator.bytes, X_OK) == 0 ||
         error_set(reason,
                   "this build has no simulator, which needs a 64-bit Valgrind's libraries");
}

static void programs_free(Programs *programs) {
  buffer_free(&programs->valgrind);
  buffer_free(&programs->simulator);
}

bool simulation_is_possible(Error *reason) {
  Programs programs = {0};
  const bool are_found = find_programs(&programs, reason);
  programs_free(&programs);
  return are_found;
}

typedef struct {
  Simulation *simulation;
  Process process;
  Buffer dump_path;
  bool has_started;
} Child;

typedef struct {
  Child *children;
  size_t count, running;
  Programs programs;
  char *program, *folder;
} Batch;

static bool start_child(Batch *batch, Child *child, Error *error) {
  const Simulation *const simulation = child->simulation;
  WordList words = {.failed = simulation->words.failed};
  word_list_add(&words, "%s", batch->programs.simulator.bytes);
  static const char *const fixed[] = {"--command-line-only=yes", "--tool=tsbench", "--quiet",
                                      "--vgdb=no", "--read-inline-info=no"};
  for (size_t index = 0; index < COUNT_OF(fixed); index++)
    word_list_add(&words, "%s", fixed[index]);
  word_list_add(&words, "--misses=%s", simulation->counts_only ? "no" : "yes");
  buffer_format(&child->dump_path, "%s/%zu", batch->folder, (size_t)(child - batch->children));
  word_list_add(&words, "--dumps=%s", buffer_text(&child->dump_path));
  word_list_add(&words, "%s", batch->program);
  for (size_t index = 0; index < simulation->words.words.count; index++)
    word_list_add(&words, "%s", simulation->words.words.items[index]);
  // Valgrind's launcher looks for tools only among its own, so this does what it would.
  WordList environment = {0};
  word_list_add(&environment, "VALGRIND_LAUNCHER=%s", batch->programs.valgrind.bytes);
  words.failed |= environment.failed || child->dump_path.failed;
  const ProcessOptions options = {.argv = word_list_argv(&words),
                                  .environment = word_list_argv(&environment),
                                  .input = simulation->input,
                                  .input_length = simulation->input_length};
  child->has_started = true;
  batch->running++;
  const bool started = process_start(&child->process, &options, error);
  word_list_free(&environment);
  word_list_free(&words);
  return started;
}

// Reads the dumps that have come since the last call.
static bool collect_dumps(Child *child, Error *error) {
  Simulation *const simulation = child->simulation;
  FILE *const stream = fopen(child->dump_path.bytes, "re");
  if (!stream) return true;
  fseek(stream, (long)(simulation->dumps.count * sizeof(Dump)), SEEK_SET);
  bool has_memory = true;
  for (Dump dump; has_memory && fread(&dump, sizeof dump, 1, stream) == 1;)
    has_memory = ARRAY_PUSH(&simulation->dumps, dump);
  fclose(stream);
  return has_memory || error_out_of_memory(error);
}

static const char *last_line(Buffer *text) {
  while (text->length && text->bytes[text->length - 1] == '\n') text->bytes[--text->length] = '\0';
  const char *const newline = strrchr(buffer_text(text), '\n');
  return newline ? newline + 1 : buffer_text(text);
}

static bool attend_child(Batch *batch, Child *child, Error *error) {
  const bool has_ended = process_has_ended(&child->process);
  if (!collect_dumps(child, error)) return false;
  if (!has_ended) return true;
  batch->running--;
  if (!process_wait(&child->process, error)) return false;
  const char *const complaint = last_line(&child->process.errors);
  const bool succeeded =
      child->process.status == 0 ||
      error_set(error, "the simulator ended with status %d: %s", child->process.status, complaint);
  process_free(&child->process);
  return succeeded;
}

static double share_done(const Batch *batch) {
  double done = 0, total = 0;
  for (size_t index = 0; index < batch->count; index++) {
    const Simulation *const simulation = batch->children[index].simulation;
    const double weight = simulation->weight > 0 ? simulation->weight : 1;
    const size_t expected = simulation->expected_dumps ? simulation->expected_dumps : 1;
    done += weight * (double)simulation->dumps.count / (double)expected;
    total += weight;
  }
  return done / total;
}

static bool run_batch(Batch *batch, Progress *progress, Error *error) {
  const size_t cores = usable_cores();
  do {
    usleep(batch->running ? POLL_MICROSECONDS : 0);
    if (interrupt_is_pending()) return error_set(error, "the simulation was interrupted");
    for (Child *child = batch->children; child < batch->children + batch->count; child++)
      if (child->process.id && !attend_child(batch, child, error)) return false;
    for (Child *child = batch->children; child < batch->children + batch->count; child++)
      if (!child->has_started && batch->running < cores && !start_child(batch, child, error))
        return false;
    progress_update(progress, share_done(batch));
  } while (batch->running);
  return true;
}

static int heaviest_first(const void *left, const void *right) {
  const double first = ((const Child *)left)->simulation->weight;
  const double second = ((const Child *)right)->simulation->weight;
  return (first < second) - (first > second);
}

bool simulations_run(Simulation *simulations, size_t count, Error *error) {
  if (!count) return true;
  Batch batch = {.children = calloc(count, sizeof *batch.children), .count = count};
  if (!batch.children) return error_out_of_memory(error);
  for (size_t index = 0; index < count; index++)
    batch.children[index].simulation = &simulations[index];
  qsort(batch.children, count, sizeof *batch.children, heaviest_first);
  Progress progress;
  interrupt_catch();
  progress_start(&progress, "Simulating caches (Ctrl-C skips this)");
  batch.program = find_programs(&batch.programs, error) ? program_own_path(error) : NULL;
  batch.folder = batch.program ? scratch_folder_new(error) : NULL;
  const bool done = batch.folder && run_batch(&batch, &progress, error);
  progress_end(&progress);
  for (size_t index = 0; index < count; index++) {
    process_free(&batch.children[index].process);
    buffer_free(&batch.children[index].dump_path);
  }
  scratch_folder_free(batch.folder);
  programs_free(&batch.programs);
  free(batch.program);
  free(batch.children);
  return done;
}

void simulation_free(Simulation *simulation) {
  word_list_free(&simulation->words);
  free(simulation->dumps.items);
  *simulation = (Simulation){0};
}
