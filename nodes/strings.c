#include "nodes/strings.h"

uint32_t string_new(Pool *pool, const char *bytes, size_t length) {
  if (!length) return 0;
  if (!pool->unused_string) {
    if (!ARRAY_PUSH(&pool->strings, (SharedString){0})) pool_out_of_memory(pool);
    pool->unused_string = (uint32_t)pool->strings.count;
  }
  const uint32_t string = pool->unused_string;
  SharedString *const entry = &pool->strings.items[string - 1];
  buffer_clear(&entry->text);
  buffer_append(&entry->text, bytes, length);
  if (entry->text.failed) {
    buffer_free(&entry->text);
    pool_out_of_memory(pool);
  }
  pool->unused_string = entry->references;
  entry->references = 1;
  return string;
}

void string_retain(Pool *pool, uint32_t string) {
  if (string) pool->strings.items[string - 1].references++;
}

void string_release(Pool *pool, uint32_t string) {
  if (!string || --pool->strings.items[string - 1].references) return;
  pool->strings.items[string - 1].references = pool->unused_string;
  pool->unused_string = string;
}

const char *string_bytes(const Pool *pool, uint32_t string, size_t *length) {
  *length = string ? pool->strings.items[string - 1].text.length : 0;
  return string ? pool->strings.items[string - 1].text.bytes : "";
}
