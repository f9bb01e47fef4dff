// Fonts as the real engines keep them: --font-lookup tfm and sparse. A character's number leads to
// its record, and its kerns and ligatures are lists that are searched from the start.
//
//   tfm     The numbers are a flat table, one look-up gives all three dimensions, and one program
//           has both kerns and ligatures.
//   sparse  The numbers are a sparse array, which each question consults anew. Kerns and ligatures
//           have a list each.
//
// A record is copied from the font on first use. A font that a plugin defined may change at any
// time, so it is asked directly. All of this fails through pool_fail.
#pragma once

#include "engine/state.h"

typedef enum { ASK_LIGATURE, ASK_KERN, PAIR_QUESTIONS } PairQuestion;

typedef struct FontTables FontTables;

// NULL when memory runs out.
FontTables *font_tables_new(Engine *engine);
void font_tables_free(FontTables *tables);

scaled font_tables_width(FontTables *tables, GlyphCode code);
Dimensions font_tables_dimensions(FontTables *tables, GlyphCode code);
// As font_pair, but only the part that is asked for can be relied on.
Pair font_tables_pair(FontTables *tables, GlyphCode left, uint32_t right, PairQuestion question);
// Both parts.
Pair font_tables_whole_pair(FontTables *tables, GlyphCode left, uint32_t right);

// What the fonts say of two neighbours, under any --font-lookup.
ALWAYS_INLINE Pair engine_pair(const Engine *engine, GlyphCode left, GlyphCode right) {
  if (code_font(left) != code_font(right)) return PAIR_KNOWN;
  return engine->font_tables
             ? font_tables_whole_pair(engine->font_tables, left, code_character(right))
             : font_pair(engine_font(engine, left), code_character(left), code_character(right));
}
