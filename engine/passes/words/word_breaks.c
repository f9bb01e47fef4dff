#include "engine/passes/words/word_breaks.h"

#include "engine/passes/words/entries.h"
#include "engine/passes/words/maker.h"
#include "engine/words/simple_word.h"

// False if the word has more than plain glyphs.
ALWAYS_INLINE bool read_simple_word(const WordStore *store, const Word *word, SimpleWord *simple) {
  const PieceRange range = word_pieces(store, word);
  const WordExtra *const extra = word_extra(store, word);
  if (word->flags & WORD_IRREGULAR || extra->has_complex_text || extra->has_marks) return false;
  simple->length = 0;
  for (uint32_t index = range.first; index < range.end; index++)
    if (!simple_word_add(simple, store->pieces.items[index].code)) return false;
  return true;
}

ALWAYS_INLINE void store_simple_breaks(Engine *engine, WordStore *store, Word *word,
                                       const SimpleWord *simple) {
  const PieceRange range = word_pieces(store, word);
  WordExtra extra = *word_extra(store, word);
  const uint32_t hyphen = (uint32_t)store->pieces.count;
  const scaled hyphen_width = engine_character(engine, simple->hyphen)->width;
  PUSH_OR_FAIL(engine, &store->pieces, (Piece){simple->hyphen, 0});
  RESERVE_OR_FAIL(engine, &store->breaks, store->breaks.count + simple->break_count);
  extra.width = word->width;
  extra.first_break = (uint32_t)store->breaks.count;
  extra.break_count = simple->break_count;
  const Piece *const pieces = store->pieces.items;
  scaled_sum width = 0;
  for (uint32_t index = 0, next = range.first; index < simple->break_count; index++) {
    for (; next < range.first + simple->breaks[index]; next++)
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
}

static inline void hyphenate_as_nodes(Engine *engine, WordStore *store, Word *word) {
  char room[2 * sizeof(WordKey)];
  size_t length = 0;
  const char *const text = word_text(store, word, room, &length);
  set_as_nodes(engine, store, word, text, length, *word_extra(store, word));
}

void hyphenate_stored_words(Engine *engine, WordStore *store, const uint32_t *numbers,
                            size_t count) {
  const WordRules rules = engine->pool.default_rules;
  Word *words[FETCHED_WORDS];
  SimpleWord simple[FETCHED_WORDS];
  const uint32_t *letters[FETCHED_WORDS];
  bool is_spelt[FETCHED_WORDS];
  size_t simple_count = 0;
  for (size_t index = 0; index < count; index++)
    word_fetch_pieces(store, &store->words.items[numbers[index]]);
  for (size_t index = 0; index < count; index++) {
    Word *const word = &store->words.items[numbers[index]];
    if (word->flags & WORD_HYPHENATED) continue;
    word->flags |= WORD_HYPHENATED;
    if (word_is_shorter(word, (size_t)rules.left_minimum + rules.right_minimum)) continue;
    SimpleWord *const next = &simple[simple_count];
    if (!read_simple_word(store, word, next)) {
      hyphenate_as_nodes(engine, store, word);
      continue;
    }
    is_spelt[simple_count] = simple_word_spell(engine, next);
    words[simple_count] = word;
    letters[simple_count++] = next->letters + next->first_letter;
  }
  if (simple_count > 1) language_fetch(engine->languages, rules.language, letters, simple_count);
  for (size_t index = 0; index < simple_count; index++) {
    if (!is_spelt[index] || !simple_word_hyphenate(engine, &simple[index]))
      hyphenate_as_nodes(engine, store, words[index]);
    else if (simple[index].break_count)
      store_simple_breaks(engine, store, words[index], &simple[index]);
  }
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
