// Reads characters from a font's file, and makes those that Unicode does not name.
#include "engine/fonts/details.h"
#include "engine/japanese/rules.h"

#include <hb-ot.h>
#include <utf8proc.h>

enum { SOFT_HYPHEN = 0xAD, LONGEST_DECOMPOSITION = 4 };

// The Japanese rules count these among the ideographs, so a plugin that reads them does too.
enum { FIRST_MADE_JAPANESE = 0xD0000 };

// upTeX's box for every Japanese character, in ems.
static const double japanese_height = 0.88, japanese_depth = 0.12;

static const Character absent = {.flags = CHARACTER_LOADED};

// Blocks whose letters join, reorder, stack or run from right to left.
static const struct {
  uint32_t first, last;
} complex_blocks[] = {
    {0x0590, 0x109F},   {0x1100, 0x11FF},   {0x1700, 0x18AF},   {0x1900, 0x1CFF},
    {0xA800, 0xAAFF},   {0xABC0, 0xABFF},   {0xD7B0, 0xD7FF},   {0xFB1D, 0xFDFF},
    {0xFE70, 0xFEFC},   {0x10800, 0x11FFF}, {0x16F00, 0x16F9F}, {0x1E800, 0x1EFFF},
    {0x1F1E6, 0x1F1FF}, {0x1F3FB, 0x1F3FF},
};

bool character_is_of_complex_script(uint32_t character) {
  for (size_t index = 0; index < COUNT_OF(complex_blocks); index++)
    if (character <= complex_blocks[index].last) return character >= complex_blocks[index].first;
  return false;
}

bool character_is_greek(uint32_t character) {
  return character >= 0x386 && character <= 0x3D7;
}

uint8_t character_kind(uint32_t character) {
  if (character < 0x7F) return character > ' ' && character != '-' ? CHARACTER_PLAIN : 0;
  if (character_is_made(character)) return CHARACTER_PLAIN;
  if (character == 0x200C || character == 0x200D || is_variation_selector(character))
    return CHARACTER_COMPLEX | CHARACTER_MARK | CHARACTER_INVISIBLE;
  const utf8proc_property_t *const property = utf8proc_get_property((int32_t)character);
  switch (property->category) {
  case UTF8PROC_CATEGORY_MN:
  case UTF8PROC_CATEGORY_MC:
  case UTF8PROC_CATEGORY_ME: return CHARACTER_COMPLEX | CHARACTER_MARK;
  case UTF8PROC_CATEGORY_ZS: return 0;
  case UTF8PROC_CATEGORY_ZL:
  case UTF8PROC_CATEGORY_ZP:
  case UTF8PROC_CATEGORY_CC: return CHARACTER_INVISIBLE;
  case UTF8PROC_CATEGORY_CF:
    if (character == SOFT_HYPHEN) return 0;
    if (property->ignorable) return CHARACTER_INVISIBLE;
    break;
  default: break;
  }
  return character_is_of_complex_script(character) ? CHARACTER_COMPLEX : CHARACTER_PLAIN;
}

bool character_is_plain(uint32_t character) {
  return character_kind(character) == CHARACTER_PLAIN;
}

bool character_is_right_to_left(uint32_t character) {
  enum { FIRST_HEBREW = 0x590 };
  if (character < FIRST_HEBREW) return false;
  const int class = utf8proc_get_property((int32_t)character)->bidi_class;
  return class == UTF8PROC_BIDI_CLASS_R || class == UTF8PROC_BIDI_CLASS_AL ||
         class == UTF8PROC_BIDI_CLASS_RLE || class == UTF8PROC_BIDI_CLASS_RLO ||
         class == UTF8PROC_BIDI_CLASS_RLI;
}

static void read_metrics(const Font *font, uint32_t glyph, Character *record) {
  hb_font_t *const source = font->details->face->font;
  hb_glyph_extents_t ink = {0};
  hb_font_get_glyph_extents(source, glyph, &ink);
  const int32_t top = ink.y_bearing, bottom = ink.y_bearing + ink.height;
  record->glyph = (uint16_t)glyph;
  record->width = font_scale(font, hb_font_get_glyph_h_advance(source, glyph));
  record->height = font_scale(font, top > 0 ? top : 0);
  record->depth = font_scale(font, bottom < 0 ? -bottom : 0);
}

