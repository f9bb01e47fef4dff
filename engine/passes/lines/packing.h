// Packs a list into a box, and sets its glue.
#pragma once

#include "engine/breaking/badness.h"
#include "engine/passes/lines/measuring.h"

enum { OVERFULL_BADNESS = 1000000 };

typedef struct {
  int32_t badness;
  scaled_sum overflow; // beyond all that the glue can shrink
  bool is_short;
} Fit;

ALWAYS_INLINE uint8_t highest_order(const scaled_sum flex[ORDER_COUNT]) {
  if (LIKELY(!(flex[ORDER_FI] | flex[ORDER_FIL] | flex[ORDER_FILL] | flex[ORDER_FILLL])))
    return ORDER_NORMAL;
  uint8_t order = ORDER_FILLL;
  while (order > ORDER_NORMAL && !flex[order]) order--;
  return order;
}

// The ratio is rounded to single precision, as in LuaTeX.
ALWAYS_INLINE Fit set_glue(Box *box, const Extent *extent, scaled_sum excess) {
  Fit fit = {.is_short = excess > 0};
  if (!excess) return fit;
  const scaled_sum *const flex = fit.is_short ? extent->stretch : extent->shrink;
  const scaled_sum needed = fit.is_short ? excess : -excess;
  box->glue_order = highest_order(flex);
  const scaled_sum available = flex[box->glue_order];
  if (available) {
    box->glue_sign = fit.is_short ? SIGN_STRETCHING : SIGN_SHRINKING;
    box->glue_set = (float)((double)needed / (double)available);
  }
  if (box->glue_order != ORDER_NORMAL || !box->list) return fit;
  if (!fit.is_short && needed > available) {
    box->glue_set = 1.0F;
    return (Fit){.badness = OVERFULL_BADNESS, .overflow = needed - available};
  }
  fit.badness = badness(needed, available);
  return fit;
}

NEVER_INLINE void report_quality(Engine *engine, Node box, Fit fit) {
  enum { WORST_LOOSE_LINE = 100 };
  const Parameters *const parameters = &engine->parameters;
  PackQuality quality = {"tight", fit.badness};
  if (fit.overflow) {
    if (fit.overflow <= parameters->hfuzz && parameters->hbadness >= WORST_LOOSE_LINE) return;
    quality = (PackQuality){"overfull", scaled_clamp(fit.overflow)};
  } else if (fit.badness <= parameters->hbadness) {
    return;
  } else if (fit.is_short) {
    quality.incident = fit.badness > WORST_LOOSE_LINE ? "underfull" : "loose";
  }
  const Node mark = engine->hooks.hpack_quality(engine->hooks.context, box, quality);
  Box *const fields = box_of(&engine->pool, box);
  fields->list = list_join(&engine->pool, fields->list, mark);
}

static inline Node hpack(Engine *engine, Node list, scaled size, PackMode mode,
                         int32_t *badness_found) {
  Pool *const pool = &engine->pool;
  Extent extent;
  clear_extent(&extent);
  measure_list(engine, list, &extent);
  const Node node = node_new(pool, NODE_HLIST, BOX_UNKNOWN, attributes_current(pool));
  Box *const box = box_of(pool, node);
  const scaled_sum width = mode == PACK_EXACTLY ? size : extent.natural.width + size;
  box->list = list;
  box->width = scaled_clamp(width);
  box->height = extent.natural.height;
  box->depth = extent.natural.depth;
  const Fit fit = set_glue(box, &extent, width - extent.natural.width);
  if (badness_found) *badness_found = fit.badness;
  if (engine_hooked(engine, HOOK_HPACK_QUALITY)) report_quality(engine, node, fit);
  return node;
}

static inline Node vpack(Engine *engine, Node list, scaled size, PackMode mode, scaled max_depth,
                         int32_t *badness_found) {
  Pool *const pool = &engine->pool;
  Extent extent = {0};
  scaled_sum width = 0;
  scaled_sum height = 0;
  scaled depth = 0;
  for (Node item = list; item; item = node_next(pool, item)) {
    const NodeType type = node_type(pool, item);
    Dimensions solid = solid_dimensions(pool, item);
    if (type == NODE_HLIST || type == NODE_VLIST) {
      solid.width += box_of(pool, item)->shift;
    } else if (type == NODE_GLUE) {
      const Node leader = shown_leader(pool, item);
      extent_add_glue(&extent, glue_spec(pool, item));
      solid = (Dimensions){leader ? solid_dimensions(pool, leader).width : 0,
                           glue_spec(pool, item)->width, 0};
    } else if (type == NODE_KERN) {
      solid.height = kern_of(pool, item)->width;
    } else if (type != NODE_RULE) {
      continue;
    }
    width = solid.width > width ? solid.width : width;
    height += (scaled_sum)depth + solid.height;
    depth = solid.depth;
  }
  if (depth > max_depth) {
    height += (scaled_sum)depth - max_depth;
    depth = max_depth;
  }
  const Node node = node_new(pool, NODE_VLIST, BOX_UNKNOWN, attributes_current(pool));
  Box *const box = box_of(pool, node);
  const scaled_sum goal = mode == PACK_EXACTLY ? size : height + size;
  *box = (Box){
      .width = scaled_clamp(width), .height = scaled_clamp(goal), .depth = depth, .list = list};
  const Fit fit = set_glue(box, &extent, goal - height);
  if (badness_found) *badness_found = fit.badness;
  return node;
}
