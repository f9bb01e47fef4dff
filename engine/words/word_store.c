#include "engine/words/word_store.h"

#include "base/lanes.h"
#include "base/large.h"

#include <stdlib.h>

// Fresh memory costs more than most of what is done in it, so a store starts in one huge page. That
// holds what a novel needs at a usual width.
struct StoreBlock {
  PairTable table;
  uint16_t slots[WORD_SLOTS];
  Word words[20 << 10];
  WordParts parts[8 << 10];
  Piece pieces[40 << 10];
  WordBreak breaks[8 << 10];
  WordDisc discs[4 << 10];
};

_Static_assert(sizeof(struct StoreBlock) <= 2 << 20, "it is one huge page");

#define EACH_ARRAY(DO) DO(words) DO(parts) DO(pieces) DO(breaks) DO(discs)

static bool is_in_block(const WordStore *store, const void *items) {
  return (uintptr_t)items - (uintptr_t)store->block < sizeof *store->block;
}

bool word_store_grow(WordStore *store, void *items_address, size_t *capacity, size_t needed,
                     size_t item_bytes) {
  void *old = NULL, *items = NULL;
  memcpy(&old, items_address, sizeof old);
  if (!is_in_block(store, old)) return array_grow(items_address, capacity, needed, item_bytes);
  size_t grown = 0;
  if (!array_grow(&items, &grown, needed + *capacity, item_bytes)) return false;
  memcpy(items, old, *capacity * item_bytes);
  memcpy(items_address, &items, sizeof items);
  *capacity = grown;
  return true;
}

static void free_one(WordStore *store) {
#define FREE_ARRAY(array)                                                                          \
  if (!is_in_block(store, store->array.items)) free(store->array.items);
  EACH_ARRAY(FREE_ARRAY)
  free(store->block);
  buffer_free(&store->texts);
  free(store);
}

// Without the cache a store fills little of its block, and many may be alive.
static WordStore *new_store(bool caches) {
  WordStore *const store = calloc(1, sizeof *store);
  struct StoreBlock *const block = (caches ? large_allocate : malloc)(sizeof *block);
  if (!store || !block) {
    free(store);
    free(block);
    return NULL;
  }
  store->block = block;
  store->table = memset(&block->table, 0, sizeof block->table);
#define PLACE_ARRAY(array)                                                                         \
  store->array.items = block->array;                                                               \
  store->array.capacity = COUNT_OF(block->array);
  EACH_ARRAY(PLACE_ARRAY)
  return store;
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
  if (!store) store = new_store(caches);
  if (!store) return false;
  store->older = *stores;
  *stores = store;
  store->slots = caches ? memset(store->block->slots, 0, sizeof store->block->slots) : NULL;
  store->origin = NULL;
  store->hyphen_disc = 0;
  buffer_clear(&store->texts);
  // Number 0 of each is an empty one.
#define START_ARRAY(array)                                                                         \
  memset(store->array.items, 0, sizeof *store->array.items);                                       \
  store->array.count = 1;
  EACH_ARRAY(START_ARRAY)
  return true;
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
  for (const WordStore *store = stores; store; store = store->older) {
#define COUNT_ARRAY(array) bytes += store->array.count * sizeof *store->array.items;
    EACH_ARRAY(COUNT_ARRAY)
    bytes += (store->slots ? sizeof store->block->slots : 0) + store->texts.capacity +
             (store->origin ? sizeof *store->table : 0);
  }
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
