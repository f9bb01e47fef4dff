#include "engine/passes/words/maker.h"

void maker_note(WordMaker *maker, scaled height, scaled depth) {
  maker->height = height > maker->height ? height : maker->height;
  maker->depth = depth > maker->depth ? depth : maker->depth;
}

ALWAYS_INLINE void maker_count(WordMaker *maker, Piece piece) {
  maker->width += piece.kern;
  if (piece.code == PIECE_KERN) return;
  const Character *const metrics = engine_character(maker->engine, piece.code & ~PIECE_LIGATURE);
  maker->width += metrics->width;
  maker_note(maker, metrics->height, metrics->depth);
}

void maker_add(WordMaker *maker, Piece piece) {
  PUSH_OR_FAIL(maker->engine, &maker->store->pieces, piece);
  maker_count(maker, piece);
}

PieceRange maker_add_nodes(WordMaker *maker, Node *list) {
  const Pool *const pool = &maker->engine->pool;
  const uint32_t first = (uint32_t)maker->store->pieces.count;
  Node node = *list;
  while (node && node_type(pool, node) != NODE_DISC) {
    Piece piece = {PIECE_KERN, 0};
    if (node_is_glyph(pool, node)) {
      piece.code = glyph_code(pool, node) | (is_ligature(pool, node) ? PIECE_LIGATURE : 0);
      maker->has_ligature |= is_ligature(pool, node);
      node = node_next(pool, node);
    }
    if (node && node_is(pool, node, NODE_KERN, KERN_FONT)) {
      piece.kern = kern_width(pool, node);
      node = node_next(pool, node);
    }
    maker_add(maker, piece);
  }
  *list = node;
  return (PieceRange){first, (uint32_t)maker->store->pieces.count};
}

PieceRange maker_add_part(WordMaker *maker, Node disc, DiscPart part) {
  return maker_add_nodes(maker, &(Node){disc_list(&maker->engine->pool, disc, part)});
}

void maker_start(WordMaker *maker, Word *word) {
  word_set_header(word, maker->store->pieces.count);
  PUSH_OR_FAIL(maker->engine, &maker->store->pieces, (Piece){0});
}

void store_extra(Engine *engine, WordStore *store, Word *word, const WordExtra *extra) {
  if (extra->break_count) {
    const size_t number = (size_t)(word - store->words.items); // a fragment has no breaks
    word->flags |= WORD_HAS_BREAKS;
    RESERVE_OR_FAIL(engine, &store->break_ranges, number + 1);
    store->break_ranges.items[number] = (BreakRange){extra->first_break, extra->break_count};
  }
  store->pieces.items[word->header].kern = (scaled)store->extras.count;
  PUSH_OR_FAIL(engine, &store->extras, *extra);
}

void maker_finish(const WordMaker *maker, Word *word, WordExtra extra) {
  WordStore *const store = maker->store;
  RESERVE_OR_FAIL(maker->engine, &store->pieces, store->pieces.count + PIECE_BLOCK);
  store->pieces.items[word->header].code = (uint32_t)store->pieces.count - word->header - 1;
  word->width = scaled_clamp(maker->width);
  word->height = maker->height;
  word->depth = maker->depth;
  if (word->width != maker->width) word->flags |= WORD_IRREGULAR;
  if (LIKELY(!(extra.break_count | extra.text_length | extra.has_ligature | extra.has_complex_text |
               extra.has_marks | (word->flags & WORD_IRREGULAR))))
    return;
  extra.width = maker->width;
  store_extra(maker->engine, store, word, &extra);
}
