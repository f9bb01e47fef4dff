// Words that are set already, and the cache that finds one by its text.
//
// The cache is bounded: when a store is full a new one takes over, and the old one is freed once
// no run refers to it.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/compiler.h"
#include "base/hash.h"
#include "engine/words/pair_table.h"
#include "nodes/types.h"

// A piece of a word is a glyph with the kern after it, or a kern alone.
typedef struct {
  uint32_t code; // a GlyphCode, plus PIECE_LIGATURE; or PIECE_KERN
  scaled kern;
} Piece;

#define PIECE_LIGATURE UINT32_C(0x80000000)
#define PIECE_KERN UINT32_MAX

typedef struct {
  uint32_t first, end;
} PieceRange;

// What a discretionary holds. Its replacement text is part of the word's own pieces.
typedef struct {
  PieceRange pre, post;
  uint32_t replaced; // pieces
  uint8_t subtype;
  bool replaces_kern; // that of the piece before it, which a break here drops
} WordDisc;

typedef struct {
  scaled_sum end_width;   // from the word's start to the end of a line that breaks here
  scaled_sum start_width; // from the word's start to where the next line would start
  uint32_t place;         // the number of the word's pieces before it
  uint32_t disc;          // many breaks share one
} WordBreak;

enum { TEXT_LENGTH_BITS = 29, TEXT_LENGTH_LIMIT = 1 << TEXT_LENGTH_BITS };

// What a word needs once its size is not enough.
typedef struct {
  scaled_sum width;
  PieceRange pieces; // it ends at 0 until they are made: see word_need_pieces
  uint32_t first_break, break_count;
  uint32_t text; // for a text that does not fit the key
  uint32_t text_length : TEXT_LENGTH_BITS;
  bool has_ligature : 1;
  bool has_complex_text : 1, has_marks : 1; // see Workspace
} WordParts;

// A text of up to 16 bytes, padded with zeros; or a longer one's hash and LONG_KEY.
typedef struct {
  uint64_t low, high;
} WordKey;

#define LONG_KEY UINT64_MAX

enum {
  // The first pass must look at its parts: it has a typed break, very many others or a huge width.
  WORD_IRREGULAR = 1,
  WORD_HYPHENATED = 2,  // its breaks include those from patterns
  WORD_BREAK_UNIT = 16, // the bits from here up count the breaks of a word that is not irregular
  MOST_REGULAR_BREAKS = UINT8_MAX / WORD_BREAK_UNIT,
  PARTS_LIMIT = 1 << 24,
};

typedef struct {
  WordKey key;
  uint32_t parts : 24; // 0 gives empty ones
  uint32_t flags : 8;
  scaled width, height, depth;
} Word;

enum {
  NO_WORD = 0,
  WORD_SLOT_BITS = 17,
  WORD_SLOTS = 1 << WORD_SLOT_BITS,
  // A store is only replaced between paragraphs. The cache finds the words whose numbers fit 16
  // bits.
  CACHED_WORDS = 60000,
  UNCACHED_WORDS = 2048, // few, so that the same memory soon serves again
  STORED_PIECES = 1 << 20,
  PIECE_BLOCK = 8, // this many pieces can be read from any of a word's on
};

typedef struct WordStore {
  uint32_t users; // first, so that a run's pointer to it leads to the store
  struct WordStore *older;
  ARRAY(Word) words;
  ARRAY(WordParts) parts;
  ARRAY(Piece) pieces;
  ARRAY(WordBreak) breaks;
  ARRAY(WordDisc) discs;
  uint32_t hyphen_disc; // the last that holds just a hyphen from patterns, or 0
  Buffer texts;
  uint64_t edition; // of the languages that its words were hyphenated by
  // The cache, or NULL. It is no Map: at an eighth of the size, it stays in the processor's cache.
  uint16_t *slots;
  PairTable *table;
  const char *origin; // of the words that stay in the text: see cells.h. NULL before the first
  struct StoreBlock *block; // which the arrays lie in until they outgrow it
} WordStore;

