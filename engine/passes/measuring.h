// The natural size of a horizontal list, and how far its glue can give.
#pragma once

#include "engine/passes/cells.h"

#include <math.h>

typedef struct {
  Dimensions natural;
  scaled_sum stretch[ORDER_COUNT], shrink[ORDER_COUNT];
} Extent;

ALWAYS_INLINE void grow(Dimensions *total, Dimensions item) {
  total->width += item.width;
  total->height = item.height > total->height ? item.height : total->height;
  total->depth = item.depth > total->depth ? item.depth : total->depth;
}

ALWAYS_INLINE Dimensions glyph_dimensions(const Engine *engine, Node glyph) {
  const Pool *const pool = &engine->pool;
  const Character *const metrics = engine_character(engine, glyph_code(pool, glyph));
  const GlyphDetail *const detail = glyph_stored_detail(pool, glyph);
  if (LIKELY(!detail || !detail->y_offset))
    return (Dimensions){metrics->width, metrics->height, metrics->depth};
  return (Dimensions){metrics->width, scaled_clamp((scaled_sum)metrics->height + detail->y_offset),
                      scaled_clamp((scaled_sum)metrics->depth - detail->y_offset)};
}

// For a box or a rule. Its shift is left out, and anything else has no size.
ALWAYS_INLINE Dimensions solid_dimensions(const Pool *pool, Node node) {
  const NodeType type = node_type(pool, node);
  if (type == NODE_HLIST || type == NODE_VLIST) {
    const Box *const box = box_of(pool, node);
    return (Dimensions){box->width, box->height, box->depth};
  }
  if (type != NODE_RULE) return (Dimensions){0};
  const Rule *const rule = rule_of(pool, node);
  return (Dimensions){rule->width, rule->height, rule->depth};
}

ALWAYS_INLINE void extent_add_glue(Extent *extent, const GlueSpec *spec) {
  extent->stretch[spec->stretch_order] += spec->stretch;
  extent->shrink[spec->shrink_order] += spec->shrink;
}

ALWAYS_INLINE Dimensions measure_run(const Engine *engine, const Run *run, Extent *extent) {
  const WordStore *const store = run_store(run);
  Dimensions total = {0};
  scaled_sum stretch = 0;
  scaled_sum shrink = 0;
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++) {
    const GlueSpec *const glue = cell_glue(engine, cell);
    grow(&total, cell_dimensions(engine, store, cell));
    total.width += glue->width;
    stretch += glue->stretch;
    shrink += glue->shrink;
  }
  extent->stretch[ORDER_NORMAL] += stretch;
  extent->shrink[ORDER_NORMAL] += shrink;
  return total;
}

NEVER_INLINE void measure_list(Engine *engine, Node list, Node end, Extent *extent);

// For any node but a glyph or a font's kern. Glue is added to `extent`.
ALWAYS_INLINE Dimensions measure_node(Engine *engine, Node node, Extent *extent) {
  const Pool *const pool = &engine->pool;
  Dimensions size = {0};
  switch (node_type(pool, node)) {
  case NODE_GLUE:
    if (UNLIKELY(glue_of(pool, node)->leader))
      size = solid_dimensions(pool, glue_of(pool, node)->leader);
    // fall through
  case NODE_MATH:
    extent_add_glue(extent, glue_spec(pool, node));
    size.width = glue_spec(pool, node)->width;
    return size;
  case NODE_KERN: return (Dimensions){.width = kern_of(pool, node)->width};
  case NODE_DISC:
    if (disc_list(pool, node, DISC_REPLACE))
      measure_list(engine, disc_list(pool, node, DISC_REPLACE), NO_NODE, extent);
    return size;
  case NODE_HLIST:
  case NODE_VLIST:
    size = solid_dimensions(pool, node);
    return (Dimensions){size.width,
                        scaled_clamp((scaled_sum)size.height - box_of(pool, node)->shift),
                        scaled_clamp((scaled_sum)size.depth + box_of(pool, node)->shift)};
  case NODE_RULE: return solid_dimensions(pool, node);
  default: return is_run(pool, node) ? measure_run(engine, run_of(pool, node), extent) : size;
  }
}

// Adds the nodes up to, but without, `end`.
NEVER_INLINE void measure_list(Engine *engine, Node list, Node end, Extent *extent) {
  const Pool *const pool = &engine->pool;
  Dimensions total = {0};
  uint64_t walked = 0;
  for (Node node = list; node && node != end; node = node_next(pool, node), walked++) {
    if (LIKELY(node_is_glyph(pool, node)))
      grow(&total, glyph_dimensions(engine, node));
    else
      grow(&total, measure_node(engine, node, extent));
  }
  engine->counters.nodes_walked += walked;
  grow(&extent->natural, total);
}

// How much `flex` of stretch or shrink gives in `box`, rounded half away from zero.
ALWAYS_INLINE scaled_sum glue_given(const Box *box, scaled_sum flex) {
  const double limit = 1e9;
  const double exact = (double)box->glue_set * (double)flex;
  const double bounded = exact < limit ? (exact > -limit ? exact : -limit) : limit;
  const scaled_sum given = (scaled_sum)(bounded + copysign(0.5, bounded));
  return box->glue_sign == SIGN_SHRINKING ? -given : given;
}

static inline Dimensions measure(Engine *engine, Node list, Node end, const Box *setting) {
  Extent extent = {0};
  measure_list(engine, list, end, &extent);
  if (setting && setting->glue_sign != SIGN_NORMAL) {
    const scaled_sum *const flex =
        setting->glue_sign == SIGN_STRETCHING ? extent.stretch : extent.shrink;
    extent.natural.width += glue_given(setting, flex[setting->glue_order]);
  }
  return extent.natural;
}
