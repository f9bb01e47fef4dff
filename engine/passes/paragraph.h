// The pipeline: a paragraph from its text to the page.
#pragma once

#include "engine/passes/lines.h"
#include "engine/passes/pages.h"
#include "engine/passes/spelling.h"

// Appends a box after the glue that keeps baselines \baselineskip apart.
ALWAYS_INLINE void append_box(Engine *engine, VerticalList *list, Node box, Parameters *parameters,
                              const char *location) {
  Pool *const pool = &engine->pool;
  if (engine_hooked(engine, HOOK_APPEND_TO_VLIST)) {
    node_couple(
        pool, list->tail,
        engine->hooks.append_to_vlist(engine->hooks.context, box, location, &list->prev_depth));
    list->tail = node_tail(pool, list->tail);
    return;
  }
  if (list->prev_depth > IGNORE_DEPTH) {
    GlueSpec skip = parameters->baselineskip.spec;
    skip.width =
        scaled_clamp((scaled_sum)skip.width - list->prev_depth - box_of(pool, box)->height);
    const Node attributes = attributes_current(pool);
    vertical_append(pool, list,
                    skip.width < parameters->lineskiplimit
                        ? glue_from(pool, GLUE_LINE_SKIP, &parameters->lineskip, attributes)
                        : glue_new(pool, GLUE_BASELINE_SKIP, skip, attributes));
  }
  vertical_append(pool, list, box);
  list->prev_depth = box_of(pool, box)->depth;
}

// For a break between line number `line`, from 1, and the next of `count`.
ALWAYS_INLINE int32_t interline_penalty(const Parameters *parameters, size_t line, size_t count,
                                        bool hyphenated) {
  return scaled_clamp((scaled_sum)parameters->interlinepenalty +
                      (line == 1 ? parameters->clubpenalty : 0) +
                      (line + 1 == count ? parameters->widowpenalty : 0) +
                      (hyphenated ? parameters->brokenpenalty : 0));
}

// Breaks the list after the temp node `head`, and appends its lines to `target`.
static inline void append_lines(Engine *engine, Node head, Parameters *parameters,
                                VerticalList *target, BrokenParagraph *result) {
  Pool *const pool = &engine->pool;
  Workspace *const workspace = engine->workspace;
  const size_t first = workspace->lines.count;
  cut_into_lines(engine, head, parameters);
  const size_t count = workspace->lines.count - first;
  result->line_count = (int32_t)count;
  result->looseness = workspace->search.looseness;
  result->demerits = workspace->search.demerits;
  for (size_t line = 1; line <= count; line++) {
    const CutLine cut = workspace->lines.items[first + line - 1];
    const Node box =
        hpack(engine, cut.list, line_width(parameters, (int64_t)line), PACK_EXACTLY, NULL);
    node_set_subtype(pool, box, BOX_LINE);
    if (line_hangs(parameters, (int64_t)line) && parameters->hangindent > 0)
      box_of(pool, box)->shift = parameters->hangindent;
    append_box(engine, target, box, parameters, "post_linebreak");
    const int32_t penalty = interline_penalty(parameters, line, count, cut.hyphenated);
    if (penalty && line < count)
      vertical_append(pool, target,
                      penalty_new(pool, PENALTY_LINE_BREAK, penalty, attributes_current(pool)));
  }
  workspace->lines.count = first;
}

static inline void break_lines(Engine *engine, Node list, Parameters *parameters,
                               BrokenParagraph *result) {
  Pool *const pool = &engine->pool;
  const Phase resumed = engine->phase;
  const Node head = node_new(pool, NODE_TEMP, 0, NO_NODE);
  VerticalList lines = {.head = node_new(pool, NODE_TEMP, 0, NO_NODE),
                        .prev_depth = result->prev_depth};
  lines.tail = lines.head;
  node_couple(pool, head, list);
  append_lines(engine, head, parameters, &lines, result);
  result->lines = node_cut_after(pool, lines.head);
  result->prev_depth = lines.prev_depth;
  node_free(pool, head);
  node_free(pool, lines.head);
  engine_phase(engine, resumed);
}

// Passes the list after `before` through a filter.
static inline void filter_after(Engine *engine, Hook hook, Node before, FilterArguments arguments) {
  Pool *const pool = &engine->pool;
  if (engine_hooked(engine, hook) && node_next(pool, before))
    node_couple(
        pool, before,
        engine->hooks.filter(engine->hooks.context, hook, node_next(pool, before), &arguments));
}

