// The pipeline: a paragraph from its text to the page.
#pragma once

#include "engine/passes/lines/directions.h"
#include "engine/passes/pages/pages.h"
#include "engine/passes/pages/spelling.h"

// After a hook, which may have changed the list.
ALWAYS_INLINE void find_tail(const Engine *engine, VerticalList *list) {
  if (engine->hooks.verify) list->tail = node_tail(&engine->pool, list->head);
}

NEVER_INLINE void append_by_hook(Engine *engine, VerticalList *list, Node box,
                                 const char *location) {
  const Node material =
      engine->hooks.append_to_vlist(engine->hooks.context, box, location, &list->prev_depth);
  find_tail(engine, list);
  node_couple(&engine->pool, list->tail, material);
  list->tail = node_tail(&engine->pool, list->tail);
}

// Appends a box after its interline glue.
ALWAYS_INLINE void append_box(Engine *engine, VerticalList *list, Node box, Parameters *parameters,
                              const char *location) {
  Pool *const pool = &engine->pool;
  if (engine_hooked(engine, HOOK_APPEND_TO_VLIST)) {
    append_by_hook(engine, list, box, location);
    return;
  }
  const Node glue = interline_glue(pool, parameters, list->prev_depth, box_height(pool, box));
  if (glue) vertical_append(pool, list, glue);
  vertical_append(pool, list, box);
  list->prev_depth = box_depth(pool, box);
}

// For a break between line number `line`, from 1, and the next of `count`.
ALWAYS_INLINE int32_t interline_penalty(const Parameters *parameters, size_t line, size_t count,
                                        bool hyphenated) {
  return scaled_clamp((scaled_sum)parameters->interlinepenalty +
                      (line == 1 ? parameters->clubpenalty : 0) +
                      (line + 1 == count ? parameters->widowpenalty : 0) +
                      (hyphenated ? parameters->brokenpenalty : 0));
}

// The line's list has waited while plugins ran.
NEVER_INLINE void prepare_for_line(Engine *engine, Node list, size_t line) {
  if (line == 1 && !node_next(&engine->pool, engine->contributions.head)) return;
  engine_notify(engine, HOOK_CONTRIBUTE, "pre_box");
  engine_verify(engine, list);
}

