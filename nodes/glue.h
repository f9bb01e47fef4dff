// Glue, with its dimensions inline or in a shared, reference-counted spec.
#pragma once

#include "nodes/node.h"

typedef struct {
  uint32_t references;
  GlueSpec spec;
} SharedSpec;

enum { SHARED_SPEC_WORDS = 4 }; // as in pdfTeX

ALWAYS_INLINE SharedSpec *shared_spec_of(const Pool *pool, Node spec) {
  return pool_address(pool, spec);
}

ALWAYS_INLINE bool pool_shares_specs(const Pool *pool) {
  return pool_has_field(pool, AT_glue_spec);
}

// Math and glue_spec nodes always hold theirs.
ALWAYS_INLINE bool glue_shares_spec(const Pool *pool, Node glue) {
  return pool_shares_specs(pool) && node_type(pool, glue) == NODE_GLUE;
}

ALWAYS_INLINE Node glue_shared_spec(const Pool *pool, Node glue) {
  return field_get_link(pool, glue, AT_glue_spec);
}

// The fields of an amount, in the order of the schema.
typedef enum {
  AMOUNT_WIDTH,
  AMOUNT_STRETCH,
  AMOUNT_SHRINK,
  AMOUNT_STRETCH_ORDER,
  AMOUNT_SHRINK_ORDER
} AmountPart;

// `width` is the first of the five fields.
ALWAYS_INLINE GlueSpec amount_at(const Pool *pool, Node node, NodeField width) {
  return (GlueSpec){(scaled)field_get32(pool, node, width),
                    (scaled)field_get32(pool, node, width + AMOUNT_STRETCH),
                    (scaled)field_get32(pool, node, width + AMOUNT_SHRINK),
                    field_get8(pool, node, width + AMOUNT_STRETCH_ORDER),
                    field_get8(pool, node, width + AMOUNT_SHRINK_ORDER)};
}

ALWAYS_INLINE void set_amount_at(Pool *pool, Node node, NodeField width, GlueSpec spec) {
  field_set32(pool, node, width, (uint32_t)spec.width);
  field_set32(pool, node, width + AMOUNT_STRETCH, (uint32_t)spec.stretch);
  field_set32(pool, node, width + AMOUNT_SHRINK, (uint32_t)spec.shrink);
  field_set8(pool, node, width + AMOUNT_STRETCH_ORDER, spec.stretch_order);
  field_set8(pool, node, width + AMOUNT_SHRINK_ORDER, spec.shrink_order);
}

ALWAYS_INLINE GlueSpec true_glue_amount(const Pool *pool, Node glue) {
  return pool_shares_specs(pool) ? shared_spec_of(pool, glue_shared_spec(pool, glue))->spec
                                 : amount_at(pool, glue, AT_glue_width);
}

// For glue, math and glue_spec nodes.
ALWAYS_INLINE GlueSpec glue_amount(const Pool *pool, Node glue) {
  return LIKELY(node_type(pool, glue) == NODE_GLUE) ? true_glue_amount(pool, glue)
                                                    : amount_at(pool, glue, AT_math_width);
}

// The same, for one part that is known only as the program runs.
ALWAYS_INLINE int32_t glue_part(const Pool *pool, Node glue, AmountPart part) {
  if (glue_shares_spec(pool, glue)) {
    const GlueSpec spec = true_glue_amount(pool, glue);
    return (int32_t[]){spec.width, spec.stretch, spec.shrink, spec.stretch_order,
                       spec.shrink_order}[part];
  }
  const NodeField field =
      (node_type(pool, glue) == NODE_GLUE ? AT_glue_width : AT_math_width) + part;
  return part < AMOUNT_STRETCH_ORDER ? (int32_t)field_get32(pool, glue, field)
                                     : field_get8(pool, glue, field);
}

// Dimensions for making many glue nodes: a font's space, or a parameter.
typedef struct {
  GlueSpec spec;
  Node shared; // made on first use, where the layout shares specs
} GlueSource;

ALWAYS_INLINE Node shared_spec_new(Pool *pool, GlueSpec dimensions) {
  const Node spec = record_take(pool, SHARED_SPEC_WORDS);
  memset(pool_address(pool, spec), 0, (size_t)SHARED_SPEC_WORDS * WORD_BYTES);
  *shared_spec_of(pool, spec) = (SharedSpec){1, dimensions};
  return spec;
}