// Returns the tail of a new list that holds what every paragraph starts with.
static inline Node start_paragraph(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  if (source->text.flags & PARAGRAPH_STARTS_PAGE) eject_page(engine, -INFINITE_PENALTY);
  vertical_append(
      pool, &engine->contributions,
      glue_from(pool, GLUE_PAR_SKIP, &engine->parameters.parskip, attributes_current(pool)));
  engine->contributions.prev_graf = 0;
  Node tail = engine->horizontal = node_new(pool, NODE_TEMP, 0, NO_NODE);
  if (pool_layout(pool)->has_local_par || pool->guarded) {
    node_insert_after(pool, tail, node_new(pool, NODE_LOCAL_PAR, 0, attributes_current(pool)));
    tail = node_next(pool, tail);
  }
  const Node indent = node_new(pool, NODE_HLIST, BOX_INDENT, attributes_current(pool));
  box_of(pool, indent)->width = engine->parameters.parindent;
  node_couple(pool, tail, indent);
  // Without a hook to tell, the \parskip can wait for the lines.
  if (engine->hooks.active) build_page(engine, "new_graf");
  return node_tail(pool, engine->horizontal);
}

// Drops a final space, and fills the last line.
static inline void end_paragraph(Engine *engine, Node head, Node tail) {
  Pool *const pool = &engine->pool;
  if (is_run(pool, tail)) {
    Run *const run = run_of(pool, tail);
    if (run->end > run->first) run->cells[run->end - 1].glue = JOINT_NONE;
  } else if (node_type(pool, tail) == NODE_GLUE) {
    tail = node_before(pool, head, tail);
    node_free(pool, node_remove_after(pool, tail));
  }
  const Node attributes = attributes_current(pool);
  const Node penalty = penalty_new(pool, PENALTY_LINE, INFINITE_PENALTY, attributes);
  node_couple(pool, tail, penalty);
  node_couple(pool, penalty,
              glue_from(pool, GLUE_PAR_FILL_SKIP, &engine->parameters.parfillskip, attributes));
}

// Appends the lines that linebreak_filter makes, if there is one and it makes any.
static inline bool break_by_hook(Engine *engine, Node head) {
  Pool *const pool = &engine->pool;
  if (!engine_hooked(engine, HOOK_LINEBREAK)) return false;
  Node list = node_cut_after(pool, head);
  const Node lines = engine->hooks.linebreak(engine->hooks.context, &list);
  node_couple(pool, lines ? engine->contributions.tail : head, lines ? lines : list);
  return lines != NO_NODE;
}

static inline void paragraph(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  VerticalList *const main_list = &engine->contributions;
  const FilterArguments in_main_list = {.group = ""};

  const Node start = start_paragraph(engine, source);
  const Node head = engine->horizontal;
  end_paragraph(engine, head, make_horizontal_list(engine, head, start, source));
  filter_after(engine, HOOK_PRE_LINEBREAK, head, in_main_list);

  const Node before_lines = main_list->tail;
  BrokenParagraph broken = {0};
  engine->horizontal = NO_NODE;
  if (!break_by_hook(engine, head))
    append_lines(engine, head, &engine->parameters, main_list, &broken);
  main_list->prev_graf = broken.line_count;
  node_free(pool, head);
  filter_after(engine, HOOK_POST_LINEBREAK, before_lines, in_main_list);
  if (engine->hooks.active) main_list->tail = node_tail(pool, before_lines);

  const Node lines = node_next(pool, before_lines);
  if (engine->output.line) report_lines(engine, lines);
  if (engine->marks.paragraph)
    engine->marks.paragraph(engine->marks.context, count_lines(pool, lines));
  engine->paragraphs_done++;
  engine->workspace->has_complex_text = false;
  engine->parameters.looseness = engine->parameters.hangindent = 0;
  engine->parameters.hangafter = 1;
  build_page(engine, "hmode_par");
}

static inline Node hbox(Engine *engine, const Source *source, scaled size, PackMode mode) {
  Pool *const pool = &engine->pool;
  const Phase resumed = engine->phase;
  const Node outer = engine->horizontal;
  const Node head = engine->horizontal = node_new(pool, NODE_TEMP, 0, NO_NODE);
  if (source->text.length || source->inline_count) make_horizontal_list(engine, head, head, source);
  filter_after(engine, HOOK_HPACK, head,
               (FilterArguments){"hbox", size, 0, mode, attributes_current(pool)});
  engine_phase(engine, PHASE_PACK);
  const Node box = hpack(engine, node_cut_after(pool, head), size, mode, NULL);
  node_set_subtype(pool, box, BOX_EXPLICIT);
  engine->horizontal = outer;
  node_free(pool, head);
  engine_phase(engine, resumed);
  return box;
}

static inline void contribute(Engine *engine, Node node) {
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
