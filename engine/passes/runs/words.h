// Makes the entries of the word store. A word that takes more than kerns is set as nodes, by the
// same passes as in every other layout, and then flattened.
#pragma once

#include "engine/passes/input/builder.h"

// What a store's new word is being made from.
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
    maker_add(maker, (Piece){PIECE_KERN, kern_of(pool, node)->width});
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

// The pre- and post-break pieces go first, so that the word's own stand together after its header.
static inline void flatten_discs(Engine *engine, WordStore *store, Node list) {
  const Pool *const pool = &engine->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    if (node_type(pool, node) != NODE_DISC) continue;
    WordMaker pre = {.engine = engine, .store = store};
    WordMaker post = pre;
    WordBreak made = {.penalty = (int16_t)disc_penalty(pool, node),
                      .from_patterns = node_subtype(pool, node) == DISC_REGULAR};
    made.pre = maker_add_list(&pre, disc_list(pool, node, DISC_PRE));
    made.post = maker_add_list(&post, disc_list(pool, node, DISC_POST));
    made.end_width = pre.width;
    made.start_width = -post.width;
    PUSH_OR_FAIL(engine, &store->breaks, made);
  }
}

static inline void flatten(Engine *engine, WordStore *store, Word *word, Node list,
                           WordExtra extra) {
  const Pool *const pool = &engine->pool;
  WordMaker maker = {.engine = engine, .store = store};
  extra.first_break = (uint32_t)store->breaks.count;
  extra.break_count = 0;
  flatten_discs(engine, store, list);
  maker_start(&maker, word);
  for (Node node = list; node; node = node_next(pool, node)) {
    if (node_type(pool, node) != NODE_DISC) {
      maker_add_node(&maker, node);
      continue;
    }
    WordBreak *const made = &store->breaks.items[extra.first_break + extra.break_count++];
    made->end_width += maker.width;
    made->replace = maker_add_list(&maker, disc_list(pool, node, DISC_REPLACE));
    made->start_width += maker.width;
    if (!made->from_patterns) word->flags |= WORD_IRREGULAR;
  }
  maker_finish(&maker, word, extra);
}

// Fills the scratch list with the raw characters of a text that has no separator in it.
static inline Node spell_in_scratch(Engine *engine, const char *text, size_t length) {
  const Node head = engine->workspace->scratch;
  Builder builder = {.engine = engine,
                     .tail = head, // in mid-token, so that no word starts a group
                     .font = engine->fonts->fonts[MAIN_FONT],
                     .rules = engine->pool.default_rules};
  for (const char *const end = text + length; text < end;) {
    text = add_plain_characters(&builder, text, end);
    if (text < end) text = add_character(&builder, text, end);
  }
  return head;
}

NEVER_INLINE void set_as_nodes(Engine *engine, WordStore *store, Word *word, const char *text,
                               size_t length, WordExtra extra) {
  const Node head = spell_in_scratch(engine, text, length);
  hyphenate_range(engine, head, NO_NODE,
                  word->flags & WORD_HYPHENATED ? WITH_PATTERNS : TYPED_HYPHENS_ONLY, true);
  set_glyphs(engine, head, NO_NODE);
  flatten(engine, store, word, node_next(&engine->pool, head), extra);
  list_free(&engine->pool, node_cut_after(&engine->pool, head));
}

// For a pair that is not simple: joins `character` with the last piece and returns their ligature's
// letter. NULL if the reason is another, or the ligature is no plain letter.
NEVER_INLINE const Letter *ligate_piece(Engine *engine, const Piece *header, Piece *piece,
                                        uint32_t character) {
  Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  if (!letter_of(shortcuts, character)->code) return NULL;
  Font *const font = engine_font(engine, piece->code & ~PIECE_LIGATURE);
  const uint32_t ligature = font_ligature(font, code_character(piece->code), character);
  const Letter *const letter = letter_of(shortcuts, ligature);
  if (ligature >= LETTER_LIMIT || !learn_letter(engine, shortcuts, ligature) ||
      letter->code != code_of(font->id, ligature))
    return NULL;
  const GlyphCode before = piece[-1].code & ~PIECE_LIGATURE;
  if (piece - 1 > header && code_font(before) == font->id)
    piece[-1].advance = engine_character(engine, before)->width +
                        pair_kern(font_pair(font, code_character(before), ligature));
  *piece = (Piece){letter->code | PIECE_LIGATURE, letter->width};
  return letter;
}

// False, with nothing changed, for a word that needs more than plain letters and their pairs.
ALWAYS_INLINE bool set_without_nodes(Engine *engine, WordStore *store, Word *word, const char *text,
                                     size_t length, WordExtra extra) {
  Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  RESERVE_OR_FAIL(engine, &store->pieces, store->pieces.count + length + 1);
  Piece *const header = &store->pieces.items[store->pieces.count];
  Piece *piece = header;
  *header = (Piece){0};
  WordMaker maker = {.engine = engine, .store = store};
  const Letter *left = letter_of(shortcuts, ' ');
  bool has_ligature = false;
  for (const char *const end = text + length; text < end;) {
    const uint32_t character = utf8_next(&text);
    const Pair pair = simple_pair(engine, shortcuts, left, character);
    if (UNLIKELY(!pair)) {
      left = ligate_piece(engine, header, piece, character);
      if (!left) return false;
      has_ligature = true;
      continue;
    }
    left = letter_of(shortcuts, character);
    piece->advance += pair_kern(pair);
    *++piece = (Piece){left->code, left->width};
    maker.width += (scaled_sum)left->width + pair_kern(pair);
    maker_note(&maker, left->height, left->depth);
  }
  if (UNLIKELY(has_ligature)) {
    maker = (WordMaker){.engine = engine, .store = store};
    for (const Piece *made = header + 1; made <= piece; made++) maker_count(&maker, *made);
  }
  word_set_header(word, store->pieces.count);
  store->pieces.count += (size_t)(piece - header) + 1;
  maker_finish(&maker, word, extra);
  return true;
}

static inline bool has_separator(const char *text, size_t length) {
  Joint joint;
  for (const char *const end = text + length; text < end;)
    if (separator_joint(utf8_next(&text), &joint)) return true;
  return false;
}

// Returns the word's number, and adds it if the cache lacks it. NO_WORD if the text is empty or
// really several words.
FOR_EACH_CPU NEVER_INLINE uint32_t find_word(Engine *engine, WordStore *store, const char *text,
                                             size_t length) {
  if (UNLIKELY(!length)) return NO_WORD;
  const WordKey key = word_key(text, length);
  uint16_t *const slot = word_slot(store, key, text, length);
  if (*slot) return *slot;
  const bool separate = engine->options.passes == PASSES_SEPARATE;
  Word *const word = &store->words.items[store->words.count];
  *word = (Word){.key = key, .flags = separate ? WORD_HYPHENATED : 0};
  const WordExtra extra = {.text = (uint32_t)store->texts.length,
                           .text_length = length > sizeof key ? (uint32_t)length : 0};
  if (separate || shapes_everything(engine) ||
      !set_without_nodes(engine, store, word, text, length, extra)) {
    if (has_separator(text, length)) return NO_WORD;
    set_as_nodes(engine, store, word, text, length, extra);
  }
  if (UNLIKELY(extra.text_length)) {
    buffer_append(&store->texts, text, length);
    if (store->texts.failed) pool_out_of_memory(&engine->pool);
  }
  engine->counters.word_cache_misses++;
  return *slot = (uint16_t)store->words.count++;
}
