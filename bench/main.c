#include "base/interrupt.h"
#include "base/large.h"
#include "bench/cli/command.h"
#include "bench/report/document.h"
#include "bench/report/memory.h"

#include <errno.h>
#include <string.h>

static void warn_of_threads(const KnobValues *asked) {
  for (size_t index = 0; index < asked->count; index++) {
    const uint32_t threads = asked->items[index];
    if (threads > 1 && threads > usable_cores())
      fprintf(stderr, "tsbench: warning: --threads %u runs %u threads, as %s can be used\n",
              threads, threads_that_run(threads),
              format_plural((double)usable_cores(), "core").text);
  }
}

static Status dispatch(const Arguments *arguments, Error *error) {
  if (arguments->wants_help) {
    command_print_help(arguments->command, !command_find(arguments->words[1]), stdout);
  } else if (arguments->wants_version) {
    puts("tsbench " TSBENCH_VERSION);
  } else {
    warn_of_threads(&arguments->knob_lists[KNOB_THREADS]);
    return arguments->command->run(arguments, error);
  }
  return STATUS_SUCCESS;
}

int main(int count, char **words) {
  if (count < 1) return STATUS_ERROR;
  interrupt_guard();
  result_guard_memory();
  large_keep_out_of_heap();
  Error error = {{0}};
  Arguments arguments;
  Status status = arguments_parse(&arguments, (const char *const *)words, &error)
                      ? dispatch(&arguments, &error)
                      : STATUS_ERROR;
  arguments_free(&arguments);
  interrupt_defer_broken_pipe(false);
  if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_ERROR)
    status = status_of(error_set(&error, "cannot write standard output: %s", strerror(errno)));
  if (status == STATUS_ERROR) fprintf(stderr, "tsbench: %s\n", error.message);
  return (int)status;
}
