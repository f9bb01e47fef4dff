#include "engine/passes/lines/packing.h"

#include "engine/breaking/badness.h"
#include "engine/passes/callbacks.h"
#include "engine/passes/lines/measuring.h"

uint8_t highest_order(const scaled_sum flex[ORDER_COUNT]) {
  if (LIKELY(!(flex[ORDER_FI] | flex[ORDER_FIL] | flex[ORDER_FILL] | flex[ORDER_FILLL])))
    return ORDER_NORMAL;
  uint8_t order = ORDER_FILLL;
  while (order > ORDER_NORMAL && !flex[order]) order--;
  return order;
}

// How the glue of `list` makes up `excess`. The ratio is rounded to single precision, as in LuaTeX.
ALWAYS_INLINE Fit fit_glue(const Extent *extent, scaled_sum excess, Node list) {
  Fit fit = {.is_short = excess > 0};
  if (!excess) return fit;
  const scaled_sum *const flex = fit.is_short ? extent->stretch : extent->shrink;
  const scaled_sum needed = fit.is_short ? excess : -excess;
  fit.setting.order = highest_order(flex);
  const scaled_sum available = flex[fit.setting.order];
  if (available) {
    fit.setting.sign = fit.is_short ? SIGN_STRETCHING : SIGN_SHRINKING;
    fit.setting.ratio = (float)((double)needed / (double)available);
  }
  if (fit.setting.order != ORDER_NORMAL || !list) return fit;
  if (fit.is_short || needed <= available) {
    fit.badness = badness(needed, available);
    return fit;
  }
  fit.setting.ratio = 1.0F;
  fit.badness = OVERFULL_BADNESS;
  fit.overflow = needed - available;
  return fit;
}

ALWAYS_INLINE void fill_box(Pool *pool, Node box, Node list, Dimensions size, GlueSetting setting) {
  box_set_list(pool, box, list);
  box_set_width(pool, box, scaled_clamp(size.width));
  box_set_height(pool, box, size.height);
  box_set_depth(pool, box, size.depth);
  box_set_setting(pool, box, setting);
}

Node hpack_measured(Engine *engine, Node list, const Extent *extent, scaled_sum width,
                    int32_t *badness_found) {
  Pool *const pool = &engine->pool;
  const Node box = node_new(pool, NODE_HLIST, BOX_UNKNOWN, attributes_current(pool));
  const Fit fit = fit_glue(extent, width - extent->natural.width, list);
  fill_box(pool, box, list, (Dimensions){width, extent->natural.height, extent->natural.depth},
           fit.setting);
  if (badness_found) *badness_found = fit.badness;
  call_hpack_quality(engine, box, &fit);
  return box;
}

Node hpack(Engine *engine, Node list, scaled size, PackMode mode, int32_t *badness_found) {
  Extent extent;
  clear_extent(&extent);
  measure_list(engine, list, &extent);
  return hpack_measured(engine, list, &extent,
                        mode == PACK_EXACTLY ? size : extent.natural.width + size, badness_found);
}

Node vpack(Engine *engine, Node list, scaled size, PackMode mode, scaled max_depth,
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
      solid.width += box_shift(pool, item);
    } else if (type == NODE_GLUE) {
      const Node leader = shown_leader(pool, item);
      const GlueSpec spec = glue_amount(pool, item);
      extent_add_glue(&extent, &spec);
      solid = (Dimensions){leader ? solid_dimensions(pool, leader).width : 0, spec.width, 0};
    } else if (type == NODE_KERN) {
      solid.height = kern_width(pool, item);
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
  const scaled_sum goal = mode == PACK_EXACTLY ? size : height + size;
  const Fit fit = fit_glue(&extent, goal - height, list);
  fill_box(pool, node, list, (Dimensions){width, scaled_clamp(goal), depth}, fit.setting);
  if (badness_found) *badness_found = fit.badness;
  return node;
}
