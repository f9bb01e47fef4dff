#include "base/map.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

static bool grow(Map *map) {
  Map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY};
  grown.entries = calloc(grown.capacity, sizeof *grown.entries);
  if (!grown.entries) return false;
  for (size_t index = 0; index < map->capacity; index++)
    if (map->entries[index].value)
      *map_entry(&grown, map->entries[index].key) = map->entries[index];
  free(map->entries);
  *map = grown;
  return true;
}

bool map_set(Map *map, uint64_t key, uint32_t value) {
  if (2 * map->count >= map->capacity && !grow(map)) return false;
  MapEntry *const entry = map_entry(map, key);
  map->count += !entry->value;
  *entry = (MapEntry){key, value};
  return true;
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}
