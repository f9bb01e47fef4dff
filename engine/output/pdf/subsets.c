#include "engine/output/pdf/subsets.h"

#include "engine/output/pdf/numbers.h"

#include <stdlib.h>

enum { SHORT_CODE_LIMIT = FIRST_LONG_CODE >> 8 };

static uint32_t code_after(uint32_t code) {
  for (;;) {
    if (++code == SHORT_CODE_LIMIT) code = FIRST_LONG_CODE;
    const uint32_t last = code & 0xFF;
    if (code != SPACE_CODE && last != '(' && last != ')' && last != '\\' && last != '\r')
      return code;
  }
}

static uint64_t hash_of(uint32_t glyph, const uint32_t *text, uint32_t length) {
  return hash_bytes(hash_mix(0, glyph), text, length * sizeof *text);
}

static const CodedGlyph *find(const Subset *subset, uint64_t *key, uint32_t glyph,
                              const uint32_t *text, uint32_t length) {
  for (uint32_t number = 0; (number = map_get(&subset->known, *key)); ++*key) {
    const CodedGlyph *const coded = &subset->glyphs.items[number - 1];
    if (coded->glyph == glyph && coded->letter_count == length &&
        !memcmp(subset->letters.items + coded->first_letter, text, length * sizeof *text))
      return coded;
  }
  return NULL;
}

static bool add(Subset *subset, uint64_t key, CodedGlyph coded, const uint32_t *text) {
  coded.first_letter = (uint32_t)subset->letters.count;
  for (uint32_t index = 0; index < coded.letter_count; index++)
    if (!ARRAY_PUSH(&subset->letters, text[index])) return false;
  return ARRAY_PUSH(&subset->glyphs, coded) &&
         map_set(&subset->known, key, (uint32_t)subset->glyphs.count);
}

static Subset *open_subset(Subsets *subsets, const Face *face) {
  Subset *const older = subsets->newest;
  for (Subset *subset = older; subset; subset = subset->older)
    if (subset->face == face && subset->next_code < CODE_LIMIT) return subset;
  Subset *const subset = malloc(sizeof *subset);
  if (!subset) return NULL;
  *subset = (Subset){
      .face = face, .number = older ? older->number + 1 : 1, .older = older, .next_code = 1};
  subsets->newest = subset;
  const uint32_t space = ' ';
  const CodedGlyph coded = {SPACE_CODE, (uint16_t)face_glyph(face, space), .letter_count = 1};
  return add(subset, hash_of(coded.glyph, &space, 1), coded, &space) ? subset : NULL;
}

Subset *subsets_encode(Subsets *subsets, const Face *face, uint32_t glyph, const uint32_t *text,
                       uint32_t text_length, uint16_t *code) {
  Subset *const subset = open_subset(subsets, face);
  if (!subset) return NULL;
  uint64_t key = hash_of(glyph, text, text_length);
  const CodedGlyph *const known = find(subset, &key, glyph, text, text_length);
  *code = known ? known->code : (uint16_t)subset->next_code;
  if (known) return subset;
  subset->next_code = code_after(subset->next_code);
  const CodedGlyph coded = {*code, (uint16_t)glyph, .letter_count = text_length};
  return add(subset, key, coded, text) ? subset : NULL;
}

int32_t subset_width(const Face *face, uint32_t glyph) {
  return (int32_t)round_to_integer(1000.0 * hb_font_get_glyph_h_advance(face->font, glyph) /
                                   face->units_per_em);
}

void subsets_free(Subsets *subsets) {
  while (subsets->newest) {
    Subset *const subset = subsets->newest;
    subsets->newest = subset->older;
    free(subset->glyphs.items);
    free(subset->letters.items);
    map_free(&subset->known);
    free(subset);
  }
}
