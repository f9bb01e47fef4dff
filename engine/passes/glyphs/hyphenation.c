#include "engine/passes/glyphs/hyphenation.h"

enum { HYPHEN = '-' };

typedef struct {
  Engine *engine;
  HyphenationDepth depth;
  Node end;
  // Whether the node after the current stretch of characters lets its words be hyphenated. All
  // of them share the answer, and finding it for each would take quadratic time.
  enum { ENDING_UNKNOWN, ENDING_GOOD, ENDING_BAD } ending;
} Hyphenator;

// A Japanese glyph parts words as glue does.
ALWAYS_INLINE bool is_western_glyph(const Engine *engine, Node node) {
  const Pool *const pool = &engine->pool;
  return node_is_glyph(pool, node) && !engine_font(engine, glyph_code(pool, node))->is_japanese;
}

// For a glyph: it is still as it was typed.
ALWAYS_INLINE bool is_raw(const Pool *pool, Node glyph) {
  const uint32_t subtype = glyph_subtype(pool, glyph);
  return !(subtype & (GLYPH_LIGATURE | GLYPH_GHOST)) &&
         (!glyphs_hold_detail(pool) || subtype & GLYPH_CHARACTER);
}

ALWAYS_INLINE bool is_hyphen(const Hyphenator *hyphenator, Node node) {
  const Pool *const pool = &hyphenator->engine->pool;
  return node != hyphenator->end && node_is_glyph(pool, node) &&
         glyph_character(pool, node) == HYPHEN;
}

Node glyph_like(Engine *engine, Node model, uint32_t character) {
  Pool *const pool = &engine->pool;
  if (!character) return NO_NODE;
  return glyph_new(pool, code_of(glyph_font(pool, model), character), GLYPH_CHARACTER,
                   glyph_rules(pool, model), node_attributes(pool, model));
}

int32_t hyphen_penalty(const Engine *engine, uint32_t subtype) {
  return subtype == DISC_REGULAR ? engine->parameters.hyphenpenalty
                                 : engine->parameters.exhyphenpenalty;
}

Node hyphen_new(Engine *engine, uint32_t subtype, Node attributes) {
  return disc_new(&engine->pool, subtype, hyphen_penalty(engine, subtype), attributes);
}

// Turns the hyphen after `before` into {-}{}{-}, or what its language has for the first two, if a
// character other than a hyphen follows it.
static inline bool break_at_hyphen(const Hyphenator *hyphenator, Node before) {
  Engine *const engine = hyphenator->engine;
  Pool *const pool = &engine->pool;
  const Node after = node_next(pool, node_next(pool, before));
  if (after == hyphenator->end || !is_western_glyph(engine, after) || is_hyphen(hyphenator, after))
    return false;
  const Node hyphen = node_remove_after(pool, before);
  const Node disc = hyphen_new(engine, DISC_AUTOMATIC, node_attributes(pool, hyphen));
  node_insert_after(pool, before, disc);
  disc_set_list(pool, disc, DISC_REPLACE, hyphen);
  const uint32_t language = glyph_rules(pool, hyphen).language;
  disc_set_list(pool, disc, DISC_PRE,
                glyph_like(engine, hyphen, language_pre_exhyphen(engine->languages, language)));
  disc_set_list(pool, disc, DISC_POST,
                glyph_like(engine, hyphen, language_post_exhyphen(engine->languages, language)));
  return true;
}

static inline Node last_hyphen_but_one(const Hyphenator *hyphenator, Node before) {
  const Pool *const pool = &hyphenator->engine->pool;
  while (is_hyphen(hyphenator, node_next(pool, node_next(pool, before))))
    before = node_next(pool, before);
  return before;
}

// `after` follows the word.
static inline bool ends_well(Hyphenator *hyphenator, Node after, uint32_t language) {
  const Engine *const engine = hyphenator->engine;
  const Pool *const pool = &engine->pool;
  if (hyphenator->ending == ENDING_UNKNOWN) {
    while (after && is_western_glyph(engine, after) &&
           glyph_rules(pool, after).language == language)
      after = node_next(pool, after);
    const NodeType type = after ? node_type(pool, after) : NODE_GLUE;
    const bool vetoes = type == NODE_DISC || type == NODE_MATH || type == NODE_MARK;
    hyphenator->ending = vetoes ? ENDING_BAD : ENDING_GOOD;
  }
  return hyphenator->ending == ENDING_GOOD;
}

NEVER_INLINE void insert_breaks(Engine *engine, const WordToHyphenate *word) {
  Pool *const pool = &engine->pool;
  Workspace *const workspace = engine->workspace;
  engine->counters.words_hyphenated++;

  if (!language_hyphenate(engine->languages, word, workspace->letter_breaks)) return;
  const uint32_t pre = language_pre_hyphen(engine->languages, word->language);
  const uint32_t post = language_post_hyphen(engine->languages, word->language);
  // The letters before breaks are gathered first, as no branch could predict which they are.
  Node *const lefts = workspace->letter_nodes;
  uint32_t count = 0;
  for (uint32_t index = 1; index < word->length; index++) {
    lefts[count] = lefts[index - 1];
    count += workspace->letter_breaks[index];
  }
  for (uint32_t index = 0; index < count; index++) {
    const Node left = lefts[index];
    if (!node_is_glyph(pool, left)) continue;
    const Node disc = hyphen_new(engine, DISC_REGULAR, node_attributes(pool, left));
    node_insert_after(pool, left, disc);
    disc_set_list(pool, disc, DISC_PRE, glyph_like(engine, left, pre));
    disc_set_list(pool, disc, DISC_POST, glyph_like(engine, left, post));
  }
}

