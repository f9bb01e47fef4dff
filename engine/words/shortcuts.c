#include "engine/words/shortcuts.h"

#include "engine/fonts/definition.h"
#include "engine/fonts/word_fonts.h"
#include "engine/mechanisms/font_tables.h"

void shortcuts_start(const Engine *engine, Shortcuts *shortcuts) {
  shortcuts->letters[' '] = (Letter){.code = code_of(NULL_FONT, ' '), .slot = SPACE_SLOT};
  shortcuts->slots_used = SPACE_SLOT + 1;
  learn_tag(engine, shortcuts, 0); // or the empty entry would pass for this tag's
}

bool learn_letter(const Engine *engine, Shortcuts *shortcuts, uint32_t character) {
  if (letter_of(shortcuts, character)->code) return true;
  if (character >= LETTER_LIMIT || !character_is_plain(character)) return false;
  Font *const font =
      font_set_choose(engine->fonts, engine->fonts->fonts[MAIN_FONT], character, false);
  const Character *const metrics = font_character(font, character);
  if (font->is_japanese || !(metrics->flags & CHARACTER_PLAIN) ||
      font_set_is_stray(engine->fonts, (FontChoice){character, font}))
    return false;
  shortcuts->letters[character] =
      (Letter){code_of(font->id, character), metrics->width, metrics->height, metrics->depth,
               shortcuts->slots_used < PAIR_SLOTS ? shortcuts->slots_used++ : 0};
  // A fresh page that is read before it is written takes two faults.
  shortcuts->pairs[shortcuts->letters[character].slot][0] = 0;
  return true;
}

Pair learn_pair(const Engine *engine, Shortcuts *shortcuts, const Letter *left, uint32_t right) {
  if (!learn_letter(engine, shortcuts, right)) return 0;
  const Letter *const letter = letter_of(shortcuts, right);
  const Pair pair = right == ' ' ? PAIR_KNOWN : engine_pair(engine, left->code, letter->code);
  if (pair & PAIR_LIGATES) return 0;
  if (left->slot && letter->slot && !engine->font_tables)
    shortcuts->pairs[left->slot][letter->slot] = pair;
  return pair;
}

const TagFacts *learn_tag(const Engine *engine, Shortcuts *shortcuts, uint32_t tag) {
  TagFacts *const facts = &shortcuts->facts[(uint16_t)tag];
  const bool is_kern = tag == tag_of(NODE_KERN, KERN_FONT);
  *facts = (TagFacts){.tag = tag, .kern_mask = is_kern ? UINT32_MAX : 0, .stops = !is_kern};
  if (!tag_has_code(tag)) return facts;
  const GlyphCode code = tag_code(tag);
  Font *const font = engine_font(engine, code);
  if (font->id == NULL_FONT || font_describe(font).is_defined) return facts;
  const Character *const metrics = engine_character(engine, code);
  *facts = (TagFacts){
      .tag = tag, .height = metrics->height, .depth = metrics->depth, .width = metrics->width};
  const uint32_t character = code_character(code);
  if (font->is_japanese)
    facts->slot = SPACE_SLOT; // it pairs with nothing either
  else if (metrics->flags & CHARACTER_PLAIN && learn_letter(engine, shortcuts, character) &&
           letter_of(shortcuts, character)->code == code)
    facts->slot = letter_of(shortcuts, character)->slot;
  return facts;
}
