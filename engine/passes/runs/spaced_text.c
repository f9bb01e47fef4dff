#include "engine/passes/runs/spaced_text.h"

#include "base/lanes.h"
#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/input/builder.h"
#include "engine/passes/runs/look_up.h"
#include "engine/passes/runs/writer.h"
#include "engine/passes/words/entries.h"

enum { SCAN_BYTES = 64, CHUNK_BYTES = 1024, USUAL_SPACES = 16, MASK_BITS = 64 };

// Some of the text, from the start of a word on.
typedef struct {
  const char *text;
  bool uses_table;
  uint32_t offset;                                 // from the store's origin, with the table
  uint32_t starts[2 + CHUNK_BYTES + USUAL_SPACES]; // of the words, and of what follows the last
  PairPlace places[1 + CHUNK_BYTES + 2 * LANE_COUNT];
  uint8_t letters[1 + CHUNK_BYTES + LANE_COUNT];
} Chunk;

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

// Fills `starts` with the offset after each space, and returns their number. A block's first few
// are written whether they exist or not, as their number cannot be predicted.
ALWAYS_INLINE size_t find_word_starts(const char *text, size_t length, uint32_t *starts) {
  const uint32_t *const first = starts;
  for (size_t offset = 0; offset < length; offset += SCAN_BYTES) {
    __builtin_prefetch(text + offset + CHUNK_BYTES, 0, 0);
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

// Makes the cell of the word at `start` from its first `most` bytes. False if the table cannot.
ALWAYS_INLINE bool measure_word(const PairTable *table, const Chunk *chunk, const uint32_t *start,
                                size_t most, SizedCell *sized) {
  const uint32_t length = start[1] - 1 - *start;
  const uint32_t word = text_place(chunk->offset + *start, length);
  PairSize size;
  const bool is_known = measure_by_table(table, chunk->places + *start, length, most, &size);
  cell_take_size(sized, &size + 1);
  sized->cell = (Cell){.word = word, .glue = JOINT_SPACE, .flags = CELL_IN_TEXT};
  return is_known;
}

// Returns a bit for each word that the table cannot measure. Which words are long cannot be
// predicted, so they have a second round. A list of them would do worse than a mask: the loads in
// measure_by_table would wait to learn where it is written.
ALWAYS_INLINE uint64_t measure_words(const PairTable *table, const Chunk *chunk,
                                     const uint32_t *starts, size_t count, SizedCell *cells) {
  uint64_t left = 0;
  for (size_t index = count; index--;)
    left = 2 * left + !measure_word(table, chunk, starts + index, HALF_WORD_BYTES, cells + index);
  for (uint64_t rest = left; rest; rest &= rest - 1) {
    const size_t index = (size_t)__builtin_ctzll(rest);
    left ^= (uint64_t)measure_word(table, chunk, starts + index, TABLE_WORD_BYTES, cells + index)
            << index;
  }
  return left;
}

// Takes words with a space after each, and returns how many: all that the segment has room for, or
// up to one that is no single word.
ALWAYS_INLINE size_t add_spaced_words(CellWriter *writer, const Chunk *chunk,
                                      const uint32_t *starts, size_t count) {
  Engine *const engine = writer->builder->engine;
  WordStore *const store = engine->workspace->words;
  SizedCell *const cells = writer->room.next;
  if (count > WORDS_LOOKED_UP_AT_ONCE) count = WORDS_LOOKED_UP_AT_ONCE;
  if (count > (size_t)(writer->room.limit - cells)) count = (size_t)(writer->room.limit - cells);
  if (count > words_before_group(engine)) count = words_before_group(engine);
  if (!count) return 0;
  WantedWord wanted[WORDS_LOOKED_UP_AT_ONCE];
  size_t left_count = 0;
  for (size_t first = 0; first < count; first += MASK_BITS) {
    const size_t some = count - first < MASK_BITS ? count - first : MASK_BITS;
    uint64_t left = chunk->uses_table
                        ? measure_words(store->table, chunk, starts + first, some, cells + first)
                        : UINT64_MAX >> (MASK_BITS - some);
    for (; left; left &= left - 1) {
      const size_t index = first + (size_t)__builtin_ctzll(left);
      cells[index].cell.glue = JOINT_SPACE;
      wanted[left_count++] = (WantedWord){chunk->text + starts[index],
                                          starts[index + 1] - 1 - starts[index], cells + index};
    }
  }
  const size_t found = left_count ? look_up_words(engine, wanted, left_count) : 0;
  if (UNLIKELY(found < left_count)) count = (size_t)(wanted[found].cell - cells);
  writer->room.next += count;
  engine->workspace->words_since_group += (uint32_t)count;
  return count;
}

// It is wasted on words that end in the store anyway: those of other alphabets, and those that are
// hyphenated, as most are in a narrow column.
ALWAYS_INLINE bool table_pays(const Engine *engine, const char *text) {
  const CellParagraph *const cells = &engine->workspace->cells;
  return __builtin_popcount(lanes_bits(lanes_load(text))) <= LANE_COUNT / 2 &&
         cells->all_hyphenated <= cells->all_written / 2;
}

// Whether cells may point into the text instead of the store.
ALWAYS_INLINE bool stays_in_text(const Engine *engine, const Source *source) {
  WordStore *const store = engine->workspace->words;
  const Paragraph text = source->text;
  if (!source->lasts || text.flags & PARAGRAPH_NEEDS_MARKERS || !sets_plainly(engine)) return false;
  if (!store->origin) store->origin = text.bytes;
  return (uintptr_t)text.bytes - (uintptr_t)store->origin < TEXT_OFFSET_LIMIT - text.length;
}

// Takes the first `count` words of the chunk. The last has `glue` after it.
ALWAYS_INLINE void add_chunk(CellWriter *writer, const Chunk *chunk, size_t count, uint8_t glue) {
  const PairTable *const table = writer->builder->engine->workspace->words->table;
  const uint32_t *const starts = chunk->starts;
  for (size_t index = 0; index < count; index++) {
    index += add_spaced_words(writer, chunk, starts + index, count - index);
    const uint8_t after = index + 1 < count ? JOINT_SPACE : glue;
    SizedCell sized;
    if (index == count) {
      writer->room.next[-1].cell.glue = glue;
    } else if (chunk->uses_table &&
               measure_word(table, chunk, starts + index, TABLE_WORD_BYTES, &sized)) {
      sized.cell.glue = after;
      *add_cell(writer) = sized;
    } else {
      add_token(writer, chunk->text + starts[index], chunk->text + starts[index + 1] - 1, after);
    }
  }
}

FOR_EACH_CPU void add_spaced_text(CellWriter *writer, const Source *source, const char *text,
                                  size_t length) {
  const Engine *const engine = writer->builder->engine;
  const char *const end = text + length;
  Chunk chunk;
  FILLED_WITHOUT_BRANCHES(chunk);
  const WordStore *const store = engine->workspace->words;
  chunk.uses_table = table_pays(engine, text) && stays_in_text(engine, source);
  engine->workspace->cells.has_text_cells = chunk.uses_table;
  chunk.starts[0] = 0;
  for (chunk.text = text; chunk.text < end;) {
    const bool is_last = end - chunk.text <= CHUNK_BYTES;
    const size_t bytes = is_last ? (size_t)(end - chunk.text) : CHUNK_BYTES;
    size_t count = find_word_starts(chunk.text, bytes, chunk.starts + 1);
    if (is_last) {
      chunk.starts[++count] = (uint32_t)bytes + 1;
    } else if (UNLIKELY(!count)) {
      const char *const space = memchr(chunk.text, ' ', (size_t)(end - chunk.text));
      add_token(writer, chunk.text, space ? space : end, space ? JOINT_SPACE : JOINT_NONE);
      chunk.text = space ? space + 1 : end;
      continue;
    }
    if (chunk.uses_table) {
      chunk.offset = (uint32_t)(chunk.text - store->origin);
      find_pair_places(chunk.text, bytes, chunk.letters, chunk.places);
    }
    add_chunk(writer, &chunk, count, is_last ? JOINT_NONE : JOINT_SPACE);
    chunk.text = is_last ? end : chunk.text + chunk.starts[count];
  }
}
