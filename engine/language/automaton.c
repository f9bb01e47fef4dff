#include "engine/language/automaton.h"

#include "base/array.h"
#include "base/compiler.h"
#include "base/lanes.h"
#include "base/large.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { TABLE_LIMIT_BYTES = 256 << 20, WORD_EDGE = '.', ASCII_END = 0x80 };

// States and rows lie in one block and are named by their offsets in it. The root is at 0.
typedef uint32_t Offset;
enum { ROOT = 0 };

typedef struct {
  Lanes digits;     // of all patterns that end here; the last lane stands after the last letter
  Offset row;       // the next state for each column; a state without children shares its suffix's
  Offset suffix;    // the state of the longest proper suffix
  uint32_t pattern; // where a pattern too long for `digits` starts in the source, plus 1
  uint32_t has_long_pattern; // here or in a suffix
} State;

struct Automaton {
  const char *source;
  char *block;
  size_t used_bytes, block_bytes, state_count;
  ARRAY(uint16_t) columns; // by letter; column 0 is for letters in no pattern
  uint32_t column_count, row_bytes;
  bool is_view; // of an image, which owns the tables
};

static bool is_separator(char byte) {
  return (uint8_t)byte <= ' ';
}

static bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

static State *state_at(const Automaton *automaton, Offset offset) {
  return (State *)(void *)(automaton->block + offset);
}

static Offset *row_of(const Automaton *automaton, const State *state) {
  return (Offset *)(void *)(automaton->block + state->row);
}

static uint32_t column_of(const Automaton *automaton, uint32_t letter) {
  return letter < automaton->columns.count ? automaton->columns.items[letter] : 0;
}

static bool add_letter(Automaton *automaton, uint32_t letter, Error *error) {
  if (column_of(automaton, letter)) return true;
  if (automaton->column_count > UINT16_MAX) return error_set(error, "too many different letters");
  if (letter >= automaton->columns.count) {
    if (!ARRAY_RESERVE(&automaton->columns, letter + 1)) return error_out_of_memory(error);
    memset(automaton->columns.items + automaton->columns.count, 0,
           (letter + 1 - automaton->columns.count) * sizeof(uint16_t));
    automaton->columns.count = letter + 1;
  }
  automaton->columns.items[letter] = (uint16_t)automaton->column_count++;
  return true;
}

static bool find_alphabet(Automaton *automaton, size_t length, Error *error) {
  const uint8_t *const source = (const uint8_t *)automaton->source;
  bool is_used[ASCII_END] = {[WORD_EDGE] = true};
  automaton->column_count = 1;
  automaton->columns.items = calloc(ASCII_END, sizeof(uint16_t));
  if (!automaton->columns.items) return error_out_of_memory(error);
  automaton->columns.count = automaton->columns.capacity = ASCII_END;
  for (size_t at = 0; at < length;) {
    if (source[at] < ASCII_END) {
      is_used[source[at++]] = true;
      continue;
    }
    int32_t letter = 0;
    const ptrdiff_t bytes = utf8proc_iterate(source + at, (ptrdiff_t)(length - at), &letter);
    if (bytes < 0) return error_set(error, "the patterns are not UTF-8");
    if (!add_letter(automaton, (uint32_t)letter, error)) return false;
    at += (size_t)bytes;
  }
  for (uint32_t letter = ' ' + 1; letter < ASCII_END; letter++)
    if (is_used[letter] && !is_digit((char)letter) && !add_letter(automaton, letter, error))
      return false;
  const uint32_t row_bytes = automaton->column_count * (uint32_t)sizeof(Offset);
  automaton->row_bytes = (row_bytes + LANE_COUNT - 1) / LANE_COUNT * LANE_COUNT;
  return true;
}

static Offset take_zeroed(Automaton *automaton, size_t bytes) {
  const Offset offset = (Offset)automaton->used_bytes;
  memset(automaton->block + offset, 0, bytes);
  automaton->used_bytes += bytes;
  return offset;
}

// NULL when the block is full.
static State *child_of(Automaton *automaton, State *state, uint32_t column) {
  if (state->row && row_of(automaton, state)[column])
    return state_at(automaton, row_of(automaton, state)[column]);
  if (automaton->used_bytes + automaton->row_bytes + sizeof(State) > automaton->block_bytes)
    return NULL;
  if (!state->row) state->row = take_zeroed(automaton, automaton->row_bytes);
  automaton->state_count++;
  return state_at(automaton,
                  row_of(automaton, state)[column] = take_zeroed(automaton, sizeof(State)));
}

// Puts the digit before each letter, and the one after the last, in `digits`. Counts the letters.
ALWAYS_INLINE uint32_t split_pattern(const char **cursor, uint32_t *letters, uint8_t *digits) {
  const char *at = *cursor;
  const char *const start = at;
  uint32_t count = 0;
  digits[0] = 0;
  while (!is_separator(*at) && at - start <= LONGEST_PATTERN) {
    // Letters and digits come in no order that a branch could predict.
    const uint32_t character = utf8_next(&at);
    const bool is_letter = character - '0' > 9;
    letters[count] = character;
    count += is_letter;
    digits[count] = (uint8_t)((character - '0') & (is_letter - 1U));
  }
  *cursor = at;
  return count;
}

