#include "engine/passes/words/entries.h"

#include "base/utf8.h"
#include "engine/passes/glyphs/clusters.h"
#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/glyphs/tokens.h"
#include "engine/passes/input/builder.h"
#include "engine/passes/words/maker.h"

// How far ahead the memory that new words will fill is fetched.
enum { WORDS_AHEAD = 8, PIECES_AHEAD = 64 };

// The pre- and post-break pieces go first, so that the word's own stand together after its header.
static inline void flatten_discs(Engine *engine, WordStore *store, Node list, WordExtra *extra) {
  const Pool *const pool = &engine->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    if (node_type(pool, node) != NODE_DISC) continue;
    WordMaker pre = {.engine = engine, .store = store};
    WordMaker post = pre;
    WordBreak made = {.subtype = (uint8_t)node_subtype(pool, node)};
    made.pre = maker_add_part(&pre, node, DISC_PRE);
    made.post = maker_add_part(&post, node, DISC_POST);
    made.end_width = pre.width;
    made.start_width = -post.width;
    extra->has_ligature |= pre.has_ligature || post.has_ligature;
    PUSH_OR_FAIL(engine, &store->breaks, made);
  }
}

static inline void flatten(Engine *engine, WordStore *store, Word *word, Node list,
                           WordExtra extra) {
  const Pool *const pool = &engine->pool;
  WordMaker maker = {.engine = engine, .store = store};
  extra.first_break = (uint32_t)store->breaks.count;
  extra.break_count = 0;
  flatten_discs(engine, store, list, &extra);
  maker_start(&maker, word);
  for (maker_add_nodes(&maker, &list); list; maker_add_nodes(&maker, &list)) {
    WordBreak *const made = &store->breaks.items[extra.first_break + extra.break_count++];
    made->end_width += maker.width;
    made->replace = maker_add_part(&maker, list, DISC_REPLACE);
    made->start_width += maker.width;
    if (made->subtype != DISC_REGULAR) word->flags |= WORD_IRREGULAR;
    list = node_next(pool, list);
  }
  extra.has_ligature |= maker.has_ligature;
  maker_finish(&maker, word, extra);
}

// Sets a text that has no separator in it, in the scratch list, and returns the last node. `extra`
// is told what the text asked of the shaper.
static inline Node set_in_scratch(Engine *engine, const char *text, size_t length,
                                  HyphenationDepth depth, WordExtra *extra) {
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
  extra->has_complex_text = workspace->has_complex_text;
  extra->has_marks = workspace->has_marks;
  workspace->has_complex_text = had_complex_text;
  workspace->has_marks = had_marks;
  return last;
}

void set_as_nodes(Engine *engine, WordStore *store, Word *word, const char *text, size_t length,
                  WordExtra extra) {
  Pool *const pool = &engine->pool;
  const Node head = engine->workspace->scratch;
  set_in_scratch(engine, text, length,
                 word->flags & WORD_HYPHENATED ? WITH_PATTERNS : TYPED_HYPHENS_ONLY, &extra);
  flatten(engine, store, word, node_next(pool, head), extra);
  list_free(pool, node_cut_after(pool, head));
}

void find_sides(Engine *engine, const char *text, size_t length, Side sides[2]) {
  Pool *const pool = &engine->pool;
  const Node head = engine->workspace->scratch;
  const Node last = set_in_scratch(engine, text, length, TYPED_HYPHENS_ONLY, &(WordExtra){0});
  sides[0] = side_of_node(engine, node_next(pool, head));
  sides[1] = side_of_node(engine, last);
  list_free(pool, node_cut_after(pool, head));
}

// False, with nothing stored, for a word that needs more than kerns.
ALWAYS_INLINE bool set_by_kerns(Engine *engine, WordStore *store, Word *word, const char *text,
                                size_t length, WordExtra extra) {
  Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  RESERVE_OR_FAIL(engine, &store->pieces, store->pieces.count + length + 1);
  Piece *const header = &store->pieces.items[store->pieces.count];
  Piece *piece = header;
  WordMaker maker = {.engine = engine, .store = store};
  const Letter *left = letter_of(shortcuts, ' ');
  for (const char *const end = text + length; text < end;) {
    const uint32_t character = utf8_next(&text);
    const Pair pair = simple_pair(engine, shortcuts, left, character);
    if (UNLIKELY(!pair)) return false;
    left = letter_of(shortcuts, character);
    piece->kern = pair_kern(pair); // the header gets 0: nothing kerns with a space
    *++piece = (Piece){left->code, 0};
    maker.width += (scaled_sum)left->width + pair_kern(pair);
    maker_note(&maker, left->height, left->depth);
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

FOR_EACH_CPU uint32_t find_word(Engine *engine, WordStore *store, const char *text, size_t length) {
  if (UNLIKELY(!length)) return NO_WORD;
  const WordKey key = word_key(text, length);
  uint16_t *const slot = store->slots ? word_slot(store, key, text, length) : NULL;
  if (slot && *slot) return *slot;
  const bool separate = engine->options.passes == PASSES_SEPARATE;
  RESERVE_OR_FAIL(engine, &store->words, store->words.count + 1);
  const uint32_t number = (uint32_t)store->words.count;
  Word *const word = &store->words.items[number];
  *word = (Word){.key = key, .flags = separate ? WORD_HYPHENATED : 0};
  __builtin_prefetch(word + WORDS_AHEAD, 1);
  __builtin_prefetch(store->pieces.items + store->pieces.count + PIECES_AHEAD, 1);
  const WordExtra extra = {.text = (uint32_t)store->texts.length,
                           .text_length = length > sizeof key ? (uint32_t)length : 0};
  if (separate || shapes_everything(engine) ||
      !set_by_kerns(engine, store, word, text, length, extra)) {
    if (has_separator(text, length)) return NO_WORD;
    // Cells can hold breaks that are not yet wanted, and that spares setting the word twice.
    if (pool_layout(&engine->pool)->holds_runs && !shapes_everything(engine))
      word->flags |= WORD_HYPHENATED;
    set_as_nodes(engine, store, word, text, length, extra);
  }
  if (UNLIKELY(extra.text_length)) {
    buffer_append(&store->texts, text, length);
    if (store->texts.failed) pool_out_of_memory(&engine->pool);
  }
  engine->counters.word_cache_misses++;
  store->words.count++;
  if (slot && LIKELY(number <= UINT16_MAX)) *slot = (uint16_t)number;
  return number;
}
