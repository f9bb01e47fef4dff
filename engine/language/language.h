// One engine's languages: patterns, exceptions, and which characters are letters.
#pragma once

#include "engine/language/patterns.h"

enum { LONGEST_WORD = 65535 }; // in letters; a longer word is not hyphenated

typedef struct Languages Languages;

// The language that a run starts in. It borrows `patterns`, which may be NULL.
enum { MAIN_LANGUAGE = 0 };
Languages *languages_new(const Patterns *patterns);
void languages_free(Languages *languages);

// A character's lower-case code, or 0 for one that is no letter: LuaTeX's \lccode and \hjcode.
uint32_t language_letter(const Languages *languages, uint32_t language, uint32_t character);

typedef struct {
  uint32_t language;
  const uint32_t *letters; // from language_letter; a compound keeps its hyphens as '-'
  uint32_t length;
  uint8_t left_minimum, right_minimum;
  bool exceptions_only; // a compound takes no pattern breaks
} WordToHyphenate;

// Sets breaks[i] to whether the word may break before letter i, and says whether it may anywhere.
// When it returns false, `breaks` is unspecified.
bool language_hyphenate(Languages *languages, const WordToHyphenate *word, bool *breaks);

// The characters set before and after a break in a word (hyphen, none); 0 for none.
uint32_t language_pre_hyphen(const Languages *languages, uint32_t language);
uint32_t language_post_hyphen(const Languages *languages, uint32_t language);
