#include "engine/passes/runs/text_words.h"

#include "base/utf8.h"
#include "engine/passes/runs/reading.h"

static inline bool fits_table(scaled length) {
  return length > -LARGEST_TABLE_LENGTH && length < LARGEST_TABLE_LENGTH;
}

static inline bool is_quote(uint32_t character) {
  return character >= FIRST_QUOTE && character <= LAST_QUOTE;
}

// Returns the letter that stands for the quote's glyph.
static inline uint32_t add_quote(PairTable *table, uint32_t character) {
  const uint32_t opening = character & QUOTE_OPENING_BITS, closing = character & QUOTE_CLOSING_BITS;
  table->pairs[opening * TABLE_ROW + QUOTE_MIDDLE].known = 1;
  table->pairs[QUOTE_MIDDLE * TABLE_ROW + closing].known = 1;
  return opening;
}

void learn_table_pairs(const Engine *engine, PairTable *table, const char *text, size_t length) {
  const Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  const char *const end = text + length;
  for (uint32_t left = ' ', right = 0; text < end; left = right) {
    right = utf8_next(&text);
    if (right >= NO_LETTER && !is_quote(right)) return;
    const Letter *const letter = letter_of(shortcuts, right);
    const Pair pair = shortcuts->pairs[letter_of(shortcuts, left)->slot][letter->slot];
    const scaled kern = pair_kern(pair);
    if (!pair || !fits_table(kern) || !fits_table(letter->width)) continue;
    const uint32_t row = is_quote(left) ? left & QUOTE_CLOSING_BITS : left;
    const uint32_t column = is_quote(right) ? add_quote(table, right) : right;
    if (!table->glyph_bytes[column]) learn_piece(engine, &table->letters[column], letter->code);
    table->glyph_bytes[column] = sizeof(PlacedGlyph);
    table->pairs[row * TABLE_ROW + column] =
        (PairSize){1, letter->width + kern, letter->height, letter->depth};
  }
}

enum { MOST_RUN_BYTES = MOST_RUN_CELLS * (TABLE_WORD_BYTES + 1) };

// `glues` has what stands before each letter. Spaces and the rest of a quote are placed too, only
// to be overwritten, as no branch could predict them.
ALWAYS_INLINE void place_letters(Pen *pen, const PairTable *table, const uint8_t *letters,
                                 const PairPlace *places, const scaled *glues, size_t count) {
  Page *const page = &pen->engine->workspace->page;
  RESERVE_OR_FAIL(pen->engine, &page->glyphs, page->glyphs.count + count + 1);
  PlacedGlyph *next = page->glyphs.items + page->glyphs.count;
  const scaled y = scaled_clamp(pen->y);
  scaled_sum x = pen->x;
  for (size_t index = 0; index < count; index++) {
    const size_t letter = letters[index];
    x += (scaled_sum)pair_at(table, places[index])->width + glues[index];
    place_piece(next, &table->letters[letter], x - table->letters[letter].width, y);
    next = (void *)((char *)next + table->glyph_bytes[letter]);
  }
  page->glyphs.count = (size_t)(next - page->glyphs.items);
  pen->x = x;
}

// Such cells follow each other in the text too, with a space between.
const Cell *ship_text_cells(Pen *pen, const WordStore *store, const Cell *cell, const Cell *last) {
  const GlueSpec space = pen->engine->workspace->joints[JOINT_SPACE].spec;
  const char *const text = cell_text(store, cell);
  if (UNLIKELY(pen->engine->output.outlines)) last = cell + 1;
  scaled glues[MOST_RUN_BYTES + TABLE_WORD_BYTES];
  size_t length = 0;
  Pen glue_pen = *pen; // which nothing else sees, so it stays in registers
  for (;; glues[length++] = (scaled)set_width(&glue_pen, space)) {
    memset(glues + length, 0, TABLE_WORD_BYTES * sizeof *glues);
    length += cell_text_length(cell);
    if (++cell == last || !(cell->flags & CELL_IN_TEXT)) break;
  }
  pen->flex = glue_pen.flex;
  pen->given = glue_pen.given;
  uint8_t letters[1 + MOST_RUN_BYTES + LANE_COUNT];
  PairPlace places[MOST_RUN_BYTES + LANE_COUNT];
  find_pair_places(text, length, letters, places);
  place_letters(pen, store->table, letters + 1, places, glues, length);
  if (cell[-1].glue) advance(pen, MARK_GLUE, set_width(pen, space));
  return cell;
}

scaled spell_text_cell(const WordStore *store, const Cell *cell, Buffer *text) {
  const uint32_t length = cell_text_length(cell);
  uint8_t letters[1 + LANE_COUNT];
  PairPlace places[LANE_COUNT];
  PairSize size;
  find_pair_places(cell_text(store, cell), length, letters, places);
  measure_by_table(store->table, places, length, TABLE_WORD_BYTES, &size);
  buffer_append(text, cell_text(store, cell), length);
  return size.width;
}
