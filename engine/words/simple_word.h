// Hyphenation for the common token: glyphs that hold one word, in one font, and no
// ligature. Nothing moves into its discretionaries but kerns, so it need not be set again.
#pragma once

#include "engine/state.h"

enum { LONGEST_SIMPLE_TOKEN = 64 };

typedef struct {
  GlyphCode codes[LONGEST_SIMPLE_TOKEN];
  uint32_t length;
  // Found by simple_word_spell:
  uint32_t letters[LONGEST_SIMPLE_TOKEN]; // for each code, or 0
  uint32_t first_letter, letter_count;
  // Found by simple_word_hyphenate:
  GlyphCode hyphen;
  uint32_t breaks[LONGEST_SIMPLE_TOKEN]; // the number of characters before each
  uint32_t break_count;
} SimpleWord;

// Adds a glyph with the default rules. False if that makes the token no simple one.
ALWAYS_INLINE bool simple_word_add(SimpleWord *word, GlyphCode code) {
  const uint32_t character = code_character(code);
  if (character_is_made(character) || character == '-' || word->length == LONGEST_SIMPLE_TOKEN)
    return false;
  word->codes[word->length++] = code;
  return true;
}

// Each is false if the token needs the full passes after all.
bool simple_word_spell(const Engine *engine, SimpleWord *word);
bool simple_word_hyphenate(Engine *engine, SimpleWord *word);
