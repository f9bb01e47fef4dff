// A font at one size: metrics, ligatures and kerns, each read from the file when first needed.
#pragma once

#include "base/compiler.h"
#include "base/scaled.h"

#include <stdbool.h>
#include <stddef.h>

// A made character is a glyph that Unicode does not name: an unmapped ligature, or a shaped glyph
// together with its text, advance and offsets. Plugins expect every glyph to have a code point, and
// texts use the private ones, so their codes are those of Unicode's empty planes, 4 to 13.
enum { FIRST_MADE_CHARACTER = 0x40000, MADE_CHARACTER_LIMIT = 0xE0000, UNICODE_LIMIT = 0x110000 };
enum { CHARACTER_LIMIT = 0x200000, FONT_LIMIT = 1024 };

// A plugin's own font may have such glyphs beyond Unicode.
ALWAYS_INLINE bool character_is_made(uint32_t character) {
  return UNLIKELY(character >= FIRST_MADE_CHARACTER) &&
         (character < MADE_CHARACTER_LIMIT || character >= UNICODE_LIMIT);
}

enum {
  CHARACTER_LOADED = 1,
  CHARACTER_EXISTS = 2,
  // Exists and needs nothing but the pair tables (in a Japanese font, the spacing rules): it is
  // no space, hyphen, soft hyphen, mark, invisible character or letter of a complex script.
  CHARACTER_PLAIN = 4,
  CHARACTER_COMPLEX = 8,    // pair tables cannot shape it
  CHARACTER_OFFSET = 16,    // drawn away from its origin: see font_offset
  CHARACTER_MARK = 32,      // belongs to the character before it: an accent, a selector or a joiner
  CHARACTER_INVISIBLE = 64, // has no width and no ink
  // A Greek letter that the font has only as a symbol for formulas. Text takes it from a fallback.
  CHARACTER_SYMBOL = 128,
};

typedef struct {
  scaled width, height, depth;
  uint16_t glyph;
  uint8_t slot; // its row and column in `pairs`, or 0; in a Japanese font, its japanese_rule
  uint8_t flags;
} Character;

// A kern times PAIR_KERN_UNIT, plus flags.
typedef int32_t Pair;
enum { PAIR_KNOWN = 1, PAIR_LIGATES = 2, PAIR_KERN_UNIT = 4 };

enum { CHARACTER_PAGE = 256, PAIR_SLOTS = 256 };

typedef struct {
  uint32_t id;
  // Holds only CJK characters and Japanese quotes and dashes, in upTeX's metrics, with no pairs.
  bool is_japanese;
  int32_t hyphen_character; // negative: words in this font are not hyphenated
  scaled size, space, space_stretch, space_shrink, x_height, quad, extra_space, slant;
  uint64_t identity;         // of its file and size, for digests: ids follow the order of loading
  Pair (*pairs)[PAIR_SLOTS]; // row and column 0 stay unknown
  struct FontDetails *details;
  Character *pages[CHARACTER_LIMIT / CHARACTER_PAGE]; // never NULL: unloaded pages share zeros
} Font;

// Neither fails: running out of memory gives an empty result and fails font_set_check.
const Character *font_load_character(Font *font, uint32_t character);
Pair font_load_pair(Font *font, uint32_t left, uint32_t right);

// `character` is below CHARACTER_LIMIT. The result stays where it is for the font's life.
ALWAYS_INLINE const Character *font_character(Font *font, uint32_t character) {
  const Character *const known =
      __atomic_load_n(&font->pages[character / CHARACTER_PAGE], __ATOMIC_ACQUIRE) +
      character % CHARACTER_PAGE;
  return LIKELY(__atomic_load_n(&known->flags, __ATOMIC_ACQUIRE))
             ? known
             : font_load_character(font, character);
}

// For a font that is not Japanese, with the slots of the two characters.
ALWAYS_INLINE Pair font_slot_pair(Font *font, uint32_t left, uint8_t left_slot, uint32_t right,
                                  uint8_t right_slot) {
  const Pair known = __atomic_load_n(&font->pairs[left_slot][right_slot], __ATOMIC_ACQUIRE);
  return LIKELY(known) ? known : font_load_pair(font, left, right);
}

ALWAYS_INLINE Pair font_pair(Font *font, uint32_t left, uint32_t right) {
  if (font->is_japanese) return PAIR_KNOWN;
  return font_slot_pair(font, left, font_character(font, left)->slot, right,
                        font_character(font, right)->slot);
}

// The kern that applies when the two are not joined into their ligature.
ALWAYS_INLINE scaled pair_kern(Pair pair) {
  return pair >> 2;
}

// The ligature of a pair that has PAIR_LIGATES.
uint32_t font_ligature(Font *font, uint32_t left, uint32_t right);

// The text that a ligature or a made character stands for, which may be empty; else NULL.
const uint32_t *font_spelling(const Font *font, uint32_t character, uint32_t *length);

// Where a character with CHARACTER_OFFSET is drawn: to the right of its origin, and above it.
void font_offset(const Font *font, uint32_t character, scaled *x, scaled *y);

// Whether it has CHARACTER_PLAIN in any font that has it.
bool character_is_plain(uint32_t character);
