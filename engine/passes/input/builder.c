#include "engine/passes/input/builder.h"

#include "base/utf8.h"
#include "engine/fonts/word_fonts.h"
#include "engine/passes/glyphs/clusters.h"
#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/shaping.h"
#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/glyphs/tokens.h"
#include "nodes/singly.h"

enum { NO_BREAK_SPACE = 0xA0, SOFT_HYPHEN = 0xAD, ZERO_WIDTH_SPACE = 0x200B };

void builder_append(Builder *builder, Node node) {
  node_couple(&builder->engine->pool, builder->tail, node);
  builder->tail = node;
}

void builder_take_attributes(Builder *builder, Node retained) {
  attributes_release(&builder->engine->pool, builder->attributes);
  builder->attributes = retained;
}

size_t words_before_group(const Engine *engine) {
  const uint32_t period = engine->options.attribute_changes;
  return period ? period - 1 - engine->workspace->words_since_group : SIZE_MAX;
}

bool word_is_grouped(Engine *engine) {
  const uint32_t period = engine->options.attribute_changes;
  if (LIKELY(!period) || ++engine->workspace->words_since_group < period) return false;
  engine->workspace->words_since_group = 0;
  return true;
}

void builder_set_group(Builder *builder, bool in_group) {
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

void start_word(Builder *builder) {
  if (UNLIKELY(word_is_grouped(builder->engine))) builder_set_group(builder, true);
}

void end_word(Builder *builder) {
  if (UNLIKELY(builder->in_group)) builder_set_group(builder, false);
}

bool holds_character(const Pool *pool, Node list) {
  while (list && !node_is_glyph(pool, list) && node_type(pool, list) != NODE_DISC)
    list = node_next(pool, list);
  return list != NO_NODE;
}

NEVER_INLINE void settle_token(Builder *builder) {
  Engine *const engine = builder->engine;
  const Node before = builder->before_token;
  if (builder->token_has_stray) unify_word_fonts(engine, before);
  const bool is_first = !builder->had_glyph_before_token;
  if (builder->sets_tokens && builder->token_needs_reset)
    builder->tail = builder->fused
                        ? reset_token(engine, before, NO_NODE, TYPED_HYPHENS_ONLY, is_first)
                        : set_token(engine, before, NO_NODE, WITH_PATTERNS, is_first);
  builder->token_needs_reset = builder->token_has_stray = false;
  if (builder->tail == before) return;
  const Node first = node_next(&engine->pool, before);
  builder->had_glyph_before_token |= holds_character(&engine->pool, first);
  if (builder->spaces_japanese)
    join_nodes(engine, &builder->widow, before, side_of_node(engine, before),
               side_of_node(engine, first));
}

void end_token(Builder *builder) {
  if (UNLIKELY(builder->token_needs_reset | builder->spaces_japanese |
               !builder->had_glyph_before_token))
    settle_token(builder);
  end_word(builder);
}

void add_glue(Builder *builder, Joint joint) {
  end_token(builder);
  builder->tail = insert_joint(builder->engine, builder->tail, joint, builder->attributes);
  builder->before_token = builder->tail;
}

bool separator_joint(uint32_t character, Joint *joint) {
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

Node builder_glyph(const Builder *builder, GlyphCode code) {
  Pool *const pool = &builder->engine->pool;
  const uint16_t subtype = builder->fused ? GLYPH_UNSET : GLYPH_CHARACTER;
  return UNLIKELY(pool->works_singly)
             ? glyph_new_singly(pool, code, subtype, builder->rules, builder->attributes)
             : glyph_new(pool, code, subtype, builder->rules, builder->attributes);
}

static inline void add_soft_hyphen(Builder *builder) {
  Engine *const engine = builder->engine;
  const uint32_t hyphen = language_pre_hyphen(engine->languages, builder->rules.language);
  const Node disc = hyphen_new(engine, DISC_EXPLICIT, builder->attributes);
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
  // It is part of no token, so only a pass over the whole list would come back to it.
  builder_append(builder, glyph_new(&builder->engine->pool, code_of(font->id, character),
                                    builder->sets_tokens ? GLYPH_UNSET : GLYPH_CHARACTER,
                                    builder->rules, builder->attributes));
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

GlyphCode read_glyph(const Builder *builder, const char **at) {
  const uint32_t character = utf8_next(at);
  const Font *const font =
      font_set_choose(builder->engine->fonts, builder->font, character, builder->japanese_text);
  return code_of(font->id, character);
}

const char *add_character(Builder *builder, const char *at, const char *end) {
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

const char *add_plain_characters(Builder *builder, const char *at, const char *end) {
  Font *const font = builder->font;
  for (const char *next = at; at < end && !builder->japanese_text; at = next) {
    const uint32_t character = utf8_next(&next);
    if (!(font_character(font, character)->flags & CHARACTER_PLAIN)) break;
    builder_append(builder, builder_glyph(builder, code_of(font->id, character)));
    builder->token_needs_reset = true;
  }
  return at;
}

void add_inline(Builder *builder, const Inline *item) {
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

bool is_japanese_at(const Builder *builder, const char *at) {
  const char *next = at;
  return utf8_next(&next) > SOFT_HYPHEN &&
         engine_font(builder->engine, read_glyph(builder, &at))->is_japanese;
}

const char *find_token_end(const Builder *builder, const char *at, const char *end) {
  Joint joint;
  for (const char *next = at; at < end; at = next)
    if (separator_joint(utf8_next(&next), &joint) || is_japanese_at(builder, at)) break;
  return at;
}

bool is_spaced(const Source *source) {
  return !(source->text.flags &
           (PARAGRAPH_IS_JAPANESE | PARAGRAPH_HAS_CJK | PARAGRAPH_HAS_UNSPACED));
}
