// Builds a horizontal list and takes it through the passes that come before line breaking.
#pragma once

#include "engine/passes/input/batches.h"
#include "engine/passes/runs/text.h"

static inline bool makes_runs(const Engine *engine, const Source *source) {
  // Japanese spacing works on cells or on nodes, not between the two.
  return pool_layout(&engine->pool)->holds_runs &&
         !(source->inline_count &&
           source->text.flags & (PARAGRAPH_HAS_CJK | PARAGRAPH_IS_JAPANESE));
}

// Takes the text between two inlines. Where the layout holds runs, only the tokens that touch an
// inline need a node for each glyph.
static inline void add_stretch(Builder *builder, const Source *source, const char *at,
                               const char *end, bool is_last) {
  Engine *const engine = builder->engine;
  Error error;
  if (UNLIKELY(source->text.flags & PARAGRAPH_NEEDS_MARKERS) &&
      !break_marker_apply(&engine->workspace->break_marker, &at, &end, &error))
    pool_fail(&engine->pool, "%s", error.message);
  if (!makes_runs(engine, source) || builder->font->id != MAIN_FONT ||
      !rules_equal(builder->rules, engine->pool.default_rules)) {
    add_text(builder, at, end);
    return;
  }
  const char *first = at;
  if (builder->tail != builder->before_token) {
    const char *const space = memchr(at, ' ', (size_t)(end - at));
    first = space ? space + 1 : end;
    add_text(builder, at, first);
  }
  const char *last = end;
  while (!is_last && last > first && last[-1] != ' ') last--;
  if (last > first) add_runs(builder, first, last, source->text.flags);
  if (last < end) add_text(builder, last, end);
}

// Appends the source to `tail`, and returns the new tail.
static inline Node build_list(Engine *engine, Node tail, const Source *source, bool fused) {
  Pool *const pool = &engine->pool;
  const uint32_t flags = source->text.flags;
  Builder builder = {.engine = engine,
                     .tail = tail,
                     .before_token = tail,
                     .attributes = attributes_retain(pool, attributes_current(pool)),
                     .font = engine->fonts->fonts[engine->font],
                     .rules = engine_word_rules(engine),
                     .japanese_text = flags & PARAGRAPH_IS_JAPANESE,
                     .fused = fused,
                     .spaces_japanese = fused && !engine->hooks.replace_japanese_spacing &&
                                        flags & (PARAGRAPH_HAS_CJK | PARAGRAPH_IS_JAPANESE)};
  workspace_size_space(engine, builder.font);
  Error error;
  if (UNLIKELY(flags & PARAGRAPH_NEEDS_MARKERS) &&
      !break_marker_read(&engine->workspace->break_marker, &source->text, &error))
    pool_fail(pool, "%s", error.message);
  const char *const text = source->text.bytes;
  uint32_t done = 0;
  for (size_t index = 0; index < source->inline_count; index++) {
    const Inline *const item = &source->inlines[index];
    if (item->offset > done) add_stretch(&builder, source, text + done, text + item->offset, false);
    done = item->offset;
    add_inline(&builder, item);
  }
  add_stretch(&builder, source, text + done, text + source->text.length, true);
  end_token(&builder);
  widow_finish(pool, &builder.widow);
  builder_take_attributes(&builder, NO_NODE);
  return builder.tail;
}

static inline Node hyphenate_list(Engine *engine, Node before, Node end) {
  return hyphenate_range(engine, before, end, WITH_PATTERNS, true);
}

// One of the three separate passes, or the hook that stands in for it. Returns the tail.
ALWAYS_INLINE Node run_pass(Engine *engine, Hook hook, Phase phase, Node head, Node tail,
                            Node (*built_in)(Engine *engine, Node before, Node end)) {
  if (engine_hooked(engine, hook)) {
    engine->hooks.pass(engine->hooks.context, hook, head, tail);
    return node_tail(&engine->pool, head);
  }
  if (UNLIKELY(!built_in || engine->hooks.disabled >> hook & 1)) return tail;
  engine_phase(engine, phase);
  return built_in(engine, head, NO_NODE);
}

// Appends the source to the list that runs from the temp node `head` to `tail`, ready to be
// filtered, and returns the new tail.
NEVER_INLINE Node make_horizontal_list(Engine *engine, Node head, Node tail, const Source *source) {
  const bool fused = engine->options.passes == PASSES_FUSED;
  engine_phase(engine, PHASE_BUILD);
  tail = build_list(engine, tail, source, fused);
  if (fused) return tail;
  tail = run_pass(engine, HOOK_HYPHENATE, PHASE_HYPHENATE, head, tail, hyphenate_list);
  if (UNLIKELY(engine->workspace->has_marks)) drop_breaks_before_marks(engine, head, NO_NODE);
  if (needs_shaping(engine)) {
    engine_phase(engine, PHASE_SHAPE);
    tail = shape_range(engine, head, NO_NODE);
  }
  const bool by_pairs = !shapes_everything(engine);
  tail = run_pass(engine, HOOK_LIGATURING, PHASE_LIGATURE, head, tail,
                  by_pairs ? ligature_range : NULL);
  tail = run_pass(engine, HOOK_KERNING, PHASE_KERN, head, tail, by_pairs ? kern_range : NULL);
  if (source->text.flags & (PARAGRAPH_HAS_CJK | PARAGRAPH_IS_JAPANESE) &&
      !engine->hooks.replace_japanese_spacing && !makes_runs(engine, source)) {
    engine_phase(engine, PHASE_SPACING);
    space_list(engine, head);
  }
  return tail;
}
