// Hyphenates stored words, and splits them at the breaks that lines take.
#pragma once

#include "engine/passes/runs/words.h"
#include "engine/words/simple_word.h"

// Makes a copy of the word's pieces in which the kern at each break stands alone, as that break's
// replacement text. False, with nothing changed, if the word is no simple one.
static inline bool hyphenate_simple_pieces(Engine *engine, WordStore *store, Word *word) {
  const PieceRange old = word_pieces(store, word);
  SimpleWord simple;
  simple.length = 0;
  for (uint32_t index = old.first; index < old.end; index++)
    if (!simple_word_add(&simple, store->pieces.items[index].code)) return false;
  if (word->flags & WORD_IRREGULAR || !simple_word_hyphenate(engine, &simple)) return false;
  if (!simple.break_count) return true;

  WordExtra extra = *word_extra(store, word);
  extra.first_break = (uint32_t)store->breaks.count;
  extra.break_count = simple.break_count;
  RESERVE_OR_FAIL(engine, &store->breaks, store->breaks.count + simple.break_count);
  RESERVE_OR_FAIL(engine, &store->pieces,
                  store->pieces.count + 1 + simple.length + simple.break_count + 1);
  Piece *const pieces = store->pieces.items;
  const scaled hyphen_width = engine_character(engine, simple.hyphen)->width;
  const uint32_t hyphen = (uint32_t)store->pieces.count;
  const uint32_t header = hyphen + 1;
  pieces[hyphen] = (Piece){simple.hyphen, hyphen_width};
  uint32_t next = header + 1;
  uint32_t from = old.first;
  WordMaker maker = {engine, store, 0, word->height, word->depth};
  for (uint32_t index = 0; index < simple.break_count; index++) {
    for (; from < old.first + simple.breaks[index]; from++)
      maker.width += (pieces[next++] = pieces[from]).advance;
    const scaled kern =
        pieces[next - 1].advance - engine_character(engine, pieces[next - 1].code)->width;
    pieces[next - 1].advance -= kern;
    pieces[next++] = (Piece){PIECE_KERN, kern};

    store->breaks.items[store->breaks.count++] =
        (WordBreak){.replace = {next - 1, next},
                    .pre = {hyphen, hyphen + 1},
                    .end_width = maker.width - kern + hyphen_width,
                    .start_width = maker.width,
                    .penalty = (int16_t)engine->parameters.hyphenpenalty,
                    .from_patterns = true};
  }
  for (; from < old.end; from++) maker.width += (pieces[next++] = pieces[from]).advance;
  pieces[header] = (Piece){0};
  word_set_header(word, header);
  store->pieces.count = next;
  maker_finish(&maker, word, extra);
  return true;
}

// Gives a stored word the breaks that patterns allow.
NEVER_INLINE void hyphenate_stored_word(Engine *engine, WordStore *store, Word *word) {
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

// The part of a word from one of its breaks to a later one, as a word of its own. Breaks count
// from 1; 0 stands for the word's start or end.
NEVER_INLINE uint32_t add_fragment(Engine *engine, WordStore *store, uint32_t number, uint32_t from,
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
  for (size_t range = 0; range < COUNT_OF(ranges); range++)
    for (uint32_t index = ranges[range].first; index < ranges[range].end; index++)
      maker_add(&maker, store->pieces.items[index]);
  maker_finish(&maker, &fragment, (WordExtra){0});
  PUSH_OR_FAIL(engine, &store->words, fragment);
  return (uint32_t)store->words.count - 1;
}
