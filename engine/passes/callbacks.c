#include "engine/passes/callbacks.h"

#include "engine/passes/glyphs/link_repair.h"
#include "engine/passes/lines/measuring.h"
#include "engine/passes/lines/packing.h"
#include "engine/passes/pages/builder.h"
#include "engine/passes/paragraph.h"

ALWAYS_INLINE void notify(const Engine *engine, Hook hook, const char *reason) {
  if (engine_hooked(engine, hook)) engine->hooks.notify(engine->hooks.context, hook, reason);
}

bool plugins_listen(const Engine *engine) {
  return UNLIKELY(engine->hooks.active);
}

bool plugins_watch_lines(const Engine *engine) {
  return UNLIKELY(engine->hooks.active &
                  (1U << HOOK_HPACK_QUALITY | 1U << HOOK_APPEND_TO_VLIST | 1U << HOOK_CONTRIBUTE));
}

bool plugin_takes_pass(const Engine *engine, Hook pass) {
  return UNLIKELY((engine->hooks.active | engine->hooks.disabled) >> pass & 1);
}

bool plugin_spaces_japanese(const Engine *engine) {
  return engine->hooks.replace_japanese_spacing;
}

bool plugin_made_directions(const Engine *engine) {
  return UNLIKELY(engine->hooks.has_directions);
}

