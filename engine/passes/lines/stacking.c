#include "engine/passes/lines/stacking.h"

#include "engine/passes/callbacks.h"
#include "engine/passes/lines/directions.h"
#include "engine/passes/lines/packing.h"

void append_box(Engine *engine, VerticalList *list, Node box, Parameters *parameters,
                const char *location) {
  Pool *const pool = &engine->pool;
  if (call_append_to_vlist(engine, list, box, location)) return;
  const Node glue = interline_glue(pool, parameters, list->prev_depth, box_height(pool, box));
  if (glue) vertical_append(pool, list, glue);
  vertical_append(pool, list, box);
  list->prev_depth = box_depth(pool, box);
}

// For a break between line number `line`, from 1, and the next of `count`.
ALWAYS_INLINE int32_t interline_penalty(const Parameters *parameters, int32_t line, int32_t count,
                                        bool hyphenated) {
  return scaled_clamp((scaled_sum)parameters->interlinepenalty +
                      (line == 1 ? parameters->clubpenalty : 0) +
                      (line + 1 == count ? parameters->widowpenalty : 0) +
                      (hyphenated ? parameters->brokenpenalty : 0));
}

LineStack start_stack(Engine *engine, Parameters *parameters, scaled prev_depth) {
  const Search *const search = &engine->workspace->search;
  const Node head = node_new(&engine->pool, NODE_TEMP, 0, NO_NODE);
  PUSH_OR_FAIL(engine, &engine->held, head);
  return (LineStack){.list = {head, head, prev_depth, 0},
                     .parameters = parameters,
                     .result = {.line_count = (int32_t)search->line_count,
                                .looseness = search->looseness,
                                .demerits = search->demerits}};
}

scaled next_line_width(const LineStack *stack) {
  return line_width(stack->parameters, stack->done + 1);
}

void stack_line(Engine *engine, LineStack *stack, Node box, int32_t badness_found,
                bool hyphenated) {
  Pool *const pool = &engine->pool;
  const int32_t line = ++stack->done, count = stack->result.line_count;
  stack->result.overfull_count += badness_found == OVERFULL_BADNESS;
  node_set_subtype(pool, box, BOX_LINE);
  box_set_shift(pool, box, line_indent(stack->parameters, line));
  append_box(engine, &stack->list, box, stack->parameters, "post_linebreak");
  call_after_line(engine, &stack->list);
  const int32_t penalty = interline_penalty(stack->parameters, line, count, hyphenated);
  if (penalty && line < count)
    vertical_append(pool, &stack->list,
                    penalty_new(pool, PENALTY_LINE_BREAK, penalty, attributes_current(pool)));
}

BrokenParagraph finish_stack(Engine *engine, LineStack *stack) {
  Pool *const pool = &engine->pool;
  engine->held.count--;
  stack->result.lines = node_cut_after(pool, stack->list.head);
  stack->result.last = stack->result.lines ? stack->list.tail : NO_NODE;
  stack->result.prev_depth = stack->list.prev_depth;
  node_free(pool, stack->list.head);
  return stack->result;
}

BrokenParagraph pack_lines(Engine *engine, Parameters *parameters, scaled prev_depth,
                           uint8_t direction) {
  Workspace *const workspace = engine->workspace;
  const size_t count = workspace->search.line_count;
  const size_t first = workspace->lines.count - count;
  const bool is_watched = plugins_watch_lines(engine);
  if (plugin_made_directions(engine) ||
      UNLIKELY(engine->options.mechanisms.direction_walk == DIRECTION_WALK_ALWAYS))
    balance_directions(&engine->pool, workspace->lines.items + first, count);
  LineStack stack = start_stack(engine, parameters, prev_depth);
  for (size_t line = 0; line < count; line++) {
    const CutLine cut = workspace->lines.items[first + line];
    if (is_watched) call_before_line(engine, cut.list, line == 0);
    int32_t badness_found = 0;
    const Node box = hpack(engine, cut.list, next_line_width(&stack), PACK_EXACTLY, &badness_found);
    if (is_watched) find_tail(engine, &stack.list);
    box_set_direction(&engine->pool, box, direction);
    stack_line(engine, &stack, box, badness_found, cut.hyphenated);
  }
  workspace->lines.count = first;
  return finish_stack(engine, &stack);
}
