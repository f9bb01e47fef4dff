#include "engine/language/exceptions.h"

#include "base/hash.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { FIRST_SLOT_COUNT = 64 };

// One allocation: the breaks and the spelling follow the letters.
struct Exception {
  bool *breaks;
  char *spelling;
  uint32_t length;
  uint32_t letters[];
};

static Exception **slot_of(const Exceptions *exceptions, const uint32_t *letters, uint32_t length) {
  const size_t bytes = length * sizeof *letters;
  for (size_t index = hash_bytes(0, letters, bytes);; index++) {
    Exception **const slot = &exceptions->slots[index & (exceptions->slot_count - 1)];
    if (!*slot || ((*slot)->length == length && memcmp((*slot)->letters, letters, bytes) == 0))
      return slot;
  }
}

// Most words are no exception, so the table stays mostly empty.
static bool make_room(Exceptions *exceptions) {
  if (exceptions->count < exceptions->slot_count / 4) return true;
  Exceptions grown = *exceptions;
  grown.slot_count = exceptions->slot_count ? 2 * exceptions->slot_count : FIRST_SLOT_COUNT;
  grown.slots = calloc(grown.slot_count, sizeof(Exception *));
  if (!grown.slots) return false;
  for (size_t index = 0; index < exceptions->slot_count; index++) {
    Exception *const word = exceptions->slots[index];
    if (word) *slot_of(&grown, word->letters, word->length) = word;
  }
  free(exceptions->slots);
  *exceptions = grown;
  return true;
}

static bool read_spelling(Exception *word, LetterMap map, Error *error) {
  for (const uint8_t *at = (const uint8_t *)word->spelling; *at;) {
    int32_t character = 0;
    const ptrdiff_t bytes = utf8proc_iterate(at, -1, &character);
    if (bytes < 0) return error_set(error, "the hyphenation exceptions are not UTF-8");
    at += bytes;
    if (character == '{')
      return error_set(error, "exceptions with {pre}{post}{replace} are not supported: %.100s",
                       word->spelling);
    if (character == '-') {
      word->breaks[word->length] = word->length > 0;
    } else {
      const uint32_t letter = character == '=' ? '-' : map.letter(map.context, (uint32_t)character);
      word->letters[word->length++] = letter ? letter : (uint32_t)character;
    }
  }
  return true;
}

static bool add_word(Exceptions *exceptions, const char *spelling, size_t bytes, LetterMap map,
                     Error *error) {
  if (!make_room(exceptions)) return error_out_of_memory(error);
  Exception *const word = calloc(1, sizeof *word + (bytes + 1) * (sizeof(uint32_t) + 2));
  if (!word) return error_out_of_memory(error);
  word->breaks = (bool *)(word->letters + bytes + 1);
  word->spelling = memcpy(word->breaks + bytes + 1, spelling, bytes);
  if (!read_spelling(word, map, error)) {
    free(word);
    return false;
  }
  Exception **const slot = slot_of(exceptions, word->letters, word->length);
  exceptions->count += !*slot;
  free(*slot);
  *slot = word;
  return true;
}

bool exceptions_add(Exceptions *exceptions, const char *source, size_t length, LetterMap map,
                    Error *error) {
  for (size_t start = 0, end = 0; start < length; start = ++end) {
    while (end < length && (uint8_t)source[end] > ' ') end++;
    if (end > start && !add_word(exceptions, source + start, end - start, map, error)) return false;
  }
  return true;
}

const bool *exceptions_find(const Exceptions *exceptions, const uint32_t *letters,
                            uint32_t length) {
  const Exception *const word = exceptions->count ? *slot_of(exceptions, letters, length) : NULL;
  return word ? word->breaks : NULL;
}

void exceptions_list(const Exceptions *exceptions, Buffer *list) {
  for (size_t index = 0; index < exceptions->slot_count; index++)
    if (exceptions->slots[index]) buffer_format(list, " %s", exceptions->slots[index]->spelling);
}

void exceptions_clear(Exceptions *exceptions) {
  for (size_t index = 0; index < exceptions->slot_count; index++) free(exceptions->slots[index]);
  free(exceptions->slots);
  *exceptions = (Exceptions){0};
}
