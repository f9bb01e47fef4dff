// Glyph nodes, whatever their size.
#pragma once

#include "nodes/fields.h"

enum { CHARACTER_BITS = 21, SHORT_RECORD_WORDS = 1 };

ALWAYS_INLINE GlyphCode code_of(uint32_t font, uint32_t character) {
  return font << CHARACTER_BITS | character;
}

ALWAYS_INLINE uint32_t code_font(GlyphCode code) {
  return code >> CHARACTER_BITS;
}

ALWAYS_INLINE uint32_t code_character(GlyphCode code) {
  return code & ((1U << CHARACTER_BITS) - 1);
}

ALWAYS_INLINE bool glyphs_hold_detail(const Pool *pool) {
  return pool_layout(pool)->has_link_word && LIKELY(pool->inline_glyph_detail);
}

ALWAYS_INLINE bool glyph_has_record(const Pool *pool, Node glyph) {
  return node_head(pool, glyph)->tag < TAG_GLYPH;
}

ALWAYS_INLINE Node glyph_record(const Pool *pool, Node glyph) {
  return node_head(pool, glyph)->tag & TAG_RECORD_MASK;
}

ALWAYS_INLINE uint32_t glyph_record_words(const Pool *pool, Node glyph) {
  return node_head(pool, glyph)->tag & TAG_FULL_RECORD ? WORDS_OF(GlyphDetail) : SHORT_RECORD_WORDS;
}

// Either kind of record starts with the code, and the components follow it.
ALWAYS_INLINE GlyphCode *record_code(const Pool *pool, Node glyph) {
  return pool_address(pool, glyph_record(pool, glyph));
}

ALWAYS_INLINE GlyphCode glyph_code(const Pool *pool, Node glyph) {
  return UNLIKELY(glyph_has_record(pool, glyph)) ? *record_code(pool, glyph)
                                                 : node_head(pool, glyph)->tag & ~TAG_GLYPH;
}

ALWAYS_INLINE uint32_t glyph_character(const Pool *pool, Node glyph) {
  return code_character(glyph_code(pool, glyph));
}

ALWAYS_INLINE uint32_t glyph_font(const Pool *pool, Node glyph) {
  return code_font(glyph_code(pool, glyph));
}

ALWAYS_INLINE void glyph_set_code(Pool *pool, Node glyph, GlyphCode code) {
  if (UNLIKELY(glyph_has_record(pool, glyph)))
    *record_code(pool, glyph) = code;
  else
    node_head(pool, glyph)->tag = TAG_GLYPH | code;
}

// NULL for a small glyph that has no full record.
ALWAYS_INLINE GlyphDetail *glyph_stored_detail(const Pool *pool, Node glyph) {
  if (glyphs_hold_detail(pool)) return node_fields(pool, glyph);
  if (UNLIKELY(glyph_has_record(pool, glyph)) && node_head(pool, glyph)->tag & TAG_FULL_RECORD)
    return pool_address(pool, glyph_record(pool, glyph));
  return NULL;
}

// Where the components are linked; NULL for a small glyph that has none.
ALWAYS_INLINE Node *glyph_components_link(const Pool *pool, Node glyph) {
  if (glyphs_hold_detail(pool)) return &((GlyphDetail *)node_fields(pool, glyph))->components;
  return glyph_has_record(pool, glyph) ? record_code(pool, glyph) + 1 : NULL;
}

ALWAYS_INLINE Node glyph_components(const Pool *pool, Node glyph) {
  const Node *const link = glyph_components_link(pool, glyph);
  return link ? *link : NO_NODE;
}

// A small glyph is a ligature if it has a short record, and does not keep GLYPH_CHARACTER.
ALWAYS_INLINE uint32_t glyph_subtype(const Pool *pool, Node glyph) {
  const GlyphDetail *const detail = glyph_stored_detail(pool, glyph);
  if (detail) return detail->subtype;
  return glyph_has_record(pool, glyph) ? GLYPH_LIGATURE : GLYPH_UNSET;
}

ALWAYS_INLINE WordRules glyph_rules(const Pool *pool, Node glyph) {
  const GlyphDetail *const detail = glyph_stored_detail(pool, glyph);
  return detail ? detail->rules : pool->default_rules;
}

// For reading any field but `code`.
ALWAYS_INLINE GlyphDetail glyph_detail(const Pool *pool, Node glyph) {
  const GlyphDetail *const detail = glyph_stored_detail(pool, glyph);
  if (detail) return *detail;
  return (GlyphDetail){.components = glyph_components(pool, glyph),
                       .rules = pool->default_rules,
                       .subtype = (uint16_t)glyph_subtype(pool, glyph)};
}

GlyphDetail *glyph_add_full_record(Pool *pool, Node glyph);

// For writing any field but `code`. A small glyph gains a record.
ALWAYS_INLINE GlyphDetail *glyph_writable_detail(Pool *pool, Node glyph) {
  GlyphDetail *const detail = glyph_stored_detail(pool, glyph);
  return detail ? detail : glyph_add_full_record(pool, glyph);
}

ALWAYS_INLINE bool rules_equal(WordRules left, WordRules right) {
  _Static_assert(sizeof left == sizeof(uint32_t), "the rules have no padding");
  return memcmp(&left, &right, sizeof left) == 0;
}