// The Latin ligatures have their spelling whether they were typed or made.
static void spell_latin_ligature(Font *font, uint32_t character) {
  if (character < 0xFB00 || character > 0xFB06) return;
  int32_t letters[LONGEST_DECOMPOSITION];
  const utf8proc_ssize_t count = utf8proc_decompose_char(
      (int32_t)character, letters, COUNT_OF(letters), UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, NULL);
  font_set_spelling(font, character, (const uint32_t *)letters, (uint32_t)count);
}

static void load_western(Font *font, uint32_t character, Character *record) {
  const Face *const face = font->details->face;
  const uint8_t kind = character_kind(character);
  if (character_is_right_to_left(character)) font->details->set->has_right_to_left = true;
  if (kind & CHARACTER_INVISIBLE) {
    record->glyph = (uint16_t)face_glyph(face, ' ');
    record->flags |= CHARACTER_EXISTS | kind;
    return;
  }
  const uint32_t glyph = japanese_is_cjk(character) ? 0 : face_glyph(face, character);
  record->flags |= kind & CHARACTER_MARK;
  if (!glyph) return;
  read_metrics(font, glyph, record);
  record->slot = font_take_slot(font);
  const bool is_symbol = character_is_greek(character) && !face_glyph(face, GREEK_TEXT_LETTER);
  record->flags |= CHARACTER_EXISTS | (is_symbol ? CHARACTER_SYMBOL : kind);
  spell_latin_ligature(font, character);
}

// How far right a glyph is drawn so that its ink lies in `width`, all in font units. Japanese
// fonts keep a mark's ink in the half that the rules expect; Chinese ones may centre it.
static int32_t ink_offset(const Face *face, uint32_t glyph, uint8_t rule) {
  const int32_t em = (int32_t)face->units_per_em;
  const int32_t width = em * (int32_t)japanese_width(rule) / 4;
  const int32_t advance = hb_font_get_glyph_h_advance(face->font, glyph);
  if (width == em) return (em - advance) / 2;
  const int32_t offset = (width - advance) * (int32_t)japanese_ink_shift(rule) / 2;
  const int32_t tolerance = em / 20;
  hb_glyph_extents_t ink = {0};
  hb_font_get_glyph_extents(face->font, glyph, &ink);
  const int32_t left = ink.x_bearing + offset;
  if (left >= -tolerance && left + ink.width <= width + tolerance) return offset;
  return (width - ink.width) / 2 - ink.x_bearing;
}

static void load_japanese(Font *font, uint32_t character, Character *record) {
  const uint8_t rule = japanese_rule(character);
  if (!japanese_is_cjk(character) && !japanese_is_shared(character)) return;
  const Face *const face = font->details->face;
  // Even a character that the face lacks takes its place in the line.
  record->glyph = (uint16_t)face_glyph(face, character);
  record->slot = rule;
  record->width = (scaled)((scaled_sum)font->size * japanese_width(rule) / 4);
  record->height = font_scale(font, japanese_height * face->units_per_em);
  record->depth = font_scale(font, japanese_depth * face->units_per_em);
  if (!record->glyph) return;
  const bool is_mark =
      character >= 0x302A && character <= 0x309A && character_kind(character) & CHARACTER_MARK;
  record->flags |=
      CHARACTER_EXISTS | (is_mark ? CHARACTER_COMPLEX | CHARACTER_MARK : CHARACTER_PLAIN);
  if (is_mark) record->width = 0;
  int32_t offset = rule ? ink_offset(face, record->glyph, rule) : 0;
  if (is_mark) offset = -hb_font_get_glyph_h_advance(face->font, record->glyph);
  CharacterExtras *const extras = offset ? font_extras(font, character) : NULL;
  if (!extras) return;
  extras->x_offset = font_scale(font, offset);
  record->flags |= CHARACTER_OFFSET;
}