void find_tail(const Engine *engine, VerticalList *list) {
  if (engine->hooks.verify) list->tail = node_tail(&engine->pool, list->head);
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

static inline Node call_filter(Engine *engine, Hook hook, Node list,
                               const FilterArguments *arguments) {
  list = engine->hooks.filter(engine->hooks.context, hook, list, arguments);
  repair_distrusted_links(engine, list);
  return list;
}

static inline Node filter_list(Engine *engine, Hook hook, Node list, FilterArguments arguments) {
  return engine_hooked(engine, hook) && list ? call_filter(engine, hook, list, &arguments) : list;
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

void verify_source(Engine *engine, const Source *source) {
  if (UNLIKELY(engine->hooks.verify) && source->inline_count) verify_inlines(engine, source);
}

bool call_new_graf(Engine *engine) {
  if (!plugins_listen(engine)) return true;
  const bool is_indented =
      !engine_hooked(engine, HOOK_NEW_GRAF) || engine->hooks.new_graf(engine->hooks.context);
  engine->contributions.prev_graf = 0;
  return is_indented;
}

void call_insert_local_par(Engine *engine, Node local_par) {
  if (engine_hooked(engine, HOOK_INSERT_LOCAL_PAR))
    engine->hooks.insert_local_par(engine->hooks.context, local_par);
}

void show_page_to_plugins(Engine *engine, const char *reason) {
  if (plugins_listen(engine)) build_page(engine, reason);
}

Node run_pass(Engine *engine, Hook pass, Node (*built_in)(Engine *engine, Node before, Node end),
              Node head, Node tail) {
  static const Phase phases[] = {[HOOK_HYPHENATE] = PHASE_HYPHENATE,
                                 [HOOK_LIGATURING] = PHASE_LIGATURE,
                                 [HOOK_KERNING] = PHASE_KERN};
  if (pass == HOOK_HYPHENATE && UNLIKELY(engine->options.mechanisms.link_repair)) {
    engine_phase(engine, PHASE_HYPHENATE);
    repair_links(engine, head);
  }
  if (engine_hooked(engine, pass)) {
    engine->hooks.pass(engine->hooks.context, pass, head, tail);
    if (pass != HOOK_HYPHENATE) repair_distrusted_links(engine, head);
    return node_tail(&engine->pool, head);
  }
  if (plugin_takes_pass(engine, pass) || (pass != HOOK_HYPHENATE && shapes_everything(engine)))
    return tail;
  engine_phase(engine, phases[pass]);
  if (pass == HOOK_LIGATURING) repair_distrusted_links(engine, head);
  return built_in(engine, head, NO_NODE);
}

Node filter_hbox(Engine *engine, const char *group, scaled size, PackMode mode) {
  return take_horizontal_list(
      engine, HOOK_HPACK,
      (FilterArguments){group, size, 0, mode, attributes_current(&engine->pool)});
}

// For lines that a plugin has broken. Their glue's ratio is only of single precision.
static inline int32_t count_overfull_lines(Engine *engine, Node lines) {
  enum { ROUNDING = 100 };
  const Pool *const pool = &engine->pool;
  int32_t count = 0;
  for (Node line = lines; line; line = node_next(pool, line)) {
    if (node_type(pool, line) != NODE_HLIST) continue;
    const GlueSetting setting = box_setting(pool, line);
    if (setting.sign != SIGN_STRETCHING)
      count += measure(engine, box_list(pool, line), NO_NODE, setting).width - ROUNDING >
               box_width(pool, line);
  }
  return count;
}

BrokenParagraph break_between_filters(Engine *engine) {
  VerticalList *const main_list = &engine->contributions;
  const FilterArguments in_main_list = {.group = ""};
  const Node list = take_horizontal_list(engine, HOOK_PRE_LINEBREAK, in_main_list);
  BrokenParagraph broken = {0};
  if (engine_hooked(engine, HOOK_LINEBREAK))
    broken.lines = engine->hooks.linebreak(engine->hooks.context, list);
  if (broken.lines) {
    broken.overfull_count = count_overfull_lines(engine, broken.lines);
  } else {
    broken.prev_depth = main_list->prev_depth;
    break_lines(engine, list, &engine->parameters, &broken);
    main_list->prev_depth = broken.prev_depth;
    main_list->prev_graf = broken.line_count;
  }
  broken.lines = filter_lines(engine, broken.lines, in_main_list);
  if (engine->output.line) engine_verify(engine, broken.lines);
  broken.last = broken.lines ? node_tail(&engine->pool, broken.lines) : NO_NODE;
  broken.is_placed = true;
  return broken;
}

void call_before_line(Engine *engine, Node list, bool is_first) {
  if (is_first && !node_next(&engine->pool, engine->contributions.head)) return;
  notify(engine, HOOK_CONTRIBUTE, "pre_box");
  engine_verify(engine, list);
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
  Pool *const pool = &engine->pool;
  box_set_list(pool, box, list_join(pool, box_list(pool, box), mark));
}

void call_hpack_quality(Engine *engine, Node box, const Fit *fit) {
  if (engine_hooked(engine, HOOK_HPACK_QUALITY)) report_quality(engine, box, *fit);
}

NEVER_INLINE void append_by_hook(Engine *engine, VerticalList *list, Node box,
                                 const char *location) {
  const Node material =
      engine->hooks.append_to_vlist(engine->hooks.context, box, location, &list->prev_depth);
  find_tail(engine, list);
  node_couple(&engine->pool, list->tail, material);
  list->tail = node_tail(&engine->pool, list->tail);
}

bool call_append_to_vlist(Engine *engine, VerticalList *list, Node box, const char *location) {
  if (!engine_hooked(engine, HOOK_APPEND_TO_VLIST)) return false;
  append_by_hook(engine, list, box, location);
  return true;
}

void call_after_line(Engine *engine, VerticalList *lines) {
  if (!engine_hooked(engine, HOOK_CONTRIBUTE)) return;
  notify(engine, HOOK_CONTRIBUTE, "box");
  find_tail(engine, lines);
}

void call_buildpage(Engine *engine, const char *reason) {
  notify(engine, HOOK_BUILDPAGE, reason);
}

Node filter_page(Engine *engine, Node list, const FilterArguments *arguments) {
  if (!engine_hooked(engine, HOOK_PRE_OUTPUT)) return list;
  return call_filter(engine, HOOK_PRE_OUTPUT, list, arguments);
}

void call_stop_run(Engine *engine) {
  notify(engine, HOOK_STOP_RUN, NULL);
}
