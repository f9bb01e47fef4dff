#include "engine/passes/words/entries.h"

#include "base/utf8.h"
#include "engine/passes/glyphs/clusters.h"
#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/glyphs/tokens.h"
#include "engine/passes/input/builder.h"
#include "engine/passes/runs/text_words.h"
#include "engine/passes/words/maker.h"

enum { WORDS_AHEAD = 8 }; // how far ahead the memory that new words will fill is fetched

// The pre- and post-break pieces go first, so that the word's own stand together. Returns whether
// they hold a ligature.
static inline bool flatten_discs(Engine *engine, WordStore *store, Node list) {
  const Pool *const pool = &engine->pool;
  bool has_ligature = false;
  for (Node node = list; node; node = node_next(pool, node)) {
    if (node_type(pool, node) != NODE_DISC) continue;
    WordMaker pre = start_maker(engine, store), post = pre;
    WordDisc disc = {.subtype = (uint8_t)node_subtype(pool, node)};
    disc.pre = maker_add_part(&pre, node, DISC_PRE);
    disc.post = maker_add_part(&post, node, DISC_POST);
    has_ligature |= pre.has_ligature || post.has_ligature;
    STORE_PUSH(engine, store, breaks,
               (WordBreak){pre.size.width, -post.size.width, 0, (uint32_t)store->discs.count});
    STORE_PUSH(engine, store, discs, disc);
  }
  return has_ligature;
}

static inline void flatten(Engine *engine, WordStore *store, Word *word, Node list) {
  const size_t first_break = store->breaks.count;
  const bool has_ligature = flatten_discs(engine, store, list);
  WordMaker maker = start_maker(engine, store);
  maker.has_ligature = has_ligature;
  size_t next_break = first_break;
  for (maker_add_nodes(&maker, &list); list; maker_add_nodes(&maker, &list)) {
    WordBreak *const made = &store->breaks.items[next_break++];
    WordDisc *const disc = &store->discs.items[made->disc];
    made->end_width += maker.size.width;
    const PieceRange replace = maker_add_part(&maker, list, DISC_REPLACE);
    made->start_width += maker.size.width;
    made->place = replace.first - maker.first_piece;
    disc->replaced = replace.end - replace.first;
    if (disc->subtype != DISC_REGULAR) word->flags |= WORD_IRREGULAR;
    list = node_next(&engine->pool, list);
  }
  maker_finish(&maker, word);
  claim_breaks(engine, store, word, first_break);
}

// Sets a text that has no separator in it, in the scratch list, and returns the last node. `parts`
// is told what the text asked of the shaper.
static inline Node set_in_scratch(Engine *engine, const char *text, size_t length,
                                  HyphenationDepth depth, WordParts *parts) {
  Workspace *const workspace = engine->workspace;
  const Node head = workspace->scratch;
  const bool had_complex_text = workspace->has_complex_text, had_marks = workspace->has_marks;
  workspace->has_complex_text = workspace->has_marks = false;
  Builder builder = {.engine = engine,
                     .tail = head, // in mid-token, so that no word starts a group
                     .font = engine->fonts->fonts[MAIN_FONT],
                     .rules = engine->pool.default_rules};
  for (const char *const end = text + length; text < end;) {
    text = add_plain_characters(&builder, text, end);
    if (text < end) text = add_character(&builder, text, end);
  }
  if (UNLIKELY(builder.token_has_stray)) unify_word_fonts(engine, head);
  const Node last = set_token(engine, head, NO_NODE, depth, true);
  parts->has_complex_text = workspace->has_complex_text;
  parts->has_marks = workspace->has_marks;
  workspace->has_complex_text = had_complex_text;
  workspace->has_marks = had_marks;
  return last;
}

void set_as_nodes(Engine *engine, WordStore *store, Word *word, const char *text, size_t length) {
  Pool *const pool = &engine->pool;
  const Node head = engine->workspace->scratch;
  set_in_scratch(engine, text, length,
                 word->flags & WORD_HYPHENATED ? WITH_PATTERNS : TYPED_HYPHENS_ONLY,
                 own_parts(engine, store, word));
  flatten(engine, store, word, node_next(pool, head));
  list_free(pool, node_cut_after(pool, head));
}

void find_sides(Engine *engine, const char *text, size_t length, Side sides[2]) {
  Pool *const pool = &engine->pool;
  const Node head = engine->workspace->scratch;
  const Node last = set_in_scratch(engine, text, length, TYPED_HYPHENS_ONLY, &(WordParts){0});
  sides[0] = side_of_node(engine, node_next(pool, head));
  sides[1] = side_of_node(engine, last);
  list_free(pool, node_cut_after(pool, head));
}

