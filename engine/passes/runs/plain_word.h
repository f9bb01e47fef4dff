// Sets the common word straight from the pair tables: plain letters with their kerns, and either
// ligatures or single hyphens between them.
#pragma once

#include "base/utf8.h"
#include "engine/passes/runs/word_maker.h"

// For a pair that is not simple: joins `character` with the last piece and returns their ligature's
// letter. NULL if the reason is another, or the ligature is no plain letter.
NEVER_INLINE const Letter *ligate_piece(Engine *engine, const Piece *header, Piece *piece,
                                        uint32_t character) {
  Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  if (!letter_of(shortcuts, character)->code) return NULL;
  Font *const font = engine_font(engine, piece->code & ~PIECE_LIGATURE);
  const uint32_t ligature = font_ligature(font, code_character(piece->code), character);
  const Letter *const letter = letter_of(shortcuts, ligature);
  if (ligature >= LETTER_LIMIT || !learn_letter(engine, shortcuts, ligature) ||
      letter->code != code_of(font->id, ligature))
    return NULL;
  const GlyphCode before = piece[-1].code & ~PIECE_LIGATURE;
  if (piece - 1 > header && code_font(before) == font->id)
    piece[-1].advance = engine_character(engine, before)->width +
                        pair_kern(font_pair(font, code_character(before), ligature));
  *piece = (Piece){letter->code | PIECE_LIGATURE, letter->width};
  return letter;
}

// Adds a hyphen, its kern and its break after `piece`, which is `width` into the word. False
// unless it stands between two letters of the main font and ligates with neither.
NEVER_INLINE bool add_typed_hyphen(Engine *engine, WordStore *store, Piece *piece, scaled_sum width,
                                   uint32_t right) {
  Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  Font *const font = engine->fonts->fonts[MAIN_FONT];
  const Character *const hyphen = font_character(font, '-');
  if (code_font(piece->code) != MAIN_FONT || !(hyphen->flags & CHARACTER_EXISTS) ||
      !learn_letter(engine, shortcuts, right) ||
      code_font(letter_of(shortcuts, right)->code) != MAIN_FONT)
    return false;
  const Pair after = font_pair(font, '-', right);
  if ((after | font_pair(font, code_character(piece->code), '-')) & PAIR_LIGATES) return false;
  piece[1] = (Piece){code_of(MAIN_FONT, '-'), hyphen->width};
  piece[2] = (Piece){PIECE_KERN, pair_kern(after)};
  const uint32_t first = (uint32_t)(piece + 1 - store->pieces.items);
  PUSH_OR_FAIL(engine, &store->breaks,
               (WordBreak){.replace = {first, first + 2},
                           .pre = {first, first + 1},
                           .end_width = width + hyphen->width,
                           .start_width = width + hyphen->width + pair_kern(after),
                           .penalty = (int16_t)engine->parameters.exhyphenpenalty});
  return true;
}

// False for a word that needs more; the caller then drops the breaks that it has added.
ALWAYS_INLINE bool set_plain_word(Engine *engine, WordStore *store, Word *word, const char *text,
                                  size_t length, WordExtra extra) {
  Shortcuts *const shortcuts = &engine->workspace->shortcuts;
  RESERVE_OR_FAIL(engine, &store->pieces, store->pieces.count + 2 * length + 1);
  Piece *const header = &store->pieces.items[store->pieces.count];
  Piece *piece = header;
  *header = (Piece){0};
  WordMaker maker = {.engine = engine, .store = store};
  const Letter *left = letter_of(shortcuts, ' ');
  bool has_ligature = false;

  for (const char *const end = text + length; text < end;) {
    const uint32_t character = utf8_next(&text);
    const Pair pair = simple_pair(engine, shortcuts, left, character);
    if (LIKELY(pair)) {
      left = letter_of(shortcuts, character);
      piece->advance += pair_kern(pair);
      *++piece = (Piece){left->code, left->width};
      maker.width += (scaled_sum)left->width + pair_kern(pair);
      maker_note(&maker, left->height, left->depth);
    } else if (character == '-') {
      const char *next = text;
      if (has_ligature || text == end ||
          !add_typed_hyphen(engine, store, piece, maker.width, utf8_next(&next)))
        return false;
      maker_count(&maker, *++piece);
      maker_count(&maker, *++piece);
      left = letter_of(shortcuts, ' ');
      extra.break_count++;
    } else {
      left = extra.break_count ? NULL : ligate_piece(engine, header, piece, character);
      if (!left) return false;
      has_ligature = true;
    }
  }
  if (UNLIKELY(has_ligature)) {
    maker = (WordMaker){.engine = engine, .store = store};
    for (const Piece *made = header + 1; made <= piece; made++) maker_count(&maker, *made);
  }
  if (UNLIKELY(extra.break_count)) word->flags |= WORD_IRREGULAR;
  word_set_header(word, store->pieces.count);
  store->pieces.count += (size_t)(piece - header) + 1;
  maker_finish(&maker, word, extra);
  return true;
}
