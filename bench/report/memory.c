#include "bench/report/memory.h"

#include <jansson.h>
#include <stdlib.h>

static void *allocate_json(size_t bytes) {
  void *const block = malloc(bytes);
  result_require(block);
  return block;
}

void result_guard_memory(void) {
  json_set_alloc_funcs(allocate_json, free);
}
