#include "engine/passes/runs/reading.h"

#include "engine/passes/pages/ship.h"
#include "engine/passes/pages/spelling.h"

bool is_run(const Pool *pool, Node node) {
  return pool_layout(pool)->holds_runs && node_type(pool, node) == NODE_RUN;
}

// An ideograph's one piece is made in `room`. Returns the first, and sets *end.
ALWAYS_INLINE const Piece *cell_pieces(const WordStore *store, const Cell *cell, Piece *room,
                                       const Piece **end) {
  if (cell->flags & CELL_IDEOGRAPH) {
    *room = (Piece){cell->word, 0};
    *end = room + 1;
    return room;
  }
  const PieceRange range = word_pieces(store, &store->words.items[cell->word]);
  *end = store->pieces.items + range.end;
  return store->pieces.items + range.first;
}

void ship_run(Pen *pen, const Run *run) {
  Engine *const engine = pen->engine;
  Page *const page = &engine->workspace->page;
  const WordStore *const store = run_store(run);
  const scaled y = scaled_clamp(pen->y);
  // Nothing has read a word's pieces since it was stored, so fetch them all at once.
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++)
    if (!(cell->flags & CELL_IDEOGRAPH))
      __builtin_prefetch(&store->pieces.items[store->words.items[cell->word].header]);
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++) {
    Piece room;
    const Piece *end = NULL;
    const Piece *piece = cell_pieces(store, cell, &room, &end);
    RESERVE_OR_FAIL(engine, &page->glyphs, page->glyphs.count + (size_t)(end - piece) + 1);
    PlacedGlyph *next = page->glyphs.items + page->glyphs.count;
    scaled_sum x = pen->x;
    for (; piece < end; x += piece++->kern) {
      if (UNLIKELY(piece->code == PIECE_KERN)) continue;
      const GlyphCode code = piece->code & ~PIECE_LIGATURE;
      const Character *const metrics = engine_character(engine, code);
      *next++ = placed_glyph(code, metrics, piece->code & PIECE_LIGATURE, x, y);
      x += metrics->width;
    }
    page->glyphs.count = (size_t)(next - page->glyphs.items);
    pen->x = x;
    if (cell->glue)
      advance(pen, MARK_GLUE, set_width(pen, engine->workspace->joints[cell->glue].spec));
  }
}

scaled_sum spell_run(const Engine *engine, const Run *run, Buffer *text) {
  scaled_sum width = 0;
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++) {
    Piece room;
    const Piece *end = NULL;
    for (const Piece *piece = cell_pieces(run_store(run), cell, &room, &end); piece < end;
         width += piece++->kern) {
      if (piece->code == PIECE_KERN) continue;
      const GlyphCode code = piece->code & ~PIECE_LIGATURE;
      spell_glyph(engine, code, piece->code & PIECE_LIGATURE, text);
      width += engine_character(engine, code)->width;
    }
    if (cell->glue == JOINT_SPACE) buffer_append_character(text, ' ');
    width += engine->workspace->joints[cell->glue].spec.width;
  }
  return width;
}
