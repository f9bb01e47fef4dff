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
  if (!builder->japanese_text && font_character(builder->font, character)->flags & CHARACTER_PLAIN)
    return code_of(builder->font->id, character);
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

enum { BATCH_GLYPHS = 256 };

// Whole words, each with the space after it, that need no more than the font's kerns.
typedef struct {
  GlyphCode codes[BATCH_GLYPHS];
  Node glyphs[BATCH_GLYPHS];
  // Kerns and spaces, each with the number of glyphs before it.
  uint8_t kern_places[BATCH_GLYPHS], space_places[BATCH_GLYPHS];
  scaled kerns[BATCH_GLYPHS];
  size_t glyph_count, kern_count, space_count;
} Batch;

// Reads at most `most_words`, and returns the end of what it took. As in skim(), nothing branches
// on whether a kern or a space comes next.
ALWAYS_INLINE const char *read_batch(const Builder *builder, Batch *batch, const char *at,
                                     const char *end, size_t most_words, bool fused) {
  // In Japanese text, quotes and dashes are plain in the Western font but do not belong to it.
  enum { FIRST_QUOTE_OR_DASH = 0x2010 };
  const uint32_t doubtful = builder->japanese_text ? FIRST_QUOTE_OR_DASH : UINT32_MAX;
  Font *const font = builder->font;
  const GlyphCode font_code = code_of(font->id, 0);
  const char *const limit = end - at < BATCH_GLYPHS - 1 ? end : at + BATCH_GLYPHS - 1;
  const char *taken = at;
  size_t glyphs = 0;
  size_t kerns = 0;
  size_t spaces = 0;
  uint32_t left = ' ';
  uint8_t left_slot = 0;
  while (at < limit && spaces < most_words) {
    const uint32_t character = utf8_next(&at);
    const Character *const metrics = font_character(font, character);
    const bool is_space = character == ' ';
    const bool starts_word = left == ' ';
    if (UNLIKELY(!((metrics->flags & CHARACTER_PLAIN) | (is_space & !starts_word)) ||
                 character >= doubtful)) {
      at = NULL;
      break;
    }
    if (fused) {
      Pair pair = font->pairs[left_slot][metrics->slot];
      pair = UNPREDICTABLE(is_space | starts_word) ? PAIR_KNOWN : pair;
      if (UNLIKELY((pair & (PAIR_KNOWN | PAIR_LIGATES)) != PAIR_KNOWN)) {
        pair = font_slot_pair(font, left, left_slot, character, metrics->slot);
        if (pair & PAIR_LIGATES) {
          at = NULL;
          break;
        }
      }
      batch->kerns[kerns] = pair;
      batch->kern_places[kerns] = (uint8_t)glyphs;
      kerns += pair != PAIR_KNOWN;
    }
    batch->codes[glyphs] = font_code | character;
    batch->space_places[spaces] = (uint8_t)glyphs;
    glyphs += !is_space;
    spaces += is_space;
    taken = UNPREDICTABLE(is_space) ? at : taken;
    left = character;
    left_slot = metrics->slot;
  }
  if (at != end) {
    glyphs = spaces ? batch->space_places[spaces - 1] : 0;
    while (kerns && batch->kern_places[kerns - 1] > glyphs) kerns--;
  }
  batch->glyph_count = glyphs;
  batch->kern_count = kerns;
  batch->space_count = spaces;
  return at == end ? end : taken;
}

ALWAYS_INLINE void add_batch(Builder *builder, Batch *batch) {
  Pool *const pool = &builder->engine->pool;
  const Node attributes = builder->attributes;
  GlueSource *const space = &builder->engine->workspace->joints[JOINT_SPACE];
  glyphs_new(pool, batch->glyphs, batch->codes, batch->glyph_count,
             builder->fused ? GLYPH_UNSET : GLYPH_CHARACTER, builder->rules, attributes);
  node_couple(pool, builder->tail, batch->glyphs[0]);
  for (size_t index = 0; index < batch->kern_count; index++)
    node_insert_after(pool, batch->glyphs[batch->kern_places[index] - 1],
                      kern_new(pool, KERN_FONT, pair_kern(batch->kerns[index]), attributes));
  Node glue = builder->before_token;
  for (size_t index = 0; index < batch->space_count; index++) {
    glue = glue_from(pool, GLUE_SPACE, space, attributes);
    node_insert_after(pool, batch->glyphs[batch->space_places[index] - 1], glue);
  }
  builder->tail = node_tail(pool, batch->glyphs[batch->glyph_count - 1]);
  builder->before_token = glue;
  builder->had_glyph_before_token |= batch->space_count > 0;
}

// Takes as many simple words as it can, from the start of a token.
ALWAYS_INLINE const char *add_words(Builder *builder, const char *at, const char *end) {
  Engine *const engine = builder->engine;
  uint32_t *const words_since_group = &engine->workspace->words_since_group;
  const uint32_t period = engine->options.attribute_changes;
  const size_t before_group = period ? period - 1 - *words_since_group : SIZE_MAX;
  const size_t most_words = before_group ? before_group : 1;
  Batch batch;
  at = builder->fused ? read_batch(builder, &batch, at, end, most_words, true)
                      : read_batch(builder, &batch, at, end, most_words, false);
  if (!batch.glyph_count) return at;
  start_word(builder);
  add_batch(builder, &batch);
  const bool is_open = builder->tail != builder->before_token;
  if (period) *words_since_group += (uint32_t)batch.space_count + is_open - 1;
  if (!is_open) end_word(builder);
  return at;
}

NEVER_INLINE void add_text(Builder *builder, const char *at, const char *end) {
  const Engine *const engine = builder->engine;
  const Pool *const pool = &engine->pool;
  const bool has_simple_words =
      !(builder->fused && shapes_everything(engine)) &&
      (glyphs_hold_detail(pool) || rules_equal(builder->rules, pool->default_rules));
  while (at < end) {
    const char *const start = at;
    if (has_simple_words && builder->tail == builder->before_token &&
        !is_japanese_glyph(engine, builder->tail))
      at = add_words(builder, at, end);
    if (at == start) at = add_character(builder, at, end);
  }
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
