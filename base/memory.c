#include "base/memory.h"

#include "base/interrupt.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ERROR_STATUS = 2 };

void result_require(bool has_memory) {
  if (has_memory) return;
  fputs("tsbench: out of memory\n", stderr);
  leftovers_remove();
  _exit(ERROR_STATUS);
}

static void *or_end(void *block) {
  result_require(block);
  return block;
}

void *result_allocate(size_t count, size_t item_bytes) {
  return or_end(calloc(count ? count : 1, item_bytes));
}