bool each_pattern(const char *source, PatternVisitor *visit, void *context) {
  uint32_t letters[LONGEST_PATTERN + 2];
  uint8_t digits[LONGEST_PATTERN + 2];
  while (*source) {
    const uint32_t count = split_pattern(&source, letters, digits);
    if (count && !visit(context, letters, digits, count)) return false;
    if (*source) source++;
  }
  return true;
}

static bool add_patterns(Automaton *automaton, Error *error) {
  uint32_t letters[LONGEST_PATTERN + 2];
  uint8_t digits[LANE_COUNT + LONGEST_PATTERN + 2] = {0};
  for (const char *at = automaton->source; *at;) {
    if (is_separator(*at)) {
      at++;
      continue;
    }
    const char *const start = at;
    const uint32_t count = split_pattern(&at, letters, digits + LANE_COUNT);
    if (at - start > LONGEST_PATTERN)
      return error_set(error, "a pattern is longer than the limit of %d bytes", LONGEST_PATTERN);
    if (count == 0) continue;
    State *state = state_at(automaton, ROOT);
    for (uint32_t index = 0; state && index < count; index++)
      state = child_of(automaton, state, automaton->columns.items[letters[index]]);
    if (!state)
      return error_set(error, "the patterns need more than the limit of %d MB",
                       TABLE_LIMIT_BYTES >> 20);
    state->digits = lanes_load(digits + count + 1);
    state->has_long_pattern = count >= LANE_COUNT;
    if (state->has_long_pattern) state->pattern = (uint32_t)(start - automaton->source) + 1;
  }
  return true;
}

// Fills the gaps in a state's row from its suffix's, and queues its children.
static Offset *complete_row(const Automaton *automaton, const State *state, Offset *queue_end) {
  typedef Offset Offsets __attribute__((vector_size(LANE_COUNT)));
  Offset *const row = row_of(automaton, state);
  const Offset *const suffix_row = row_of(automaton, state_at(automaton, state->suffix));
  const uint32_t column_count = automaton->row_bytes / sizeof(Offset);
  for (uint32_t first = 0; first < column_count; first += 64) {
    uint64_t children = 0;
    for (uint32_t at = first; at < column_count && at < first + 64; at += 4) {
      const Offsets own = (Offsets)lanes_load(row + at);
      const Lanes is_gap = (Lanes)(own == 0);
      lanes_store(row + at, (Lanes)own | (lanes_load(suffix_row + at) & is_gap));
      // The multiplication gathers one bit from each of the four offsets.
      children |= (uint64_t)((~lanes_bits(is_gap) & 0x1111U) * 0x1248U >> 12 & 0xFU)
                  << (at - first);
    }
    for (; children; children &= children - 1) {
      const uint32_t column = first + (uint32_t)__builtin_ctzll(children);
      state_at(automaton, row[column])->suffix = suffix_row[column];
      *queue_end++ = row[column];
    }
  }
  return queue_end;
}

// Breadth first, so that a state's suffix, which is shorter, is complete before it.
static bool link_suffixes(const Automaton *automaton, Error *error) {
  Offset *const queue = malloc((automaton->state_count + 1) * sizeof *queue);
  if (!queue) return error_out_of_memory(error);
  Offset *queue_end = queue;
  const Offset *const root_row = row_of(automaton, state_at(automaton, ROOT));
  for (uint32_t column = 0; column < automaton->column_count; column++)
    if (root_row[column]) *queue_end++ = root_row[column];
  for (const Offset *next = queue; next < queue_end; next++) {
    State *const state = state_at(automaton, *next);
    const State *const suffix = state_at(automaton, state->suffix);
    state->digits = lanes_maximum(state->digits, suffix->digits);
    state->has_long_pattern |= suffix->has_long_pattern;
    if (state->row)
      queue_end = complete_row(automaton, state, queue_end);
    else
      state->row = suffix->row;
  }
  free(queue);
  return true;
}

static bool make_root(Automaton *automaton, size_t source_length, Error *error) {
  const size_t most_bytes = (source_length + 2) * (sizeof(State) + automaton->row_bytes);
  automaton->block_bytes = most_bytes < TABLE_LIMIT_BYTES ? most_bytes : TABLE_LIMIT_BYTES;
  automaton->block = large_allocate(automaton->block_bytes);
  if (!automaton->block) return error_out_of_memory(error);
  State *const root = state_at(automaton, take_zeroed(automaton, sizeof(State)));
  root->row = take_zeroed(automaton, automaton->row_bytes);
  return true;
}

Automaton *automaton_compile(const char *source, Error *error) {
  Automaton *const automaton = calloc(1, sizeof *automaton);
  if (!automaton) {
    error_out_of_memory(error);
    return NULL;
  }
  automaton->source = source;
  const size_t length = strlen(source);
  if (find_alphabet(automaton, length, error) && make_root(automaton, length, error) &&
      add_patterns(automaton, error) && link_suffixes(automaton, error))
    return automaton;
  automaton_free(automaton);
  return NULL;
}

