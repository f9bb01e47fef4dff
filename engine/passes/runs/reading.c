#include "engine/passes/runs/reading.h"

#include "engine/passes/pages/ship.h"
#include "engine/passes/pages/spelling.h"
#include "engine/passes/words/maker.h"

bool is_run(const Pool *pool, Node node) {
  return pool_layout(pool)->holds_runs && node_type(pool, node) == NODE_RUN;
}

// An ideograph's one piece is made in `room`. Returns the first, and sets *end.
ALWAYS_INLINE const Piece *cell_pieces(const Engine *engine, WordStore *store, const Cell *cell,
                                       Piece *room, const Piece **end) {
  if (cell->flags & CELL_IDEOGRAPH) {
    *room = (Piece){cell->word, 0};
    *end = room + 1;
    return room;
  }
  const PieceRange range = word_need_pieces(engine, store, &store->words.items[cell->word]);
  *end = store->pieces.items + range.end;
  return store->pieces.items + range.first;
}

enum { BATCH_PIECES = 256 };

// Puts the pieces on the page, and moves the pen past them.
ALWAYS_INLINE void place_pieces(Pen *pen, const Piece *piece, const Piece *end) {
  Engine *const engine = pen->engine;
  Page *const page = &engine->workspace->page;
  RESERVE_OR_FAIL(engine, &page->glyphs, page->glyphs.count + (size_t)(end - piece) + 1);
  PlacedGlyph *next = page->glyphs.items + page->glyphs.count;
  Font *const *const fonts = engine->fonts->fonts;
  const scaled y = scaled_clamp(pen->y);
  scaled_sum x = pen->x;
  for (; piece < end; x += piece++->kern) {
    if (UNLIKELY(piece->code == PIECE_KERN)) continue;
    const GlyphCode code = piece->code & ~PIECE_LIGATURE;
    const Character *const metrics = font_character(fonts[code_font(code)], code_character(code));
    *next++ = placed_glyph(code, metrics, piece->code & PIECE_LIGATURE, x, y);
    x += metrics->width;
  }
  page->glyphs.count = (size_t)(next - page->glyphs.items);
  pen->x = x;
}

// A loop over each word's pieces would be mispredicted at its end. So they are copied to a batch,
// in blocks, with the glue added to the last one's kern.
FOR_EACH_CPU void ship_run(Pen *pen, const Run *run) {
  const Engine *const engine = pen->engine;
  WordStore *const store = run_store(run);
  const Cell *const first = run->cells + run->first, *const last = run->cells + run->end;
  for (const Cell *cell = first; cell < last; cell++)
    if (!(cell->flags & CELL_IDEOGRAPH))
      __builtin_prefetch(store->pieces.items +
                         word_parts(store, &store->words.items[cell->word])->pieces.first);
  Piece batch[BATCH_PIECES + PIECE_BLOCK];
  FILLED_WITHOUT_BRANCHES(batch);
  Piece *next = batch;
  for (const Cell *cell = first; cell < last; cell++) {
    Piece room;
    const Piece *end = NULL;
    const Piece *const pieces = cell_pieces(engine, store, cell, &room, &end);
    const ptrdiff_t count = end - pieces;
    const scaled_sum glue =
        cell->glue ? set_width(pen, engine->workspace->joints[cell->glue].spec) : 0;
    scaled kern = 0;
    if (UNLIKELY(!count || count > batch + BATCH_PIECES - next || engine->output.outlines ||
                 __builtin_add_overflow(end[-1].kern, glue, &kern))) {
      place_pieces(pen, batch, next);
      place_pieces(pen, pieces, end);
      if (cell->glue) advance(pen, MARK_GLUE, glue);
      next = batch;
      continue;
    }
    if (cell->flags & CELL_IDEOGRAPH)
      *next = *pieces;
    else
      for (ptrdiff_t done = 0; done < count; done += PIECE_BLOCK)
        memcpy(next + done, pieces + done, PIECE_BLOCK * sizeof *next);
    next += count;
    next[-1].kern = kern;
  }
  place_pieces(pen, batch, next);
}

scaled_sum spell_run(const Engine *engine, const Run *run, Buffer *text) {
  scaled_sum width = 0;
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++) {
    Piece room;
    const Piece *end = NULL;
    for (const Piece *piece = cell_pieces(engine, run_store(run), cell, &room, &end); piece < end;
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
