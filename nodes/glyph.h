// Glyph nodes, whatever their size.
#pragma once

#include "nodes/node.h"

enum { CHARACTER_BITS = 21, SHORT_RECORD_WORDS = 1, FULL_RECORD_WORDS = 4 };

// What a small glyph has no room for, made only when it is needed. A ligature's short record ends
// after the components.
typedef struct {
  GlyphCode code;
  Node components;
  WordRules rules;
  uint16_t subtype;
  scaled x_offset, y_offset;
  int32_t data;
} GlyphRecord;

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
  return pool_has_field(pool, AT_glyph_components);
}

ALWAYS_INLINE bool glyph_has_record(const Pool *pool, Node glyph) {
  return node_tag(pool, glyph) < TAG_GLYPH;
}

ALWAYS_INLINE Node glyph_record(const Pool *pool, Node glyph) {
  return node_tag(pool, glyph) & TAG_RECORD_MASK;
}

ALWAYS_INLINE uint32_t glyph_record_words(const Pool *pool, Node glyph) {
  return node_tag(pool, glyph) & TAG_FULL_RECORD ? FULL_RECORD_WORDS : SHORT_RECORD_WORDS;
}

// Either kind of record starts with the code, and the components follow it.
ALWAYS_INLINE GlyphCode *record_code(const Pool *pool, Node glyph) {
  return pool_address(pool, glyph_record(pool, glyph));
}

ALWAYS_INLINE GlyphCode glyph_code(const Pool *pool, Node glyph) {
  const uint32_t tag = node_tag(pool, glyph);
  return LIKELY(tag_has_code(tag)) ? tag_code(tag) : *record_code(pool, glyph);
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
    node_set_tag(pool, glyph, tag_of_code(code));
}

// For a small glyph; NULL if it has none.
ALWAYS_INLINE GlyphRecord *glyph_full_record(const Pool *pool, Node glyph) {
  if (UNLIKELY(glyph_has_record(pool, glyph)) && node_tag(pool, glyph) & TAG_FULL_RECORD)
    return pool_address(pool, glyph_record(pool, glyph));
  return NULL;
}

// For a small glyph, which gains one if need be.
GlyphRecord *glyph_writable_record(Pool *pool, Node glyph);

ALWAYS_INLINE Node glyph_components(const Pool *pool, Node glyph) {
  if (glyphs_hold_detail(pool)) return field_get_link(pool, glyph, AT_glyph_components);
  return glyph_has_record(pool, glyph) ? record_code(pool, glyph)[1] : NO_NODE;
}

// The glyph takes the list, and forgets its old one without freeing it.
ALWAYS_INLINE void glyph_set_components(Pool *pool, Node glyph, Node components) {
  if (glyphs_hold_detail(pool))
    field_set_link(pool, glyph, AT_glyph_components, components);
  else if (glyph_has_record(pool, glyph))
    record_code(pool, glyph)[1] = components;
  else if (components)
    glyph_writable_record(pool, glyph)->components = components;
}

// The glyph forgets its components, and the caller owns them.
ALWAYS_INLINE Node glyph_take_components(Pool *pool, Node glyph) {
  const Node components = glyph_components(pool, glyph);
  if (components) glyph_set_components(pool, glyph, NO_NODE);
  return components;
}

// A small glyph is a ligature if it has a short record, and does not keep GLYPH_CHARACTER.
ALWAYS_INLINE uint32_t glyph_subtype(const Pool *pool, Node glyph) {
  if (glyphs_hold_detail(pool)) return field_get16(pool, glyph, AT_glyph_subtype);
  const GlyphRecord *const record = glyph_full_record(pool, glyph);
  if (record) return record->subtype;
  return glyph_has_record(pool, glyph) ? GLYPH_LIGATURE : GLYPH_UNSET;
}

ALWAYS_INLINE void glyph_set_subtype(Pool *pool, Node glyph, uint16_t subtype) {
  if (glyphs_hold_detail(pool))
    field_set16(pool, glyph, AT_glyph_subtype, subtype);
  else
    glyph_writable_record(pool, glyph)->subtype = subtype;
}

typedef union {
  WordRules rules;
  uint32_t bits;
} StoredRules;

ALWAYS_INLINE WordRules glyph_rules(const Pool *pool, Node glyph) {
  if (glyphs_hold_detail(pool))
    return (StoredRules){.bits = field_get32(pool, glyph, AT_glyph_rules)}.rules;
  const GlyphRecord *const record = glyph_full_record(pool, glyph);
  return record ? record->rules : pool->default_rules;
}

