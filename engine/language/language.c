#include "engine/language/language.h"

#include "engine/language/letters.h"
#include "engine/language/state_lists.h"
#include "engine/language/word_strings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct Language {
  const Patterns *patterns; // borrowed, or own_patterns, or NULL
  Patterns *own_patterns;
  const Exceptions *borrowed_exceptions; // until the first change copies them
  Exceptions own_exceptions;
  ChangedCodes codes;
  int32_t values[LANGUAGE_VALUE_COUNT];
  // For --hyphenator lists.
  StateLists *state_lists;
  WordStrings word_strings;
};

static const Language empty_language = {
    .values = {[LANGUAGE_PRE_HYPHEN] = '-', [LANGUAGE_HYPHENATION_MIN] = -1}};

static const Language *find(const Languages *languages, uint32_t id) {
  return id < languages->by_id.count ? &languages->by_id.items[id] : &empty_language;
}

bool language_create(Languages *languages, uint32_t language, Error *error) {
  if (language >= LANGUAGE_LIMIT)
    return error_set(error, "language %u is past the limit of %d", language, LANGUAGE_LIMIT - 1);
  while (languages->by_id.count <= language)
    if (!ARRAY_PUSH(&languages->by_id, empty_language)) return error_out_of_memory(error);
  return true;
}

uint32_t languages_next_id(const Languages *languages) {
  return (uint32_t)languages->by_id.count;
}

Languages *languages_new(const Patterns *patterns) {
  Languages *const languages = calloc(1, sizeof *languages);
  if (!languages) return NULL;
  Language main_language = empty_language;
  main_language.patterns = patterns;
  main_language.borrowed_exceptions = patterns ? &patterns->exceptions : NULL;
  languages->scores = malloc(LONGEST_WORD + 2 * SCORE_MARGIN);
  if (!languages->scores || !ARRAY_PUSH(&languages->by_id, main_language)) {
    languages_free(languages);
    return NULL;
  }
  languages->quick_limit = QUICK_LETTERS;
  for (uint32_t character = 0; character < QUICK_LETTERS; character++)
    languages->quick_codes[character] = letter_lower_case(character);
  return languages;
}

static bool need_state_lists(Language *language) {
  if (!language->state_lists && language->patterns)
    language->state_lists = state_lists_compile(buffer_text(&language->patterns->source));
  return language->state_lists || !language->patterns;
}

bool languages_use(Languages *languages, const Mechanisms *mechanisms) {
  languages->hyphenator = mechanisms->hyphenator;
  if (mechanisms->code_lookup == CODES_SPARSE) {
    languages->quick_limit = 0;
    if (!(languages->sparse_codes = calloc(1, sizeof(SparseArray)))) return false;
  }
  return mechanisms->hyphenator == HYPHENATOR_TABLE ||
         need_state_lists(&languages->by_id.items[MAIN_LANGUAGE]);
}

void languages_free(Languages *languages) {
  if (!languages) return;
  for (uint32_t id = 0; id < languages->by_id.count; id++) {
    language_clear_patterns(languages, id);
    language_clear_exceptions(languages, id);
    free(languages->by_id.items[id].codes.items);
  }
  free(languages->by_id.items);
  free(languages->lower_case_codes.items);
  free(languages->scores);
  if (languages->sparse_codes) sparse_free(languages->sparse_codes);
  free(languages->sparse_codes);
  free(languages);
}

