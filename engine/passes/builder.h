// From text to a list with a node for each character. Under fused passes, it also makes
// ligatures, kerns and Japanese spacing as the characters arrive.
#pragma once

#include "base/utf8.h"
#include "engine/passes/glyphs.h"
#include "engine/passes/spacing.h"

enum { NO_BREAK_SPACE = 0xA0, SOFT_HYPHEN = 0xAD, ZERO_WIDTH_SPACE = 0x200B };

typedef struct {
  Engine *engine;
  Node tail;
  Node attributes; // the builder holds a reference
  Font *font;
  WordRules rules;
  bool japanese_text;
  bool fused;
  bool spaces_japanese; // as the characters arrive
  bool in_group;        // that changes an attribute for one word
  Widow widow;

  // The token is the nodes since the last glue or Japanese character.
  Node before_token;
  bool token_needs_reset; // kerns alone do not set it
  bool had_glyph_before_token;
} Builder;

ALWAYS_INLINE void builder_append(Builder *builder, Node node) {
  node_couple(&builder->engine->pool, builder->tail, node);
  builder->tail = node;
}

static inline void builder_take_attributes(Builder *builder, Node retained) {
  attributes_release(&builder->engine->pool, builder->attributes);
  builder->attributes = retained;
}

// --attribute-changes: whether the word that starts now is one that sits in a group.
ALWAYS_INLINE bool word_is_grouped(Engine *engine) {
  const uint32_t period = engine->options.attribute_changes;
  if (LIKELY(!period) || ++engine->workspace->words_since_group < period) return false;
  engine->workspace->words_since_group = 0;
  return true;
}

NEVER_INLINE void builder_set_group(Builder *builder, bool in_group) {
  Pool *const pool = &builder->engine->pool;
  if (in_group) {
    attributes_begin_group(pool);
    attributes_assign(pool, builder->engine->options.attributes / 2, -1, false);
  } else {
    attributes_end_group(pool);
  }
  builder->in_group = in_group;
  builder_take_attributes(builder, attributes_retain(pool, attributes_current(pool)));
}

ALWAYS_INLINE void start_word(Builder *builder) {
  if (UNLIKELY(word_is_grouped(builder->engine))) builder_set_group(builder, true);
}

ALWAYS_INLINE void end_word(Builder *builder) {
  if (UNLIKELY(builder->in_group)) builder_set_group(builder, false);
}

static inline bool holds_character(const Pool *pool, Node list) {
  while (list && !node_is_glyph(pool, list) && node_type(pool, list) != NODE_DISC &&
         node_type(pool, list) != NODE_RUN)
    list = node_next(pool, list);
  return list != NO_NODE;
}

NEVER_INLINE void settle_token(Builder *builder) {
  Engine *const engine = builder->engine;
  const Node before = builder->before_token;
  if (builder->fused && builder->token_needs_reset)
    builder->tail =
        reset_token(engine, before, NO_NODE, TYPED_HYPHENS_ONLY, !builder->had_glyph_before_token);
  builder->token_needs_reset = false;
  if (builder->tail == before) return;
  const Node first = node_next(&engine->pool, before);
  builder->had_glyph_before_token |= holds_character(&engine->pool, first);
  if (builder->spaces_japanese)
    join_nodes(engine, &builder->widow, before, side_of_node(engine, before),
               side_of_node(engine, first));
}

ALWAYS_INLINE void end_token(Builder *builder) {
  if (UNLIKELY(builder->token_needs_reset | builder->spaces_japanese |
               !builder->had_glyph_before_token))
    settle_token(builder);
  end_word(builder);
}

ALWAYS_INLINE void add_glue(Builder *builder, Joint joint) {
  end_token(builder);
  builder->tail = insert_joint(builder->engine, builder->tail, joint, builder->attributes);
  builder->before_token = builder->tail;
}

// For a character that parts words: the penalty and glue that it stands for.
ALWAYS_INLINE bool separator_joint(uint32_t character, Joint *joint) {
  *joint = (Joint){character == NO_BREAK_SPACE ? INFINITE_PENALTY : 0,
                   character == ZERO_WIDTH_SPACE ? JOINT_ZERO : JOINT_SPACE};
  return character == ' ' || character == NO_BREAK_SPACE || character == ZERO_WIDTH_SPACE;
}

static inline void add_node(Builder *builder, Node node) {
  const bool is_glue = node_type(&builder->engine->pool, node) == NODE_GLUE;
  if (is_glue) end_token(builder);
  builder_append(builder, node);
  if (is_glue)
    builder->before_token = node;
  else
    builder->token_needs_reset = true;
}

ALWAYS_INLINE Node builder_glyph(const Builder *builder, GlyphCode code) {
  return glyph_new(&builder->engine->pool, code, builder->fused ? GLYPH_UNSET : GLYPH_CHARACTER,
                   builder->rules, builder->attributes);
}

static inline void add_soft_hyphen(Builder *builder) {
  Engine *const engine = builder->engine;
  const uint32_t hyphen = language_pre_hyphen(engine->languages, builder->rules.language);
  const Node disc = disc_new(&engine->pool, DISC_EXPLICIT, engine->parameters.exhyphenpenalty,
                             builder->attributes);
  add_node(builder, disc);
  if (hyphen)
    disc_set_list(&engine->pool, disc, DISC_PRE,
                  builder_glyph(builder, code_of(builder->font->id, hyphen)));
}

