// Hyphenation for the common token: plain characters of the main font that hold one word and no
// ligature. Nothing moves into its discretionaries but kerns, so it need not be set again.
#pragma once

#include "engine/state.h"

enum { LONGEST_SIMPLE_TOKEN = 64 };

typedef struct {
  uint32_t characters[LONGEST_SIMPLE_TOKEN];
  uint32_t length;
  // Found by simple_word_hyphenate:
  GlyphCode hyphen;
  uint32_t breaks[LONGEST_SIMPLE_TOKEN]; // the number of characters before each
  uint32_t break_count;
} SimpleWord;

// Adds a glyph that has the pool's default rules. False if that makes the token no simple one.
ALWAYS_INLINE bool simple_word_add(SimpleWord *word, GlyphCode code) {
  const uint32_t character = code - code_of(MAIN_FONT, 0);
  if (character >= FIRST_MADE_CHARACTER || character == '-' || word->length == LONGEST_SIMPLE_TOKEN)
    return false;
  word->characters[word->length++] = character;
  return true;
}

// False if the token needs the full passes after all.
bool simple_word_hyphenate(Engine *engine, SimpleWord *word);
