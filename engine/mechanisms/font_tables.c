#include "engine/mechanisms/font_tables.h"

#include "base/sparse.h"
#include "engine/fonts/definition.h"

#include <stdlib.h>

enum {
  // A list starts with all its partners below this, as an eight-bit font has them. The others join
  // it when they are met, since each pair costs a call to the shaper.
  EIGHT_BITS = 256,
  TFM_CHARACTERS = 0x10000, // the flat table ends here, and the sparse array takes over
};

typedef struct {
  uint32_t right;
  Pair pair;
} Step;

typedef ARRAY(Step) Program;

typedef struct {
  scaled width, height, depth;
  bool has_programs;
  Program programs[PAIR_QUESTIONS]; // a TFM font has only the first
} Record;

typedef struct {
  uint32_t *flat_numbers; // NULL for --font-lookup sparse
  SparseArray numbers;    // of records, from 1
  ARRAY(Record) records;
} FontTable;

struct FontTables {
  Engine *engine;
  bool is_sparse;
  FontTable fonts[FONT_LIMIT];
};

FontTables *font_tables_new(Engine *engine) {
  FontTables *const tables = calloc(1, sizeof *tables);
  if (!tables) return NULL;
  tables->engine = engine;
  tables->is_sparse = engine->options.mechanisms.font_lookup == FONTS_SPARSE;
  return tables;
}

void font_tables_free(FontTables *tables) {
  if (!tables) return;
  for (FontTable *table = tables->fonts; table < tables->fonts + FONT_LIMIT; table++) {
    for (size_t index = 0; index < table->records.count; index++)
      for (PairQuestion question = 0; question < PAIR_QUESTIONS; question++)
        free(table->records.items[index].programs[question].items);
    free(table->records.items);
    free(table->flat_numbers);
    sparse_free(&table->numbers);
  }
  free(tables);
}

// NULL for a font that may change.
NEVER_INLINE Record *add_record(FontTables *tables, GlyphCode code) {
  const Engine *const engine = tables->engine;
  const Font *const font = engine_font(engine, code);
  if (font->id == NULL_FONT || font_describe(font).is_defined) return NULL;
  FontTable *const table = &tables->fonts[font->id];
  const uint32_t character = code_character(code);
  const Character *const metrics = engine_character(engine, code);
  if (!tables->is_sparse && !table->flat_numbers)
    table->flat_numbers = calloc(TFM_CHARACTERS, sizeof *table->flat_numbers);
  if ((!tables->is_sparse && !table->flat_numbers) ||
      !ARRAY_PUSH(
          &table->records,
          (Record){.width = metrics->width, .height = metrics->height, .depth = metrics->depth}))
    pool_out_of_memory(&engine->pool);
  const uint32_t number = (uint32_t)table->records.count;
  if (table->flat_numbers && character < TFM_CHARACTERS)
    table->flat_numbers[character] = number;
  else if (!sparse_set(&table->numbers, character, number))
    pool_out_of_memory(&engine->pool);
  return &table->records.items[number - 1];
}

// The record is good until the next is added.
NEVER_INLINE Record *find_record(FontTables *tables, GlyphCode code) {
  const FontTable *const table = &tables->fonts[code_font(code)];
  const uint32_t character = code_character(code);
  const uint32_t number = table->flat_numbers && character < TFM_CHARACTERS
                              ? table->flat_numbers[character]
                              : sparse_get(&table->numbers, character);
  return LIKELY(number) ? &table->records.items[number - 1] : add_record(tables, code);
}

scaled font_tables_width(FontTables *tables, GlyphCode code) {
  const Record *const record = find_record(tables, code);
  return record ? record->width : engine_character(tables->engine, code)->width;
}

Dimensions font_tables_dimensions(FontTables *tables, GlyphCode code) {
  const Record *const record = find_record(tables, code);
  if (UNLIKELY(!record)) {
    const Character *const metrics = engine_character(tables->engine, code);
    return (Dimensions){metrics->width, metrics->height, metrics->depth};
  }
  if (!tables->is_sparse) return (Dimensions){record->width, record->height, record->depth};
  return (Dimensions){record->width, find_record(tables, code)->height,
                      find_record(tables, code)->depth};
}

static Pair ask_font(const FontTables *tables, GlyphCode left, uint32_t right) {
  return font_pair(engine_font(tables->engine, left), code_character(left), right);
}

static Program *program_of(const FontTables *tables, Record *record, PairQuestion question) {
  return &record->programs[tables->is_sparse ? question : 0];
}

static void add_step(const FontTables *tables, Record *record, PairQuestion question, Step step) {
  const bool has_ligature = step.pair & PAIR_LIGATES, has_kern = pair_kern(step.pair);
  const bool belongs = !tables->is_sparse         ? has_ligature || has_kern
                       : question == ASK_LIGATURE ? has_ligature
                                                  : has_kern;
  if (belongs && !ARRAY_PUSH(program_of(tables, record, question), step))
    pool_out_of_memory(&tables->engine->pool);
}

static bool is_eight_bit_pair(GlyphCode left, uint32_t right) {
  return (code_character(left) | right) < EIGHT_BITS;
}

NEVER_INLINE void start_programs(const FontTables *tables, Record *record, GlyphCode left) {
  record->has_programs = true;
  for (uint32_t right = 0; is_eight_bit_pair(left, right); right++) {
    const Step step = {right, ask_font(tables, left, right)};
    add_step(tables, record, ASK_LIGATURE, step);
    if (tables->is_sparse) add_step(tables, record, ASK_KERN, step);
  }
}

Pair font_tables_pair(FontTables *tables, GlyphCode left, uint32_t right, PairQuestion question) {
  Record *record = find_record(tables, left);
  if (UNLIKELY(!record)) return ask_font(tables, left, right);
  if (UNLIKELY(!record->has_programs)) start_programs(tables, record, left);
  // LuaTeX has so far asked whether the character exists. It asks again whether that has a list,
  // and then for the list.
  if (tables->is_sparse && find_record(tables, left)->programs[question].count)
    record = find_record(tables, left);
  const Program *const program = program_of(tables, record, question);
  for (size_t index = 0; index < program->count; index++)
    if (program->items[index].right == right) return program->items[index].pair;
  if (LIKELY(is_eight_bit_pair(left, right))) return PAIR_KNOWN;
  const Step step = {right, ask_font(tables, left, right)};
  add_step(tables, record, question, step);
  return step.pair;
}

Pair font_tables_whole_pair(FontTables *tables, GlyphCode left, uint32_t right) {
  const Pair pair = font_tables_pair(tables, left, right, ASK_LIGATURE);
  return tables->is_sparse && !(pair & PAIR_LIGATES)
             ? font_tables_pair(tables, left, right, ASK_KERN)
             : pair;
}
