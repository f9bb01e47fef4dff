#include "engine/passes/runs/look_up.h"

#include "engine/passes/words/entries.h"

// Puts what each word's first probe of the cache finds in `numbers`, and lists those for which that
// is not the word. Which they are cannot be predicted.
ALWAYS_INLINE size_t probe_words(const WordStore *store, const WantedWord *wanted, size_t count,
                                 uint32_t *numbers, uint32_t *missed) {
  static const uint16_t no_slots[2];
  const uint16_t *const slots = store->slots ? store->slots : no_slots;
  const uint64_t slot_mask = store->slots ? WORD_SLOTS - 1 : 0;
  WordKey keys[WORDS_LOOKED_UP_AT_ONCE];
  for (size_t index = 0; index < count; index++) {
    // An empty or long word gets a key that nothing matches.
    keys[index] = LIKELY(wanted[index].length - 1 < sizeof(WordKey))
                      ? short_word_key(wanted[index].text, wanted[index].length)
                      : (WordKey){0, 1};
    numbers[index] = (uint32_t)(home_slot(keys[index]) & slot_mask);
    __builtin_prefetch(&slots[numbers[index]]);
  }
  for (size_t index = 0; index < count; index++) {
    __builtin_prefetch(&store->words.items[slots[(numbers[index] + 1) & slot_mask]]);
    numbers[index] = slots[numbers[index]];
    __builtin_prefetch(&store->words.items[numbers[index]]);
  }
  size_t missed_count = 0;
  for (size_t index = 0; index < count; index++) {
    const Lanes found = lanes_load(&store->words.items[numbers[index]].key);
    missed[missed_count] = (uint32_t)index;
    missed_count += lanes_bits((Lanes)(found == lanes_load(&keys[index]))) < (1U << LANE_COUNT) - 1;
  }
  return missed_count;
}

FOR_EACH_CPU size_t look_up_words(Engine *engine, const WantedWord *wanted, size_t count) {
  WordStore *const store = engine->workspace->words;
  uint32_t numbers[WORDS_LOOKED_UP_AT_ONCE], missed[WORDS_LOOKED_UP_AT_ONCE];
  FILLED_WITHOUT_BRANCHES(missed);
  const size_t missed_count = probe_words(store, wanted, count, numbers, missed);
  for (const uint32_t *index = missed; index < missed + missed_count; index++) {
    numbers[*index] = find_word_inline(engine, store, wanted[*index].text, wanted[*index].length);
    if (LIKELY(numbers[*index] != NO_WORD)) continue;
    count = *index;
    break;
  }
  const Word *const words = store->words.items;
  for (size_t index = 0; index < count; index++) {
    SizedCell *const sized = wanted[index].cell;
    cell_set_word(sized, &words[numbers[index]], numbers[index], sized->cell.glue);
    __builtin_prefetch(word_parts(store, &words[numbers[index]])); // for its breaks
  }
  engine->workspace->word_lookups += count;
  return count;
}
