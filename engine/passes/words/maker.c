#include "engine/passes/words/maker.h"

WordMaker start_maker(const Engine *engine, WordStore *store) {
  return (WordMaker){
      .engine = engine, .store = store, .first_piece = (uint32_t)store->pieces.count};
}

ALWAYS_INLINE void maker_count(WordMaker *maker, Piece piece) {
  maker->size.width += piece.kern;
  if (piece.code == PIECE_KERN) return;
  const Character *const metrics = engine_character(maker->engine, piece.code & ~PIECE_LIGATURE);
  maker->size.width += metrics->width;
  word_size_raise(&maker->size, metrics->height, metrics->depth);
}

void maker_add(WordMaker *maker, Piece piece) {
  STORE_PUSH(maker->engine, maker->store, pieces, piece);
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

WordParts *own_parts(const Engine *engine, WordStore *store, Word *word) {
  if (!word->parts) {
    if (UNLIKELY(store->parts.count == PARTS_LIMIT)) pool_out_of_memory(&engine->pool);
    word->parts = store->parts.count & (PARTS_LIMIT - 1);
    STORE_PUSH(engine, store, parts, (WordParts){.width = word->width});
  }
  return &store->parts.items[word->parts];
}

void maker_finish(const WordMaker *maker, Word *word) {
  WordStore *const store = maker->store;
  STORE_RESERVE(maker->engine, store, pieces, store->pieces.count + PIECE_BLOCK);
  word->width = scaled_clamp(maker->size.width);
  word->height = maker->size.height;
  word->depth = maker->size.depth;
  if (word->width != maker->size.width) word->flags |= WORD_IRREGULAR;
  WordParts *const parts = own_parts(maker->engine, store, word);
  parts->width = maker->size.width;
  parts->pieces = (PieceRange){maker->first_piece, (uint32_t)store->pieces.count};
  if (maker->has_ligature) parts->has_ligature = true;
}

void claim_breaks(const Engine *engine, WordStore *store, Word *word, size_t first) {
  WordParts *const parts = own_parts(engine, store, word);
  parts->first_break = (uint32_t)first;
  parts->break_count = (uint32_t)(store->breaks.count - first);
  uint32_t flags = word->flags % WORD_BREAK_UNIT;
  if (parts->break_count > MOST_REGULAR_BREAKS) flags |= WORD_IRREGULAR;
  word->flags =
      (uint8_t)(flags & WORD_IRREGULAR ? flags : flags + parts->break_count * WORD_BREAK_UNIT);
}

uint32_t add_hyphen_disc(const Engine *engine, WordStore *store, GlyphCode hyphen, WordDisc disc) {
  disc.pre = (PieceRange){(uint32_t)store->pieces.count, (uint32_t)store->pieces.count + 1};
  STORE_PUSH(engine, store, pieces, (Piece){hyphen, 0});
  STORE_PUSH(engine, store, discs, disc);
  return (uint32_t)store->discs.count - 1;
}

void store_plain_word(const Engine *engine, WordStore *store, Word *word, const PlainWord *plain) {
  WordMaker maker = start_maker(engine, store);
  maker.size = plain->size;
  maker.has_ligature = plain->joined;
  STORE_RESERVE(engine, store, pieces, store->pieces.count + plain->count);
  memcpy(store->pieces.items + store->pieces.count, plain->pieces + 1,
         plain->count * sizeof(Piece));
  store->pieces.count += plain->count;
  maker_finish(&maker, word);
}

void make_pieces(const Engine *engine, WordStore *store, Word *word) {
  size_t length = 0;
  const char *const text = word_text(store, word, &length);
  PlainWord plain;
  if (!plain_word_set(engine, &engine->workspace->shortcuts, text, length, &plain))
    pool_fail(&engine->pool, "the main font has changed since \"%.*s\" was set", (int)length, text);
  store_plain_word(engine, store, word, &plain);
}
