// A hash table from 64-bit keys to 32-bit values. A zeroed one is empty; map_free ends it.
#pragma once

#include "base/hash.h"

#include <stdbool.h>

typedef struct {
  uint64_t key;
  uint32_t value; // 0 marks a free entry
} MapEntry;

typedef struct {
  MapEntry *entries;
  size_t count, capacity; // the capacity is a power of two
} Map;

static inline MapEntry *map_entry(const Map *map, uint64_t key) {
  size_t index = hash_mix(0, key) & (map->capacity - 1);
  while (map->entries[index].value && map->entries[index].key != key)
    index = (index + 1) & (map->capacity - 1);
  return &map->entries[index];
}

// 0 when the key is absent.
static inline uint32_t map_get(const Map *map, uint64_t key) {
  return map->count ? map_entry(map, key)->value : 0;
}

// `value` is not 0. False, with the map unchanged, when memory runs out.
bool map_set(Map *map, uint64_t key, uint32_t value);
void map_free(Map *map);
