// The main font's pairs of ASCII letters, in a form that gives a word's size without a branch.
//
// Most words of an English text are measured from this and never stored. That takes as many steps
// as finding them in the word cache would, but the table stays in the processor's first cache.
#pragma once

#include "base/compiler.h"
#include "base/lanes.h"
#include "base/scaled.h"

enum {
  TABLE_LETTERS = 128,
  TABLE_ROW = TABLE_LETTERS + 4, // or the rows would compete for the same few cache sets
  HALF_WORD_BYTES = 8,
  TABLE_WORD_BYTES = 2 * HALF_WORD_BYTES,
  TABLE_KERN_UNIT = 2 * TABLE_WORD_BYTES,
  LARGEST_TABLE_LENGTH = MAX_DIMENSION / TABLE_KERN_UNIT,
};

// What a letter adds to a word after another, or after a space; or the sum of that for a word. All
// 0 unless the pair is known to be a mere kern.
typedef struct {
  _Alignas(LANE_COUNT) uint32_t known; // 1, plus the kern times TABLE_KERN_UNIT
  scaled width, height, depth;         // the width is with the kern
} PairSize;

typedef struct {
  PairSize pairs[TABLE_LETTERS * TABLE_ROW];
} PairTable;

// A pair's place is in half entries, as processors scale an index by at most 8. Place 0 stays
// empty.
typedef uint16_t PairPlace;
enum { PLACES_PER_PAIR = 2 };

// For two ASCII letters, or vectors of them.
#define PAIR_PLACE(left, right) (((left)*TABLE_ROW + (right)) * PLACES_PER_PAIR)

ALWAYS_INLINE const PairSize *pair_at(const PairTable *table, size_t place) {
  return (const void *)((const char *)table + place * (sizeof(PairSize) / PLACES_PER_PAIR));
}

ALWAYS_INLINE scaled table_kern(const PairTable *table, uint8_t left, uint8_t right) {
  return (scaled)table->pairs[left * TABLE_ROW + right].known >> __builtin_ctz(TABLE_KERN_UNIT);
}

// Any other byte becomes DEL, which is in no pair.
ALWAYS_INLINE Lanes load_ascii(const char *text) {
  const Lanes bytes = lanes_load(text);
  return (bytes | (Lanes)(bytes >= TABLE_LETTERS)) & (TABLE_LETTERS - 1);
}

// Gives each of `length` bytes the place of its pair with the one before; a space goes before the
// first. It reads and writes up to LANE_COUNT more.
ALWAYS_INLINE void find_pair_places(const char *text, size_t length, PairPlace *places) {
  typedef PairPlace Places __attribute__((vector_size(LANE_COUNT * sizeof(PairPlace))));
  *places++ = (PairPlace)PAIR_PLACE(' ', load_ascii(text)[0]);
  for (size_t done = 0; done < length; done += LANE_COUNT) {
    const Places found = PAIR_PLACE(__builtin_convertvector(load_ascii(text + done), Places),
                                    __builtin_convertvector(load_ascii(text + done + 1), Places));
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
  lanes_store(size, (Lanes)__builtin_shufflevector(sums, (Sums)lanes_load(largest), 0, 1, 6, 7));
  return sums[0] % TABLE_KERN_UNIT == length;
}
