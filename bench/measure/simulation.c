#include "bench/measure/simulation.h"

#include "base/interrupt.h"
#include "base/progress.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#define OBSTACLE NULL
#else
#define OBSTACLE "this build was made without Valgrind's headers"
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_STOP_INSTRUMENTATION
#define CALLGRIND_DUMP_STATS_AT(name) (void)(name)
#endif
#ifdef __SANITIZE_ADDRESS__
#undef OBSTACLE
#define OBSTACLE "Valgrind cannot run a build with AddressSanitizer"
#endif

#define AS_NAME(enumerator, name) name,
const char *const event_names[EVENT_COUNT] = {EVENTS(AS_NAME)};

enum { POLL_MICROSECONDS = 20000, TAG_DIGITS = 8 };

// The columns of Callgrind's totals. Those left off the end are 0.
enum { IR, DR, DW, I1_MISSES, D1_READ, D1_WRITE, IL_MISSES, DL_READ, DL_WRITE, COLUMN_COUNT };

void simulation_start(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL); // there is no point in outliving the parent
  CALLGRIND_START_INSTRUMENTATION;
}

// This is counted too, so it does without printf.
void simulation_dump(int32_t tag) {
  char name[TAG_DIGITS + 1] = {0};
  for (int digit = 0; digit < TAG_DIGITS; digit++)
    name[digit] = "0123456789abcdef"[(uint32_t)tag >> 4 * (TAG_DIGITS - 1 - digit) & 0xF];
  CALLGRIND_DUMP_STATS_AT(name);
}

void simulation_stop(void) {
  CALLGRIND_STOP_INSTRUMENTATION;
}

bool simulation_is_possible(Error *reason) {
  const char *const obstacle = OBSTACLE;
  if (obstacle) return error_set(reason, "%s", obstacle);
  return program_find("valgrind", NULL) ||
         error_set(reason, "Callgrind is not installed (package valgrind)");
}

typedef struct {
  Simulation *simulation;
  Process process;
  Buffer dump_path; // Callgrind adds a number to it
  bool has_started;
} Child;

typedef struct {
  Child *children;
  size_t count, running;
  char *program, *folder;
} Batch;

static bool start_child(Batch *batch, Child *child, Error *error) {
  const Simulation *const simulation = child->simulation;
  WordList words = {.failed = simulation->words.failed};
  static const char *const fixed[] = {"valgrind",
                                      "--command-line-only=yes",
                                      "--tool=callgrind",
                                      "--quiet",
                                      "--vgdb=no",
                                      "--instr-atstart=no",
                                      "--dump-line=no",
                                      "--separate-recs=1",
                                      "--read-inline-info=no"};
  for (size_t index = 0; index < COUNT_OF(fixed); index++)
    word_list_add(&words, "%s", fixed[index]);
  word_list_add(&words, "--cache-sim=%s", simulation->counts_only ? "no" : "yes");
  word_list_add(&words, "--I1=%d,8,64", SIMULATED_L1_BYTES);
  word_list_add(&words, "--D1=%d,8,64", SIMULATED_L1_BYTES);
  word_list_add(&words, "--LL=%d,16,64", SIMULATED_LL_BYTES);
  // By way of the environment, as Valgrind would expand a % in the path itself.
  word_list_add(&words, "--callgrind-out-file=%%q{TSBENCH_DUMPS}");
  word_list_add(&words, "%s", batch->program);
  for (size_t index = 0; index < simulation->words.words.count; index++)
    word_list_add(&words, "%s", simulation->words.words.items[index]);
  WordList environment = {0};
  buffer_format(&child->dump_path, "%s/%zu", batch->folder, (size_t)(child - batch->children));
  word_list_add(&environment, "TSBENCH_DUMPS=%s", buffer_text(&child->dump_path));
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

// False until the dump is complete, which its last line, the totals, shows.
static bool parse_dump(FILE *stream, Dump *dump) {
  static const char trigger[] = "desc: Trigger: Client Request: ", totals[] = "totals:";
  uint64_t columns[COLUMN_COUNT] = {0};
  char *line = NULL;
  size_t capacity = 0;
  bool is_complete = false;
  while (!is_complete && getline(&line, &capacity, stream) > 0) {
    if (strncmp(line, trigger, strlen(trigger)) == 0)
      dump->tag = (int32_t)strtoul(line + strlen(trigger), NULL, 16);
    is_complete = strncmp(line, totals, strlen(totals)) == 0 && strchr(line, '\n');
  }
  char *at = is_complete ? line + strlen(totals) : NULL;
  for (size_t column = 0; at && column < COLUMN_COUNT; column++)
    columns[column] = strtoull(at, &at, 10);
  free(line);
  dump->events[EVENT_INSTRUCTIONS] = columns[IR];
  dump->events[EVENT_L1D_MISSES] = columns[D1_READ] + columns[D1_WRITE];
  dump->events[EVENT_LL_MISSES] = columns[DL_READ] + columns[DL_WRITE];
  return is_complete;
}

// Reads and removes the dumps that are complete. Callgrind numbers them from 1.
static bool collect_dumps(Child *child, Error *error) {
  Simulation *const simulation = child->simulation;
  Buffer path = {0};
  bool has_memory = true;
  for (bool found = true; found && has_memory;) {
    buffer_clear(&path);
    buffer_format(&path, "%s.%zu", child->dump_path.bytes, simulation->dumps.count + 1);
    FILE *const stream = fopen(buffer_text(&path), "re");
    Dump dump = {0};
    found = stream && parse_dump(stream, &dump);
    if (stream) fclose(stream);
    if (found) unlink(path.bytes);
    has_memory = !path.failed && (!found || ARRAY_PUSH(&simulation->dumps, dump));
  }
  buffer_free(&path);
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
      error_set(error, "Callgrind ended with status %d: %s", child->process.status, complaint);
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
  batch.program = program_own_path(error);
  batch.folder = batch.program ? scratch_folder_new(error) : NULL;
  const bool done = batch.folder && run_batch(&batch, &progress, error);
  progress_end(&progress);
  for (size_t index = 0; index < count; index++) {
    process_free(&batch.children[index].process);
    buffer_free(&batch.children[index].dump_path);
  }
  scratch_folder_free(batch.folder);
  free(batch.program);
  free(batch.children);
  return done;
}

void simulation_free(Simulation *simulation) {
  word_list_free(&simulation->words);
  free(simulation->dumps.items);
  *simulation = (Simulation){0};
}