// As RESERVE_OR_FAIL and PUSH_OR_FAIL, for a store's arrays.
#define STORE_RESERVE(engine, store, array, needed)                                                \
  (LIKELY((needed) <= (store)->array.capacity) ||                                                  \
           word_store_grow(store, &(store)->array.items, &(store)->array.capacity, needed,         \
                           sizeof *(store)->array.items)                                           \
       ? (void)0                                                                                   \
       : pool_out_of_memory(&(engine)->pool))
#define STORE_PUSH(engine, store, array, ...)                                                      \
  (STORE_RESERVE(engine, store, array, (store)->array.count + 1),                                  \
   (void)((store)->array.items[(store)->array.count++] = (__VA_ARGS__)))

bool word_store_grow(WordStore *store, void *items_address, size_t *capacity, size_t needed,
                     size_t item_bytes);

// Puts an empty store in front of `*stores`, in place of the unused ones. False without memory.
bool word_store_renew(WordStore **stores, bool caches);
void word_store_free(WordStore *stores);
size_t word_store_bytes(const WordStore *stores);

ALWAYS_INLINE bool word_store_is_full(const WordStore *store) {
  return store->words.count > (store->slots ? CACHED_WORDS : UNCACHED_WORDS) ||
         store->pieces.count > STORED_PIECES;
}

ALWAYS_INLINE WordStore *run_store(const Run *run) {
  return (WordStore *)run->users;
}

ALWAYS_INLINE const WordParts *word_parts(const WordStore *store, const Word *word) {
  return &store->parts.items[word->parts];
}

// Whether nothing of the word follows its break number `part`, from 1. It must have its pieces.
ALWAYS_INLINE bool word_ends_at(const WordStore *store, const Word *word, uint32_t part) {
  const WordParts *const parts = word_parts(store, word);
  const WordBreak *const found = &store->breaks.items[parts->first_break + part - 1];
  const WordDisc *const disc = &store->discs.items[found->disc];
  return part == parts->break_count && disc->post.first == disc->post.end &&
         parts->pieces.first + found->place + disc->replaced == parts->pieces.end;
}

ALWAYS_INLINE uint64_t load_word(const char *bytes) {
  uint64_t word = 0;
  memcpy(&word, bytes, sizeof word);
  return word;
}

// For a text that fits. It reads 16 bytes at `text`, whatever the length.
ALWAYS_INLINE WordKey short_word_key(const char *text, size_t length) {
  static const uint64_t masks[] = {UINT64_MAX, UINT64_MAX, 0, 0};
  const char *const mask = (const char *)masks + sizeof(WordKey) - length;
  return (WordKey){load_word(text) & load_word(mask),
                   load_word(text + WORD_BYTES) & load_word(mask + WORD_BYTES)};
}

ALWAYS_INLINE WordKey word_key(const char *text, size_t length) {
  return length > sizeof(WordKey) ? (WordKey){hash_bytes(0, text, length), LONG_KEY}
                                  : short_word_key(text, length);
}

ALWAYS_INLINE uint64_t home_slot(WordKey key) {
  return (key.low + key.high * 9) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - WORD_SLOT_BITS);
}

ALWAYS_INLINE bool keys_equal(WordKey left, WordKey right) {
  return ((left.low ^ right.low) | (left.high ^ right.high)) == 0;
}

// It lasts until the next word is added.
const char *word_text(const WordStore *store, const Word *word, size_t *length);
bool word_has_long_text(const WordStore *store, const Word *word, const char *text, size_t length);

// The slot that holds the word's number, or the empty one where that belongs.
ALWAYS_INLINE uint16_t *word_slot(WordStore *store, WordKey key, const char *text, size_t length) {
  for (uint64_t slot = home_slot(key);; slot = (slot + 1) % WORD_SLOTS) {
    const uint16_t number = store->slots[slot];
    const Word *const word = &store->words.items[number];
    if (keys_equal(word->key, key) &&
        (LIKELY(length <= sizeof key) || word_has_long_text(store, word, text, length)))
      return &store->slots[slot];
    if (number == NO_WORD) return &store->slots[slot];
  }
}
