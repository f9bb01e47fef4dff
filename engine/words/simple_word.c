#include "engine/words/simple_word.h"

// Collects the token's one stretch of letters. False if it has several, or several fonts.
static bool find_letters(const Engine *engine, const SimpleWord *token, WordToHyphenate *word,
                         uint32_t *letters, uint32_t *start) {
  uint32_t length = 0;
  for (uint32_t index = 0; index < token->length; index++) {
    const uint32_t letter =
        language_letter(engine->languages, word->language, code_character(token->codes[index]));
    if (!letter) continue;
    if (!length) *start = index;
    if (index != *start + length ||
        code_font(token->codes[index]) != code_font(token->codes[*start]))
      return false;
    letters[length++] = letter;
  }
  word->letters = letters;
  word->length = length;
  return true;
}

bool simple_word_hyphenate(Engine *engine, SimpleWord *token) {

  const WordRules rules = engine->pool.default_rules;
  const uint32_t hyphen = language_pre_hyphen(engine->languages, rules.language);
  WordToHyphenate word = {.language = rules.language,
                          .left_minimum = rules.left_minimum,
                          .right_minimum = rules.right_minimum};
  uint32_t letters[LONGEST_SIMPLE_TOKEN];
  uint32_t start = 0;
  if (engine->options.shaper == SHAPER_HARFBUZZ || !hyphen ||
      language_post_hyphen(engine->languages, rules.language) ||
      !find_letters(engine, token, &word, letters, &start))
    return false;

  token->break_count = 0;
  if (word.length < (uint32_t)rules.left_minimum + rules.right_minimum) return true;
  Font *const font = engine_font(engine, token->codes[start]);
  if (font->hyphen_character < 0) return true;
  token->hyphen = code_of(font->id, hyphen);
  bool breaks[LONGEST_SIMPLE_TOKEN + 1];
  const bool has_breaks = language_hyphenate(engine->languages, &word, breaks);
  for (uint32_t index = 1; has_breaks && index < word.length; index++) {
    token->breaks[token->break_count] = start + index;
    token->break_count += breaks[index];
  }
  for (uint32_t index = 0; index < token->break_count; index++)
    if (font_pair(font, code_character(token->codes[token->breaks[index] - 1]), hyphen) &
        PAIR_LIGATES)
      return false;
  engine->counters.words_hyphenated++;
  return true;
}
