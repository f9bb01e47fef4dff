#include "engine/passes/runs/reading.h"

#include "engine/passes/pages/ship.h"
#include "engine/passes/pages/spelling.h"
#include "engine/passes/runs/text_words.h"
#include "engine/passes/words/maker.h"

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
  const PieceRange range = word_parts(store, &store->words.items[cell->word])->pieces;
  *end = store->pieces.items + range.end;
  return store->pieces.items + range.first;
}

enum { BATCH_PIECES = 256 };

void learn_piece(const Engine *engine, PieceFacts *facts, uint32_t piece) {
  const GlyphCode code = piece & ~PIECE_LIGATURE;
  const Character *const metrics = engine_character(engine, code);
  *facts = (PieceFacts){placed_glyph(code, metrics, piece & PIECE_LIGATURE, 0, 0), piece,
                        metrics->width};
}

void place_piece(PlacedGlyph *glyph, const PieceFacts *facts, scaled_sum x, scaled y) {
  enum { TAIL_AT = offsetof(PlacedGlyph, y) };
  memcpy((char *)glyph + TAIL_AT, (const char *)&facts->placed + TAIL_AT, sizeof *glyph - TAIL_AT);
  glyph->x = x;
  glyph->y = y;
}

// Puts the pieces on the page, and moves the pen past them.
ALWAYS_INLINE void place_pieces(Pen *pen, const Piece *piece, const Piece *end) {
  Engine *const engine = pen->engine;
  Page *const page = &engine->workspace->page;
  RESERVE_OR_FAIL(engine, &page->glyphs, page->glyphs.count + (size_t)(end - piece) + 1);
  PlacedGlyph *next = page->glyphs.items + page->glyphs.count;
  PieceFacts *const known = engine->workspace->shortcuts.piece_facts;
  const scaled y = scaled_clamp(pen->y);
  scaled_sum x = pen->x;
  for (; piece < end; x += piece++->kern) {
    PieceFacts *const facts = &known[piece->code % PIECE_FACTS];
    if (UNLIKELY(facts->code != piece->code)) {
      if (piece->code == PIECE_KERN) continue;
      learn_piece(engine, facts, piece->code);
    }
    place_piece(next++, facts, x, y);
    x += facts->width;
  }
  page->glyphs.count = (size_t)(next - page->glyphs.items);
  pen->x = x;
}

// Gives all the run's words their pieces, and starts to fetch those.
ALWAYS_INLINE void prepare_pieces(const Engine *engine, const Run *run) {
  WordStore *const store = run_store(run);
  uint32_t stored[MOST_RUN_CELLS];
  FILLED_WITHOUT_BRANCHES(stored);
  size_t count = 0;
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++) {
    stored[count] = cell->word;
    count += !(cell->flags & (CELL_IDEOGRAPH | CELL_IN_TEXT));
  }
  for (size_t index = 0; index < count; index++)
    __builtin_prefetch(store->pieces.items +
                       word_parts(store, &store->words.items[stored[index]])->pieces.first);
  for (size_t index = 0; index < count; index++)
    word_need_pieces(engine, store, &store->words.items[stored[index]]);
}

// For a cell that does not suit the batch, which is placed first.
NEVER_INLINE void place_apart(Pen *pen, const Piece *batch, const Piece *batch_end,
                              const Piece *pieces, const Piece *end, const Cell *cell,
                              scaled_sum glue) {
  place_pieces(pen, batch, batch_end);
  place_pieces(pen, pieces, end);
  if (cell->glue) advance(pen, MARK_GLUE, glue);
}

// Ships cells from `cell` on until one has CELL_IN_TEXT, and returns that. A loop over each word's
// pieces would be mispredicted at its end. So they are copied to a batch, in blocks, with the glue
// added to the last one's kern.
ALWAYS_INLINE const Cell *ship_pieces(Pen *pen, const WordStore *store, const Cell *cell,
                                      const Cell *last) {
  const Engine *const engine = pen->engine;
  const GlueSource *const joints = engine->workspace->joints;
  Pen glue_pen = *pen; // which nothing else sees, so it stays in registers
  Piece batch[BATCH_PIECES + PIECE_BLOCK];
  FILLED_WITHOUT_BRANCHES(batch);
  Piece *next = batch;
  const Piece *const limit = engine->output.outlines ? batch : batch + BATCH_PIECES;
  for (; cell < last && !(cell->flags & CELL_IN_TEXT); cell++) {
    const Piece *end = NULL;
    const Piece *const pieces = cell_pieces(store, cell, next, &end);
    const size_t count = (size_t)(end - pieces);
    const scaled_sum glue = cell->glue ? set_width(&glue_pen, joints[cell->glue].spec) : 0;
    scaled kern = 0;
    if (UNLIKELY(count - 1 >= (size_t)(limit - next) ||
                 __builtin_add_overflow(end[-1].kern, glue, &kern))) {
      place_apart(pen, batch, next, pieces, end, cell, glue);
      next = batch;
      continue;
    }
    for (size_t done = 0; pieces != next && done < count; done += PIECE_BLOCK)
      memcpy(next + done, pieces + done, PIECE_BLOCK * sizeof *next);
    next += count;
    next[-1].kern = kern;
  }
  pen->flex = glue_pen.flex;
  pen->given = glue_pen.given;
  place_pieces(pen, batch, next);
  return cell;
}

FOR_EACH_CPU void ship_run(Pen *pen, const Run *run) {
  prepare_pieces(pen->engine, run);
  const WordStore *const store = run_store(run);
  const Cell *const last = run->cells + run->end;
  for (const Cell *cell = run->cells + run->first; cell < last;)
    cell = cell->flags & CELL_IN_TEXT ? ship_text_cells(pen, store, cell, last)
                                      : ship_pieces(pen, store, cell, last);
}

// Appends the cell's word or ideograph, and returns its width.
static inline scaled_sum spell_pieces(const Engine *engine, const WordStore *store,
                                      const Cell *cell, Buffer *text) {
  scaled_sum width = 0;
  Piece room;
  const Piece *end = NULL;
  for (const Piece *piece = cell_pieces(store, cell, &room, &end); piece < end;
       width += piece++->kern) {
    if (piece->code == PIECE_KERN) continue;
    const GlyphCode code = piece->code & ~PIECE_LIGATURE;
    spell_glyph(engine, code, piece->code & PIECE_LIGATURE, text);
    width += engine_character(engine, code)->width;
  }
  return width;
}

scaled_sum spell_run(const Engine *engine, const Run *run, Buffer *text) {
  prepare_pieces(engine, run);
  scaled_sum width = 0;
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++) {
    width += cell->flags & CELL_IN_TEXT ? spell_text_cell(run_store(run), cell, text)
                                        : spell_pieces(engine, run_store(run), cell, text);
    if (cell->glue == JOINT_SPACE) buffer_append_character(text, ' ');
    width += engine->workspace->joints[cell->glue].spec.width;
  }
  return width;
}