// Takes the word that starts after `before`, and returns the node after which to search on.
ALWAYS_INLINE Node hyphenate_word(Hyphenator *hyphenator, Node before) {
  Engine *const engine = hyphenator->engine;
  Pool *const pool = &engine->pool;
  const Node first = node_next(pool, before);
  const WordRules rules = glyph_rules(pool, first);
  WordToHyphenate word = {.language = rules.language,
                          .left_minimum = rules.left_minimum,
                          .right_minimum = rules.right_minimum};
  uint32_t *const letters = engine->workspace->letters;
  Node *const nodes = engine->workspace->letter_nodes;
  const Languages *const languages = engine->languages;
  const Node end = hyphenator->end;
  uint32_t length = 0;
  Node node = first;
  for (; node != end && node_is_glyph(pool, node) && is_raw(pool, node);
       before = node, node = node_next(pool, node)) {
    if (UNLIKELY(glyph_rules(pool, node).language != rules.language)) break;
    uint32_t letter = language_letter(languages, rules.language, glyph_character(pool, node));
    if (!letter) {
      if (LIKELY(glyph_character(pool, node) != HYPHEN)) break;
      if (!break_at_hyphen(hyphenator, before)) return last_hyphen_but_one(hyphenator, before);
      node = node_next(pool, before);
      letter = HYPHEN;
      word.exceptions_only = true;
    }
    // A longer word overwrites its start, and is not hyphenated.
    letters[(uint16_t)length] = letter;
    nodes[(uint16_t)length++] = node;
  }
  engine->counters.nodes_walked += length;
  word.length = length;
  word.letters = letters;
  if (length >= (uint32_t)rules.left_minimum + rules.right_minimum && length <= LONGEST_WORD &&
      hyphenator->depth == WITH_PATTERNS &&
      engine_font(engine, glyph_code(pool, first))->hyphen_character >= 0 &&
      ends_well(hyphenator, node, rules.language))
    insert_breaks(engine, &word);
  if (node != hyphenator->end && node_is_glyph(pool, node) &&
      glyph_rules(pool, node).language != rules.language)
    hyphenator->ending = ENDING_UNKNOWN;
  return before;
}

static inline Node skip_formula(const Pool *pool, Node node, Node end) {
  for (Node next = node_next(pool, node); next != end; next = node_next(pool, node)) {
    node = next;
    if (node_is(pool, node, NODE_MATH, MATH_END)) break;
  }
  return node;
}

// Whether a word may start after `node`, which is no glyph.
ALWAYS_INLINE bool may_start_after(const Engine *engine, Node before, Node node, bool may_start) {
  switch (node_type(&engine->pool, node)) {
  case NODE_GLUE: return true;
  case NODE_BOUNDARY: return may_start || node_subtype(&engine->pool, node) == BOUNDARY_WORD;
  // Japanese spacing may or may not have been there, and that must make no difference.
  case NODE_PENALTY: return is_japanese_glyph(engine, before);
  case NODE_HLIST:
  case NODE_VLIST:
  case NODE_RULE:
  case NODE_DIR:
  case NODE_MATH:
  case NODE_WHATSIT: return may_start;
  default: return false;
  }
}

Node hyphenate_range(Engine *engine, Node before, Node end, HyphenationDepth depth, bool is_first) {
  Pool *const pool = &engine->pool;
  Hyphenator hyphenator = {engine, depth, end, ENDING_UNKNOWN};
  bool may_start = true;
  uint64_t walked = 0;
  for (Node node = node_next(pool, before); node != end; node = node_next(pool, before)) {
    walked++;
    if (!node_is_glyph(pool, node)) {
      is_first = is_first && node_type(pool, node) != NODE_DISC;
      may_start = may_start_after(engine, before, node, may_start) || is_first;
      hyphenator.ending = ENDING_UNKNOWN;
      before = node_is(pool, node, NODE_MATH, MATH_BEGIN) ? skip_formula(pool, node, end) : node;
      continue;
    }
    is_first = false;
    if (is_japanese_glyph(engine, node)) {
      may_start = true;
      hyphenator.ending = ENDING_UNKNOWN;
      before = node;
      continue;
    }
    const uint32_t character = glyph_character(pool, node);
    const WordRules rules = glyph_rules(pool, node);
    const uint32_t letter = language_letter(engine->languages, rules.language, character);
    if (character == HYPHEN && is_raw(pool, node)) {
      // Of several hyphens, the last breaks only if they follow a word, which leaves us on it.
      if (!break_at_hyphen(&hyphenator, before)) before = last_hyphen_but_one(&hyphenator, before);
      node = node_next(pool, before);
      may_start = false;
    } else if (may_start && letter && is_raw(pool, node)) {
      may_start = rules.hyphenates_capitals || letter == character;
      if (may_start) node = hyphenate_word(&hyphenator, before);
    }
    before = node;
  }
  engine->counters.nodes_walked += walked;
  return before;
}

static inline Node hyphenate_whole(Engine *engine, Node before, Node end, HyphenationDepth depth) {
  // LuaTeX has room for its longest word on the stack, and clears all of that for each list.
  if (UNLIKELY(engine->options.mechanisms.word_buffer == WORD_BUFFER_CLEARED))
    memset(engine->workspace->letters, 0, sizeof engine->workspace->letters);
  return hyphenate_range(engine, before, end, depth, true);
}

Node hyphenate_list(Engine *engine, Node before, Node end) {
  return hyphenate_whole(engine, before, end, WITH_PATTERNS);
}

Node hyphenate_new_list(Engine *engine, Node before, Node end) {
  const bool waits = engine->workspace->hyphenates_on_demand;
  return hyphenate_whole(engine, before, end, waits ? TYPED_HYPHENS_ONLY : WITH_PATTERNS);
}
