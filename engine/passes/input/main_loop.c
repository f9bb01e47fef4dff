#include "engine/passes/input/main_loop.h"

#include "engine/mechanisms/font_tables.h"
#include "engine/mechanisms/scanner.h"

static void obey_other(Builder *builder, const ScannedToken *token) {
  add_character(builder, token->start, token->end);
}

static void obey_space(Builder *builder, const ScannedToken *token) {
  (void)token;
  add_glue(builder, (Joint){0, JOINT_SPACE});
}

// For a token that so far has only plain letters and their kerns.
ALWAYS_INLINE void kern_before(Builder *builder, GlyphCode code) {
  Pool *const pool = &builder->engine->pool;
  const Node left = builder->tail;
  const Pair pair = engine_pair(builder->engine, glyph_code(pool, left), code);
  if (UNLIKELY(pair & PAIR_LIGATES))
    builder->token_needs_reset = true;
  else if (pair_kern(pair))
    builder_append(builder,
                   kern_new(pool, KERN_FONT, pair_kern(pair), node_attributes(pool, left)));
}

static void obey_letter(Builder *builder, const ScannedToken *token) {
  Font *const font = builder->font;
  if (UNLIKELY(builder->japanese_text || font->is_japanese ||
               !(font_character(font, token->character)->flags & CHARACTER_PLAIN))) {
    obey_other(builder, token);
    return;
  }
  const GlyphCode code = code_of(font->id, token->character);
  if (!builder->fused || shapes_everything(builder->engine)) builder->token_needs_reset = true;
  if (builder->tail == builder->before_token)
    start_word(builder);
  else if (!builder->token_needs_reset)
    kern_before(builder, code);
  builder_append(builder, builder_glyph(builder, code));
}

void add_token_by_token(Builder *builder, const char *at, const char *end) {
  static void (*const commands[SCANNED_CATEGORIES])(Builder *, const ScannedToken *) = {
      [SCANNED_LETTER] = obey_letter, [SCANNED_SPACE] = obey_space, [SCANNED_OTHER] = obey_other};
  Scanner *const scanner = builder->engine->workspace->scanner;
  scanner_read_line(scanner, at, end);
  for (const ScannedToken *token = NULL; (token = scanner_next(scanner))->category != SCANNED_END;)
    commands[token->category](builder, token);
}