ALWAYS_INLINE void shared_spec_release(Pool *pool, Node spec) {
  if (--shared_spec_of(pool, spec)->references == 0) record_give(pool, spec, SHARED_SPEC_WORDS);
}

ALWAYS_INLINE void glue_source_set(Pool *pool, GlueSource *source, GlueSpec spec) {
  if (source->shared) shared_spec_release(pool, source->shared);
  *source = (GlueSource){.spec = spec};
}

ALWAYS_INLINE Node glue_source_share(Pool *pool, GlueSource *source) {
  if (UNLIKELY(!source->shared)) source->shared = shared_spec_new(pool, source->spec);
  shared_spec_of(pool, source->shared)->references++;
  return source->shared;
}

// Takes over a reference to `shared`.
ALWAYS_INLINE Node glue_sharing(Pool *pool, uint32_t subtype, Node shared, Node attributes) {
  const Node glue = node_new(pool, NODE_GLUE, subtype, attributes);
  field_set_link(pool, glue, AT_glue_spec, shared);
  return glue;
}

ALWAYS_INLINE Node glue_new(Pool *pool, uint32_t subtype, GlueSpec spec, Node attributes) {
  if (pool_shares_specs(pool))
    return glue_sharing(pool, subtype, shared_spec_new(pool, spec), attributes);
  const Node glue = node_new(pool, NODE_GLUE, subtype, attributes);
  set_amount_at(pool, glue, AT_glue_width, spec);
  return glue;
}

ALWAYS_INLINE Node glue_from(Pool *pool, uint32_t subtype, GlueSource *source, Node attributes) {
  if (pool_shares_specs(pool))
    return glue_sharing(pool, subtype, glue_source_share(pool, source), attributes);
  return glue_new(pool, subtype, source->spec, attributes);
}

// For glue, math and glue_spec nodes. A spec that others share is left to them.
ALWAYS_INLINE void glue_set_amount(Pool *pool, Node glue, GlueSpec spec) {
  if (!glue_shares_spec(pool, glue)) {
    set_amount_at(pool, glue, node_type(pool, glue) == NODE_GLUE ? AT_glue_width : AT_math_width,
                  spec);
    return;
  }
  SharedSpec *const old = shared_spec_of(pool, glue_shared_spec(pool, glue));
  if (old->references == 1) {
    old->spec = spec;
    return;
  }
  field_set_link(pool, glue, AT_glue_spec, shared_spec_new(pool, spec));
  old->references--;
}

void glue_set_part(Pool *pool, Node glue, AmountPart part, int32_t value);

ALWAYS_INLINE bool spec_is_zero(const GlueSpec *spec) {
  return !spec->width && !spec->stretch && !spec->shrink;
}

// The space that a glue or math node makes. A formula's surround counts unless it has glue.
ALWAYS_INLINE GlueSpec spacing_of(const Pool *pool, Node node) {
  const GlueSpec spec = glue_amount(pool, node);
  if (UNLIKELY(node_type(pool, node) == NODE_MATH) && spec_is_zero(&spec))
    return (GlueSpec){.width = math_surround(pool, node)};
  return spec;
}

// What fills a glue node, or none: only the subtypes for leaders show theirs.
ALWAYS_INLINE Node shown_leader(const Pool *pool, Node glue) {
  const Node leader = glue_leader(pool, glue);
  return UNLIKELY(leader) && node_subtype(pool, glue) >= GLUE_LEADERS ? leader : NO_NODE;
}

// Turns existing glue into glue from `source`.
ALWAYS_INLINE void glue_reset(Pool *pool, Node glue, uint16_t subtype, GlueSource *source) {
  node_set_subtype(pool, glue, subtype);
  if (!pool_shares_specs(pool)) {
    set_amount_at(pool, glue, AT_glue_width, source->spec);
    return;
  }
  const Node shared = glue_source_share(pool, source);
  shared_spec_release(pool, glue_shared_spec(pool, glue));
  field_set_link(pool, glue, AT_glue_spec, shared);
}

// For any node: whether it is glue that is finite and has no leader, as nearly all is.
ALWAYS_INLINE bool node_is_ordinary_glue(const Pool *pool, Node node, GlueSpec *amount) {
  if ((node_tag(pool, node) & (TAG_GLYPH | TAG_RECORD | TAG_TYPE_MASK)) != NODE_GLUE) return false;
  *amount = true_glue_amount(pool, node);
  return !(glue_leader(pool, node) | amount->stretch_order | amount->shrink_order);
}
