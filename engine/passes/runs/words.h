// Makes the entries of the word store. A word that is not plain is set as nodes, by the
// same passes as in every other layout, and then flattened.
#pragma once

#include "engine/passes/input/builder.h"
#include "engine/passes/runs/plain_word.h"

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
  if (UNLIKELY(builder.token_has_stray)) unify_word_fonts(engine, head);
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
  const WordExtra extra = {.first_break = (uint32_t)store->breaks.count,
                           .text = (uint32_t)store->texts.length,
                           .text_length = length > sizeof key ? (uint32_t)length : 0};
  if (separate || shapes_everything(engine) ||
      !set_plain_word(engine, store, word, text, length, extra)) {
    store->breaks.count = extra.first_break;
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
