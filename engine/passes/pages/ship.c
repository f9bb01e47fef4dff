#include "engine/passes/pages/ship.h"

#include "engine/output/bidi.h"
#include "engine/passes/lines/measuring.h"
#include "engine/passes/pages/mirroring.h"
#include "engine/passes/runs/reading.h"
#include "engine/threads/intake.h"

scaled_sum set_width(Pen *pen, GlueSpec spec) {
  const GlueSetting setting = pen->setting;
  if (setting.sign == SIGN_STRETCHING && spec.stretch_order == setting.order)
    pen->flex += spec.stretch;
  else if (setting.sign == SIGN_SHRINKING && spec.shrink_order == setting.order)
    pen->flex += spec.shrink;
  const scaled_sum before = pen->given;
  pen->given = glue_given(setting, pen->flex);
  return spec.width + pen->given - before;
}

PlacedGlyph placed_glyph(GlyphCode code, const Character *metrics, bool ligature, scaled_sum x,
                         scaled y) {
  return (PlacedGlyph){x,       y, code_character(code), (uint16_t)code_font(code), metrics->glyph,
                       ligature};
}

static inline PlacedMark *place_mark(const Pen *pen, MarkKind kind, Dimensions size) {
  Page *const page = &pen->engine->workspace->page;
  PUSH_OR_FAIL(pen->engine, &page->marks,
               (PlacedMark){.kind = kind,
                            .glyphs_before = page->glyphs.count,
                            .x = pen->x,
                            .y = scaled_clamp(pen->y),
                            .width = scaled_clamp(size.width),
                            .height = size.height,
                            .depth = size.depth});
  return &page->marks.items[page->marks.count - 1];
}

void advance(Pen *pen, MarkKind outline, scaled_sum width) {
  if (UNLIKELY(pen->engine->output.outlines))
    place_mark(pen, outline, (Dimensions){.width = width});
  pen->x += width;
}

static inline void ship_whatsit(const Pen *pen, Node node) {
  const Pool *const pool = &pen->engine->pool;
  MarkKind kind = MARK_LITERAL;
  switch (node_subtype(pool, node)) {
  case WHATSIT_PDF_LITERAL: break;
  case WHATSIT_PDF_COLOUR_STACK: kind = MARK_COLOUR; break;
  case WHATSIT_PDF_SAVE: kind = MARK_SAVE; break;
  case WHATSIT_PDF_RESTORE: kind = MARK_RESTORE; break;
  case WHATSIT_PDF_SET_MATRIX: kind = MARK_MATRIX; break;
  default: return;
  }
  PlacedMark *const mark = place_mark(pen, kind, (Dimensions){0});
  mark->mode = whatsit_mode(pool, node);
  mark->stack = whatsit_stack(pool, node);
  mark->text = string_bytes(pool, whatsit_text(pool, node), &mark->text_length);
}

// Running dimensions are those of the enclosing box.
static inline void ship_rule(const Pen *pen, Node node, Dimensions size) {
  if (size.width == RUNNING_DIMENSION) size.width = pen->size.width;
  if (size.height == RUNNING_DIMENSION) size.height = pen->size.height;
  if (size.depth == RUNNING_DIMENSION) size.depth = pen->size.depth;
  if (node_subtype(&pen->engine->pool, node) != RULE_EMPTY && size.width > 0 &&
      (scaled_sum)size.height + size.depth > 0)
    place_mark(pen, MARK_RULE, size);
}

NEVER_INLINE void ship_box(const Pen *outer, Node node, scaled_sum x, scaled_sum baseline);

// Fills `width` with a rule, or with copies of a box.
static inline void ship_leaders(const Pen *pen, Node glue, scaled_sum width) {
  enum { MOST_COPIES = 10000 };
  const Pool *const pool = &pen->engine->pool;
  const Node leader = glue_leader(pool, glue);
  const Dimensions size = solid_dimensions(pool, leader);
  if (node_type(pool, leader) == NODE_RULE) {
    ship_rule(pen, leader, (Dimensions){width, size.height, size.depth});
    return;
  }
  if (size.width <= 0 || width / size.width > MOST_COPIES) return;
  const scaled_sum spare = width % size.width;
  const uint32_t subtype = node_subtype(pool, glue);
  const scaled_sum gap = subtype == GLUE_EXPANDED_LEADERS ? spare / (width / size.width + 1) : 0;
  scaled_sum x = pen->x + (subtype == GLUE_CENTRED_LEADERS ? spare / 2 : gap);
  if (subtype == GLUE_LEADERS) x += (size.width - x % size.width) % size.width;
  for (; x + size.width <= pen->x + width; x += size.width + gap)
    ship_box(pen, leader, x, pen->y + box_shift(pool, leader));
}

