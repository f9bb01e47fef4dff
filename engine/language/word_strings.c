#include "engine/language/word_strings.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { FIRST_CHAIN_COUNT = 128, MOST_LETTER_BYTES = 4, HASH_MULTIPLIER = 33 };

struct WordString {
  WordString *next;
  const bool *breaks;
  uint32_t hash, bytes;
  char text[];
};

static void link_string(WordString **chains, size_t chain_count, WordString *string) {
  WordString **const chain = &chains[string->hash & (chain_count - 1)];
  string->next = *chain;
  *chain = string;
}

static bool add_chains(WordStrings *strings) {
  const size_t chain_count = strings->chain_count ? 2 * strings->chain_count : FIRST_CHAIN_COUNT;
  WordString **const chains = calloc(chain_count, sizeof(WordString *));
  if (!chains) return false;
  for (size_t index = 0; index < strings->chain_count; index++)
    for (WordString *string = strings->chains[index], *next = NULL; string; string = next) {
      next = string->next;
      link_string(chains, chain_count, string);
    }
  free(strings->chains);
  strings->chains = chains;
  strings->chain_count = chain_count;
  return true;
}

bool word_strings_find(WordStrings *strings, const Exceptions *exceptions, const uint32_t *letters,
                       uint32_t length, const bool **breaks) {
  if (!ARRAY_RESERVE(&strings->spelling, (size_t)length * MOST_LETTER_BYTES + 1) ||
      (strings->count == strings->chain_count && !add_chains(strings)))
    return false;
  uint8_t *const text = (uint8_t *)strings->spelling.items;
  uint32_t bytes = 0;
  for (uint32_t index = 0; index < length; index++)
    bytes += (uint32_t)utf8proc_encode_char((int32_t)letters[index], text + bytes);
  uint32_t hash = bytes;
  for (uint32_t index = 0; index < bytes; index++) hash = hash * HASH_MULTIPLIER ^ text[index];

  WordString *string = strings->chains[hash & (strings->chain_count - 1)];
  while (string && (string->bytes != bytes || memcmp(string->text, text, bytes) != 0))
    string = string->next;
  if (!string) {
    if (!(string = malloc(sizeof *string + bytes))) return false;
    *string = (WordString){
        .breaks = exceptions->words.count ? exceptions_find(exceptions, letters, length) : NULL,
        .hash = hash,
        .bytes = bytes};
    memcpy(string->text, text, bytes);
    link_string(strings->chains, strings->chain_count, string);
    strings->count++;
  }
  *breaks = string->breaks;
  return true;
}

void word_strings_clear(WordStrings *strings) {
  for (size_t index = 0; index < strings->chain_count; index++)
    for (WordString *string = strings->chains[index], *next = NULL; string; string = next) {
      next = string->next;
      free(string);
    }
  free(strings->chains);
  free(strings->spelling.items);
  *strings = (WordStrings){0};
}
