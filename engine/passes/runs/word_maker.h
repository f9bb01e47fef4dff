// Adds up the pieces of a word that is entering the store.
#pragma once

#include "engine/workspace.h"

typedef struct {
  Engine *engine;
  WordStore *store;
  scaled_sum width;
  scaled height, depth;
} WordMaker;

ALWAYS_INLINE void maker_note(WordMaker *maker, scaled height, scaled depth) {
  maker->height = height > maker->height ? height : maker->height;
  maker->depth = depth > maker->depth ? depth : maker->depth;
}

ALWAYS_INLINE void maker_count(WordMaker *maker, Piece piece) {
  maker->width += piece.advance;
  if (piece.code == PIECE_KERN) return;
  const Character *const metrics = engine_character(maker->engine, piece.code & ~PIECE_LIGATURE);
  maker_note(maker, metrics->height, metrics->depth);
}

ALWAYS_INLINE void maker_add(WordMaker *maker, Piece piece) {
  PUSH_OR_FAIL(maker->engine, &maker->store->pieces, piece);
  maker_count(maker, piece);
}

ALWAYS_INLINE void maker_add_node(WordMaker *maker, Node node) {
  const Pool *const pool = &maker->engine->pool;
  if (!node_is_glyph(pool, node)) {
    maker_add(maker, (Piece){PIECE_KERN, kern_width(pool, node)});
    return;
  }
  const GlyphCode code = glyph_code(pool, node);
  maker_add(maker, (Piece){code | (is_ligature(pool, node) ? PIECE_LIGATURE : 0),
                           engine_character(maker->engine, code)->width});
}

ALWAYS_INLINE PieceRange maker_add_list(WordMaker *maker, Node list) {
  const uint32_t first = (uint32_t)maker->store->pieces.count;
  for (; list; list = node_next(&maker->engine->pool, list)) maker_add_node(maker, list);
  return (PieceRange){first, (uint32_t)maker->store->pieces.count};
}

static inline void maker_start(WordMaker *maker, Word *word) {
  word_set_header(word, maker->store->pieces.count);
  PUSH_OR_FAIL(maker->engine, &maker->store->pieces, (Piece){0});
}

// `extra` holds the word's breaks and text, if it has any.
ALWAYS_INLINE void maker_finish(const WordMaker *maker, Word *word, WordExtra extra) {
  WordStore *const store = maker->store;
  Piece *const header = &store->pieces.items[word->header];
  header->code = (uint32_t)store->pieces.count - word->header - 1;
  word->width = scaled_clamp(maker->width);
  word->height = maker->height;
  word->depth = maker->depth;
  if (word->width != maker->width) word->flags |= WORD_IRREGULAR;
  if (LIKELY(!extra.break_count && !extra.text_length && !(word->flags & WORD_IRREGULAR))) return;
  if (extra.break_count) word->flags |= WORD_HAS_BREAKS;
  extra.width = maker->width;
  header->advance = (scaled)store->extras.count;
  PUSH_OR_FAIL(maker->engine, &store->extras, extra);
}
