#include "engine/words/plain_word.h"

#include "engine/mechanisms/font_tables.h"

enum { HYPHEN = '-' };

// False unless a typed hyphen is the main font's, and a break at it repeats it and adds nothing.
static bool find_hyphen(const Engine *engine, Letter *hyphen) {
  const Languages *const languages = engine->languages;
  const uint32_t language = engine->pool.default_rules.language;
  const GlyphCode code = code_of(MAIN_FONT, HYPHEN);
  const Character *const metrics = engine_character(engine, code);
  *hyphen = (Letter){code, metrics->width, metrics->height, metrics->depth, 0};
  return metrics->flags & CHARACTER_EXISTS && !language_letter(languages, language, HYPHEN) &&
         language_pre_exhyphen(languages, language) == HYPHEN &&
         !language_post_exhyphen(languages, language);
}

// The letter that `left` and the character become; NULL if there is none.
static const Letter *find_ligature(const Engine *engine, Shortcuts *shortcuts, const Letter *left,
                                   uint32_t right) {
  if (!learn_letter(engine, shortcuts, right)) return NULL;
  Font *const font = engine_font(engine, left->code);
  const uint32_t ligature = font_ligature(font, code_character(left->code), right);
  const Letter *const letter = letter_of(shortcuts, ligature);
  return learn_letter(engine, shortcuts, ligature) && letter->code == code_of(font->id, ligature)
             ? letter
             : NULL;
}

// Fills letters[1...] and the pieces. letters[0] is the space before the word.
ALWAYS_INLINE bool find_letters(const Engine *engine, Shortcuts *shortcuts, const char *text,
                                const char *end, const Letter **letters, Letter *hyphen,
                                PlainWord *word) {
  uint32_t count = 0;
  for (uint64_t bit = 1; text < end; bit <<= 1) {
    const uint32_t character = utf8_next(&text);
    const Letter *letter = letter_of(shortcuts, character);
    uint32_t mark = 0;
    Pair pair = simple_pair(engine, shortcuts, letters[count], character);
    if (UNLIKELY(!pair) && character == HYPHEN) {
      if (!count || letters[count] == hyphen || text == end || !find_hyphen(engine, hyphen) ||
          engine_pair(engine, letters[count]->code, hyphen->code) & PAIR_LIGATES)
        return false;
      letter = hyphen;
      pair = PAIR_KNOWN; // as kern_discs has it, no kern leads into the break
      word->hyphens |= UINT64_C(1) << (count + 1);
    } else if (UNLIKELY(!pair)) {
      if (!count || letters[count] == hyphen ||
          !(letter = find_ligature(engine, shortcuts, letters[count], character)) ||
          !(pair = simple_pair(engine, shortcuts, letters[--count], code_character(letter->code))))
        return false;
      mark = PIECE_LIGATURE;
      word->joined |= bit;
    }
    word->pieces[count].kern = pair_kern(pair);
    word->pieces[++count] = (Piece){letter->code | mark, 0};
    letters[count] = letter;
  }
  word->count = count;
  return true;
}

NEVER_INLINE bool set_letter_by_letter(const Engine *engine, Shortcuts *shortcuts, const char *text,
                                       size_t length, PlainWord *word) {
  const Letter *letters[LONGEST_PLAIN_WORD + 1];
  Letter hyphen;
  letters[0] = letter_of(shortcuts, ' ');
  if (!find_letters(engine, shortcuts, text, text + length, letters, &hyphen, word)) return false;
  WordSize size = {0};
  for (uint32_t index = 1; index <= word->count; index++) {
    word->starts[index] = size.width;
    size.width += (scaled_sum)letters[index]->width + word->pieces[index].kern;
    word_size_raise(&size, letters[index]->height, letters[index]->depth);
  }
  word->size = size;
  return true;
}

FOR_EACH_CPU bool plain_word_set(const Engine *engine, Shortcuts *shortcuts, const char *text,
                                 size_t length, PlainWord *word) {
  word->hyphens = word->joined = 0;
  return length <= LONGEST_PLAIN_WORD &&
         (set_kerned_word(shortcuts, text, length, &word->size, word) ||
          set_letter_by_letter(engine, shortcuts, text, length, word));
}
