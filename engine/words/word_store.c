#include "engine/words/word_store.h"

#include "base/large.h"

#include <stdlib.h>

#define RESERVE_LARGE(array, wanted)                                                               \
  ((array)->capacity = (wanted), ((array)->items = large_allocate(ARRAY_BYTES(array))) != NULL)

static void free_one(WordStore *store) {
  free(store->slots);
  free(store->words.items);
  free(store->pieces.items);
  free(store->extras.items);
  free(store->breaks.items);
  free(store->break_ranges.items);
  buffer_free(&store->texts);
  free(store);
}

// Reserved whole, as untouched memory is free and moving an array is not.
static bool reserve_cache(WordStore *store) {
  store->slots = large_allocate(WORD_SLOTS * sizeof *store->slots);
  return store->slots && RESERVE_LARGE(&store->words, UINT16_MAX) &&
         RESERVE_LARGE(&store->pieces, STORED_PIECES) &&
         RESERVE_LARGE(&store->breaks, CACHED_WORDS) &&
         RESERVE_LARGE(&store->break_ranges, CACHED_WORDS);
}

// Takes the unused stores out of the chain, and returns one of them, or NULL.
static WordStore *take_unused(WordStore **stores) {
  WordStore *taken = NULL;
  for (WordStore **link = stores; *link;) {
    WordStore *const store = *link;
    if (store->users) {
      link = &store->older;
      continue;
    }
    *link = store->older;
    if (taken) free_one(taken);
    taken = store;
  }
  return taken;
}

bool word_store_renew(WordStore **stores, bool caches) {
  WordStore *store = take_unused(stores);
  if (!store) store = calloc(1, sizeof *store);
  if (!store) return false;
  store->older = *stores;
  *stores = store;
  if (caches && !store->slots && !reserve_cache(store)) return false;
  if (caches) memset(store->slots, 0, WORD_SLOTS * sizeof *store->slots);
  store->words.count = store->pieces.count = store->extras.count = store->breaks.count = 0;
  buffer_clear(&store->texts);
  return ARRAY_PUSH(&store->words, (Word){0}) && ARRAY_PUSH(&store->pieces, (Piece){0}) &&
         ARRAY_PUSH(&store->extras, (WordExtra){0});
}

void word_store_free(WordStore *stores) {
  while (stores) {
    WordStore *const older = stores->older;
    free_one(stores);
    stores = older;
  }
}

size_t word_store_bytes(const WordStore *stores) {
  size_t bytes = 0;
  for (const WordStore *store = stores; store; store = store->older)
    bytes += (store->slots ? WORD_SLOTS * sizeof *store->slots : 0) +
             store->words.count * sizeof(Word) + store->pieces.count * sizeof(Piece) +
             ARRAY_BYTES(&store->extras) + ARRAY_BYTES(&store->breaks) +
             ARRAY_BYTES(&store->break_ranges) + store->texts.capacity;
  return bytes;
}

const char *word_text(const WordStore *store, const Word *word, char room[2 * sizeof(WordKey)],
                      size_t *length) {
  if (word->key.high == LONG_KEY) {
    const WordExtra *const extra = word_extra(store, word);
    *length = extra->text_length;
    return store->texts.bytes + extra->text;
  }
  memcpy(room, &word->key, sizeof word->key);
  *length = strnlen(room, sizeof word->key);
  return room;
}

bool word_has_long_text(const WordStore *store, const Word *word, const char *text, size_t length) {
  const WordExtra *const extra = word_extra(store, word);
  return extra->text_length == length &&
         memcmp(store->texts.bytes + extra->text, text, length) == 0;
}
