// One engine's languages: patterns, exceptions, and which characters are letters.
#pragma once

#include "base/compiler.h"
#include "base/sparse.h"
#include "engine/language/patterns.h"
#include "engine/mechanisms/options.h"

enum {
  LONGEST_WORD = 65535,   // in letters; a longer word is not hyphenated
  LANGUAGE_LIMIT = 16384, // ids are below this
  QUICK_LETTERS = 0x600,  // the alphabets up to Hebrew have their codes in a table
};

typedef enum {
  LANGUAGE_PRE_HYPHEN,
  LANGUAGE_POST_HYPHEN,
  LANGUAGE_PRE_EXHYPHEN,
  LANGUAGE_POST_EXHYPHEN,
  LANGUAGE_HYPHENATION_MIN, // shorter words are not hyphenated
  LANGUAGE_VALUE_COUNT
} LanguageValue;

typedef struct {
  uint32_t character, code;
} ChangedCode;
typedef ARRAY(ChangedCode) ChangedCodes; // sorted by character

typedef struct Language Language;

// But for the first two, only language.c and language_letter read the fields.
typedef struct Languages {
  uint64_t edition;     // grows with each change, so that a cache of hyphenated words can tell
  bool out_of_memory;   // a word has gone without its breaks for that reason
  uint32_t quick_limit; // 0 once a language has codes of its own, and for sparse codes
  uint32_t quick_codes[QUICK_LETTERS];
  ChangedCodes lower_case_codes;
  ARRAY(Language) by_id;
  uint8_t *scores; // room for those of the longest word
  HyphenatorStyle hyphenator;
  SparseArray *sparse_codes; // each plus 1, filled in on first use; NULL for flat ones
} Languages;

// The language that a run starts in. It borrows `patterns`, which may be NULL.
enum { MAIN_LANGUAGE = 0 };
Languages *languages_new(const Patterns *patterns);
void languages_free(Languages *languages);
// For new languages. False when memory runs out.
bool languages_use(Languages *languages, const Mechanisms *mechanisms);

uint32_t language_hjcode(const Languages *languages, uint32_t language, uint32_t character);
uint32_t languages_lccode(const Languages *languages, uint32_t character);

// A character's lower-case code, or 0 for one that is no letter: LuaTeX's \lccode and \hjcode.
static inline uint32_t language_letter(const Languages *languages, uint32_t language,
                                       uint32_t character) {
  return LIKELY(character < languages->quick_limit)
             ? languages->quick_codes[character]
             : language_hjcode(languages, language, character);
}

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

// The same for words of fewer than 64 letters, and much faster. Each gets a mask of its breaks.
void language_hyphenate_many(Languages *languages, const WordToHyphenate *words, size_t count,
                             uint64_t *breaks);

// The characters set before and after a break in a word (hyphen, none); 0 for none.
uint32_t language_pre_hyphen(const Languages *languages, uint32_t language);
uint32_t language_post_hyphen(const Languages *languages, uint32_t language);
// The same for a break at a hyphen that the text has.
uint32_t language_pre_exhyphen(const Languages *languages, uint32_t language);
uint32_t language_post_exhyphen(const Languages *languages, uint32_t language);

// What follows serves LuaTeX's `lang` library. A language exists from its first use, and reads as
// an empty one until then. No change reaches the borrowed patterns.

// Makes a language exist; the id one above the highest so far is languages_next_id.
bool language_create(Languages *languages, uint32_t language, Error *error);
uint32_t languages_next_id(const Languages *languages);

int32_t language_value(const Languages *languages, uint32_t language, LanguageValue which);
bool language_set_value(Languages *languages, uint32_t language, LanguageValue which, int32_t value,
                        Error *error);

// As in LuaTeX, a language with any code of its own has no letters but those that it is given.
bool language_set_hjcode(Languages *languages, uint32_t language, uint32_t character, uint32_t code,
                         Error *error);
bool languages_set_lccode(Languages *languages, uint32_t character, uint32_t code, Error *error);

// Sources are separated by white space. A list has a space after each pattern, or before each
// exception, as in LuaTeX.
bool language_add_patterns(Languages *languages, uint32_t language, const char *source,
                           size_t length, Error *error);
void language_clear_patterns(Languages *languages, uint32_t language);
void language_list_patterns(const Languages *languages, uint32_t language, Buffer *list);
bool language_add_exceptions(Languages *languages, uint32_t language, const char *source,
                             size_t length, Error *error);
void language_clear_exceptions(Languages *languages, uint32_t language);
void language_list_exceptions(const Languages *languages, uint32_t language, Buffer *list);
