#include "bench/report/memory.h"

#include "base/interrupt.h"
#include "bench/cli/command.h"

#include <stdlib.h>
#include <unistd.h>

void result_require(bool has_memory) {
  if (has_memory) return;
  fputs("tsbench: out of memory\n", stderr);
  leftovers_remove();
  _exit(STATUS_ERROR);
}

static void *or_end(void *block) {
  result_require(block);
  return block;
}

void *result_allocate(size_t count, size_t item_bytes) {
  return or_end(calloc(count ? count : 1, item_bytes));
}

static void *allocate_json(size_t bytes) {
  return or_end(malloc(bytes));
}

void result_guard_memory(void) {
  json_set_alloc_funcs(allocate_json, free);
}
