#include "engine/fonts/definition.h"

#include "engine/fonts/details.h"

Font *font_set_define(FontSet *set, uint32_t id, const FontDefinition *definition, Error *error) {
  if (!id) id = font_set_next_id(set, false);
  if (!id || id >= FONT_LIMIT) {
    error_set(error, "font ids end at %d", FONT_LIMIT - 1);
    return NULL;
  }
  Font *const replaced = set->fonts[id]->id ? set->fonts[id] : NULL;
  if (replaced && !replaced->details->is_defined) {
    error_set(error, "font %u is in use and cannot be defined again", id);
    return NULL;
  }
  Face *const face =
      definition->path ? font_set_face(set, definition->path, definition->face_index, error) : NULL;
  if (definition->path && !face) return NULL;
  Font *const font = font_new(set, id, definition->name, face, definition->size);
  if (!font) {
    error_out_of_memory(error);
    return NULL;
  }
  font->details->is_defined = true;
  // The builder or a PDF may still refer to the old one.
  font->details->replaced = replaced;
  return font;
}

// A character that is the left one of any pair also has an entry with this on its right.
#define ANY_CHARACTER UINT32_MAX

static void store_pair(Font *font, uint32_t left, uint32_t right, Pair pair) {
  if (!map_set(&font->details->pairs, pair_key(left, right), (uint32_t)pair) ||
      !map_set(&font->details->pairs, pair_key(left, ANY_CHARACTER), PAIR_KNOWN))
    font_set_out_of_memory(font->details->set);
  font->pairs[font_character(font, left)->slot][font_character(font, right)->slot] = 0;
}

static void forget_pairs(Font *font, uint32_t left) {
  struct FontDetails *const details = font->details;
  if (!map_get(&details->pairs, pair_key(left, ANY_CHARACTER))) return;
  for (uint32_t right = BEFORE_FIRST_CHARACTER; font_next_character(font, &right);)
    if (map_get(&details->pairs, pair_key(left, right))) store_pair(font, left, right, PAIR_KNOWN);
}

void font_define_character(Font *font, uint32_t character, const CharacterDefinition *definition) {
  Character *const record = font_character_record(font, character);
  if (!record) return;
  if (record->flags & CHARACTER_EXISTS) forget_pairs(font, character);
  const Face *const face = font->details->face;
  uint32_t glyph = (uint32_t)definition->glyph;
  if (definition->glyph < 0) glyph = face ? face_glyph(face, character) : character;
  if (face && glyph >= face->glyph_count && glyph != UNDRAWABLE_GLYPH) glyph = 0;
  // Shaping is the plugin's business, and it gives its own meaning to marks.
  const bool is_plain = character_kind(character) & (CHARACTER_PLAIN | CHARACTER_COMPLEX);
  *record =
      (Character){.width = definition->width,
                  .height = definition->height,
                  .depth = definition->depth,
                  .glyph = (uint16_t)glyph,
                  .slot = record->slot,
                  .flags = CHARACTER_LOADED | CHARACTER_EXISTS | (is_plain ? CHARACTER_PLAIN : 0)};
  // Characters come in any order, and the slots are too few for all.
  if (!record->slot &&
      (character < 0x80 || (character >= 0xC0 && character < 0x100) ||
       (character >= 0x2010 && character < 0x2028) || (character >= 0xFB00 && character <= 0xFB06)))
    record->slot = font_take_slot(font);
  if (definition->text && (definition->text_length != 1 || definition->text[0] != character))
    font_set_spelling(font, character, definition->text, definition->text_length);
}

void font_define_kern(Font *font, uint32_t left, uint32_t right, scaled kern) {
  const Pair before = (Pair)map_get(&font->details->pairs, pair_key(left, right));
  store_pair(font, left, right, pair_make(kern, before & PAIR_LIGATES));
}

void font_define_ligature(Font *font, uint32_t left, uint32_t right, uint32_t ligature) {
  if (!ligature) return;
  const Pair before = (Pair)map_get(&font->details->pairs, pair_key(left, right));
  if (map_set(&font->details->ligatures, pair_key(left, right), ligature))
    store_pair(font, left, right, pair_make(pair_kern(before), true));
  else
    font_set_out_of_memory(font->details->set);
}

FontDescription font_describe(const Font *font) {
  const Face *const face = font->details->face;
  FontDescription description = {.name = font->details->name,
                                 .is_defined = font->details->is_defined};
  if (!face) return description;
  description.path = face->path;
  description.postscript_name = face->postscript_name;
  description.full_name = face->full_name;
  description.face_index = face->index;
  description.units_per_em = face->units_per_em;
  description.has_cff_outlines = face->has_cff_outlines;
  return description;
}

bool font_next_character(Font *font, uint32_t *character) {
  struct FontDetails *const details = font->details;
  if (details->face && !details->is_defined) {
    while (hb_set_next(face_characters(details->face), character))
      if (!character_is_made(*character) &&
          font_character(font, *character)->flags & CHARACTER_EXISTS)
        return true;
    return false;
  }
  while (++*character < CHARACTER_LIMIT) {
    if (!font_has_page(font, *character))
      *character |= CHARACTER_PAGE - 1;
    else if (font_character(font, *character)->flags & CHARACTER_EXISTS)
      return true;
  }
  return false;
}
