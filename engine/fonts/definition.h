// Fonts as a plugin sees them: defining one from tables, and listing what one holds.
#pragma once

#include "engine/fonts/font_set.h"

typedef struct {
  const char *name;
  const char *path;    // of the file that draws it; NULL for a font that only measures
  uint32_t face_index; // in a collection, from 0
  scaled size;
} FontDefinition;

// An empty font under `id`, which is unused or names an earlier defined font, now replaced; 0
// takes the next id. The caller then sets the Font's parameters and adds its characters.
Font *font_set_define(FontSet *set, uint32_t id, const FontDefinition *definition, Error *error);

// No file has this glyph. It is that of a character which measures well but which a PDF would get
// wrong, as it has commands or its font is distorted.
enum { UNDRAWABLE_GLYPH = UINT16_MAX };

typedef struct {
  scaled width, height, depth;
  int32_t glyph;        // negative: the one that the file maps the character to
  const uint32_t *text; // what it stands for (LuaTeX's tounicode); NULL for itself
  uint32_t text_length;
} CharacterDefinition;

// For a defined font, in any order and at any time, with codes below CHARACTER_LIMIT. A character
// that is defined again loses its kerns and ligatures. Running out of memory fails font_set_check.
void font_define_character(Font *font, uint32_t character, const CharacterDefinition *definition);
void font_define_kern(Font *font, uint32_t left, uint32_t right, scaled kern);
void font_define_ligature(Font *font, uint32_t left, uint32_t right, uint32_t ligature);

typedef struct {
  const char *name;
  const char *path, *postscript_name, *full_name; // NULL when it has no file
  uint32_t face_index, units_per_em;
  bool is_defined, has_cff_outlines;
} FontDescription;

FontDescription font_describe(const Font *font);

// Moves *character on to the next one that the font has, in ascending order; false after the last.
// Start from BEFORE_FIRST_CHARACTER. With font_pair, this lists a character's kerns and ligatures.
#define BEFORE_FIRST_CHARACTER UINT32_MAX
bool font_next_character(Font *font, uint32_t *character);