ALWAYS_INLINE void add_japanese(Builder *builder, GlyphCode code) {
  Engine *const engine = builder->engine;
  if (builder->tail != builder->before_token) end_token(builder);
  const Node left = builder->tail;
  start_word(builder);
  builder_append(builder, builder_glyph(builder, code));
  end_word(builder);
  if (builder->spaces_japanese)
    join_nodes(engine, &builder->widow, left, side_of_node(engine, left),
               side_of_code(engine, code));
  builder->before_token = builder->tail;
  builder->had_glyph_before_token = true;
}

// Reads a character that is no separator or soft hyphen, and finds its font.
ALWAYS_INLINE GlyphCode read_glyph(const Builder *builder, const char **at, const char *end) {
  (void)end;
  const uint32_t character = utf8_next(at);
  const Font *const font =
      font_set_choose(builder->engine->fonts, builder->font, character, builder->japanese_text);
  return code_of(font->id, character);
}

// Takes one character of any kind.
NEVER_INLINE const char *add_character(Builder *builder, const char *at, const char *end) {
  Engine *const engine = builder->engine;
  const char *next = at;
  const uint32_t character = utf8_next(&next);
  Joint joint;
  if (separator_joint(character, &joint)) {
    add_glue(builder, joint);
    return next;
  }
  if (character == SOFT_HYPHEN) {
    add_soft_hyphen(builder);
    return next;
  }
  const GlyphCode code = read_glyph(builder, &at, end);
  if (engine_font(engine, code)->is_japanese) {
    add_japanese(builder, code);
  } else {
    if (builder->tail == builder->before_token) start_word(builder);
    if (engine_character(engine, code)->flags & CHARACTER_COMPLEX &&
        engine->options.shaper == SHAPER_AUTO)
      engine->workspace->has_complex_text = true;
    add_node(builder, builder_glyph(builder, code));
  }
  return at;
}

// In Japanese text, quotes and dashes are plain in the Western font but do not belong to it.
ALWAYS_INLINE uint32_t first_doubtful_character(const Builder *builder) {
  enum { FIRST_QUOTE_OR_DASH = 0x2010 };
  return builder->japanese_text ? FIRST_QUOTE_OR_DASH : UINT32_MAX;
}

// Takes characters while they are plain ones of the current font.
ALWAYS_INLINE const char *add_letters(Builder *builder, const char *at, const char *end,
                                      bool fused) {
  Pool *const pool = &builder->engine->pool;
  Font *const font = builder->font;
  const uint32_t doubtful = first_doubtful_character(builder);
  const GlyphCode font_code = code_of(font->id, 0);
  const WordRules rules = builder->rules;
  const char *next = at;
  uint32_t character = utf8_next(&next);
  const Character *metrics = font_character(font, character);
  if (!(metrics->flags & CHARACTER_PLAIN) || character >= doubtful) return at;
  if (builder->tail == builder->before_token)
    start_word(builder);
  else
    builder->token_needs_reset = true;

  const Node attributes = builder->attributes;
  Node tail = builder->tail;
  for (;;) {
    const Node glyph = glyph_new_plain(pool, font_code | character,
                                       fused ? GLYPH_UNSET : GLYPH_CHARACTER, rules, attributes);
    node_couple(pool, tail, glyph);
    tail = glyph;
    at = next;
    if (UNLIKELY(at == end)) break;
    const uint32_t left = character;
    const uint8_t left_slot = metrics->slot;
    character = utf8_next(&next);
    if (character == ' ') break;
    metrics = font_character(font, character);
    if (UNLIKELY(!(metrics->flags & CHARACTER_PLAIN) || character >= doubtful)) break;
    const Pair pair =
        fused ? font_slot_pair(font, left, left_slot, character, metrics->slot) : PAIR_KNOWN;
    if (pair == PAIR_KNOWN) continue;
    if (UNLIKELY(pair & PAIR_LIGATES)) {
      builder->token_needs_reset = true;
      continue;
    }
    const Node kern = kern_new(pool, KERN_FONT, pair_kern(pair), attributes);
    node_couple(pool, tail, kern);
    tail = kern;
  }
  builder->tail = tail;
  return at;
}

ALWAYS_INLINE void add_text_in(Builder *builder, const char *at, const char *end, bool fused) {
  const Pool *const pool = &builder->engine->pool;
  const bool pairs_suffice =
      !(fused && shapes_everything(builder->engine)) &&
      (glyphs_hold_detail(pool) || rules_equal(builder->rules, pool->default_rules));
  while (at < end) {
    if (LIKELY(pairs_suffice)) at = add_letters(builder, at, end, fused);
    if (UNLIKELY(at == end)) break;
    if (LIKELY(*at == ' ')) {
      add_glue(builder, (Joint){0, JOINT_SPACE});
      at++;
    } else {
      at = add_character(builder, at, end);
    }
  }
}

NEVER_INLINE void add_text(Builder *builder, const char *at, const char *end) {
  if (builder->fused)
    add_text_in(builder, at, end, true);
  else
    add_text_in(builder, at, end, false);
}

static inline void add_inline(Builder *builder, const Inline *item) {
  switch (item->kind) {
  case INLINE_NODE: add_node(builder, item->node); break;
  case INLINE_ATTRIBUTES: builder_take_attributes(builder, item->node); break;
  case INLINE_RULES: builder->rules = item->rules; break;
  case INLINE_FONT:
    builder->font = builder->engine->fonts->fonts[item->font];
    workspace_size_space(builder->engine, builder->font);
    break;
  }
}
