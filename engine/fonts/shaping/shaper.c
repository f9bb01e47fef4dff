// The cache of shaped runs. When it is full it is emptied: a text's common words soon come back.
#include "base/buffer.h"
#include "engine/fonts/details.h"
#include "engine/fonts/shaping/breaks.h"

#include <stdlib.h>

enum { LONGEST_CACHED_TEXT = 256 };

// Followed by the run's text, breaks and break texts, and then by its items.
typedef struct {
  uint32_t font, text_length, break_count, break_text_length;
  uint32_t item_count;
} EntryHead;

struct RunShaper {
  ShapingRun run;
  BreakShaper breaks;
  bool caches;
  Buffer entries;
  Map ends_of_heads; // in `entries`, by the run's hash
};

typedef struct {
  const void *bytes;
  size_t length;
} KeyPart;

enum { KEY_PARTS = 3 };

RunShaper *shaper_new(bool caches) {
  RunShaper *const shaper = malloc(sizeof *shaper);
  if (shaper) *shaper = (RunShaper){.breaks.buffer = hb_buffer_create(), .caches = caches};
  return shaper;
}

ShapingRun *shaper_run(RunShaper *shaper) {
  return &shaper->run;
}

void shaper_free(RunShaper *shaper) {
  if (!shaper) return;
  free(shaper->run.text.items);
  free(shaper->run.breaks.items);
  free(shaper->run.break_texts.items);
  free(shaper->run.text_nodes.items);
  free(shaper->run.break_nodes.items);
  break_shaper_free(&shaper->breaks);
  buffer_free(&shaper->entries);
  map_free(&shaper->ends_of_heads);
  free(shaper);
}

size_t shaper_cache_bytes(const RunShaper *shaper) {
  return shaper->entries.length + shaper->ends_of_heads.capacity * sizeof(MapEntry);
}

static bool look_up(const RunShaper *shaper, uint64_t hash, const EntryHead *wanted,
                    const KeyPart *key, ShapedRun *result) {
  const uint32_t offset = map_get(&shaper->ends_of_heads, hash);
  if (!offset) return false;
  const char *at = shaper->entries.bytes + offset;
  const EntryHead *const head = (const EntryHead *)at - 1;
  if (memcmp(head, wanted, offsetof(EntryHead, item_count)) != 0) return false;
  for (size_t part = 0; part < KEY_PARTS; at += key[part++].length)
    if (key[part].length && memcmp(at, key[part].bytes, key[part].length) != 0) return false;
  *result = (ShapedRun){(const ShapedItem *)at, head->item_count, true};
  return true;
}

static bool remember(RunShaper *shaper, uint64_t hash, EntryHead head, const KeyPart *key,
                     const ShapedRun *result) {
  const size_t item_bytes = result->count * sizeof *result->items;
  size_t bytes = sizeof head + item_bytes;
  for (size_t part = 0; part < KEY_PARTS; part++) bytes += key[part].length;
  const Map *const map = &shaper->ends_of_heads;
  // The map may double.
  if (shaper_cache_bytes(shaper) + bytes + map->capacity * sizeof(MapEntry) >
      SHAPER_CACHE_LIMIT_BYTES) {
    buffer_clear(&shaper->entries);
    map_free(&shaper->ends_of_heads);
  }
  head.item_count = (uint32_t)result->count;
  buffer_append(&shaper->entries, &head, sizeof head);
  const uint32_t offset = (uint32_t)shaper->entries.length;
  for (size_t part = 0; part < KEY_PARTS; part++)
    buffer_append(&shaper->entries, key[part].bytes, key[part].length);
  buffer_append(&shaper->entries, result->items, item_bytes);
  return !shaper->entries.failed && map_set(&shaper->ends_of_heads, hash, offset);
}

bool shaper_shape(RunShaper *shaper, ShapedRun *result) {
  const ShapingRun *const run = &shaper->run;
  const EntryHead head = {run->font->id << 1 | run->makes_kerns, (uint32_t)run->text.count,
                          (uint32_t)run->breaks.count, (uint32_t)run->break_texts.count, 0};
  const KeyPart key[KEY_PARTS] = {
      {run->text.items, run->text.count * sizeof *run->text.items},
      {run->breaks.items, run->breaks.count * sizeof *run->breaks.items},
      {run->break_texts.items, run->break_texts.count * sizeof *run->break_texts.items}};
  const bool caches =
      shaper->caches &&
      run->text.count + run->breaks.count + run->break_texts.count <= LONGEST_CACHED_TEXT;
  uint64_t hash = head.font;
  for (size_t part = 0; caches && part < KEY_PARTS; part++)
    if (key[part].length) hash = hash_bytes(hash, key[part].bytes, key[part].length);
  if (caches && look_up(shaper, hash, &head, key, result)) return true;
  if (!shape_with_breaks(&shaper->breaks, run)) return false;
  *result = (ShapedRun){shaper->breaks.items.items, shaper->breaks.items.count, false};
  return !caches || remember(shaper, hash, head, key, result);
}
