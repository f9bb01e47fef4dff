// One face of an OpenType file, in its own units. Fonts of any size share it.
#pragma once

#include "base/error.h"

#include <hb.h>
#include <stdint.h>

typedef struct Face {
  char *path;
  uint32_t index; // in a collection
  char postscript_name[64], full_name[128];
  uint32_t units_per_em, glyph_count;
  uint64_t identity; // the same wherever the file is installed
  bool has_cff_outlines;
  hb_blob_t *file;
  hb_face_t *tables;
  hb_font_t *font;
  hb_set_t *characters;           // listed on first use
  struct PairSource *pair_source; // made for the first pair
  struct Face *next;
} Face;

Face *face_open(const char *path, uint32_t index, Error *error);
void face_free(Face *face);

// 0 when the face lacks the character.
uint32_t face_glyph(const Face *face, uint32_t character);

const hb_set_t *face_characters(Face *face);

// The lowest code point outside the private use areas that maps to `glyph`, or 0.
uint32_t face_character(Face *face, uint32_t glyph);