static inline void store_typed_breaks(const Engine *engine, WordStore *store, Word *word,
                                      const PlainWord *plain) {
  const size_t first = store->breaks.count;
  for (uint64_t rest = plain->hyphens; rest; rest &= rest - 1) {
    const uint32_t index = (uint32_t)__builtin_ctzll(rest);
    const Piece hyphen = plain->pieces[index];
    const uint32_t disc = add_hyphen_disc(engine, store, hyphen.code,
                                          (WordDisc){.replaced = 1, .subtype = DISC_AUTOMATIC});
    const scaled_sum after = plain->starts[index + 1];
    STORE_PUSH(engine, store, breaks, (WordBreak){after - hyphen.kern, after, index - 1, disc});
  }
  word->flags |= WORD_IRREGULAR;
  claim_breaks(engine, store, word, first);
}

static inline bool has_separator(const char *text, size_t length) {
  Joint joint;
  for (const char *const end = text + length; text < end;)
    if (separator_joint(utf8_next(&text), &joint)) return true;
  return false;
}

bool sets_plainly(const Engine *engine) {
  return engine->options.passes == PASSES_FUSED && !shapes_everything(engine);
}

// Gives a new word its size alone, if that will do: see word_need_pieces.
ALWAYS_INLINE bool take_size(const Engine *engine, Word *word, size_t length, WordSize size) {
  if (UNLIKELY(length > sizeof word->key || size.width != scaled_clamp(size.width))) return false;
  const WordRules rules = engine->pool.default_rules;
  word->flags = length < (size_t)rules.left_minimum + rules.right_minimum ? WORD_HYPHENATED : 0;
  word->width = (scaled)size.width;
  word->height = size.height;
  word->depth = size.depth;
  return true;
}

// False if the text is really several words.
NEVER_INLINE bool set_new_word(Engine *engine, WordStore *store, Word *word, const char *text,
                               size_t length) {
  PlainWord plain;
  if (sets_plainly(engine) &&
      plain_word_set(engine, &engine->workspace->shortcuts, text, length, &plain)) {
    if (plain.hyphens)
      store_typed_breaks(engine, store, word, &plain);
    else if (pool_layout(&engine->pool)->holds_runs && take_size(engine, word, length, plain.size))
      return true;
    store_plain_word(engine, store, word, &plain);
  } else {
    if (has_separator(text, length)) return false;
    // Cells can hold breaks that are not yet wanted, and that spares setting the word twice.
    if (engine->options.passes == PASSES_SEPARATE ||
        (pool_layout(&engine->pool)->holds_runs && !shapes_everything(engine)))
      word->flags |= WORD_HYPHENATED;
    set_as_nodes(engine, store, word, text, length);
  }
  if (LIKELY(length <= sizeof word->key)) return true;
  WordParts *const parts = own_parts(engine, store, word);
  parts->text = (uint32_t)store->texts.length;
  parts->text_length = length & (TEXT_LENGTH_LIMIT - 1);
  buffer_append(&store->texts, text, length);
  if (store->texts.failed) pool_out_of_memory(&engine->pool);
  return true;
}

uint32_t find_word_inline(Engine *engine, WordStore *store, const char *text, size_t length) {
  if (UNLIKELY(!length)) return NO_WORD;
  const WordKey key = word_key(text, length);
  uint16_t *const slot = store->slots ? word_slot(store, key, text, length) : NULL;
  if (slot && *slot) return *slot;
  STORE_RESERVE(engine, store, words, store->words.count + 1);
  const uint32_t number = (uint32_t)store->words.count;
  Word *const word = &store->words.items[number];
  *word = (Word){.key = key};
  __builtin_prefetch(word + WORDS_AHEAD, 1);
  WordSize size;
  const bool is_done = pool_layout(&engine->pool)->holds_runs && sets_plainly(engine) &&
                       set_kerned_word(&engine->workspace->shortcuts, text, length, &size, NULL) &&
                       take_size(engine, word, length, size);
  if (UNLIKELY(!is_done) && !set_new_word(engine, store, word, text, length)) return NO_WORD;
  engine->counters.word_cache_misses++;
  // The table may have lacked some of its pairs.
  if (engine->workspace->cells.has_text_cells && engine->phase == PHASE_BUILD && !word->parts)
    learn_table_pairs(engine, store->table, text, length);
  store->words.count++;
  if (slot && LIKELY(number <= UINT16_MAX)) *slot = (uint16_t)number;
  return number;
}

FOR_EACH_CPU uint32_t find_word(Engine *engine, WordStore *store, const char *text, size_t length) {
  return find_word_inline(engine, store, text, length);
}
