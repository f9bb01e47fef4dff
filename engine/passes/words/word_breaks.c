#include "engine/passes/words/word_breaks.h"

#include "engine/passes/words/entries.h"
#include "engine/passes/words/maker.h"

// A plain word on its way through the hyphenator. Each mask has a bit for each character.
typedef struct {
  Word *word;
  uint64_t starts; // of the stretches of letters that are long enough to be hyphenated
  uint32_t letters[LONGEST_PLAIN_WORD];
} SpeltWord;

typedef struct {
  SpeltWord words[WORDS_HYPHENATED_AT_ONCE];
  // A stretch has at least two letters, and something after it.
  WordToHyphenate stretches[WORDS_HYPHENATED_AT_ONCE * (LONGEST_PLAIN_WORD + 1) / 3];
  size_t word_count, stretch_count;
} WordBatch;

ALWAYS_INLINE uint64_t bits_below(uint32_t index) {
  return (UINT64_C(1) << index) - 1;
}

// Finds the stretches as hyphenate_range would. False if that takes more of its rules.
ALWAYS_INLINE bool add_to_batch(const Engine *engine, const WordStore *store, Word *word,
                                WordBatch *batch) {
  const WordRules rules = engine->pool.default_rules;
  SpeltWord *const spelt = &batch->words[batch->word_count];
  size_t length = 0;
  const char *text = word_text(store, word, &length);
  if (length > LONGEST_PLAIN_WORD) return false;
  uint64_t letters = 0, hyphens = 0, bit = 1;
  uint32_t *next = spelt->letters;
  for (const char *const end = text + length; text < end; bit <<= 1) {
    const uint32_t character = utf8_next(&text);
    *next = language_letter(engine->languages, rules.language, character);
    letters |= bit & -(uint64_t)(*next != 0);
    if (UNLIKELY(character == '-')) {
      hyphens |= bit;
      *next = '-';
    }
    next++;
  }
  if (hyphens & ~(letters << 1)) return false;
  spelt->word = word;
  spelt->starts = 0;
  for (letters |= hyphens; letters;) {
    const uint32_t start = (uint32_t)__builtin_ctzll(letters);
    const uint32_t count = (uint32_t)__builtin_ctzll(~(letters >> start));
    letters &= ~bits_below(start + count);
    if (count < (uint32_t)rules.left_minimum + rules.right_minimum) continue;
    spelt->starts |= UINT64_C(1) << start;
    batch->stretches[batch->stretch_count++] =
        (WordToHyphenate){.language = rules.language,
                          .letters = spelt->letters + start,
                          .length = count,
                          .left_minimum = rules.left_minimum,
                          .right_minimum = rules.right_minimum,
                          .exceptions_only = hyphens >> start & bits_below(count)};
  }
  batch->word_count += spelt->starts != 0;
  return true;
}

// The piece that holds a character, by the lowest of these bits.
ALWAYS_INLINE uint32_t piece_at(const PlainWord *plain, uint64_t characters) {
  const uint32_t index = (uint32_t)__builtin_ctzll(characters);
  return 1 + index - (uint32_t)__builtin_popcountll(plain->joined & bits_below(index + 1));
}

ALWAYS_INLINE uint32_t share_hyphen_disc(const Engine *engine, WordStore *store, GlyphCode hyphen) {
  const uint32_t known = store->hyphen_disc;
  if (UNLIKELY(!known || store->pieces.items[store->discs.items[known].pre.first].code != hyphen))
    store->hyphen_disc = add_hyphen_disc(
        engine, store, hyphen, (WordDisc){.subtype = DISC_REGULAR, .replaces_kern = true});
  return store->hyphen_disc;
}

