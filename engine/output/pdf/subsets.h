// The fonts of a PDF. Each gives a code to every pairing of a glyph with a text that is drawn, so
// that text can be copied even where one glyph stands for several things. The first codes take one
// byte, which keeps pages short and lets the word spacing operator act on code 32.
#pragma once

#include "base/map.h"
#include "engine/fonts/face.h"
#include "engine/output/pdf/objects.h"

enum { SPACE_CODE = ' ', FIRST_LONG_CODE = 0x8000, CODE_LIMIT = 0x10000 };

typedef struct {
  uint16_t code, glyph;
  uint32_t first_letter, letter_count;
} CodedGlyph;

typedef struct Subset {
  const Face *face;
  uint32_t number; // in its resource name
  struct Subset *older;
  uint32_t next_code;
  ARRAY(CodedGlyph) glyphs; // the first is the space
  ARRAY(uint32_t) letters;
  Map known; // numbers of `glyphs` from 1, by hash
} Subset;

typedef struct {
  Subset *newest;
} Subsets;

// Finds or adds a code, in a new subset if the face's last is full. The code holds no byte that a
// string would have to escape. NULL when memory runs out.
Subset *subsets_encode(Subsets *subsets, const Face *face, uint32_t glyph, const uint32_t *text,
                       uint32_t text_length, uint16_t *code);
void subsets_free(Subsets *subsets);

// A glyph's width as the PDF states it, in thousandths of an em.
int32_t subset_width(const Face *face, uint32_t glyph);

// Writes the font and all that it refers to.
bool subset_embed(const Subset *subset, PdfFile *file, ObjectNumber number, Error *error);