// Breaks the list after the temp node `head`, which it frees, and appends the lines to `target`.
static inline void append_lines(Engine *engine, Node head, Parameters *parameters,
                                VerticalList *target, BrokenParagraph *result) {
  Pool *const pool = &engine->pool;
  Workspace *const workspace = engine->workspace;
  const size_t first = workspace->lines.count;
  const bool hooked = engine->hooks.active & (1U << HOOK_HPACK_QUALITY |
                                              1U << HOOK_APPEND_TO_VLIST | 1U << HOOK_CONTRIBUTE);
  const uint8_t direction = paragraph_direction(pool, node_next(pool, head));
  cut_into_lines(engine, head, parameters);
  node_free(pool, head);
  const size_t count = workspace->lines.count - first;
  if (UNLIKELY(engine->hooks.has_directions))
    balance_directions(pool, workspace->lines.items + first, count);
  result->line_count = (int32_t)count;
  result->looseness = workspace->search.looseness;
  result->demerits = workspace->search.demerits;
  for (size_t line = 1; line <= count; line++) {
    const CutLine cut = workspace->lines.items[first + line - 1];
    if (UNLIKELY(hooked)) prepare_for_line(engine, cut.list, line);
    int32_t badness_found = 0;
    const Node box = hpack(engine, cut.list, line_width(parameters, (int64_t)line), PACK_EXACTLY,
                           &badness_found);
    result->overfull_count += badness_found == OVERFULL_BADNESS;
    if (UNLIKELY(hooked)) find_tail(engine, target);
    node_set_subtype(pool, box, BOX_LINE);
    box_set_direction(pool, box, direction);
    box_set_shift(pool, box, line_indent(parameters, (int64_t)line));
    append_box(engine, target, box, parameters, "post_linebreak");
    if (engine_hooked(engine, HOOK_CONTRIBUTE)) {
      engine_notify(engine, HOOK_CONTRIBUTE, "box");
      find_tail(engine, target);
    }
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
  const size_t held = engine->held.count;
  PUSH_OR_FAIL(engine, &engine->held, lines.head);
  append_lines(engine, head, parameters, &lines, result);
  engine->held.count = held;
  result->lines = node_cut_after(pool, lines.head);
  result->prev_depth = lines.prev_depth;
  node_free(pool, lines.head);
  engine_phase(engine, resumed);
}

static inline Node filter_list(Engine *engine, Hook hook, Node list, FilterArguments arguments) {
  if (!engine_hooked(engine, hook) || !list) return list;
  return engine->hooks.filter(engine->hooks.context, hook, list, &arguments);
}

// Filters the horizontal list, and ends it. What the filter writes to that list comes last.
static inline Node take_horizontal_list(Engine *engine, Hook hook, FilterArguments arguments) {
  Pool *const pool = &engine->pool;
  const Node head = engine->horizontal;
  Node list = filter_list(engine, hook, node_cut_after(pool, head), arguments);
  if (node_next(pool, head)) list = list_join(pool, list, node_cut_after(pool, head));
  engine->horizontal = NO_NODE;
  node_free(pool, head);
  return list;
}

// The nodes of a source have waited while plugins ran. They are chained for the check, so that it
// finds one that stands twice.
NEVER_INLINE void verify_inlines(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  Node chain = NO_NODE;
  for (size_t index = 0; index < source->inline_count; index++) {
    const Node node = source->inlines[index].node;
    if (source->inlines[index].kind != INLINE_NODE) continue;
    engine_verify(engine, node);
    node_set_next(pool, node, chain);
    chain = node;
  }
  engine_verify(engine, chain);
  while (chain) chain = node_cut_after(pool, chain);
}

static inline Node add_source(Engine *engine, Node tail, const Source *source) {
  if (UNLIKELY(engine->hooks.verify) && source->inline_count) verify_inlines(engine, source);
  return make_horizontal_list(engine, engine->horizontal, tail, source);
}

// Those of a paragraph's start, which a source restores first if they have changed since.
ALWAYS_INLINE Node first_attributes(Pool *pool, const Source *source) {
  const Inline *const first = source->inline_count ? source->inlines : NULL;
  return first && first->kind == INLINE_ATTRIBUTES && !first->offset ? first->node
                                                                     : attributes_current(pool);
}

// Returns the tail of a new list that holds what every paragraph starts with. A hook may change
// the attributes, so they are looked up for each node.
static inline Node start_paragraph(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  if (source->text.flags & PARAGRAPH_STARTS_PAGE) eject_page(engine, -INFINITE_PENALTY);
  vertical_append(
      pool, &engine->contributions,
      glue_from(pool, GLUE_PAR_SKIP, &engine->parameters.parskip, first_attributes(pool, source)));
  const bool is_indented =
      !engine_hooked(engine, HOOK_NEW_GRAF) || engine->hooks.new_graf(engine->hooks.context);
  engine->contributions.prev_graf = 0;
  Node tail = engine->horizontal = node_new(pool, NODE_TEMP, 0, NO_NODE);
  if (pool_layout(pool)->has_local_par || pool->guarded) {
    node_insert_after(pool, tail,
                      node_new(pool, NODE_LOCAL_PAR, 0, first_attributes(pool, source)));
    if (engine_hooked(engine, HOOK_INSERT_LOCAL_PAR))
      engine->hooks.insert_local_par(engine->hooks.context, node_next(pool, tail));
    tail = node_tail(pool, engine->horizontal);
  }
  if (is_indented) {
    const Node indent = node_new(pool, NODE_HLIST, BOX_INDENT, first_attributes(pool, source));
    box_set_width(pool, indent, engine->parameters.parindent);
    node_couple(pool, tail, indent);
  }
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

// What the filter writes to the current list follows the lines.
static inline Node filter_lines(Engine *engine, Node lines, FilterArguments arguments) {
  if (!engine_hooked(engine, HOOK_POST_LINEBREAK)) return lines;
  Pool *const pool = &engine->pool;
  const Node written = node_new(pool, NODE_TEMP, 0, NO_NODE);
  PUSH_OR_FAIL(engine, &engine->held, written);
  lines = filter_list(engine, HOOK_POST_LINEBREAK, lines, arguments);
  engine->held.count--;
  if (node_next(pool, written)) lines = list_join(pool, lines, node_cut_after(pool, written));
  node_free(pool, written);
  return lines;
}

// For lines that a plugin has broken. Their glue's ratio is only of single precision.
NEVER_INLINE void count_overfull_lines(Engine *engine, Node lines) {
  enum { ROUNDING = 100 };
  const Pool *const pool = &engine->pool;
  for (Node line = lines; line; line = node_next(pool, line)) {
    if (node_type(pool, line) != NODE_HLIST) continue;
    const GlueSetting setting = box_setting(pool, line);
    if (setting.sign != SIGN_STRETCHING)
      engine->counters.overfull_lines +=
          measure(engine, box_list(pool, line), NO_NODE, setting).width - ROUNDING >
          box_width(pool, line);
  }
}

// Line breaking between LuaTeX's three filters. Returns the node before the lines.
NEVER_INLINE Node break_between_filters(Engine *engine) {
  Pool *const pool = &engine->pool;
  VerticalList *const main_list = &engine->contributions;
  const FilterArguments in_main_list = {.group = ""};
  const Node list = take_horizontal_list(engine, HOOK_PRE_LINEBREAK, in_main_list);
  Node lines = NO_NODE;
  if (engine_hooked(engine, HOOK_LINEBREAK))
    lines = engine->hooks.linebreak(engine->hooks.context, list);
  if (lines) {
    count_overfull_lines(engine, lines);
  } else {
    BrokenParagraph broken = {.prev_depth = main_list->prev_depth};
    break_lines(engine, list, &engine->parameters, &broken);
    lines = broken.lines;
    main_list->prev_depth = broken.prev_depth;
    main_list->prev_graf = broken.line_count;
    engine->counters.overfull_lines += (uint64_t)broken.overfull_count;
  }
  lines = filter_lines(engine, lines, in_main_list);
  if (engine->output.line) engine_verify(engine, lines);
  const Node before = main_list->tail;
  node_couple(pool, before, lines);
  main_list->tail = node_tail(pool, before);
  return before;
}

// Breaks the horizontal list into lines on the main vertical list. Returns the node before them.
static inline Node break_paragraph(Engine *engine) {
  if (UNLIKELY(engine->hooks.active)) return break_between_filters(engine);
  const Node before = engine->contributions.tail;
  const Node head = engine->horizontal;
  BrokenParagraph broken = {0};
  engine->horizontal = NO_NODE;
  append_lines(engine, head, &engine->parameters, &engine->contributions, &broken);
  engine->contributions.prev_graf = broken.line_count;
  engine->counters.overfull_lines += (uint64_t)broken.overfull_count;
  return before;
}

static inline void paragraph(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  const Node tail = add_source(engine, start_paragraph(engine, source), source);
  end_paragraph(engine, engine->horizontal, tail);
  const Node lines = node_next(pool, break_paragraph(engine));
  if (engine->output.line) report_lines(engine, lines);
  if (engine->marks.paragraph)
    engine->marks.paragraph(engine->marks.context, count_lines(pool, lines));
  engine->paragraphs_done++;
  engine->workspace->has_complex_text = engine->workspace->has_marks = false;
  engine->parameters.looseness = engine->parameters.hangindent = 0;
  engine->parameters.hangafter = 1;
  build_page(engine, "hmode_par");
}

static inline Node hbox(Engine *engine, const Source *source, const char *group, scaled size,
                        PackMode mode) {
  Pool *const pool = &engine->pool;
  const Phase resumed = engine->phase;
  engine->horizontal = node_new(pool, NODE_TEMP, TEMP_OF_BOX, NO_NODE);
  if (source->text.length || source->inline_count) add_source(engine, engine->horizontal, source);
  const Node list = take_horizontal_list(
      engine, HOOK_HPACK, (FilterArguments){group, size, 0, mode, attributes_current(pool)});
  engine_phase(engine, PHASE_PACK);
  const Node box = hpack(engine, list, size, mode, NULL);
  node_set_subtype(pool, box, BOX_EXPLICIT);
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