ALWAYS_INLINE void glyph_set_rules(Pool *pool, Node glyph, WordRules rules) {
  if (glyphs_hold_detail(pool))
    field_set32(pool, glyph, AT_glyph_rules, (StoredRules){rules}.bits);
  else
    glyph_writable_record(pool, glyph)->rules = rules;
}

#define DEFINE_GLYPH_NUMBER(name, field)                                                           \
  ALWAYS_INLINE int32_t glyph_##name(const Pool *pool, Node glyph) {                               \
    if (glyphs_hold_detail(pool)) return (int32_t)field_get32(pool, glyph, field);                 \
    const GlyphRecord *const record = glyph_full_record(pool, glyph);                              \
    return record ? record->name : 0;                                                              \
  }                                                                                                \
  ALWAYS_INLINE void glyph_set_##name(Pool *pool, Node glyph, int32_t value) {                     \
    if (glyphs_hold_detail(pool))                                                                  \
      field_set32(pool, glyph, field, (uint32_t)value);                                            \
    else                                                                                           \
      glyph_writable_record(pool, glyph)->name = value;                                            \
  }
DEFINE_GLYPH_NUMBER(x_offset, AT_glyph_xoffset)
DEFINE_GLYPH_NUMBER(y_offset, AT_glyph_yoffset)
DEFINE_GLYPH_NUMBER(data, AT_glyph_data)

// For any node, without a branch: whether its tag has a code and it has a vertical offset.
ALWAYS_INLINE bool node_is_raised_glyph(const Pool *pool, Node node) {
  return glyphs_hold_detail(pool) &&
         field_if(pool, node, AT_glyph_yoffset, 0U - (node_tag(pool, node) >> 31));
}

ALWAYS_INLINE bool rules_equal(WordRules left, WordRules right) {
  _Static_assert(sizeof left == sizeof(uint32_t), "the rules have no padding");
  return memcmp(&left, &right, sizeof left) == 0;
}

// Makes a list of `count` glyphs, at least one, and leaves their handles in `glyphs`. They have
// `rules` if glyphs have room for them, or else the pool's default rules.
ALWAYS_INLINE void glyphs_new(Pool *pool, Node *glyphs, const GlyphCode *codes, size_t count,
                              uint16_t subtype, WordRules rules, Node attributes) {
  const uint32_t words = type_layout(pool, NODE_GLYPH)->words;
  const bool tracks_life = pool_tracks_life(pool);
  Node first_free = pool->free_lists[words][BLOCK_NODE];
  const Node row = pool_take_row(pool, count, words);
  Node prev = NO_NODE;
  for (size_t index = 0; index < count; index++) {
    const Node glyph = glyphs[index] =
        row ? row + (uint32_t)index * words : pool_take_next(pool, &first_free, words);
    node_clear(pool, glyph, NODE_GLYPH);
    node_write_head(pool, glyph, tag_of_code(codes[index]),
                    pool_has_back_links(pool) ? prev : NO_NODE, attributes);
    if (glyphs_hold_detail(pool)) {
      glyph_set_rules(pool, glyph, rules);
      glyph_set_subtype(pool, glyph, subtype);
    }
    if (tracks_life) pool->live[glyph] = true;
    if (LIKELY(prev)) node_set_next(pool, prev, glyph);
    prev = glyph;
  }
  pool->free_lists[words][BLOCK_NODE] = first_free;
  if (pool_has_attributes(pool)) attributes_add_references(pool, attributes, (int32_t)count);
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
    glyph_set_rules(pool, glyph, rules);
  return glyph;
}

// Turns a new glyph into a ligature that owns `components`.
ALWAYS_INLINE void glyph_make_ligature(Pool *pool, Node glyph, Node components) {
  if (glyphs_hold_detail(pool) || glyph_full_record(pool, glyph)) {
    glyph_set_subtype(pool, glyph, GLYPH_LIGATURE);
    glyph_set_components(pool, glyph, components);
    return;
  }
  const Node record = record_take(pool, SHORT_RECORD_WORDS);
  uint32_t *const words = pool_address(pool, record);
  words[0] = glyph_code(pool, glyph);
  words[1] = components;
  node_set_tag(pool, glyph, TAG_RECORD | record);
}
