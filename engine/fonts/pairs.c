// A font's ligatures and kerns.
#include "engine/fonts/details.h"
#include "engine/fonts/face_pairs.h"

enum { LONGEST_LIGATURE = 16 };

typedef struct {
  uint32_t letters[LONGEST_LIGATURE];
  uint32_t count;
} Spelling;

// False when it would be too long.
static bool append_spelling(const Font *font, uint32_t character, Spelling *spelling) {
  uint32_t length = 0;
  const uint32_t *const letters = font_spelling(font, character, &length);
  if (!letters) length = 1;
  if (spelling->count + length > LONGEST_LIGATURE) return false;
  memcpy(spelling->letters + spelling->count, letters ? letters : &character,
         length * sizeof character);
  spelling->count += length;
  return true;
}

static bool spell_pair(const Font *font, uint32_t left, uint32_t right, Spelling *spelling) {
  spelling->count = 0;
  return append_spelling(font, left, spelling) && append_spelling(font, right, spelling);
}

// Whether it was spelt out from the start. Another character gets a spelling only once some pair
// has made it, and no result may depend on that.
static bool is_always_spelt(uint32_t character) {
  return character_is_made(character) || (character >= 0xFB00 && character <= 0xFB06);
}

static hb_script_t script_of(const Font *font, uint32_t character) {
  uint32_t length = 0;
  const uint32_t *const letters =
      character_is_made(character) ? font_spelling(font, character, &length) : NULL;
  if (length) character = letters[0];
  return hb_unicode_script(hb_unicode_funcs_get_default(), character);
}

static hb_script_t script_of_pair(const Font *font, uint32_t left, uint32_t right) {
  hb_script_t script = script_of(font, left);
  if (script == HB_SCRIPT_COMMON) script = script_of(font, right);
  return script == HB_SCRIPT_COMMON ? HB_SCRIPT_LATIN : script;
}

// A font joins f, f and i at once, or ff and i: both are tried.
static uint32_t ligature_glyph(Font *font, PairSource *source, uint32_t left, uint32_t right,
                               const Spelling *spelling) {
  uint32_t glyphs[LONGEST_LIGATURE] = {font_character(font, left)->glyph,
                                       font_character(font, right)->glyph};
  const hb_script_t script = script_of_pair(font, left, right);
  const uint32_t joined = pair_source_ligature(source, script, glyphs, 2);
  uint32_t count = 0;
  if (joined || !is_always_spelt(left) || !font_spelling(font, left, &count)) return joined;
  glyphs[count] = glyphs[1];
  for (uint32_t index = 0; index < count; index++)
    glyphs[index] = face_glyph(font->details->face, spelling->letters[index]);
  return pair_source_ligature(source, script, glyphs, count + 1);
}

static uint32_t read_ligature(Font *font, PairSource *source, uint32_t left, uint32_t right) {
  Spelling spelling;
  if (!pair_source_may_ligate(source, font_character(font, left)->glyph) ||
      !pair_source_may_ligate(source, font_character(font, right)->glyph) ||
      !spell_pair(font, left, right, &spelling))
    return 0;
  const uint32_t glyph = ligature_glyph(font, source, left, right, &spelling);
  if (!glyph) return 0;
  Face *const face = font->details->face;
  const uint32_t mapped = face_character(face, glyph);
  if (mapped && font_character(font, mapped)->flags & CHARACTER_PLAIN) {
    font_set_spelling(font, mapped, spelling.letters, spelling.count);
    return mapped;
  }
  const MadeGlyph made = {.glyph = glyph,
                          .advance =
                              font_scale(font, hb_font_get_glyph_h_advance(face->font, glyph)),
                          .text = spelling.letters,
                          .text_length = spelling.count};
  return font_make_character(font, &made, true);
}

// Shaped glyphs carry their own kerning, and the rest of these are left to the shaper.
static bool takes_pairs(Font *font, uint32_t character) {
  const uint8_t flags = font_character(font, character)->flags;
  if (character_is_made(character)) return flags & CHARACTER_PLAIN;
  return (flags & (CHARACTER_EXISTS | CHARACTER_COMPLEX | CHARACTER_INVISIBLE)) == CHARACTER_EXISTS;
}

static Pair read_pair(Font *font, uint32_t left, uint32_t right) {
  struct FontDetails *const details = font->details;
  PairSource *const source = face_pair_source(details->face);
  const uint32_t ligature = source ? read_ligature(font, source, left, right) : 0;
  if (!source || (ligature && !map_set(&details->ligatures, pair_key(left, right), ligature))) {
    font_set_out_of_memory(details->set);
    return PAIR_KNOWN;
  }
  const hb_script_t script = script_of_pair(font, left, right);
  const uint32_t first = font_character(font, left)->glyph;
  const uint32_t second = font_character(font, right)->glyph;
  int32_t kern = 0;
  if (!pair_source_read_kern(source, script, first, second, &kern))
    kern = pair_source_shape_kern(source, script, first, second);
  return pair_make(font_scale(font, kern), ligature);
}

// A ligature that a plugin defined with no text of its own stands for its parts.
static Pair defined_pair(Font *font, uint32_t left, uint32_t right, Pair pair) {
  Spelling spelling;
  if (pair & PAIR_LIGATES && spell_pair(font, left, right, &spelling))
    font_set_spelling(font, font_ligature(font, left, right), spelling.letters, spelling.count);
  return pair | PAIR_KNOWN;
}

Pair font_load_pair(Font *font, uint32_t left, uint32_t right) {
  LOCK_THIS_BLOCK(font->details->set);
  struct FontDetails *const details = font->details;
  const uint8_t row = font_character(font, left)->slot, column = font_character(font, right)->slot;
  Pair pair = (Pair)map_get(&details->pairs, pair_key(left, right));
  if (details->is_defined) {
    pair = defined_pair(font, left, right, pair);
  } else if (font->is_japanese || !takes_pairs(font, left) || !takes_pairs(font, right)) {
    pair = PAIR_KNOWN;
  } else if (!pair) {
    pair = read_pair(font, left, right);
    if (!(row && column) && !map_set(&details->pairs, pair_key(left, right), (uint32_t)pair))
      font_set_out_of_memory(details->set);
  }
  if (row && column) __atomic_store_n(&font->pairs[row][column], pair, __ATOMIC_RELEASE);
  return pair;
}

uint32_t font_ligature(Font *font, uint32_t left, uint32_t right) {
  LOCK_THIS_BLOCK(font->details->set);
  return map_get(&font->details->ligatures, pair_key(left, right));
}
