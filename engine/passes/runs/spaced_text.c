#include "engine/passes/runs/spaced_text.h"

#include "base/lanes.h"
#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/input/builder.h"
#include "engine/passes/runs/writer.h"
#include "engine/passes/words/entries.h"

enum { SCAN_BYTES = 64, SCAN_BLOCKS = 16, PROBED_WORDS = 128 };

// A bit for each space among the next SCAN_BYTES.
ALWAYS_INLINE uint64_t find_spaces(const char *at) {
  uint64_t spaces = 0;
#pragma GCC unroll 4
  for (size_t offset = 0; offset < SCAN_BYTES; offset += LANE_COUNT)
    spaces |= (uint64_t)lanes_bits(lanes_equal(lanes_load(at + offset), ' ')) << offset;
  return spaces;
}

// Takes the word from `start` to `stop`, and the space there unless `glue` is none.
NEVER_INLINE void add_token(CellWriter *writer, const char *start, const char *stop, uint8_t glue) {
  if (add_word_cell(writer, start, (size_t)(stop - start), glue)) return;
  writer->side = (Side){SIDE_NONE, japanese_rules};
  for (stop += glue != JOINT_NONE; start < stop;) start = add_item(writer, start, stop);
}

// Fills `starts` with the offset after each space in up to SCAN_BLOCKS, and returns their number.
// A block's first few are written whether they exist or not, as their number cannot be predicted.
ALWAYS_INLINE size_t find_word_starts(const char *text, size_t offset, size_t length,
                                      uint32_t *starts) {
  enum { USUAL_SPACES = 16 };
  const uint32_t *const first = starts;
  for (size_t block = 0; block < SCAN_BLOCKS && offset < length; block++, offset += SCAN_BYTES) {
    __builtin_prefetch(text + offset + (size_t)SCAN_BLOCKS * SCAN_BYTES, 0, 0);
    uint64_t spaces = find_spaces(text + offset);
    if (length - offset < SCAN_BYTES) spaces &= (UINT64_C(1) << (length - offset)) - 1;
    uint32_t *const end = starts + __builtin_popcountll(spaces);
    do {
#pragma GCC unroll 16
      for (size_t index = 0; index < USUAL_SPACES; index++, spaces &= spaces - 1)
        *starts++ = (uint32_t)offset + 1 + (uint32_t)__builtin_ctzll(spaces | UINT64_C(1) << 63);
    } while (UNLIKELY(spaces));
    starts = end;
  }
  return (size_t)(starts - first);
}

// Probing for many words at once lets their cache misses overlap. An empty or long word gets a key
// that nothing matches.
ALWAYS_INLINE void probe_words(const WordStore *store, const char *text, const uint32_t *starts,
                               size_t count, WordKey *keys, uint32_t *numbers) {
  for (size_t index = 0; index < count; index++) {
    const size_t length = starts[index + 1] - 1 - starts[index];
    const WordKey key = LIKELY(length - 1 < sizeof key)
                            ? short_word_key(text + starts[index], length)
                            : (WordKey){0, 1};
    keys[index] = key;
    numbers[index] = (uint32_t)home_slot(key);
    __builtin_prefetch(&store->slots[numbers[index]]);
  }
  for (size_t index = 0; index < count; index++) {
    numbers[index] = store->slots[numbers[index]];
    __builtin_prefetch(&store->words.items[numbers[index]]);
  }
}

// Fills in the cells of the words that `missed` lists, up to one that is no single word. Returns
// that one's index, or else `count`.
ALWAYS_INLINE size_t find_missed_words(Engine *engine, const char *text, const uint32_t *starts,
                                       size_t count, const WordKey *keys, const uint32_t *missed,
                                       size_t missed_count, SizedCell *cells) {
  WordStore *const store = engine->workspace->words;
  const Word *const words = store->words.items;
  for (size_t turn = 0; turn < missed_count; turn++)
    __builtin_prefetch(&words[store->slots[(home_slot(keys[missed[turn]]) + 1) % WORD_SLOTS]]);
  uint32_t numbers[PROBED_WORDS];
  size_t found = 0;
  for (; found < missed_count; found++) {
    const uint32_t *const start = &starts[missed[found]];
    numbers[found] = find_word_inline(engine, store, text + *start, start[1] - 1 - *start);
    if (UNLIKELY(numbers[found] == NO_WORD)) break;
  }
  // Reading a word just after writing it would stall the processor.
  for (size_t turn = 0; turn < found; turn++)
    cell_set_word(&cells[missed[turn]], &words[numbers[turn]], numbers[turn], JOINT_SPACE);
  return found < missed_count ? missed[found] : count;
}

// Takes words with a space after each, and returns how many: all that the segment has room for, or
// up to one that is no single word.
ALWAYS_INLINE size_t add_spaced_words(CellWriter *writer, const char *text, const uint32_t *starts,
                                      size_t count) {
  Engine *const engine = writer->builder->engine;
  WordStore *const store = engine->workspace->words;
  SizedCell *const cells = writer->room.next;
  if (count > PROBED_WORDS) count = PROBED_WORDS;
  if (count > (size_t)(writer->room.limit - cells)) count = (size_t)(writer->room.limit - cells);
  if (count > words_before_group(engine)) count = words_before_group(engine);
  if (!count || !store->slots) return 0;
  RESERVE_OR_FAIL(engine, &store->words, store->words.count + count); // so that they do not move
  WordKey keys[PROBED_WORDS];
  uint32_t numbers[PROBED_WORDS];
  probe_words(store, text, starts, count, keys, numbers);
  const Word *const words = store->words.items;
  // Which words the first probe misses cannot be predicted, so those are put right afterwards.
  uint32_t missed[PROBED_WORDS];
  FILLED_WITHOUT_BRANCHES(missed);
  size_t missed_count = 0;
  for (size_t index = 0; index < count; index++) {
    const uint32_t number = numbers[index];
    const Word *const word = &words[number];
    const Lanes same = (Lanes)(lanes_load(&word->key) == lanes_load(&keys[index]));
    cell_set_word(&cells[index], word, number, JOINT_SPACE);
    missed[missed_count] = (uint32_t)index;
    missed_count += lanes_bits(same) < (1U << LANE_COUNT) - 1;
  }
  count = find_missed_words(engine, text, starts, count, keys, missed, missed_count, cells);
  writer->room.next += count;
  engine->workspace->word_lookups += count;
  engine->workspace->words_since_group += (uint32_t)count;
  return count;
}

FOR_EACH_CPU void add_spaced_text(CellWriter *writer, const char *text, size_t length) {
  uint32_t starts[1 + (SCAN_BLOCKS + 1) * SCAN_BYTES];
  starts[0] = 0;
  for (size_t offset = 0; offset < length; offset += (size_t)SCAN_BLOCKS * SCAN_BYTES) {
    const size_t count = find_word_starts(text, offset, length, starts + 1);
    for (size_t index = 0; index < count; index++) {
      index += add_spaced_words(writer, text, starts + index, count - index);
      if (index < count)
        add_token(writer, text + starts[index], text + starts[index + 1] - 1, JOINT_SPACE);
    }
    starts[0] = starts[count];
  }
  add_token(writer, text + starts[0], text + length, JOINT_NONE);
}
