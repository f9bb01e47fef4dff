#include "engine/words/simple_word.h"

// It must have one stretch of letters, in one font.
bool simple_word_spell(const Engine *engine, SimpleWord *token) {
  const uint32_t language = engine->pool.default_rules.language;
  uint64_t places = 0;
  GlyphCode in_all = UINT32_MAX, in_any = 0;
  for (uint32_t index = 0; index < token->length; index++) {
    const GlyphCode code = token->codes[index];
    const uint32_t letter = language_letter(engine->languages, language, code_character(code));
    const uint32_t is_letter = letter != 0;
    token->letters[index] = letter;
    places |= (uint64_t)is_letter << index;
    in_all &= code | (is_letter - 1);
    in_any |= code & -is_letter;
  }
  token->first_letter = places ? (uint32_t)__builtin_ctzll(places) : 0;
  token->letter_count = places ? 64 - (uint32_t)__builtin_clzll(places) - token->first_letter : 0;
  places >>= token->first_letter;
  return !(places & (places + 1)) && !code_font(in_any & ~in_all);
}

bool simple_word_hyphenate(Engine *engine, SimpleWord *token) {
  const WordRules rules = engine->pool.default_rules;
  const uint32_t hyphen = language_pre_hyphen(engine->languages, rules.language);
  const uint32_t start = token->first_letter;
  const WordToHyphenate word = {.language = rules.language,
                                .letters = token->letters + start,
                                .length = token->letter_count,
                                .left_minimum = rules.left_minimum,
                                .right_minimum = rules.right_minimum};
  if (engine->options.shaper == SHAPER_HARFBUZZ || !hyphen ||
      language_post_hyphen(engine->languages, rules.language))
    return false;

  token->break_count = 0;
  if (word.length < (uint32_t)rules.left_minimum + rules.right_minimum) return true;
  Font *const font = engine_font(engine, token->codes[start]);
  if (font->hyphen_character < 0) return true;
  token->hyphen = code_of(font->id, hyphen);
  bool breaks[LONGEST_SIMPLE_TOKEN + 1];
  const bool has_breaks = language_hyphenate(engine->languages, &word, breaks);
  uint32_t count = 0;
  for (uint32_t index = 1; has_breaks && index < word.length; index++) {
    token->breaks[count] = start + index;
    count += breaks[index];
  }
  token->break_count = count;
  for (uint32_t index = 0; index < token->break_count; index++)
    if (font_pair(font, code_character(token->codes[token->breaks[index] - 1]), hyphen) &
        PAIR_LIGATES)
      return false;
  engine->counters.words_hyphenated++;
  return true;
}
