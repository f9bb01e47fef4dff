// Builds a horizontal list and takes it through the passes that come before line breaking.
#pragma once

#include "engine/passes/run_builder.h"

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

static inline void hyphenate_run(Engine *engine, const Run *run) {
  WordStore *const store = run_store(run);
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++)
    if (!(cell->flags & CELL_IDEOGRAPH) &&
        !(store->words.items[cell->word].flags & WORD_HYPHENATED))
      hyphenate_stored_word(engine, store, &store->words.items[cell->word]);
}

// At least as many as the letters that a node of a token stands for.
ALWAYS_INLINE uint32_t most_letters(const Pool *pool, Node node) {
  if (!node_is_glyph(pool, node)) return node_type(pool, node) == NODE_DISC ? LONGEST_WORD : 0;
  const bool is_simple = !is_ligature(pool, node) &&
                         glyph_character(pool, node) < FIRST_MADE_CHARACTER &&
                         rules_equal(glyph_rules(pool, node), pool->default_rules);
  return is_simple ? 1 : LONGEST_WORD;
}

// Fused passes hyphenate only once the first breaking pass has failed. Each token that may be
// long enough is taken apart and set again.
NEVER_INLINE void hyphenate_on_demand(Engine *engine, Node head) {
  Pool *const pool = &engine->pool;
  const Phase resumed = engine_phase(engine, PHASE_HYPHENATE);
  const uint32_t shortest =
      (uint32_t)pool->default_rules.left_minimum + pool->default_rules.right_minimum;
  bool is_first = true;
  Node before = head;
  uint64_t letters = 0;
  for (Node node = node_next(pool, head);; node = node_next(pool, node)) {
    const NodeType type = node ? node_type(pool, node) : NODE_GLUE;
    engine->counters.nodes_walked++;
    if (type != NODE_GLUE && type != NODE_RUN && !is_japanese_glyph(engine, node)) {
      letters += most_letters(pool, node);
      continue;
    }
    if (letters >= shortest) reset_token(engine, before, node, WITH_PATTERNS, is_first);
    if (!node) break;
    if (is_run(pool, node)) hyphenate_run(engine, run_of(pool, node));
    is_first = is_first && !letters && type == NODE_GLUE;
    letters = 0;
    before = node;
  }
  engine_phase(engine, resumed);
}