ALWAYS_INLINE void ship_glyph(Pen *pen, Node node) {
  Engine *const engine = pen->engine;
  const Pool *const pool = &engine->pool;
  const GlyphCode code = glyph_code(pool, node);
  const Character *const metrics = engine_character(engine, code);
  const PlacedGlyph placed =
      placed_glyph(code, metrics, is_ligature(pool, node), pen->x + glyph_x_offset(pool, node),
                   scaled_clamp(pen->y - glyph_y_offset(pool, node)));
  pen->x += metrics->width;
  PUSH_OR_FAIL(engine, &engine->workspace->page.glyphs, placed);
}

static Node ship_horizontal(Pen *pen, Node list, bool is_in_direction);

// From the dir node that opens it. Returns the one that closes it, or none.
NEVER_INLINE Node ship_direction(Pen *pen, Node opener) {
  enum { MOST_OPEN = 1000 };
  const Pool *const pool = &pen->engine->pool;
  const int32_t outside = pen->direction;
  const Stretch stretch = stretch_from(pen->engine, pen->x);
  if (++pen->open_directions > MOST_OPEN)
    pool_fail(pool, "more than %d dir nodes are open", MOST_OPEN);
  pen->direction = dir_direction(pool, opener);
  const Node closer = ship_horizontal(pen, node_next(pool, opener), true);
  if (pen->direction != outside) mirror_stretch(pen->engine, stretch, pen->x);
  pen->direction = outside;
  pen->open_directions--;
  return closer;
}

// Returns the dir node that it stopped at, or none.
static Node ship_horizontal(Pen *pen, Node list, bool is_in_direction) {
  Engine *const engine = pen->engine;
  const Pool *const pool = &engine->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    const NodeType type = node_type(pool, node);
    if (type == NODE_GLYPH) {
      ship_glyph(pen, node);
    } else if (type == NODE_GLUE || type == NODE_MATH) {
      const scaled_sum width = set_width(pen, spacing_of(pool, node));
      if (type == NODE_GLUE && shown_leader(pool, node)) ship_leaders(pen, node, width);
      advance(pen, MARK_GLUE, width);
    } else if (type == NODE_KERN) {
      advance(pen, MARK_KERN, kern_width(pool, node));
    } else if (type == NODE_DISC) {
      advance(pen, MARK_DISCRETIONARY, 0);
      ship_horizontal(pen, disc_list(pool, node, DISC_REPLACE), false);
    } else if (is_run(pool, node)) {
      ship_run(pen, run_of(pool, node));
    } else if (type == NODE_WHATSIT) {
      ship_whatsit(pen, node);
    } else if (type == NODE_DIR) {
      if (!node_subtype(pool, node))
        node = ship_direction(pen, node);
      else if (is_in_direction)
        return node;
      if (!node) break;
    } else {
      const Dimensions size = solid_dimensions(pool, node);
      if (type == NODE_RULE) ship_rule(pen, node, size);
      if (type == NODE_HLIST || type == NODE_VLIST)
        ship_box(pen, node, pen->x, pen->y + box_shift(pool, node));
      pen->x += size.width;
    }
  }
  return NO_NODE;
}

static inline void ship_vertical(Pen *pen, Node list) {
  const Pool *const pool = &pen->engine->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    const NodeType type = node_type(pool, node);
    const Dimensions size = solid_dimensions(pool, node);
    pen->y += size.height;
    if (type == NODE_HLIST || type == NODE_VLIST)
      ship_box(pen, node, pen->x + box_shift(pool, node), pen->y);
    else if (type == NODE_RULE)
      ship_rule(pen, node, size);
    else if (type == NODE_GLUE)
      pen->y += set_width(pen, glue_amount(pool, node));
    else if (type == NODE_KERN)
      pen->y += kern_width(pool, node);
    else if (type == NODE_WHATSIT)
      ship_whatsit(pen, node);
    pen->y += size.depth;
  }
}

