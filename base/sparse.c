#include "base/sparse.h"

#include <stdlib.h>

static uint32_t digit(uint32_t key, uint32_t place) {
  return key >> place * SPARSE_BITS & (SPARSE_WIDTH - 1);
}

uint32_t sparse_get(const SparseArray *array, uint32_t key) {
  if (!array->branches) return 0;
  uint32_t *const *const leaves = array->branches[digit(key, 2)];
  if (!leaves) return 0;
  const uint32_t *const leaf = leaves[digit(key, 1)];
  return leaf ? leaf[digit(key, 0)] : 0;
}

bool sparse_set(SparseArray *array, uint32_t key, uint32_t value) {
  if (!array->branches) array->branches = calloc(SPARSE_WIDTH, sizeof *array->branches);
  if (!array->branches) return false;
  uint32_t ***const leaves = &array->branches[digit(key, 2)];
  if (!*leaves) *leaves = calloc(SPARSE_WIDTH, sizeof **leaves);
  if (!*leaves) return false;
  uint32_t **const leaf = &(*leaves)[digit(key, 1)];
  if (!*leaf) *leaf = calloc(SPARSE_WIDTH, sizeof **leaf);
  if (!*leaf) return false;
  (*leaf)[digit(key, 0)] = value;
  return true;
}

void sparse_free(SparseArray *array) {
  for (uint32_t high = 0; array->branches && high < SPARSE_WIDTH; high++) {
    uint32_t **const leaves = array->branches[high];
    for (uint32_t middle = 0; leaves && middle < SPARSE_WIDTH; middle++) free(leaves[middle]);
    free(leaves);
  }
  free(array->branches);
  array->branches = NULL;
}
