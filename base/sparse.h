// A table of numbers by character, as a tree of three levels: LuaTeX's sparse array. A zeroed one
// is empty; sparse_free ends it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Keys are below SPARSE_LIMIT.
enum { SPARSE_BITS = 7, SPARSE_WIDTH = 1 << SPARSE_BITS, SPARSE_LIMIT = 1 << 3 * SPARSE_BITS };

typedef struct {
  uint32_t ***branches;
} SparseArray;

// 0 for a key that was never set.
uint32_t sparse_get(const SparseArray *array, uint32_t key);
// False when memory runs out.
bool sparse_set(SparseArray *array, uint32_t key, uint32_t value);
void sparse_free(SparseArray *array);