static inline bool has_indent(const Pool *pool, Node list) {
  while (list && !node_is_glyph(pool, list) && !node_is(pool, list, NODE_HLIST, BOX_INDENT))
    list = node_next(pool, list);
  return list && !node_is_glyph(pool, list);
}

NEVER_INLINE void ship_box(const Pen *outer, Node node, scaled_sum x, scaled_sum baseline) {
  Engine *const engine = outer->engine;
  const Pool *const pool = &engine->pool;
  Page *const page = &engine->workspace->page;
  if (UNLIKELY(engine->intake) && node_type(pool, node) == NODE_HLIST) {
    if (!intake_place_line(engine->intake, baseline, page)) pool_out_of_memory(pool);
    return;
  }
  Pen pen = {.engine = engine,
             .size = solid_dimensions(pool, node),
             .setting = box_setting(pool, node),
             .x = x,
             .y = baseline,
             .direction = box_direction(pool, node),
             .open_directions = outer->open_directions};
  const Stretch stretch = stretch_from(engine, x);
  const bool is_turned = UNLIKELY(pen.direction != outer->direction);
  if (engine->output.outlines) place_mark(&pen, MARK_BOX, pen.size);
  if (node_type(pool, node) == NODE_VLIST) {
    pen.y -= pen.size.height;
    ship_vertical(&pen, box_list(pool, node));
    if (is_turned) mirror_stretch(engine, stretch, x + pen.size.width);
    return;
  }
  // A parcel's line is placed before it is known whether its page will need ordering.
  const bool may_be_ordered = engine->fonts->has_right_to_left || engine->parcel;
  PlacedLine line = {.first_glyph = page->glyphs.count,
                     .first_mark = page->marks.count,
                     .x = x,
                     .y = scaled_clamp(baseline),
                     .width = box_width(pool, node),
                     .right_to_left = pen.direction == DIRECTION_TRT,
                     .starts_paragraph = may_be_ordered && has_indent(pool, box_list(pool, node))};
  ship_horizontal(&pen, box_list(pool, node), false);
  if (is_turned) mirror_stretch(engine, stretch, x + pen.size.width);
  line.glyph_count = page->glyphs.count - line.first_glyph;
  line.mark_count = page->marks.count - line.first_mark;
  if (node_subtype(pool, node) == BOX_LINE) PUSH_OR_FAIL(engine, &page->lines, line);
}

static inline void swap_pages(Page *one, Page *other) {
  const Page held = *one;
  *one = *other;
  *other = held;
}

void ship_lines(Engine *engine, Node list, Page *placed) {
  const Pool *const pool = &engine->pool;
  engine_phase(engine, PHASE_OUTPUT);
  swap_pages(&engine->workspace->page, placed);
  for (Node node = list; node; node = node_next(pool, node))
    if (node_type(pool, node) == NODE_HLIST)
      ship_box(&(Pen){.engine = engine}, node, box_shift(pool, node), 0);
  swap_pages(&engine->workspace->page, placed);
}

// The lines of threads have added their parts already.
static inline void take_census(Engine *engine, Node box, Page *page) {
  census_add_list(&page->parts, &engine->pool, 0, box);
  const CensusPart total = census_total(&page->parts);
  page->nodes = total.nodes;
  page->node_bytes = total.bytes;
}

void ship_page(Engine *engine, Node node) {
  Pool *const pool = &engine->pool;
  Page *const page = &engine->workspace->page;
  engine_phase(engine, PHASE_OUTPUT);
  page->fonts = engine->fonts;
  page->width = engine->parameters.hsize;
  page->height = engine->parameters.vsize;
  page_clear(page);
  ship_box(&(Pen){.engine = engine}, node, 0, box_height(pool, node));
  if (engine->fonts->has_right_to_left && !page_order_lines(page)) pool_out_of_memory(pool);
  if (engine->output.census) take_census(engine, node, page);
  Error error;
  if (!engine->output.page(engine->output.context, page, &error))
    pool_fail(pool, "%s", error.message);
}
