#include "engine/passes/input/source.h"

#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/input/batches.h"
#include "engine/passes/input/builder.h"

// Takes the text between two inlines. A token that touches one of them is no word for the cache.
static inline void add_stretch(Builder *builder, const Source *source, const char *at,
                               const char *end, bool is_last) {
  Engine *const engine = builder->engine;
  Error error;
  if (UNLIKELY(source->text.flags & PARAGRAPH_NEEDS_MARKERS) &&
      !break_marker_apply(&engine->workspace->break_marker, &at, &end, &error))
    pool_fail(&engine->pool, "%s", error.message);
  if (!builder->read_tokens || builder->font->id != MAIN_FONT ||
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
  if (last > first) builder->read_tokens(builder, source, first, last);
  if (last < end) add_text(builder, last, end);
}

Builder start_builder(Engine *engine, Node head, const Source *source, TokenReader *read_tokens) {
  Pool *const pool = &engine->pool;
  const Node tail = node_tail(pool, head);
  const bool fused = engine->options.passes == PASSES_FUSED;
  engine_phase(engine, PHASE_BUILD);
  engine->workspace->has_complex_text = engine->workspace->has_marks = false;
  if (read_tokens) workspace_prepare_words(engine);
  return (Builder){.engine = engine,
                   .read_tokens = read_tokens,
                   .tail = tail,
                   .before_token = tail,
                   .attributes = attributes_retain(pool, attributes_current(pool)),
                   .font = engine->fonts->fonts[engine->font],
                   .rules = engine_word_rules(engine),
                   .japanese_text = source->text.flags & PARAGRAPH_IS_JAPANESE,
                   .fused = fused,
                   .sets_tokens = fused || read_tokens,
                   .spaces_japanese = fused && needs_japanese_spacing(engine, source)};
}

Node build_list(Builder *builder, const Source *source) {
  Engine *const engine = builder->engine;
  Pool *const pool = &engine->pool;
  workspace_size_space(engine, builder->font);
  Error error;
  if (UNLIKELY(source->text.flags & PARAGRAPH_NEEDS_MARKERS) &&
      !break_marker_read(&engine->workspace->break_marker, &source->text, &error))
    pool_fail(pool, "%s", error.message);
  const char *const text = source->text.bytes;
  uint32_t done = 0;
  for (size_t index = 0; index < source->inline_count; index++) {
    const Inline *const item = &source->inlines[index];
    if (item->offset > done) add_stretch(builder, source, text + done, text + item->offset, false);
    done = item->offset;
    add_inline(builder, item);
  }
  add_stretch(builder, source, text + done, text + source->text.length, true);
  end_token(builder);
  add_widow_penalty(pool, widow_place(&builder->widow));
  builder_take_attributes(builder, NO_NODE);
  return builder->tail;
}
