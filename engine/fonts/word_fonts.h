// Keeps a word in one font where a font has only some of a script's letters.
#pragma once

#include "engine/fonts/font_set.h"

typedef struct {
  uint32_t character;
  Font *font; // from font_set_choose
} FontChoice;

// Whether a letter comes from a fallback other than its script's usual font. Only a word with such
// a letter can need font_unify_words.
bool font_set_is_stray(FontSet *set, FontChoice choice);

// Moves each word whose letters are in several fonts to the first of those that has them all.
void font_unify_words(FontChoice *choices, size_t count);
