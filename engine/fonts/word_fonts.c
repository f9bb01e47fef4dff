#include "engine/fonts/word_fonts.h"

#include "engine/fonts/details.h"
#include "engine/fonts/turns.h"

enum { SOFT_HYPHEN = 0xAD };

// HB_SCRIPT_COMMON for all but a script's own letters.
static hb_script_t script_of_letter(uint32_t character) {
  hb_unicode_funcs_t *const unicode = hb_unicode_funcs_get_default();
  const hb_unicode_general_category_t category = hb_unicode_general_category(unicode, character);
  return category >= HB_UNICODE_GENERAL_CATEGORY_LOWERCASE_LETTER &&
                 category <= HB_UNICODE_GENERAL_CATEGORY_UPPERCASE_LETTER
             ? hb_unicode_script(unicode, character)
             : HB_SCRIPT_COMMON;
}

static bool sets_script(Font *font, hb_script_t script) {
  const hb_set_t *const characters = face_characters(font->details->face);
  for (hb_codepoint_t next = HB_SET_VALUE_INVALID; hb_set_next(characters, &next);)
    if (script_of_letter(next) == script && font_sets(font, next)) return true;
  return false;
}

// The usual font is the main one if that has any of the script's letters, else the first fallback.
static bool is_unusual(FontSet *set, FontChoice choice) {
  font_turns_await();
  LOCK_THIS_BLOCK(set);
  const hb_script_t script = script_of_letter(choice.character);
  if (script == HB_SCRIPT_COMMON) return false;
  uint32_t usual = map_get(&set->details->usual_fonts, script);
  if (!usual) {
    usual = sets_script(set->fonts[MAIN_FONT], script) ? MAIN_FONT : choice.font->id;
    if (!map_set(&set->details->usual_fonts, script, usual)) font_set_out_of_memory(set);
  }
  return choice.font->id != usual;
}

bool font_set_is_stray(FontSet *set, FontChoice choice) {
  if (choice.font->id == MAIN_FONT || character_is_made(choice.character)) return false;
  _Atomic(uint16_t) *const known = &set->details->fallback_ids[choice.character];
  if ((*known & FALLBACK_ID_MASK) != choice.font->id) return false;
  if (!(*known & (FALLBACK_IS_USUAL | FALLBACK_IS_STRAY)))
    *known |= is_unusual(set, choice) ? FALLBACK_IS_STRAY : FALLBACK_IS_USUAL;
  return *known & FALLBACK_IS_STRAY;
}

// A font that a plugin defined was chosen on purpose.
static hb_script_t script_of_choice(FontChoice choice) {
  const Font *const font = choice.font;
  return font->is_japanese || font->details->is_defined || font->id == NULL_FONT
             ? HB_SCRIPT_COMMON
             : script_of_letter(choice.character);
}

// Marks follow their letters when they are shaped.
static bool is_passed_over(uint32_t character) {
  return character == SOFT_HYPHEN || character_kind(character) & CHARACTER_MARK;
}

static bool sets_word(Font *font, const FontChoice *word, const FontChoice *end) {
  while (word < end && (is_passed_over(word->character) || font_sets(font, word->character)))
    word++;
  return word == end;
}

static void unify_word(FontChoice *word, const FontChoice *end) {
  const Font *tried = NULL;
  for (const FontChoice *letter = word; letter < end; letter++) {
    Font *const font = letter->font;
    if (font == tried || is_passed_over(letter->character)) continue;
    tried = font;
    if (!sets_word(font, word, end)) continue;
    for (; word < end; word++)
      if (!is_passed_over(word->character)) word->font = font;
    return;
  }
}

void font_unify_words(FontChoice *choices, size_t count) {
  const FontChoice *const limit = choices + count;
  for (FontChoice *word = choices, *end = NULL; word < limit; word = end) {
    end = word + 1;
    const hb_script_t script = script_of_choice(*word);
    if (script == HB_SCRIPT_COMMON) continue;
    while (end < limit && (script_of_choice(*end) == script || is_passed_over(end->character)))
      end++;
    unify_word(word, end);
  }
}
