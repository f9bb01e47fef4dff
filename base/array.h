// Growable arrays. A zeroed one is empty; free(array.items) ends it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ARRAY(type)                                                                                \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define ARRAY_BYTES(array) ((array)->capacity * sizeof *(array)->items)

// Makes room for `needed` items in all. False, with the array unchanged, when memory runs out.
#define ARRAY_RESERVE(array, needed)                                                               \
  ((needed) <= (array)->capacity ||                                                                \
   array_grow(&(array)->items, &(array)->capacity, (needed), sizeof *(array)->items))

// Appends one item. False when memory runs out.
#define ARRAY_PUSH(array, ...)                                                                     \
  (ARRAY_RESERVE(array, (array)->count + 1) &&                                                     \
   ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes);
