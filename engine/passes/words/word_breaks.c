#include "engine/passes/words/word_breaks.h"

#include "engine/passes/words/entries.h"
#include "engine/passes/words/maker.h"
#include "engine/words/simple_word.h"

// False, with nothing changed, if the word is no simple one.
static inline bool hyphenate_simple_pieces(Engine *engine, WordStore *store, Word *word) {
  const PieceRange range = word_pieces(store, word);
  WordExtra extra = *word_extra(store, word);
  if (word->flags & WORD_IRREGULAR || extra.has_complex_text || extra.has_marks) return false;
  SimpleWord simple;
  simple.length = 0;
  for (uint32_t index = range.first; index < range.end; index++)
    if (!simple_word_add(&simple, store->pieces.items[index].code)) return false;
  if (!simple_word_hyphenate(engine, &simple)) return false;
  if (!simple.break_count) return true;

  const uint32_t hyphen = (uint32_t)store->pieces.count;
  const scaled hyphen_width = engine_character(engine, simple.hyphen)->width;
  PUSH_OR_FAIL(engine, &store->pieces, (Piece){simple.hyphen, 0});
  RESERVE_OR_FAIL(engine, &store->breaks, store->breaks.count + simple.break_count);
  extra.width = word->width;
  extra.first_break = (uint32_t)store->breaks.count;
  extra.break_count = simple.break_count;
  const Piece *const pieces = store->pieces.items;
  scaled_sum width = 0;
  for (uint32_t index = 0, next = range.first; index < simple.break_count; index++) {
    for (; next < range.first + simple.breaks[index]; next++)
      width += (scaled_sum)engine_character(engine, pieces[next].code)->width + pieces[next].kern;
    store->breaks.items[store->breaks.count++] =
        (WordBreak){.replace = {next, next},
                    .pre = {hyphen, hyphen + 1},
                    .end_width = width - pieces[next - 1].kern + hyphen_width,
                    .start_width = width,
                    .subtype = DISC_REGULAR,
                    .replaces_kern = true};
  }
  store_extra(engine, store, word, &extra);
  return true;
}

void hyphenate_stored_word(Engine *engine, WordStore *store, Word *word) {
  word->flags |= WORD_HYPHENATED;
  const WordRules rules = engine->pool.default_rules;
  if (word_is_shorter(word, (size_t)rules.left_minimum + rules.right_minimum) ||
      hyphenate_simple_pieces(engine, store, word))
    return;
  char room[2 * sizeof(WordKey)];
  size_t length = 0;
  const char *const text = word_text(store, word, room, &length);
  set_as_nodes(engine, store, word, text, length, *word_extra(store, word));
}

uint32_t add_fragment(Engine *engine, WordStore *store, uint32_t number, uint32_t from,
                      uint32_t to) {
  const Word *const whole = &store->words.items[number];
  const WordBreak *const breaks = &store->breaks.items[word_extra(store, whole)->first_break];
  PieceRange ranges[] = {{0}, word_pieces(store, whole), {0}};
  if (from) {
    ranges[0] = breaks[from - 1].post;
    ranges[1].first = breaks[from - 1].replace.end;
  }
  if (to) {
    ranges[1].end = breaks[to - 1].replace.first;
    ranges[2] = breaks[to - 1].pre;
  }
  WordMaker maker = {.engine = engine, .store = store};
  Word fragment = {0};
  maker_start(&maker, &fragment);
  const uint32_t unkerned = to && breaks[to - 1].replaces_kern ? ranges[1].end - 1 : 0;
  for (size_t range = 0; range < COUNT_OF(ranges); range++) {
    for (uint32_t index = ranges[range].first; index < ranges[range].end; index++) {
      const Piece piece = store->pieces.items[index];
      maker_add(&maker, (Piece){piece.code, index == unkerned ? 0 : piece.kern});
    }
  }
  maker_finish(&maker, &fragment, (WordExtra){0});
  PUSH_OR_FAIL(engine, &store->words, fragment);
  return (uint32_t)store->words.count - 1;
}
