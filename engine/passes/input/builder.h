// From text to a list with a node for each character. Under fused passes, it also makes
// ligatures, kerns and Japanese spacing as the characters arrive.
#pragma once

#include "base/utf8.h"
#include "engine/passes/glyphs/resetting.h"
#include "engine/passes/glyphs/spacing.h"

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
  bool token_has_stray;   // see font_set_is_stray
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

// --attribute-changes: how many words come before the next that sits in a group.
ALWAYS_INLINE size_t words_before_group(const Engine *engine) {
  const uint32_t period = engine->options.attribute_changes;
  return period ? period - 1 - engine->workspace->words_since_group : SIZE_MAX;
}

// Whether the word that starts now is one that sits in a group.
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
  if (builder->token_has_stray) unify_word_fonts(engine, before);
  if (builder->fused && builder->token_needs_reset)
    builder->tail =
        reset_token(engine, before, NO_NODE, TYPED_HYPHENS_ONLY, !builder->had_glyph_before_token);
  builder->token_needs_reset = builder->token_has_stray = false;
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
  switch (character) {
  case ' ': *joint = (Joint){0, JOINT_SPACE}; return true;
  case NO_BREAK_SPACE: *joint = (Joint){INFINITE_PENALTY, JOINT_SPACE}; return true;
  case ZERO_WIDTH_SPACE: *joint = (Joint){0, JOINT_ZERO}; return true;
  case WORD_BREAK_MARKER: *joint = (Joint){0, JOINT_WORD_BREAK}; return true;
  case TIE_MARKER: *joint = (Joint){INFINITE_PENALTY, JOINT_ZERO}; return true;
  default: return false;
  }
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
  const uint32_t post = language_post_hyphen(engine->languages, builder->rules.language);
  if (post)
    disc_set_list(&engine->pool, disc, DISC_POST,
                  builder_glyph(builder, code_of(builder->font->id, post)));
}

// Appends a Japanese glyph to a tail that ends a token, and returns its side.
ALWAYS_INLINE Side append_japanese(Builder *builder, const Font *font, uint32_t character,
                                   const Character *metrics, Side left_side) {
  const Node left = builder->tail;
  const Side side = {SIDE_JAPANESE, &japanese_rules[metrics->slot]};
  start_word(builder);
  builder_append(builder, builder_glyph(builder, code_of(font->id, character)));
  end_word(builder);
  if (builder->spaces_japanese) join_nodes(builder->engine, &builder->widow, left, left_side, side);
  return side;
}

// Takes the Japanese glyph `code` and, in Japanese text, the plain characters of its font that
// follow from `at`. Returns their end.
NEVER_INLINE const char *add_japanese(Builder *builder, GlyphCode code, const char *at,
                                      const char *end) {
  Engine *const engine = builder->engine;
  if (builder->tail != builder->before_token) end_token(builder);
  Font *const font = engine_font(engine, code);
  const bool takes_more = builder->japanese_text && builder->font->id == MAIN_FONT &&
                          font == font_set_japanese(engine->fonts);
  Side side = side_of_node(engine, builder->tail);
  uint32_t character = code_character(code);
  const Character *metrics = font_character(font, character);
  for (const char *next = at;; at = next) {
    side = append_japanese(builder, font, character, metrics, side);
    if (!takes_more || at == end) break;
    character = utf8_next(&next);
    metrics = font_character(font, character);
    if (!(metrics->flags & CHARACTER_PLAIN)) break;
  }
  builder->before_token = builder->tail;
  builder->had_glyph_before_token = true;
  return at;
}

// Reads a character that is no separator or soft hyphen, and finds its font.
ALWAYS_INLINE GlyphCode read_glyph(const Builder *builder, const char **at) {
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
  if (UNLIKELY(is_japanese_glyph(engine, builder->tail))) {
    GlyphCode base = glyph_code(&engine->pool, builder->tail);
    if (attach_to_japanese(engine, &base, character)) {
      glyph_set_code(&engine->pool, builder->tail, base);
      return next;
    }
  }
  const GlyphCode code = read_glyph(builder, &at);
  if (engine_font(engine, code)->is_japanese) {
    at = add_japanese(builder, code, at, end);
  } else {
    if (builder->tail == builder->before_token) start_word(builder);
    Font *const font = engine_font(engine, code);
    const uint8_t flags = font_character(font, character)->flags;
    if (flags & CHARACTER_COMPLEX && engine->options.shaper == SHAPER_AUTO)
      engine->workspace->has_complex_text = true;
    if (flags & CHARACTER_MARK) engine->workspace->has_marks = true;
    if (font != builder->font && font_set_is_stray(engine->fonts, (FontChoice){character, font}))
      builder->token_has_stray = true;
    add_node(builder, builder_glyph(builder, code));
  }
  return at;
}

// Takes characters while they are plain ones of the current font, and leaves their token to be set.
ALWAYS_INLINE const char *add_plain_characters(Builder *builder, const char *at, const char *end) {
  Font *const font = builder->font;
  for (const char *next = at; at < end && !builder->japanese_text; at = next) {
    const uint32_t character = utf8_next(&next);
    if (!(font_character(font, character)->flags & CHARACTER_PLAIN)) break;
    builder_append(builder, builder_glyph(builder, code_of(font->id, character)));
    builder->token_needs_reset = true;
  }
  return at;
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
