#include "engine/passes/input/batches.h"

#include "base/utf8.h"
#include "engine/passes/input/builder.h"
#include "engine/passes/input/main_loop.h"

enum { BATCH_GLYPHS = 256 };

// Whole words, each with the space after it, that need no more than the font's kerns.
typedef struct {
  GlyphCode codes[BATCH_GLYPHS];
  Node glyphs[BATCH_GLYPHS];
  // Kerns and spaces, each with the number of glyphs before it.
  uint32_t kern_places[BATCH_GLYPHS], space_places[BATCH_GLYPHS];
  scaled kerns[BATCH_GLYPHS];
  size_t glyph_count, kern_count, space_count;
} Batch;

// Reads up to `limit` or a character that needs more, and returns where it stopped. Nothing
// branches on whether a kern or a space comes next.
ALWAYS_INLINE const char *read_batch(const Engine *engine, Batch *batch, const char *at,
                                     const char *limit, bool fused) {
  Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  const Letter *left = letter_of(shortcuts, ' ');
  size_t glyphs = 0;
  size_t kerns = 0;
  size_t spaces = 0;
  for (const char *next = at; at < limit; at = next) {
    const uint32_t character = utf8_next(&next);
    const Letter *const letter = letter_of(shortcuts, character);
    const bool is_space = character == ' ';
    if (fused) {
      const Pair pair = simple_pair(engine, shortcuts, left, character);
      if (UNLIKELY(!pair)) break;
      batch->kerns[kerns] = pair;
      batch->kern_places[kerns] = (uint32_t)glyphs;
      kerns += pair != PAIR_KNOWN;
      left = letter;
    } else if (UNLIKELY(!letter->code) && !learn_letter(engine, shortcuts, character)) {
      break;
    }
    batch->codes[glyphs] = letter->code;
    batch->space_places[spaces] = (uint32_t)glyphs;
    spaces += is_space;
    glyphs += 1U - is_space;
  }
  batch->glyph_count = glyphs;
  batch->kern_count = kerns;
  batch->space_count = spaces;
  return at;
}

// Gives back the word in which reading stopped, and returns its start.
ALWAYS_INLINE const char *drop_last_word(Batch *batch, const char *start, const char *at) {
  batch->glyph_count = batch->space_count ? batch->space_places[batch->space_count - 1] : 0;
  while (batch->kern_count && batch->kern_places[batch->kern_count - 1] > batch->glyph_count)
    batch->kern_count--;
  while (at > start && at[-1] != ' ') at--;
  return at;
}

NEVER_INLINE void make_glyphs_singly(const Builder *builder, Batch *batch) {
  for (size_t index = 0; index < batch->glyph_count; index++) {
    batch->glyphs[index] = builder_glyph(builder, batch->codes[index]);
    if (index) node_couple(&builder->engine->pool, batch->glyphs[index - 1], batch->glyphs[index]);
  }
}

ALWAYS_INLINE void add_batch(Builder *builder, Batch *batch) {
  Pool *const pool = &builder->engine->pool;
  const Node attributes = builder->attributes;
  GlueSource *const space = &builder->engine->workspace->joints[JOINT_SPACE];
  if (UNLIKELY(pool->works_singly))
    make_glyphs_singly(builder, batch);
  else
    glyphs_new(pool, batch->glyphs, batch->codes, batch->glyph_count,
               builder->fused ? GLYPH_UNSET : GLYPH_CHARACTER, builder->rules, attributes);
  node_couple(pool, builder->tail, batch->glyphs[0]);
  for (size_t index = 0; index < batch->kern_count; index++)
    node_insert_after(pool, batch->glyphs[batch->kern_places[index] - 1],
                      kern_new(pool, KERN_FONT, pair_kern(batch->kerns[index]), attributes));
  for (size_t index = 0; index < batch->space_count; index++)
    node_insert_after(pool, batch->glyphs[batch->space_places[index] - 1],
                      glue_from(pool, GLUE_SPACE, space, attributes));
  builder->tail = node_tail(pool, batch->glyphs[batch->glyph_count - 1]);
  if (!batch->space_count) return;
  Node glue = batch->glyphs[batch->space_places[batch->space_count - 1] - 1];
  while (node_next(pool, glue) && !node_is_glyph(pool, node_next(pool, glue)))
    glue = node_next(pool, glue);
  builder->before_token = glue;
  builder->had_glyph_before_token = true;
}

// With --attribute-changes, a batch ends where a group starts or ends.
static inline const char *end_of_like_words(const Engine *engine, const char *at, const char *end) {
  const size_t before_group = words_before_group(engine);
  for (size_t words = before_group ? before_group : 1; words && at < end; at++) words -= *at == ' ';
  return at;
}

// Takes as many simple words as it can, from the start of a token.
NEVER_INLINE const char *add_words(Builder *builder, const char *start, const char *end) {
  Engine *const engine = builder->engine;
  const bool has_groups = engine->options.attribute_changes;
  const char *limit = end - start < BATCH_GLYPHS ? end : start + BATCH_GLYPHS;
  if (has_groups) limit = end_of_like_words(engine, start, limit);
  Batch batch;
  FILLED_WITHOUT_BRANCHES(batch);
  const char *at = builder->fused ? read_batch(engine, &batch, start, limit, true)
                                  : read_batch(engine, &batch, start, limit, false);
  if (at != end) at = drop_last_word(&batch, start, at);
  if (at == start) return at;
  start_word(builder);
  add_batch(builder, &batch);
  const bool is_open = builder->tail != builder->before_token;
  if (has_groups) engine->workspace->words_since_group += (uint32_t)batch.space_count + is_open - 1;
  if (is_open || LIKELY(!builder->in_group)) return at;
  end_word(builder);
  node_set_attributes(&engine->pool, builder->tail, builder->attributes); // the space is outside
  return at;
}

void add_text(Builder *builder, const char *at, const char *end) {
  const Engine *const engine = builder->engine;
  const Pool *const pool = &engine->pool;
  if (UNLIKELY(engine->workspace->scanner)) {
    add_token_by_token(builder, at, end);
    return;
  }
  // In Japanese text, quotes and dashes are plain in the main font but do not belong to it.
  const bool has_simple_words =
      builder->font->id == MAIN_FONT && !builder->japanese_text &&
      (builder->fused ? !shapes_everything(engine) : !builder->sets_tokens) &&
      (glyphs_hold_detail(pool) || rules_equal(builder->rules, pool->default_rules));
  while (at < end) {
    const char *const start = at;
    if (has_simple_words && builder->tail == builder->before_token && *at != ' ' &&
        !is_japanese_glyph(engine, builder->tail))
      at = add_words(builder, at, end);
    if (at != start) continue;
    at = add_character(builder, at, end);
    if (builder->tail != builder->before_token) at = add_plain_characters(builder, at, end);
  }
}
