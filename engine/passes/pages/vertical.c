#include "engine/passes/pages/vertical.h"

#include "engine/passes/callbacks.h"
#include "engine/passes/input/ends.h"
#include "engine/passes/lines/stacking.h"
#include "engine/passes/pages/builder.h"
#include "engine/passes/pages/spelling.h"

// \vfill, then a penalty that forces a page break.
static inline void eject_page(Engine *engine, int32_t penalty) {
  Pool *const pool = &engine->pool;
  const GlueSpec fill = {.stretch = POINT, .stretch_order = ORDER_FILL};
  vertical_append(pool, &engine->contributions,
                  glue_new(pool, GLUE_USER, fill, attributes_current(pool)));
  show_page_to_plugins(engine, "vmode_par");
  vertical_append(pool, &engine->contributions,
                  penalty_new(pool, PENALTY_USER, penalty, attributes_current(pool)));
  build_page(engine, "penalty");
}

void contribute_parskip(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  if (source->text.flags & PARAGRAPH_STARTS_PAGE) eject_page(engine, -INFINITE_PENALTY);
  vertical_append(
      pool, &engine->contributions,
      glue_from(pool, GLUE_PAR_SKIP, &engine->parameters.parskip, first_attributes(pool, source)));
}

void contribute_lines(Engine *engine, const BrokenParagraph *broken) {
  Pool *const pool = &engine->pool;
  VerticalList *const list = &engine->contributions;
  if (!broken->is_placed) {
    const Node glue = interline_glue(pool, &engine->parameters, list->prev_depth,
                                     box_height(pool, broken->lines));
    if (glue) vertical_append(pool, list, glue);
    list->prev_depth = broken->prev_depth;
    list->prev_graf = broken->line_count;
  }
  node_couple(pool, list->tail, broken->lines);
  if (broken->lines) list->tail = broken->last;
  engine->counters.overfull_lines += (uint64_t)broken->overfull_count;
  if (engine->output.line) report_lines(engine, broken->lines);
  if (engine->marks.paragraph)
    engine->marks.paragraph(engine->marks.context, count_lines(pool, broken->lines));
  engine->paragraphs_done++;
  engine->parameters.looseness = engine->parameters.hangindent = 0;
  engine->parameters.hangafter = 1;
}

void contribute(Engine *engine, Node node) {
  const NodeType type = node_type(&engine->pool, node);
  const Phase resumed = engine->phase;
  if (type == NODE_HLIST || type == NODE_VLIST) {
    append_box(engine, &engine->contributions, node, &engine->parameters, "box");
    build_page(engine, "box");
  } else {
    vertical_append(&engine->pool, &engine->contributions, node);
    if (type == NODE_PENALTY) build_page(engine, "penalty");
  }
  engine_phase(engine, resumed);
}

void finish_pages(Engine *engine) {
  enum { SUPER_EJECT = -20000 };
  eject_page(engine, SUPER_EJECT);
  call_stop_run(engine);
  free_pages(engine);
}
