#include "engine/language/exceptions.h"

#include <stdlib.h>
#include <utf8proc.h>

// One allocation: the breaks and the spelling follow the letters.
struct Exception {
  bool *breaks;
  char *spelling;
  uint32_t length;
  uint32_t letters[];
};

// Returns the word's number, from 1; or 0, and the key under which it belongs.
static uint32_t find_number(const Exceptions *exceptions, const uint32_t *letters, uint32_t length,
                            uint64_t *key) {
  const size_t bytes = length * sizeof *letters;
  *key = hash_bytes(0, letters, bytes);
  for (uint32_t number = 0; (number = map_get(&exceptions->numbers, *key)); ++*key) {
    const Exception *const word = exceptions->words.items[number - 1];
    if (word->length == length && memcmp(word->letters, letters, bytes) == 0) return number;
  }
  return 0;
}

// Takes the word, unless memory runs out.
static bool store_word(Exceptions *exceptions, Exception *word) {
  uint64_t key = 0;
  const uint32_t number = find_number(exceptions, word->letters, word->length, &key);
  if (number) {
    free(exceptions->words.items[number - 1]);
    exceptions->words.items[number - 1] = word;
    return true;
  }
  const size_t count = exceptions->words.count;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  if (!ARRAY_RESERVE(&exceptions->words, count + 1) ||
      !map_set(&exceptions->numbers, key, (uint32_t)count + 1))
    return false;
  exceptions->words.items[exceptions->words.count++] = word;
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
  Exception *const word = calloc(1, sizeof *word + (bytes + 1) * (sizeof(uint32_t) + 2));
  if (!word) return error_out_of_memory(error);
  word->breaks = (bool *)(word->letters + bytes + 1);
  word->spelling = memcpy(word->breaks + bytes + 1, spelling, bytes);
  if (read_spelling(word, map, error) &&
      (store_word(exceptions, word) || error_out_of_memory(error)))
    return true;
  free(word);
  return false;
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
  uint64_t key = 0;
  const uint32_t number = find_number(exceptions, letters, length, &key);
  return number ? exceptions->words.items[number - 1]->breaks : NULL;
}

void exceptions_list(const Exceptions *exceptions, Buffer *list) {
  for (size_t index = 0; index < exceptions->words.count; index++)
    buffer_format(list, " %s", exceptions->words.items[index]->spelling);
}

void exceptions_clear(Exceptions *exceptions) {
  for (size_t index = 0; index < exceptions->words.count; index++)
    free(exceptions->words.items[index]);
  free(exceptions->words.items);
  map_free(&exceptions->numbers);
  *exceptions = (Exceptions){0};
}
