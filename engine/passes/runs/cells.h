// Reading the cells of a run.
#pragma once

#include "engine/workspace.h"

enum {
  CELL_IRREGULAR = WORD_IRREGULAR,
  CELL_HAS_BREAKS = WORD_HAS_BREAKS,
  CELL_IDEOGRAPH = 4, // its `word` is a GlyphCode
};

ALWAYS_INLINE uint8_t cell_flags(const Word *word) {
  return word->flags & (CELL_IRREGULAR | CELL_HAS_BREAKS);
}

ALWAYS_INLINE bool is_run(const Pool *pool, Node node) {
  return pool_layout(pool)->holds_runs && node_type(pool, node) == NODE_RUN;
}

ALWAYS_INLINE const GlueSpec *cell_glue(const Engine *engine, const Cell *cell) {
  return &engine->workspace->joints[cell->glue].spec;
}

// Without its glue.
ALWAYS_INLINE Dimensions cell_dimensions(const Engine *engine, const WordStore *store,
                                         const Cell *cell) {
  if (cell->flags & CELL_IDEOGRAPH) {
    const Character *const metrics = engine_character(engine, cell->word);
    return (Dimensions){metrics->width, metrics->height, metrics->depth};
  }
  const Word *const word = &store->words.items[cell->word];
  return (Dimensions){UNLIKELY(cell->flags & CELL_IRREGULAR) ? word_extra(store, word)->width
                                                             : word->width,
                      word->height, word->depth};
}

// An ideograph's one piece is made in `room`.
ALWAYS_INLINE const Piece *cell_pieces(const Engine *engine, const WordStore *store,
                                       const Cell *cell, Piece *room, uint32_t *count) {
  if (cell->flags & CELL_IDEOGRAPH) {
    *room = (Piece){cell->word, engine_character(engine, cell->word)->width};
    *count = 1;
    return room;
  }
  const PieceRange range = word_pieces(store, &store->words.items[cell->word]);
  *count = range.end - range.first;
  return store->pieces.items + range.first;
}
