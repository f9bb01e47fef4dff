#include "engine/passes/runs/reading.h"

#include "engine/passes/pages/ship.h"
#include "engine/passes/pages/spelling.h"
#include "engine/passes/words/maker.h"

bool is_run(const Pool *pool, Node node) {
  return pool_layout(pool)->holds_runs && node_type(pool, node) == NODE_RUN;
}

// Makes the pieces of a word that is in the text. It fills a half or a whole of TABLE_WORD_BYTES.
ALWAYS_INLINE void unfold_text(const WordStore *store, const Cell *cell, Piece *pieces) {
  uint8_t letters[2 * LANE_COUNT];
  lanes_store(letters, load_table_letters(cell_text(store, cell)));
  letters[LANE_COUNT] = 0;
  __asm__("" : "+m"(letters)); // as in measure_by_table
  const uint32_t length = cell_text_length(cell);
  size_t done = 0;
  do {
#pragma GCC unroll 8
    for (size_t step = 0; step < HALF_WORD_BYTES; step++)
      pieces[done + step] =
          (Piece){store->table->codes[letters[done + step]],
                  table_kern(store->table, letters[done + step], letters[done + step + 1])};
  } while (UNLIKELY((done += HALF_WORD_BYTES) < length));
  pieces[length - 1].kern = 0;
}

// Returns the first, and sets *end. Those of a word that is not stored are made in `room`, which
// holds TABLE_WORD_BYTES.
ALWAYS_INLINE const Piece *cell_pieces(const WordStore *store, const Cell *cell, Piece *room,
                                       const Piece **end) {
  if (cell->flags & CELL_IN_TEXT) {
    unfold_text(store, cell, room);
    *end = room + cell_text_length(cell);
    return room;
  }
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

NEVER_INLINE void learn_piece(const Engine *engine, PieceFacts *facts, uint32_t piece) {
  const GlyphCode code = piece & ~PIECE_LIGATURE;
  const Character *const metrics = engine_character(engine, code);
  *facts = (PieceFacts){placed_glyph(code, metrics, piece & PIECE_LIGATURE, 0, 0), piece,
                        metrics->width};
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
    *next = facts->placed;
    next->x = x;
    next++->y = y;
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

// A loop over each word's pieces would be mispredicted at its end. So they are copied to a batch,
// in blocks, with the glue added to the last one's kern.
FOR_EACH_CPU void ship_run(Pen *pen, const Run *run) {
  const Engine *const engine = pen->engine;
  prepare_pieces(engine, run);
  const WordStore store = *run_store(run);
  const GlueSource *const joints = engine->workspace->joints;
  Pen glue_pen = *pen; // which nothing else sees, so it stays in registers
  Piece batch[BATCH_PIECES + TABLE_WORD_BYTES];
  FILLED_WITHOUT_BRANCHES(batch);
  Piece *next = batch;
  const Piece *const limit = engine->output.outlines ? batch : batch + BATCH_PIECES;
  const Cell *const last = run->cells + run->end;
  for (const Cell *cell = run->cells + run->first; cell < last; cell++) {
    const Piece *end = NULL;
    const Piece *const pieces = cell_pieces(&store, cell, next, &end);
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
}

scaled_sum spell_run(const Engine *engine, const Run *run, Buffer *text) {
  prepare_pieces(engine, run);
  scaled_sum width = 0;
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++) {
    Piece room[TABLE_WORD_BYTES];
    const Piece *end = NULL;
    for (const Piece *piece = cell_pieces(run_store(run), cell, room, &end); piece < end;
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
