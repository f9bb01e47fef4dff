// Sets the common word without making nodes: plain letters with their kerns and ligatures, and
// hyphens that have such a letter on either side. The passes would give the same glyphs.
#pragma once

#include "base/utf8.h"
#include "engine/words/shortcuts.h"
#include "engine/words/word_store.h"

enum { LONGEST_PLAIN_WORD = 63 }; // in bytes

typedef struct {
  scaled_sum width;
  scaled height, depth;
} WordSize;

typedef struct {
  WordSize size;
  uint32_t count;   // of pieces
  uint64_t hyphens; // a bit for each piece that is one
  uint64_t joined;  // a bit for each character that is in one ligature with the one before
  Piece pieces[LONGEST_PLAIN_WORD + 1];      // from 1
  scaled_sum starts[LONGEST_PLAIN_WORD + 1]; // where each of those stands
} PlainWord;

ALWAYS_INLINE void word_size_raise(WordSize *size, scaled height, scaled depth) {
  size->height = height > size->height ? height : size->height;
  size->depth = depth > size->depth ? depth : size->depth;
}

// Finds the size and, unless `word` is NULL, its pieces and their starts. False unless all the
// text's pairs are known to be mere kerns.
ALWAYS_INLINE bool set_kerned_word(const Shortcuts *shortcuts, const char *text, size_t length,
                                   WordSize *size, PlainWord *word) {
  WordSize sum = {0};
  size_t count = 0;
  const Pair *row = shortcuts->pairs[SPACE_SLOT];
  for (const char *const end = text + length; text < end;) {
    const Letter *const letter = LIKELY((uint8_t)*text < 0x80)
                                     ? &shortcuts->letters[(uint8_t)*text++]
                                     : letter_of(shortcuts, utf8_next(&text));
    const Pair pair = row[letter->slot];
    if (UNLIKELY(!pair)) return false;
    sum.width += pair_kern(pair);
    if (word) {
      word->pieces[count++].kern = pair_kern(pair);
      word->pieces[count].code = letter->code;
      word->starts[count] = sum.width;
    }
    sum.width += letter->width;
    word_size_raise(&sum, letter->height, letter->depth);
    row = shortcuts->pairs[letter->slot];
  }
  *size = sum;
  if (word) word->pieces[word->count = (uint32_t)count].kern = 0;
  return true;
}

// False if the text is no such word.
bool plain_word_set(const Engine *engine, Shortcuts *shortcuts, const char *text, size_t length,
                    PlainWord *word);
