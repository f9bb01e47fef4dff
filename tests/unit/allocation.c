// Fails each allocation of a command in turn. The command must then end with "out of memory", or
// else give its whole result; the sanitizers see what it leaks or misuses on the way.
//
// The linker's --wrap reaches the project's own calls, Lua's heap among them.
// `test_allocation CASE N` aborts in the Nth allocation, for a debugger to show where it is.
#include "base/files.h"
#include "bench/cli/command.h"
#include "bench/report/memory.h"
#include "lua/runtime/heap.h"

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static size_t allocations, failing; // the latter from 1; 0 for none
static size_t stop_at;

static bool is_failing(void) {
  if (++allocations != failing) return false;
  if (failing == stop_at) abort();
  errno = ENOMEM;
  return true;
}

#define WRAP(type, function, failure, parameters, arguments)                                       \
  type real_##function parameters __asm__("__real_" #function);                                    \
  type mock_##function parameters __asm__("__wrap_" #function);                                    \
  type mock_##function parameters {                                                                \
    return is_failing() ? (failure) : real_##function arguments;                                   \
  }
WRAP(void *, malloc, NULL, (size_t bytes), (bytes))
WRAP(void *, calloc, NULL, (size_t count, size_t bytes), (count, bytes))
WRAP(void *, reallocarray, NULL, (void *block, size_t count, size_t bytes), (block, count, bytes))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t bytes), (alignment, bytes))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(int, vasprintf, -1, (char **text, const char *format, va_list list), (text, format, list))
WRAP(void *, mmap, MAP_FAILED,
     (void *at, size_t bytes, int protection, int flags, int file, off_t offset),
     (at, bytes, protection, flags, file, offset))

// Only under the sanitizers do Lua's many small blocks come from here.
void *real_realloc(void *block, size_t bytes) __asm__("__real_realloc");
void *mock_realloc(void *block, size_t bytes) __asm__("__wrap_realloc");
void *mock_realloc(void *block, size_t bytes) {
  return bytes > (size_t)HEAP_GRAIN * HEAP_CLASSES && is_failing() ? NULL
                                                                   : real_realloc(block, bytes);
}

// Its failure ends the program, so that has a test of its own.
void *real_result_allocate(size_t count, size_t bytes) __asm__("__real_result_allocate");
void *mock_result_allocate(size_t count, size_t bytes) __asm__("__wrap_result_allocate");
void *mock_result_allocate(size_t count, size_t bytes) {
  return real_calloc(count + 1, bytes);
}

typedef struct {
  Status status;
  Error error;
  Buffer output;
} Outcome;

static Outcome run(const char *const *words, size_t failing_allocation) {
  Outcome outcome = {.status = STATUS_ERROR};
  fflush(stdout);
  const int terminal = dup(STDOUT_FILENO), capture = memfd_create("output", 0);
  dup2(capture, STDOUT_FILENO);
  allocations = 0;
  failing = failing_allocation;
  Arguments arguments;
  if (arguments_parse(&arguments, words, &outcome.error))
    outcome.status = arguments.command->run(&arguments, &outcome.error);
  arguments_free(&arguments);
  failing = 0;
  const size_t made = allocations;
  fflush(stdout);
  Error error;
  const bool is_read = file_read("/proc/self/fd/1", SIZE_MAX, &outcome.output, &error);
  dup2(terminal, STDOUT_FILENO);
  close(terminal);
  close(capture);
  assert_true(is_read);
  allocations = made;
  return outcome;
}

static size_t count_of(const Buffer *text, char wanted) {
  size_t count = 0;
  for (size_t at = 0; at < text->length; at++) count += text->bytes[at] == wanted;
  return count;
}

typedef struct {
  bool has_times; // so only the number of JSON's strings is the same in each run
  const char *words[16];
} Case;

static bool is_whole(const Case *test, const Buffer *output, const Buffer *expected) {
  if (test->has_times) return count_of(output, '"') == count_of(expected, '"');
  return output->length == expected->length &&
         !memcmp(buffer_text(output), buffer_text(expected), output->length);
}

static void each_allocation_fails(void **state) {
  const Case *const test = *state;
  Outcome expected = run(test->words, 0);
  if (expected.status == STATUS_ERROR) fail_msg("%s", expected.error.message);
  const size_t count = allocations;
  size_t refusals = 0, faults = 0;
  for (size_t allocation = 1; allocation <= count; allocation++) {
    Outcome outcome = run(test->words, allocation);
    const bool is_refused = outcome.status == STATUS_ERROR;
    refusals += is_refused;
    if (is_refused ? !strstr(outcome.error.message, "memory")
                   : outcome.status != expected.status ||
                         !is_whole(test, &outcome.output, &expected.output)) {
      print_error("allocation %zu: %s\n", allocation,
                  is_refused ? outcome.error.message : "another result, and no error");
      faults++;
    }
    buffer_free(&outcome.output);
  }
  buffer_free(&expected.output);
  print_message("%zu allocations, %zu refusals\n", count, refusals);
  assert_int_equal(faults, 0);
  assert_true(refusals > 0);
}

// Such a failure ends the program, so each is made in a child.
static void each_allocation_of_json_fails(void **state) {
  (void)state;
  size_t allocation = 1;
  for (;; allocation++) {
    const pid_t child = fork();
    if (!child) {
      close(STDERR_FILENO);
      result_guard_memory();
      allocations = 0;
      failing = allocation;
      free(real_result_allocate(1, 1));
      _exit(!json_loads("{\"a key that outgrows the first buffer\": [1, 2.5, \"text\"]}", 0, NULL));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!status) break;
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == STATUS_ERROR);
  }
  assert_true(allocation > 5);
}

#define CASE(name, has_times, ...)                                                                 \
  {                                                                                                \
    name, each_allocation_fails, .initial_state = &(Case) {                                        \
      has_times, {                                                                                 \
        "tsbench", __VA_ARGS__                                                                     \
      }                                                                                            \
    }                                                                                              \
  }
#define TEXT "tests/allocation/text.txt"
#define RESULT "tests/results/0.1.0/one-round.json"

int main(int count, char **words) {
  const struct CMUnitTest tests[] = {
      CASE("pdf", false, "typeset", TEXT, "-o", "-"),
      CASE("runs", false, "typeset", TEXT, "--layout=runs", "--shaper=harfbuzz", "--dump=digest"),
      CASE("macros", false, "typeset", "tests/allocation/macros.tex", "--alloc=malloc",
           "--attributes=2", "--dump=digest"),
      CASE("callbacks", false, "typeset", TEXT, "--callbacks=all", "--lua-api=bulk",
           "--dump=lines"),
      CASE("check", false, "check", "tests/allocation/leak.lua", TEXT),
      CASE("measure", true, "--layout=tex", "--rounds=1", "--cache=off", "--json=-", TEXT),
      CASE("report", false, "report", RESULT, "--markdown=-"),
      CASE("compare", true, "compare", "tests/results/0.1.0/measure.json", RESULT, "--json=-"),
      cmocka_unit_test(each_allocation_of_json_fails),
  };
  if (count > 1) cmocka_set_test_filter(words[1]);
  if (count > 2) stop_at = strtoul(words[2], NULL, 10);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
