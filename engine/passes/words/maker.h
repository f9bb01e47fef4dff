// Adds up the pieces of a word that is entering the store.
#pragma once

#include "engine/passes/stage.h"

typedef struct {
  Engine *engine;
  WordStore *store;
  scaled_sum width;
  scaled height, depth;
  bool has_ligature;
} WordMaker;

STAGE_INLINE void maker_note(WordMaker *maker, scaled height, scaled depth);
STAGE_INLINE void maker_add(WordMaker *maker, Piece piece);

// Adds the glyphs and kerns from *list on, and leaves it at the next disc, or none.
STAGE_INLINE PieceRange maker_add_nodes(WordMaker *maker, Node *list);

STAGE_INLINE PieceRange maker_add_part(WordMaker *maker, Node disc, DiscPart part);
STAGE_INLINE void maker_start(WordMaker *maker, Word *word);
STAGE_INLINE void store_extra(Engine *engine, WordStore *store, Word *word, const WordExtra *extra);

// `extra` is stored only if it says anything.
STAGE_INLINE void maker_finish(const WordMaker *maker, Word *word, WordExtra extra);