const Character *font_load_character(Font *font, uint32_t character) {
  LOCK_THIS_BLOCK(font->details->set);
  Character *const record = font_character_record(font, character);
  if (!record) return &absent;
  if (record->flags) return record;
  Character loaded = absent;
  if (font->details->face && !font->details->is_defined && !character_is_made(character))
    (font->is_japanese ? load_japanese : load_western)(font, character, &loaded);
  // The flags go last: they tell a thread without the lock that the rest is there.
  memcpy(record, &loaded, offsetof(Character, flags));
  __atomic_store_n(&record->flags, loaded.flags, __ATOMIC_RELEASE);
  return record;
}

void font_read_parameters(Font *font) {
  const Face *const face = font->details->face;
  const uint32_t glyph = face_glyph(face, ' ');
  const double space =
      glyph ? hb_font_get_glyph_h_advance(face->font, glyph) : face->units_per_em / 2.0;
  font->quad = font->size;
  font->space = font_scale(font, space);
  font->space_stretch = font_scale(font, space / 2);
  font->space_shrink = font->extra_space = font_scale(font, space / 3);
  hb_position_t x_height = 0;
  font->x_height = hb_ot_metrics_get_position(face->font, HB_OT_METRICS_TAG_X_HEIGHT, &x_height)
                       ? font_scale(font, x_height)
                       : font_character(font, 'x')->height;
}

static bool is_made_from(Font *font, uint32_t character, const MadeGlyph *made, uint8_t flags) {
  const Character *const record = font_character(font, character);
  const CharacterExtras *const extras = font_extras(font, character);
  return extras && record->glyph == made->glyph && record->width == made->advance &&
         record->flags == flags && extras->x_offset == made->x_offset &&
         extras->y_offset == made->y_offset && extras->spelling_length == made->text_length &&
         (!made->text_length ||
          !memcmp(extras->spelling, made->text, made->text_length * sizeof *made->text));
}

static uint32_t add_made(Font *font, uint64_t key, const MadeGlyph *made, uint8_t flags) {
  struct FontDetails *const details = font->details;
  const uint32_t character =
      (font->is_japanese ? FIRST_MADE_JAPANESE : FIRST_MADE_CHARACTER) + details->made_count;
  if (character == (font->is_japanese ? MADE_CHARACTER_LIMIT : FIRST_MADE_JAPANESE)) {
    Error error;
    error_set(&error, "shaping gave more than %u different glyph forms in the font %s",
              details->made_count, details->name);
    font_set_fail(details->set, &error);
    return 0;
  }
  Character *const record = font_character_record(font, character);
  CharacterExtras *const extras = font_extras(font, character);
  if (!record || !extras || !map_set(&details->made, key, character)) {
    font_set_out_of_memory(details->set);
    return 0;
  }
  details->made_count++;
  read_metrics(font, made->glyph, record);
  record->width = made->advance;
  record->flags = flags;
  extras->x_offset = made->x_offset;
  extras->y_offset = made->y_offset;
  if (font->is_japanese) {
    record->height = font_scale(font, japanese_height * details->face->units_per_em);
    record->depth = font_scale(font, japanese_depth * details->face->units_per_em);
  } else if (flags & CHARACTER_PLAIN) {
    record->slot = font_take_slot(font);
  }
  font_set_spelling(font, character, made->text, made->text_length);
  return character;
}

uint32_t font_make_character(Font *font, const MadeGlyph *made, bool is_ligature) {
  LOCK_THIS_BLOCK(font->details->set);
  const uint8_t flags = CHARACTER_LOADED | CHARACTER_EXISTS | (is_ligature ? CHARACTER_PLAIN : 0) |
                        (made->x_offset || made->y_offset ? CHARACTER_OFFSET : 0);
  uint64_t key = hash_mix(pair_key(made->glyph, flags), (uint32_t)made->advance);
  key = hash_mix(key, pair_key((uint32_t)made->x_offset, (uint32_t)made->y_offset));
  for (key = hash_bytes(key, made->text, made->text_length * sizeof *made->text);; key++) {
    const uint32_t known = map_get(&font->details->made, key);
    if (!known) return add_made(font, key, made, flags);
    if (font->details->set->details->failed || is_made_from(font, known, made, flags)) return known;
  }
}
