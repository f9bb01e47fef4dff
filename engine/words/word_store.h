// Words that are set already, and the cache that finds one by its text.
//
// The cache is bounded: when a store is full a new one takes over, and the old one is freed once
// no run refers to it.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/compiler.h"
#include "base/hash.h"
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

// A discretionary. Its replacement text is part of the word's own pieces.
typedef struct {
  PieceRange replace, pre, post;
  scaled_sum end_width;   // from the word's start to the end of a line that breaks here
  scaled_sum start_width; // from the word's start to where the next line would start
  uint8_t subtype;
  bool replaces_kern; // that of the piece before it, which a break here drops
} WordBreak;

typedef struct {
  uint32_t first, count;
} BreakRange;

// What few words need.
typedef struct {
  scaled_sum width;
  uint32_t first_break, break_count;
  uint32_t text, text_length; // for a text that does not fit the key
  bool has_ligature;
  bool has_complex_text, has_marks; // see Workspace
} WordExtra;

// A text of up to 16 bytes, padded with zeros; or a longer one's hash and LONG_KEY.
typedef struct {
  uint64_t low, high;
} WordKey;

#define LONG_KEY UINT64_MAX

enum {
  WORD_IRREGULAR =
      1, // the first pass must look at its extra: it has a typed break, or a huge width
  WORD_HAS_BREAKS = 2,
  WORD_HYPHENATED = 4, // its breaks include those from patterns
  HEADER_BITS = 29,
};

typedef struct {
  WordKey key;
  scaled width, height, depth;
  // A piece that stands before the word's own: `code` is their number, `kern` the extra or 0.
  uint32_t header : HEADER_BITS;
  uint32_t flags : 3;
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
  ARRAY(Piece) pieces;
  ARRAY(WordExtra) extras;
  ARRAY(WordBreak) breaks;
  // By word, for those that have breaks. The way through the extra would miss the cache three
  // times.
  ARRAY(BreakRange) break_ranges;
  Buffer texts;
  uint64_t edition; // of the languages that its words were hyphenated by
  // The cache, or NULL. It is no Map: at an eighth of the size, it stays in the processor's cache.
  uint16_t *slots;
} WordStore;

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

// The limit on a paragraph's length keeps the number of pieces within these bits.
ALWAYS_INLINE void word_set_header(Word *word, size_t piece) {
  word->header = piece & ((1U << HEADER_BITS) - 1);
}

ALWAYS_INLINE PieceRange word_pieces(const WordStore *store, const Word *word) {
  const uint32_t first = word->header + 1U;
  return (PieceRange){first, first + store->pieces.items[word->header].code};
}

// The header and first pieces, which nothing may have read since the word was stored.
ALWAYS_INLINE void word_fetch_pieces(const WordStore *store, const Word *word) {
  __builtin_prefetch(&store->pieces.items[word->header]);
  __builtin_prefetch(&store->pieces.items[word->header + PIECE_BLOCK]);
}

// For a word that has none, an extra with no breaks and no text.
ALWAYS_INLINE WordExtra *word_extra(const WordStore *store, const Word *word) {
  return &store->extras.items[store->pieces.items[word->header].kern];
}

// Whether nothing of the word follows its break number `part`, from 1.
ALWAYS_INLINE bool word_ends_at(const WordStore *store, const Word *word, uint32_t part) {
  const WordExtra *const extra = word_extra(store, word);
  const WordBreak *const found = &store->breaks.items[extra->first_break + part - 1];
  return part == extra->break_count && found->post.first == found->post.end &&
         found->replace.end == word_pieces(store, word).end;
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

// Whether its text has fewer than `bytes`, which is at least 1.
ALWAYS_INLINE bool word_is_shorter(const Word *word, size_t bytes) {
  return bytes <= sizeof word->key && word->key.high != LONG_KEY &&
         !((const char *)&word->key)[bytes - 1];
}

// Copies a short text to `room`, which is needed as the words may move.
const char *word_text(const WordStore *store, const Word *word, char room[2 * sizeof(WordKey)],
                      size_t *length);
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
