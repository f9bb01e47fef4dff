#include "engine/passes/lines/measuring.h"

#include "engine/mechanisms/font_tables.h"

#include <math.h>

void clear_extent(Extent *extent) {
  clear_words(extent, WORDS_OF(Extent));
}

void grow(Dimensions *total, Dimensions item) {
  total->width += item.width;
  total->height = item.height > total->height ? item.height : total->height;
  total->depth = item.depth > total->depth ? item.depth : total->depth;
}

ALWAYS_INLINE Dimensions code_dimensions(const Engine *engine, GlyphCode code) {
  if (UNLIKELY(engine->font_tables)) return font_tables_dimensions(engine->font_tables, code);
  const Character *const metrics = engine_character(engine, code);
  return (Dimensions){metrics->width, metrics->height, metrics->depth};
}

ALWAYS_INLINE Dimensions glyph_dimensions(const Engine *engine, Node glyph) {
  const Pool *const pool = &engine->pool;
  const Dimensions size = code_dimensions(engine, glyph_code(pool, glyph));
  const scaled raise = glyph_y_offset(pool, glyph);
  if (LIKELY(!raise)) return size;
  return (Dimensions){size.width, scaled_clamp((scaled_sum)size.height + raise),
                      scaled_clamp((scaled_sum)size.depth - raise)};
}

Dimensions solid_dimensions(const Pool *pool, Node node) {
  const NodeType type = node_type(pool, node);
  if (type == NODE_HLIST || type == NODE_VLIST)
    return (Dimensions){box_width(pool, node), box_height(pool, node), box_depth(pool, node)};
  if (type != NODE_RULE) return (Dimensions){0};
  return (Dimensions){rule_width(pool, node), rule_height(pool, node), rule_depth(pool, node)};
}

void extent_add_glue(Extent *extent, const GlueSpec *spec) {
  extent->stretch[spec->stretch_order] += spec->stretch;
  extent->shrink[spec->shrink_order] += spec->shrink;
}

const Stop *skim(Engine *engine, Node *cursor, Dimensions *total, Stop *stops, bool with_heights) {
  const Pool *const pool = &engine->pool;
  static const TagFacts unknown = {.stops = 1};
  Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  Dimensions sum = *total;
  uint32_t budget = SKIM_NODES;
  Node node = *cursor;
  do {
    const TagFacts *facts = tag_facts(engine, shortcuts, node_tag(pool, node));
    if (with_heights && UNLIKELY(node_is_raised_glyph(pool, node))) facts = &unknown;
    stops->node = node;
    if (!with_heights) stops->width = sum.width;
    stops += facts->stops;
    sum.width += facts->width + kern_width_if(pool, node, facts->kern_mask);
    if (with_heights) grow(&sum, (Dimensions){0, facts->height, facts->depth});
    node = node_next(pool, node);
  } while (--budget && node);
  engine->counters.nodes_walked += SKIM_NODES - budget;
  *cursor = node;
  *total = sum;
  return stops;
}

// Glue is added to `extent`.
ALWAYS_INLINE Dimensions measure_node(Engine *engine, Node node, Extent *extent) {
  const Pool *const pool = &engine->pool;
  Dimensions size = {0};
  switch (node_type(pool, node)) {
  case NODE_GLUE:
    if (shown_leader(pool, node)) size = solid_dimensions(pool, glue_leader(pool, node));
    // fall through
  case NODE_MATH: {
    const GlueSpec spec = spacing_of(pool, node);
    extent_add_glue(extent, &spec);
    size.width = spec.width;
    return size;
  }
  case NODE_GLYPH: return glyph_dimensions(engine, node);
  case NODE_KERN: return (Dimensions){.width = kern_width(pool, node)};
  case NODE_DISC:
    if (disc_list(pool, node, DISC_REPLACE))
      measure_list(engine, disc_list(pool, node, DISC_REPLACE), extent);
    return size;
  case NODE_HLIST:
  case NODE_VLIST:
    size = solid_dimensions(pool, node);
    return (Dimensions){size.width, scaled_clamp((scaled_sum)size.height - box_shift(pool, node)),
                        scaled_clamp((scaled_sum)size.depth + box_shift(pool, node))};
  case NODE_RULE: return solid_dimensions(pool, node);
  default: return size;
  }
}

NEVER_INLINE void measure_one_by_one(Engine *engine, Node list, Node end, Extent *extent) {
  for (; list && list != end; list = node_next(&engine->pool, list)) {
    grow(&extent->natural, measure_node(engine, list, extent));
    engine->counters.nodes_walked++;
  }
}

void measure_list(Engine *engine, Node list, Extent *extent) {
  if (UNLIKELY(engine->font_tables)) {
    measure_one_by_one(engine, list, NO_NODE, extent);
    return;
  }
  const Pool *const pool = &engine->pool;
  Dimensions total = {0};
  scaled_sum stretch = 0;
  scaled_sum shrink = 0;
  while (list) {
    Stop stops[SKIM_NODES];
    FILLED_WITHOUT_BRANCHES(stops);
    const Stop *const last = skim(engine, &list, &total, stops, true);
    for (const Stop *stop = stops; stop < last; stop++) {
      GlueSpec spec;
      if (!node_is_ordinary_glue(pool, stop->node, &spec)) {
        grow(&total, measure_node(engine, stop->node, extent));
        continue;
      }
      total.width += spec.width;
      stretch += spec.stretch;
      shrink += spec.shrink;
    }
  }
  extent->stretch[ORDER_NORMAL] += stretch;
  extent->shrink[ORDER_NORMAL] += shrink;
  grow(&extent->natural, total);
}

scaled_sum glue_given(GlueSetting setting, scaled_sum flex) {
  const double limit = 1e9;
  const double exact = (double)setting.ratio * (double)flex;
  const double bounded = exact < limit ? (exact > -limit ? exact : -limit) : limit;
  const scaled_sum given = (scaled_sum)(bounded + copysign(0.5, bounded));
  return setting.sign == SIGN_SHRINKING ? -given : given;
}

Dimensions measure(Engine *engine, Node list, Node end, GlueSetting setting) {
  Extent extent = {0};
  measure_one_by_one(engine, list, end, &extent);
  if (setting.sign != SIGN_NORMAL) {
    const scaled_sum *const flex = setting.sign == SIGN_STRETCHING ? extent.stretch : extent.shrink;
    extent.natural.width += glue_given(setting, flex[setting.order]);
  }
  return extent.natural;
}
