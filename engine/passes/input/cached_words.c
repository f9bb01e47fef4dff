#include "engine/passes/input/cached_words.h"

#include "base/utf8.h"
#include "engine/passes/callbacks.h"
#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/input/batches.h"
#include "engine/passes/input/builder.h"
#include "engine/passes/words/entries.h"
#include "engine/passes/words/maker.h"

// Appends the nodes of the pieces to `tail`, and returns the last.
ALWAYS_INLINE Node append_pieces(const Builder *builder, Node tail, PieceRange range) {
  Pool *const pool = &builder->engine->pool;
  const Piece *const pieces = builder->engine->workspace->words->pieces.items;
  for (const Piece *piece = pieces + range.first; piece < pieces + range.end; piece++) {
    if (LIKELY(piece->code != PIECE_KERN)) {
      const Node glyph =
          glyph_new(pool, piece->code, GLYPH_UNSET, builder->rules, builder->attributes);
      node_couple(pool, tail, glyph);
      tail = glyph;
    }
    if (!piece->kern) continue;
    const Node kern = kern_new(pool, KERN_FONT, piece->kern, builder->attributes);
    node_couple(pool, tail, kern);
    tail = kern;
  }
  return tail;
}

static inline void append_disc(Builder *builder, const WordDisc *stored, PieceRange replace) {
  Pool *const pool = &builder->engine->pool;
  const PieceRange parts[DISC_PARTS] = {stored->pre, stored->post, replace};
  const Node disc = hyphen_new(builder->engine, stored->subtype, builder->attributes);
  for (DiscPart part = DISC_PRE; part < DISC_PARTS; part++) {
    append_pieces(builder, disc, parts[part]);
    disc_set_list(pool, disc, part, node_cut_after(pool, disc));
  }
  builder_append(builder, disc);
}

// The cache keeps no components for ligatures. And under fused passes, a word must not come with
// the breaks that another paragraph has asked for.
ALWAYS_INLINE bool gives_nodes(const Builder *builder, const Word *word, const WordParts *parts) {
  return !parts->has_ligature &&
         !(builder->fused && word->flags & WORD_HYPHENATED && parts->break_count);
}

// False, with nothing added, for a token that must be set afresh.
ALWAYS_INLINE bool add_cached_word(Builder *builder, const char *text, size_t length) {
  Engine *const engine = builder->engine;
  Workspace *const workspace = engine->workspace;
  WordStore *const store = workspace->words;
  const uint64_t misses = engine->counters.word_cache_misses;
  const uint32_t number = find_word(engine, store, text, length);
  if (number == NO_WORD) return false;
  workspace->word_lookups++;
  Word *const word = &store->words.items[number];
  word_need_pieces(engine, store, word);
  const WordParts *const parts = word_parts(store, word);
  if (UNLIKELY(!gives_nodes(builder, word, parts))) {
    engine->counters.word_cache_misses = misses + 1;
    return false;
  }
  workspace->has_complex_text |= parts->has_complex_text;
  workspace->has_marks |= parts->has_marks;
  start_word(builder);
  PieceRange rest = parts->pieces;
  for (uint32_t index = 0;; index++) {
    const WordBreak *const next =
        index < parts->break_count ? &store->breaks.items[parts->first_break + index] : NULL;
    const uint32_t end = next ? parts->pieces.first + next->place : rest.end;
    builder->tail = append_pieces(builder, builder->tail, (PieceRange){rest.first, end});
    if (!next) return true;
    const WordDisc *const disc = &store->discs.items[next->disc];
    rest.first = end + disc->replaced;
    append_disc(builder, disc, (PieceRange){end, rest.first});
  }
}

// A mark after a Japanese glyph starts no token: it may become part of that glyph.
ALWAYS_INLINE const char *end_of_new_token(const Builder *builder, const Source *source,
                                           const char *at, const char *end) {
  if (builder->tail != builder->before_token) return at;
  const char *next = at;
  if (is_japanese_glyph(builder->engine, builder->tail) && character_is_mark(utf8_next(&next)))
    return at;
  if (!is_spaced(source)) return find_token_end(builder, at, end);
  const char *const space = memchr(at, ' ', (size_t)(end - at));
  return space ? space : end;
}

NEVER_INLINE void add_cached_words(Builder *builder, const Source *source, const char *at,
                                   const char *end) {
  while (at < end) {
    const char *const stop = end_of_new_token(builder, source, at, end);
    if (stop > at && !add_cached_word(builder, at, (size_t)(stop - at)))
      add_text(builder, at, stop);
    if (stop == end) return;
    at = stop + 1;
    if (LIKELY(*stop == ' '))
      add_glue(builder, (Joint){0, JOINT_SPACE});
    else
      at = add_character(builder, stop, end);
  }
}

TokenReader *cached_reader(const Engine *engine, Node head) {
  if (LIKELY(!engine->workspace->caches_words)) return NULL;
  for (Hook pass = HOOK_HYPHENATE; pass <= HOOK_KERNING; pass++)
    if (plugin_takes_pass(engine, pass)) return NULL;
  return holds_character(&engine->pool, head) ? NULL : add_cached_words;
}
