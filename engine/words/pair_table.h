// The pairs of ASCII characters, quotes and dashes, in a form that gives a word's size without a
// branch.
//
// Most words of an English text are measured from this and never stored. That takes as many steps
// as finding them in the word cache would, but the table stays in the processor's first cache.
#pragma once

#include "base/compiler.h"
#include "base/lanes.h"
#include "engine/output/page.h"

enum {
  TABLE_LETTERS = 128,
  TABLE_ROW = TABLE_LETTERS + 4, // or the rows would compete for the same few cache sets
  HALF_WORD_BYTES = 8,
  TABLE_WORD_BYTES = 2 * HALF_WORD_BYTES,
  LARGEST_TABLE_LENGTH = MAX_DIMENSION / TABLE_WORD_BYTES / 2,
};

// The table has a letter for each byte of the text. An ASCII character is its own. A quote or dash
// has three bytes, which take the places of control characters: the first stands for the glyph and
// the others for nothing, but the last says what the next letter kerns with.
enum {
  FIRST_QUOTE = 0x2012,
  LAST_QUOTE = 0x201F,
  QUOTE_OPENING_BITS = 0x1F,
  QUOTE_MIDDLE = 1,
  QUOTE_CLOSING_BITS = 0x0F,
  NO_LETTER = TABLE_LETTERS - 1, // it is in no pair
};

// What a letter adds to a word after another, or after a space; or the sum of that for a word. All
// 0 unless the pair is known to be a mere kern.
typedef struct {
  _Alignas(LANE_COUNT) uint32_t known; // 1
  scaled width, height, depth;         // the width is with the kern
} PairSize;

// What shipping needs to know of a letter, or of a piece of a stored word.
typedef struct {
  PlacedGlyph placed; // at the origin
  uint32_t code;
  scaled width;
} PieceFacts;

typedef struct {
  PairSize pairs[TABLE_LETTERS * TABLE_ROW];
  PieceFacts letters[TABLE_LETTERS];
  uint8_t glyph_bytes[TABLE_LETTERS]; // those of a PlacedGlyph; 0 for a letter that draws nothing
} PairTable;

// A pair's place is in half entries, as processors scale an index by at most 8. Place 0 stays
// empty.
typedef uint16_t PairPlace;
enum { PLACES_PER_PAIR = 2 };

// For two letters, or vectors of them.
#define PAIR_PLACE(left, right) (((left)*TABLE_ROW + (right)) * PLACES_PER_PAIR)

ALWAYS_INLINE const PairSize *pair_at(const PairTable *table, size_t place) {
  return (const void *)((const char *)table + place * (sizeof(PairSize) / PLACES_PER_PAIR));
}

// It reads two bytes more.
ALWAYS_INLINE Lanes load_table_letters(const char *text) {
  enum {
    LEAD = 0xE2,
    MIDDLE = 0x80,
    FIRST = MIDDLE | (FIRST_QUOTE & 0x3F),
    LAST = MIDDLE | (LAST_QUOTE & 0x3F)
  };
  const Lanes bytes = lanes_load(text), third = lanes_load(text + 2);
  const Lanes opens = lanes_equal(bytes, LEAD) & lanes_between(third, FIRST, LAST);
  const Lanes is_middle = lanes_equal(bytes, MIDDLE), closes = lanes_between(bytes, FIRST, LAST);
  const Lanes is_ascii = (Lanes)(bytes < TABLE_LETTERS);
  return (bytes & (is_ascii | (closes & QUOTE_CLOSING_BITS))) |
         (third & opens & QUOTE_OPENING_BITS) | (is_middle & QUOTE_MIDDLE) |
         (~(is_ascii | opens | is_middle | closes) & NO_LETTER);
}

// Gives each of `length` bytes its letter, after a space, and the place of its pair with the letter
// before. It writes up to LANE_COUNT more of both.
ALWAYS_INLINE void find_pair_places(const char *text, size_t length, uint8_t *letters,
                                    PairPlace *places) {
  typedef PairPlace Places __attribute__((vector_size(LANE_COUNT * sizeof(PairPlace))));
  letters[0] = ' ';
  for (size_t done = 0; done < length; done += LANE_COUNT)
    lanes_store(letters + 1 + done, load_table_letters(text + done));
  for (size_t done = 0; done < length; done += LANE_COUNT) {
    const Places found =
        PAIR_PLACE(__builtin_convertvector(lanes_load(letters + done), Places),
                   __builtin_convertvector(lanes_load(letters + done + 1), Places));
    memcpy(places + done, &found, sizeof found);
  }
}

// Adds up a word's first `most` bytes, which is a half or a whole of TABLE_WORD_BYTES. Returns
// whether those were all, and all known.
ALWAYS_INLINE bool measure_by_table(const PairTable *table, const PairPlace *places, size_t length,
                                    size_t most, PairSize *size) {
  typedef uint32_t Sums __attribute__((vector_size(sizeof(PairSize))));
  typedef int16_t Half __attribute__((vector_size(HALF_WORD_BYTES * sizeof(PairPlace))));
  const Half order = {0, 1, 2, 3, 4, 5, 6, 7};
  PairPlace own[TABLE_WORD_BYTES];
#pragma GCC unroll 2
  for (size_t half = 0; half < most; half += HALF_WORD_BYTES)
    lanes_store(own + half,
                lanes_load(places + half) & (Lanes)(order + (int16_t)half < (int16_t)length));
  __asm__("" : "+m"(own)); // loading each is quicker than taking it out of the vector
  Sums sums = (Sums)lanes_load(pair_at(table, own[0]));
  scaled largest[4];
  lanes_store(largest, (Lanes)sums);
#pragma GCC unroll 16
  for (size_t index = 1; index < most; index++) {
    const Sums pair = (Sums)lanes_load(pair_at(table, own[index]));
    sums += pair;
    for (size_t lane = 0; lane < 4; lane++)
      largest[lane] = (scaled)pair[lane] > largest[lane] ? (scaled)pair[lane] : largest[lane];
  }
  const Sums is_sum = {UINT32_MAX, UINT32_MAX, 0, 0};
  lanes_store(size, (Lanes)((sums & is_sum) | ((Sums)lanes_load(largest) & ~is_sum)));
  return sums[0] == length;
}