void automaton_free(Automaton *automaton) {
  if (!automaton) return;
  if (!automaton->is_view) {
    free(automaton->columns.items);
    free(automaton->block);
  }
  free(automaton);
}

// An image holds this, the block, the columns and the source.
typedef struct {
  _Alignas(State) size_t block_bytes;
  size_t letter_count;
} ImageHead;

void automaton_save(const Automaton *automaton, Buffer *image) {
  const ImageHead head = {automaton->used_bytes, automaton->columns.count};
  buffer_append(image, &head, sizeof head);
  buffer_append(image, automaton->block, head.block_bytes);
  buffer_append(image, automaton->columns.items, head.letter_count * sizeof(uint16_t));
  buffer_append(image, automaton->source, strlen(automaton->source) + 1);
}

Automaton *automaton_view(void *image) {
  ImageHead *const head = image;
  char *const block = (char *)(head + 1);
  uint16_t *const columns = (uint16_t *)(void *)(block + head->block_bytes);
  Automaton *const automaton = malloc(sizeof *automaton);
  if (automaton)
    *automaton = (Automaton){.source = (const char *)(columns + head->letter_count),
                             .block = block,
                             .columns = {.items = columns, .count = head->letter_count},
                             .is_view = true};
  return automaton;
}

bool automaton_has_letter(const Automaton *automaton, uint32_t letter) {
  return column_of(automaton, letter) != 0;
}

ALWAYS_INLINE const State *step(const Automaton *automaton, const State *state, uint32_t letter) {
  return state_at(automaton, row_of(automaton, state)[column_of(automaton, letter)]);
}

// `after` is the score that follows the pattern's last letter.
static void score_long_pattern(const char *pattern, uint8_t *after) {
  uint32_t letters[LONGEST_PATTERN + 2];
  uint8_t digits[LONGEST_PATTERN + 2];
  const uint32_t count = split_pattern(&pattern, letters, digits);
  uint8_t *const scores = after - count;
  for (uint32_t index = 0; index <= count; index++)
    if (digits[index] > scores[index]) scores[index] = digits[index];
}

NEVER_INLINE void score_long_patterns(const Automaton *automaton, const uint32_t *letters,
                                      uint32_t length, uint8_t *scores) {
  const State *state = step(automaton, state_at(automaton, ROOT), WORD_EDGE);
  for (uint32_t index = 0; index <= length; index++) {
    state = step(automaton, state, index < length ? letters[index] : WORD_EDGE);
    for (const State *end = state; end->has_long_pattern; end = state_at(automaton, end->suffix))
      if (end->pattern)
        score_long_pattern(automaton->source + end->pattern - 1, scores + index + 1);
  }
}

void automaton_score(const Automaton *automaton, const uint32_t *letters, uint32_t length,
                     uint8_t *scores) {
  const Automaton own = *automaton; // or each store to `scores` would make the loop read it again
  const State *state = step(&own, state_at(&own, ROOT), WORD_EDGE);
  Lanes window = state->digits;
  uint32_t has_long_pattern = 0;
  for (uint32_t index = 0; index <= length; index++) {
    state = step(&own, state, index < length ? letters[index] : WORD_EDGE);
    window = lanes_maximum(lanes_shift_down(window), state->digits);
    lanes_store(scores + index + 2 - LANE_COUNT, window);
    has_long_pattern |= state->has_long_pattern;
  }
  if (UNLIKELY(has_long_pattern)) score_long_patterns(automaton, letters, length, scores);
}

void automaton_score_short(const Automaton *automaton, ShortWord *words, size_t count) {
  const Automaton own = *automaton;
  const State *const start = step(&own, state_at(&own, ROOT), WORD_EDGE);
  uint16_t columns[SHORT_WORD_LETTERS + 2][WORDS_SIDE_BY_SIDE] = {{0}};
  Offset rows[WORDS_SIDE_BY_SIDE];
  Lanes windows[WORDS_SIDE_BY_SIDE];
  uint32_t steps = 0;
  for (size_t word = 0; word < count; word++) {
    const uint32_t length = words[word].length;
    for (uint32_t index = 0; index < length; index++)
      columns[index][word] = (uint16_t)column_of(&own, words[word].letters[index]);
    columns[length][word] = (uint16_t)column_of(&own, WORD_EDGE);
    steps = length < steps ? steps : length + 1;
    rows[word] = start->row;
    windows[word] = start->digits;
  }
  for (uint32_t index = 0; index < steps; index++) {
    for (size_t word = 0; word < count; word++) {
      const Offset *const row = (const Offset *)(void *)(own.block + rows[word]);
      const State *const state = state_at(&own, row[columns[index][word]]);
      // If the patterns were sorted, a state's own row follows it. So both misses can overlap.
      __builtin_prefetch((const Offset *)(state + 1) + columns[index + 1][word]);
      rows[word] = state->row;
      windows[word] = lanes_maximum(lanes_shift_down(windows[word]), state->digits);
    }
  }
  for (size_t word = 0; word < count; word++)
    words[word].odd_scores =
        lanes_bits(lanes_equal(windows[word] & 1, 1)) >> (LANE_COUNT - 1 - steps);
}