// Makes a list of `count` glyphs, at least one, and leaves their handles in `glyphs`. They have
// `rules` if glyphs have room for them, or else the pool's default rules.
ALWAYS_INLINE void glyphs_new(Pool *pool, Node *glyphs, const GlyphCode *codes, size_t count,
                              uint16_t subtype, WordRules rules, Node attributes) {
  const bool link_word = pool_has_link_word(pool);
  const uint32_t words = type_words(pool, NODE_GLYPH);
  const uint32_t usual_words = layout_words(pool_layout(pool), NODE_GLYPH, link_word);
  const bool holds_detail = glyphs_hold_detail(pool);
  const bool tracks_life = pool_tracks_life(pool);
  Node first_free = pool->free_lists[link_word][words];
  Node prev = NO_NODE;
  for (size_t index = 0; index < count; index++) {
    const Node glyph = glyphs[index] = pool_take_next(pool, &first_free, words, link_word);
    // The same call twice: the compiler knows the first length.
    if (LIKELY(words == usual_words))
      clear_words(node_fields(pool, glyph), usual_words - 1 - link_word);
    else
      clear_words(node_fields(pool, glyph), words - 1 - link_word);
    *node_head(pool, glyph) = (NodeHead){NO_NODE, TAG_GLYPH | codes[index]};
    if (link_word)
      *node_link_word(pool, glyph) =
          (LinkWord){pool_has_back_links(pool) ? prev : NO_NODE, attributes};
    if (holds_detail) {
      GlyphDetail *const detail = node_fields(pool, glyph);
      detail->rules = rules;
      detail->subtype = subtype;
    }
    if (tracks_life) pool->live[glyph] = true;
    if (LIKELY(prev)) node_set_next(pool, prev, glyph);
    prev = glyph;
  }
  pool->free_lists[link_word][words] = first_free;
  if (link_word && attributes) attribute_of(pool, attributes)->value += (int32_t)count;
  pool->made += count;
}

ALWAYS_INLINE Node glyph_new_plain(Pool *pool, GlyphCode code, uint16_t subtype, WordRules rules,
                                   Node attributes) {
  Node glyph = NO_NODE;
  glyphs_new(pool, &glyph, &code, 1, subtype, rules, attributes);
  return glyph;
}

ALWAYS_INLINE Node glyph_new(Pool *pool, GlyphCode code, uint16_t subtype, WordRules rules,
                             Node attributes) {
  const Node glyph = glyph_new_plain(pool, code, subtype, rules, attributes);
  if (!glyphs_hold_detail(pool) && UNLIKELY(!rules_equal(rules, pool->default_rules)))
    glyph_add_full_record(pool, glyph)->rules = rules;
  return glyph;
}

// Turns a new glyph into a ligature that owns `components`.
ALWAYS_INLINE void glyph_make_ligature(Pool *pool, Node glyph, Node components) {
  GlyphDetail *const detail = glyph_stored_detail(pool, glyph);
  if (detail) {
    detail->subtype = GLYPH_LIGATURE;
    detail->components = components;
    return;
  }
  const Node record = pool_take(pool, SHORT_RECORD_WORDS, false);
  uint32_t *const words = pool_address(pool, record);
  words[0] = glyph_code(pool, glyph);
  words[1] = components;
  node_head(pool, glyph)->tag = TAG_RECORD | record;
}

ALWAYS_INLINE scaled glyph_x_offset(const Pool *pool, Node glyph) {
  const GlyphDetail *const detail = glyph_stored_detail(pool, glyph);
  return detail ? detail->x_offset : 0;
}

ALWAYS_INLINE scaled glyph_y_offset(const Pool *pool, Node glyph) {
  const GlyphDetail *const detail = glyph_stored_detail(pool, glyph);
  return detail ? detail->y_offset : 0;
}

ALWAYS_INLINE void glyph_set_x_offset(Pool *pool, Node glyph, scaled x_offset) {
  glyph_writable_detail(pool, glyph)->x_offset = x_offset;
}

ALWAYS_INLINE void glyph_set_y_offset(Pool *pool, Node glyph, scaled y_offset) {
  glyph_writable_detail(pool, glyph)->y_offset = y_offset;
}

ALWAYS_INLINE void glyph_set_subtype(Pool *pool, Node glyph, uint16_t subtype) {
  glyph_writable_detail(pool, glyph)->subtype = subtype;
}

ALWAYS_INLINE void glyph_set_rules(Pool *pool, Node glyph, WordRules rules) {
  glyph_writable_detail(pool, glyph)->rules = rules;
}

ALWAYS_INLINE void glyph_set_components(Pool *pool, Node glyph, Node components) {
  glyph_writable_detail(pool, glyph)->components = components;
}

// The glyph forgets its components, and the caller owns them.
ALWAYS_INLINE Node glyph_take_components(Pool *pool, Node glyph) {
  const Node components = glyph_components(pool, glyph);
  if (components) *glyph_components_link(pool, glyph) = NO_NODE;
  return components;
}

// For any node, without a branch: whether its tag has a code and it has a vertical offset.
ALWAYS_INLINE bool node_is_raised_glyph(const Pool *pool, Node node) {
  const NodeHead *const head = node_head(pool, node);
  return glyphs_hold_detail(pool) &&
         field_if(head, __builtin_offsetof(GlyphDetail, y_offset), 0U - (head->tag >> 31));
}
