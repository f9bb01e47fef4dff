#include "engine/words/word_store.h"

#include "base/lanes.h"
#include "base/large.h"

#include <stdlib.h>

#define RESERVE_LARGE(array, wanted)                                                               \
  ((array)->capacity = (wanted), ((array)->items = large_allocate(ARRAY_BYTES(array))) != NULL)

static void free_one(WordStore *store) {
  free(store->slots);
  free(store->words.items);
  free(store->pieces.items);
  free(store->parts.items);
  free(store->breaks.items);
  free(store->discs.items);
  buffer_free(&store->texts);
  free(store);
}

// Reserved whole, as untouched memory is free and moving an array is not.
static bool reserve_cache(WordStore *store) {
  store->slots = large_allocate(WORD_SLOTS * sizeof *store->slots);
  return store->slots && RESERVE_LARGE(&store->words, UINT16_MAX) &&
         RESERVE_LARGE(&store->parts, UINT16_MAX) && RESERVE_LARGE(&store->pieces, STORED_PIECES) &&
         RESERVE_LARGE(&store->breaks, UINT16_MAX);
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
  store->words.count = store->parts.count = 0;
  store->pieces.count = 1; // so that no word's pieces end at 0
  store->breaks.count = store->discs.count = store->hyphen_disc = 0;
  buffer_clear(&store->texts);
  return ARRAY_PUSH(&store->words, (Word){0}) && ARRAY_RESERVE(&store->pieces, 1) &&
         ARRAY_PUSH(&store->parts, (WordParts){0}) && ARRAY_PUSH(&store->discs, (WordDisc){0});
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
             store->parts.count * sizeof(WordParts) + store->breaks.count * sizeof(WordBreak) +
             ARRAY_BYTES(&store->discs) + store->texts.capacity;
  return bytes;
}

const char *word_text(const WordStore *store, const Word *word, size_t *length) {
  if (word->key.high == LONG_KEY) {
    const WordParts *const parts = word_parts(store, word);
    *length = parts->text_length;
    return store->texts.bytes + parts->text;
  }
  const char *const text = (const char *)&word->key;
  *length = (size_t)__builtin_ctz(lanes_bits(lanes_equal(lanes_load(text), 0)) | 1U << LANE_COUNT);
  return text;
}

bool word_has_long_text(const WordStore *store, const Word *word, const char *text, size_t length) {
  const WordParts *const parts = word_parts(store, word);
  return parts->text_length == length &&
         memcmp(store->texts.bytes + parts->text, text, length) == 0;
}