static size_t code_position(const ChangedCodes *codes, uint32_t character) {
  size_t low = 0;
  for (size_t high = codes->count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (codes->items[middle].character < character)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static ChangedCode *find_code(const ChangedCodes *codes, uint32_t character) {
  const size_t at = code_position(codes, character);
  return at < codes->count && codes->items[at].character == character ? &codes->items[at] : NULL;
}

static bool change_code(ChangedCodes *codes, uint32_t character, uint32_t code, Error *error) {
  const size_t at = code_position(codes, character);
  if (!find_code(codes, character)) {
    if (!ARRAY_RESERVE(codes, codes->count + 1)) return error_out_of_memory(error);
    memmove(codes->items + at + 1, codes->items + at, (codes->count++ - at) * sizeof(ChangedCode));
  }
  codes->items[at] = (ChangedCode){character, code};
  return true;
}

uint32_t languages_lccode(const Languages *languages, uint32_t character) {
  if (character < QUICK_LETTERS) return languages->quick_codes[character];
  const ChangedCode *const changed = find_code(&languages->lower_case_codes, character);
  return changed ? changed->code : letter_lower_case(character);
}

static uint32_t sparse_lccode(const Languages *languages, uint32_t character) {
  const uint32_t known =
      character < SPARSE_LIMIT ? sparse_get(languages->sparse_codes, character) : 0;
  if (LIKELY(known)) return known - 1;
  const uint32_t code = languages_lccode(languages, character);
  // If it cannot be kept, it is found again the next time.
  if (character < SPARSE_LIMIT) (void)sparse_set(languages->sparse_codes, character, code + 1);
  return code;
}

uint32_t language_hjcode(const Languages *languages, uint32_t language, uint32_t character) {
  const ChangedCodes *const codes = &find(languages, language)->codes;
  if (!codes->count)
    return languages->sparse_codes ? sparse_lccode(languages, character)
                                   : languages_lccode(languages, character);
  const ChangedCode *const changed = find_code(codes, character);
  return changed ? changed->code : 0;
}

bool languages_set_lccode(Languages *languages, uint32_t character, uint32_t code, Error *error) {
  languages->edition++;
  if (languages->sparse_codes && !sparse_set(languages->sparse_codes, character, 0))
    return error_out_of_memory(error);
  if (character >= QUICK_LETTERS)
    return change_code(&languages->lower_case_codes, character, code, error);
  languages->quick_codes[character] = code;
  return true;
}

bool language_set_hjcode(Languages *languages, uint32_t language, uint32_t character, uint32_t code,
                         Error *error) {
  languages->edition++;
  languages->quick_limit = 0;
  return language_create(languages, language, error) &&
         change_code(&languages->by_id.items[language].codes, character, code, error);
}

static const Exceptions *exceptions_of(const Language *language) {
  return language->borrowed_exceptions ? language->borrowed_exceptions : &language->own_exceptions;
}

// LuaTeX's way to the word's exception or, failing that, to its scores.
NEVER_INLINE bool consult_lists(Language *language, const WordToHyphenate *word,
                                const bool **listed, uint8_t *scores) {
  return word_strings_find(&language->word_strings, exceptions_of(language), word->letters,
                           word->length, listed) &&
         (*listed || word->exceptions_only || !language->patterns ||
          (need_state_lists(language) &&
           state_lists_score(language->state_lists, word->letters, word->length, scores)));
}

static uint32_t at_least_one(uint32_t minimum) {
  return minimum ? minimum : 1;
}

static bool has_fit_length(const Language *language, const WordToHyphenate *word) {
  return word->length >= at_least_one(word->left_minimum) + at_least_one(word->right_minimum) &&
         word->length <= LONGEST_WORD &&
         (int32_t)word->length >= language->values[LANGUAGE_HYPHENATION_MIN];
}

bool language_hyphenate(Languages *languages, const WordToHyphenate *word, bool *breaks) {
  const Language *const language = find(languages, word->language);
  const uint32_t length = word->length;
  const uint32_t left = at_least_one(word->left_minimum), right = at_least_one(word->right_minimum);
  if (!has_fit_length(language, word)) return false;
  const Exceptions *const exceptions = exceptions_of(language);
  uint8_t *const scores = languages->scores + SCORE_MARGIN;
  const bool has_table = languages->hyphenator == HYPHENATOR_TABLE;
  const bool *listed = NULL;
  if (LIKELY(has_table)) {
    if (exceptions->words.count) listed = exceptions_find(exceptions, word->letters, length);
  } else if (language != &empty_language &&
             !consult_lists(&languages->by_id.items[word->language], word, &listed, scores)) {
    languages->out_of_memory = true;
    return false;
  }
  if (listed) return memchr(memcpy(breaks, listed, length), true, length) != NULL;
  if (word->exceptions_only || !language->patterns) return false;

  if (LIKELY(has_table))
    automaton_score(language->patterns->automaton, word->letters, length, scores);
  bool has_break = false;
  for (uint32_t index = 0; index < length; index++)
    has_break |= breaks[index] = scores[index] & (index - left <= length - right - left);
  return has_break;
}

// Whether it is short, and the table of patterns alone decides its breaks.
static bool is_for_table(const Languages *languages, const Language *language,
                         const WordToHyphenate *word) {
  const Exceptions *const exceptions = exceptions_of(language);
  return languages->hyphenator == HYPHENATOR_TABLE && language->patterns &&
         word->length <= SHORT_WORD_LETTERS && !word->exceptions_only &&
         has_fit_length(language, word) &&
         !(exceptions->words.count && exceptions_find(exceptions, word->letters, word->length));
}

static uint64_t hyphenate_alone(Languages *languages, const WordToHyphenate *word) {
  bool breaks[sizeof(uint64_t) * CHAR_BIT];
  uint64_t mask = 0;
  if (language_hyphenate(languages, word, breaks))
    for (uint32_t index = 0; index < word->length; index++)
      mask |= (uint64_t)breaks[index] << index;
  return mask;
}

void language_hyphenate_many(Languages *languages, const WordToHyphenate *words, size_t count,
                             uint64_t *breaks) {
  for (size_t next = 0; next < count;) {
    const uint32_t id = words[next].language;
    const Language *const language = find(languages, id);
    ShortWord batch[WORDS_SIDE_BY_SIDE];
    size_t places[WORDS_SIDE_BY_SIDE], taken = 0;
    for (; next < count && taken < WORDS_SIDE_BY_SIDE && words[next].language == id; next++) {
      const WordToHyphenate *const word = &words[next];
      if (!is_for_table(languages, language, word)) {
        breaks[next] = hyphenate_alone(languages, word);
        continue;
      }
      breaks[next] = (2U << (word->length - at_least_one(word->right_minimum))) -
                     (1U << at_least_one(word->left_minimum));
      batch[taken] = (ShortWord){word->letters, word->length, 0};
      places[taken++] = next;
    }
    if (taken) automaton_score_short(language->patterns->automaton, batch, taken);
    for (size_t index = 0; index < taken; index++) breaks[places[index]] &= batch[index].odd_scores;
  }
}

int32_t language_value(const Languages *languages, uint32_t language, LanguageValue which) {
  return find(languages, language)->values[which];
}

bool language_set_value(Languages *languages, uint32_t language, LanguageValue which, int32_t value,
                        Error *error) {
  languages->edition++;
  if (!language_create(languages, language, error)) return false;
  languages->by_id.items[language].values[which] = value;
  return true;
}

static uint32_t character_or_none(int32_t value) {
  return value > 0 ? (uint32_t)value : 0;
}

uint32_t language_pre_hyphen(const Languages *languages, uint32_t language) {
  return character_or_none(language_value(languages, language, LANGUAGE_PRE_HYPHEN));
}

uint32_t language_post_hyphen(const Languages *languages, uint32_t language) {
  return character_or_none(language_value(languages, language, LANGUAGE_POST_HYPHEN));
}

uint32_t language_pre_exhyphen(const Languages *languages, uint32_t language) {
  const int32_t value = language_value(languages, language, LANGUAGE_PRE_EXHYPHEN);
  return value > 0 ? (uint32_t)value : '-';
}

uint32_t language_post_exhyphen(const Languages *languages, uint32_t language) {
  return character_or_none(language_value(languages, language, LANGUAGE_POST_EXHYPHEN));
}

bool language_add_patterns(Languages *languages, uint32_t language, const char *source,
                           size_t length, Error *error) {
  languages->edition++;
  if (!language_create(languages, language, error)) return false;
  Buffer all = {0};
  language_list_patterns(languages, language, &all);
  buffer_append(&all, source, length);
  Patterns *patterns = NULL;
  if (all.failed)
    error_out_of_memory(error);
  else
    patterns = patterns_parse(buffer_text(&all), all.length, error);
  buffer_free(&all);
  if (!patterns) return false;
  language_clear_patterns(languages, language);
  Language *const changed = &languages->by_id.items[language];
  changed->patterns = changed->own_patterns = patterns;
  return true;
}

void language_clear_patterns(Languages *languages, uint32_t language) {
  languages->edition++;
  if (language >= languages->by_id.count) return;
  Language *const changed = &languages->by_id.items[language];
  patterns_free(changed->own_patterns);
  changed->patterns = changed->own_patterns = NULL;
  state_lists_free(changed->state_lists);
  changed->state_lists = NULL;
}

void language_list_patterns(const Languages *languages, uint32_t language, Buffer *list) {
  const Patterns *const patterns = find(languages, language)->patterns;
  for (const char *at = patterns ? buffer_text(&patterns->source) : ""; *at;) {
    size_t length = 0;
    while ((uint8_t)at[length] > ' ') length++;
    buffer_append(list, at, length);
    if (length) buffer_append_text(list, " ");
    at += length ? length : 1;
  }
}

typedef struct {
  const Languages *languages;
  uint32_t language;
} LetterContext;

static uint32_t letter_in_context(const void *context, uint32_t character) {
  const LetterContext *const of = context;
  return language_letter(of->languages, of->language, character);
}

bool language_add_exceptions(Languages *languages, uint32_t language, const char *source,
                             size_t length, Error *error) {
  languages->edition++;
  if (!language_create(languages, language, error)) return false;
  Language *const changed = &languages->by_id.items[language];
  word_strings_clear(&changed->word_strings);
  const LetterMap map = {letter_in_context, &(LetterContext){languages, language}};
  if (changed->borrowed_exceptions) {
    Buffer list = {0};
    exceptions_list(changed->borrowed_exceptions, &list);
    const bool copied =
        list.failed ? error_out_of_memory(error)
                    : exceptions_add(&changed->own_exceptions, list.bytes, list.length, map, error);
    buffer_free(&list);
    if (!copied) return false;
    changed->borrowed_exceptions = NULL;
  }
  return exceptions_add(&changed->own_exceptions, source, length, map, error);
}

void language_clear_exceptions(Languages *languages, uint32_t language) {
  languages->edition++;
  if (language >= languages->by_id.count) return;
  word_strings_clear(&languages->by_id.items[language].word_strings);
  languages->by_id.items[language].borrowed_exceptions = NULL;
  exceptions_clear(&languages->by_id.items[language].own_exceptions);
}

void language_list_exceptions(const Languages *languages, uint32_t language, Buffer *list) {
  exceptions_list(exceptions_of(find(languages, language)), list);
}
