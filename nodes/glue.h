// Glue, with its dimensions inline or in a shared, reference-counted spec.
#pragma once

#include "nodes/fields.h"

enum { SHARED_SPEC_WORDS = 4 };

ALWAYS_INLINE SharedSpec *shared_spec_of(const Pool *pool, Node spec) {
  return pool_address(pool, spec);
}

// Math and glue_spec nodes always hold theirs.
ALWAYS_INLINE bool glue_shares_spec(const Pool *pool, Node glue) {
  return pool_layout(pool)->shares_glue_specs && node_type(pool, glue) == NODE_GLUE;
}

// For glue, math and glue_spec nodes.
ALWAYS_INLINE const GlueSpec *glue_spec(const Pool *pool, Node glue) {
  const Glue *const fields = glue_of(pool, glue);
  return glue_shares_spec(pool, glue) ? &shared_spec_of(pool, fields->shared_spec)->spec
                                      : &fields->spec;
}

// Dimensions for making many glue nodes: a font's space, or a parameter.
typedef struct {
  GlueSpec spec;
  Node shared; // made on first use, where the layout shares specs
} GlueSource;

ALWAYS_INLINE Node shared_spec_new(Pool *pool, GlueSpec dimensions) {
  const Node spec = pool_take(pool, SHARED_SPEC_WORDS, false);
  memset(pool_address(pool, spec), 0, (size_t)SHARED_SPEC_WORDS * WORD_BYTES);
  *shared_spec_of(pool, spec) = (SharedSpec){1, dimensions};
  return spec;
}

ALWAYS_INLINE void shared_spec_release(Pool *pool, Node spec) {
  if (--shared_spec_of(pool, spec)->references == 0)
    pool_give(pool, spec, SHARED_SPEC_WORDS, false);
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
  glue_of(pool, glue)->shared_spec = shared;
  return glue;
}

ALWAYS_INLINE Node glue_new(Pool *pool, uint32_t subtype, GlueSpec spec, Node attributes) {
  if (pool_layout(pool)->shares_glue_specs)
    return glue_sharing(pool, subtype, shared_spec_new(pool, spec), attributes);
  const Node glue = node_new(pool, NODE_GLUE, subtype, attributes);
  glue_of(pool, glue)->spec = spec;
  return glue;
}

ALWAYS_INLINE Node glue_from(Pool *pool, uint32_t subtype, GlueSource *source, Node attributes) {
  if (pool_layout(pool)->shares_glue_specs)
    return glue_sharing(pool, subtype, glue_source_share(pool, source), attributes);
  return glue_new(pool, subtype, source->spec, attributes);
}

// A shared spec is copied first.
ALWAYS_INLINE GlueSpec *glue_writable_spec(Pool *pool, Node glue) {
  Glue *const fields = glue_of(pool, glue);
  if (!glue_shares_spec(pool, glue)) return &fields->spec;
  SharedSpec *const old = shared_spec_of(pool, fields->shared_spec);
  if (old->references > 1) {
    fields->shared_spec = shared_spec_new(pool, old->spec);
    old->references--;
  }
  return &shared_spec_of(pool, fields->shared_spec)->spec;
}

ALWAYS_INLINE bool spec_is_zero(const GlueSpec *spec) {
  return !spec->width && !spec->stretch && !spec->shrink;
}

// The space that a glue or math node makes. A formula's surround counts unless it has glue.
ALWAYS_INLINE GlueSpec spacing_of(const Pool *pool, Node node) {
  const GlueSpec *const spec = glue_spec(pool, node);
  if (UNLIKELY(node_type(pool, node) == NODE_MATH) && spec_is_zero(spec))
    return (GlueSpec){.width = (scaled)glue_of(pool, node)->leader};
  return *spec;
}

// What fills a glue node, or none: only the subtypes for leaders show theirs.
ALWAYS_INLINE Node shown_leader(const Pool *pool, Node glue) {
  const Node leader = glue_of(pool, glue)->leader;
  return UNLIKELY(leader) && node_subtype(pool, glue) >= GLUE_LEADERS ? leader : NO_NODE;
}

// Turns existing glue into glue from `source`.
ALWAYS_INLINE void glue_reset(Pool *pool, Node glue, uint16_t subtype, GlueSource *source) {
  Glue *const fields = glue_of(pool, glue);
  node_set_subtype(pool, glue, subtype);
  if (!pool_layout(pool)->shares_glue_specs) {
    fields->spec = source->spec;
    return;
  }
  const Node shared = glue_source_share(pool, source);
  shared_spec_release(pool, fields->shared_spec);
  fields->shared_spec = shared;
}

// For glue, math and glue_spec nodes.
ALWAYS_INLINE GlueSpec glue_amount(const Pool *pool, Node glue) {
  return *glue_spec(pool, glue);
}

ALWAYS_INLINE void glue_set_amount(Pool *pool, Node glue, GlueSpec spec) {
  *glue_writable_spec(pool, glue) = spec;
}

// For any node: whether it is glue that is finite and has no leader, as nearly all is.
ALWAYS_INLINE bool node_is_ordinary_glue(const Pool *pool, Node node, GlueSpec *amount) {
  if ((node_tag(pool, node) & (TAG_GLYPH | TAG_RECORD | TAG_TYPE_MASK)) != NODE_GLUE) return false;
  const Glue *const glue = glue_of(pool, node);
  *amount = pool_layout(pool)->shares_glue_specs ? shared_spec_of(pool, glue->shared_spec)->spec
                                                 : glue->spec;
  return !(glue->leader | amount->stretch_order | amount->shrink_order);
}
