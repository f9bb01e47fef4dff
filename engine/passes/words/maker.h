// Gives a word in the store its size, pieces and breaks.
#pragma once

#include "engine/passes/stage.h"
#include "engine/words/plain_word.h"

typedef struct {
  const Engine *engine;
  WordStore *store;
  uint32_t first_piece;
  WordSize size;
  bool has_ligature;
} WordMaker;

// The word's pieces are those that the store gets from now on.
STAGE_INLINE WordMaker start_maker(const Engine *engine, WordStore *store);

STAGE_INLINE void maker_add(WordMaker *maker, Piece piece);

// Adds the glyphs and kerns from *list on, and leaves it at the next disc, or none.
STAGE_INLINE PieceRange maker_add_nodes(WordMaker *maker, Node *list);

STAGE_INLINE PieceRange maker_add_part(WordMaker *maker, Node disc, DiscPart part);
STAGE_INLINE void maker_finish(const WordMaker *maker, Word *word);

// The word's own parts, which it gets now if it has none. They last until another word does.
STAGE_INLINE WordParts *own_parts(const Engine *engine, WordStore *store, Word *word);

// The word's breaks are those that the store has got from number `first` on. A word that has typed
// ones must be irregular already.
STAGE_INLINE void claim_breaks(const Engine *engine, WordStore *store, Word *word, size_t first);

// Returns the number of a new disc that holds only `hyphen`, before the break.
STAGE_INLINE uint32_t add_hyphen_disc(const Engine *engine, WordStore *store, GlyphCode hyphen,
                                      WordDisc disc);

// Stores a plain word's size and pieces.
STAGE_INLINE void store_plain_word(const Engine *engine, WordStore *store, Word *word,
                                   const PlainWord *plain);

STAGE void make_pieces(const Engine *engine, WordStore *store, Word *word);

// Most words enter a store for runs with nothing but their size, and few are asked for
// more, unless the pages are shipped.
ALWAYS_INLINE PieceRange word_need_pieces(const Engine *engine, WordStore *store, Word *word) {
  if (UNLIKELY(!word_parts(store, word)->pieces.end)) make_pieces(engine, store, word);
  return word_parts(store, word)->pieces;
}
