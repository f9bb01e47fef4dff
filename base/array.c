#include "base/array.h"

#include "base/large.h"

#include <string.h>

enum { SMALLEST_CAPACITY = 16 };

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes) {
  size_t grown = *capacity + *capacity / 2 + SMALLEST_CAPACITY;
  if (grown < needed) grown = needed;
  void *items = NULL;
  memcpy(&items, items_address, sizeof items);
  size_t bytes = 0;
  if (__builtin_mul_overflow(grown, item_bytes, &bytes)) return false;
  items = large_reallocate(items, *capacity * item_bytes, bytes);
  if (!items) return false;
  memcpy(items_address, &items, sizeof items);
  *capacity = grown;
  return true;
}
