#include "engine/passes/pages/handover.h"

#include "engine/passes/pages/builder.h"
#include "engine/passes/pages/ship.h"
#include "engine/passes/pages/spelling.h"
#include "engine/passes/pages/vertical.h"
#include "engine/passes/paragraph.h"
#include "engine/threads/intake.h"

// Without plugins and macros, nothing else stands between a paragraph's lines.
ALWAYS_INLINE void describe_item(const Pool *pool, Node node, VerticalItem *item) {
  item->type = (uint8_t)node_type(pool, node);
  item->subtype = (uint8_t)node_subtype(pool, node);
  if (item->type == NODE_HLIST) {
    item->line.width = box_width(pool, node);
    item->line.height = box_height(pool, node);
    item->line.depth = box_depth(pool, node);
    item->line.shift = box_shift(pool, node);
  } else if (item->type == NODE_GLUE) {
    item->glue = true_glue_amount(pool, node);
  } else {
    item->penalty = penalty_value(pool, node);
  }
}

ALWAYS_INLINE Node stand_in(Engine *engine, const VerticalItem *item) {
  Pool *const pool = &engine->pool;
  const Node attributes = attributes_current(pool);
  if (item->type == NODE_PENALTY)
    return penalty_new(pool, item->subtype, item->penalty, attributes);
  if (item->type == NODE_GLUE)
    return UNLIKELY(item->subtype == GLUE_LINE_SKIP)
               ? glue_from(pool, item->subtype, &engine->parameters.lineskip, attributes)
               : glue_new(pool, item->subtype, item->glue, attributes);
  const Node box = node_new(pool, NODE_HLIST, item->subtype, attributes);
  box_set_width(pool, box, item->line.width);
  box_set_height(pool, box, item->line.height);
  box_set_depth(pool, box, item->line.depth);
  box_set_shift(pool, box, item->line.shift);
  return box;
}

// Does for the output all that needs the lines' nodes.
static inline void prepare_output(Engine *engine, Parcel *parcel, Node lines) {
  Pool *const pool = &engine->pool;
  if (engine->output.line) report_lines(engine, lines);
  if (parcel->spelling.failed) pool_out_of_memory(pool);
  if (!engine->output.page) return;
  ship_lines(engine, lines, &parcel->placed);
  for (Node node = lines; node && engine->output.census; node = node_next(pool, node)) {
    if (node_type(pool, node) != NODE_HLIST) continue;
    census_add_list(&parcel->placed.parts, pool, parcel->thread + 1, box_list(pool, node));
    PUSH_OR_FAIL(engine, &parcel->parts_ends, parcel->placed.parts.count);
  }
}

Node set_for_parcel(Engine *engine, Node last) {
  Pool *const pool = &engine->pool;
  Parcel *const parcel = engine->parcel;
  const BrokenParagraph broken = set_paragraph(
      engine, &(Source){.text = parcel->texts[parcel->paragraphs.count], .lasts = true});
  // Each line but the last is followed by at most a penalty and glue.
  RESERVE_OR_FAIL(engine, &parcel->items, parcel->items.count + 3 * (size_t)broken.line_count);
  VerticalItem *const items = parcel->items.items + parcel->items.count;
  uint32_t count = 0;
  for (Node node = broken.lines; node; node = node_next(pool, node))
    describe_item(pool, node, &items[count++]);
  parcel->items.count += count;
  prepare_output(engine, parcel, broken.lines);
  PUSH_OR_FAIL(engine, &parcel->paragraphs,
               (SetParagraph){count, broken.line_count, broken.overfull_count, broken.prev_depth});
  parcel->line_count += (uint64_t)broken.line_count;
  if (last)
    node_couple(pool, last, broken.lines);
  else
    parcel->lines = broken.lines;
  return broken.last;
}

void contribute_parcel(Engine *engine, const Parcel *parcel) {
  const VerticalItem *item = parcel->items.items;
  size_t first_line = 0;
  for (size_t index = 0; index < parcel->paragraphs.count; index++) {
    const SetParagraph *const set = &parcel->paragraphs.items[index];
    contribute_parskip(engine, &(Source){.text = parcel->texts[index]});
    BrokenParagraph broken = {.prev_depth = set->prev_depth,
                              .line_count = set->line_count,
                              .overfull_count = set->overfull_count};
    broken.lines = broken.last = stand_in(engine, item++);
    for (uint32_t made = 1; made < set->item_count; made++) {
      const Node node = stand_in(engine, item++);
      node_couple(&engine->pool, broken.last, node);
      broken.last = node;
    }
    intake_report(engine->intake, parcel, index, first_line);
    first_line += (size_t)set->line_count;
    contribute_lines(engine, &broken);
    build_page(engine, "hmode_par");
  }
}