// False if more than a kern would move into one of the discretionaries.
ALWAYS_INLINE bool store_plain_breaks(const Engine *engine, WordStore *store,
                                      const SpeltWord *spelt, uint64_t breaks, uint32_t hyphen) {
  size_t length = 0;
  const char *const text = word_text(store, spelt->word, &length);
  PlainWord plain;
  if (!plain_word_set(engine, &engine->workspace->shortcuts, text, length, &plain) ||
      plain.hyphens || breaks & plain.joined)
    return false;
  for (uint64_t rest = spelt->starts; rest; rest &= rest - 1) {
    const GlyphCode first = plain.pieces[piece_at(&plain, rest)].code & ~PIECE_LIGATURE;
    if (engine_font(engine, first)->hyphen_character < 0) return false;
  }
  const size_t first = store->breaks.count;
  STORE_RESERVE(engine, store, breaks, first + (size_t)__builtin_popcountll(breaks));
  WordBreak *next = store->breaks.items + first;
  for (; breaks; breaks &= breaks - 1) {
    const uint32_t place = piece_at(&plain, breaks) - 1;
    const GlyphCode left = plain.pieces[place].code & ~PIECE_LIGATURE;
    Font *const font = engine_font(engine, left);
    if (font_pair(font, code_character(left), hyphen) & PAIR_LIGATES) return false;
    const scaled_sum start = plain.starts[place + 1];
    *next++ =
        (WordBreak){start - plain.pieces[place].kern + font_character(font, hyphen)->width, start,
                    place, share_hyphen_disc(engine, store, code_of(font->id, hyphen))};
  }
  store->breaks.count = (size_t)(next - store->breaks.items);
  claim_breaks(engine, store, spelt->word, first);
  return true;
}

static inline void hyphenate_as_nodes(Engine *engine, WordStore *store, Word *word) {
  size_t length = 0;
  const char *const text = word_text(store, word, &length);
  set_as_nodes(engine, store, word, text, length);
}

FOR_EACH_CPU void hyphenate_stored_words(Engine *engine, WordStore *store, const uint32_t *numbers,
                                         size_t count) {
  const uint32_t language = engine->pool.default_rules.language;
  const uint32_t hyphen = language_pre_hyphen(engine->languages, language);
  // Under the pair tables, any word that is not plain was hyphenated as it entered the store.
  const bool are_plain =
      !shapes_everything(engine) && hyphen && !language_post_hyphen(engine->languages, language);
  WordBatch batch;
  batch.word_count = batch.stretch_count = 0;
  for (size_t index = 0; index < count; index++) {
    Word *const word = &store->words.items[numbers[index]];
    if (word->flags & WORD_HYPHENATED) continue;
    word->flags |= WORD_HYPHENATED;
    if (!are_plain || !add_to_batch(engine, store, word, &batch))
      hyphenate_as_nodes(engine, store, word);
  }
  uint64_t found[COUNT_OF(batch.stretches)];
  language_hyphenate_many(engine->languages, batch.stretches, batch.stretch_count, found);
  const uint64_t *next = found;
  for (const SpeltWord *spelt = batch.words; spelt < batch.words + batch.word_count; spelt++) {
    uint64_t breaks = 0;
    for (uint64_t rest = spelt->starts; rest; rest &= rest - 1)
      breaks |= *next++ << __builtin_ctzll(rest);
    if (breaks && !store_plain_breaks(engine, store, spelt, breaks, hyphen))
      hyphenate_as_nodes(engine, store, spelt->word);
    else
      engine->counters.words_hyphenated += (uint64_t)__builtin_popcountll(spelt->starts);
  }
}

uint32_t add_fragment(Engine *engine, WordStore *store, uint32_t number, uint32_t from,
                      uint32_t to) {
  Word *const whole = &store->words.items[number];
  const PieceRange own = word_need_pieces(engine, store, whole);
  const WordBreak *const breaks = &store->breaks.items[word_parts(store, whole)->first_break];
  PieceRange ranges[] = {{0}, own, {0}};
  uint32_t unkerned = 0;
  if (from) {
    const WordDisc *const disc = &store->discs.items[breaks[from - 1].disc];
    ranges[0] = disc->post;
    ranges[1].first += breaks[from - 1].place + disc->replaced;
  }
  if (to) {
    const WordDisc *const disc = &store->discs.items[breaks[to - 1].disc];
    ranges[1].end = own.first + breaks[to - 1].place;
    ranges[2] = disc->pre;
    if (disc->replaces_kern) unkerned = ranges[1].end - 1;
  }
  WordMaker maker = start_maker(engine, store);
  for (size_t range = 0; range < COUNT_OF(ranges); range++) {
    for (uint32_t index = ranges[range].first; index < ranges[range].end; index++) {
      const Piece piece = store->pieces.items[index];
      maker_add(&maker, (Piece){piece.code, index == unkerned ? 0 : piece.kern});
    }
  }
  Word fragment = {0};
  maker_finish(&maker, &fragment);
  STORE_PUSH(engine, store, words, fragment);
  return (uint32_t)store->words.count - 1;
}
