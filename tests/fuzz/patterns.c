// The pattern reader. The input is a pattern file; its end also serves as exceptions and as words.
#include "engine/language/language.h"
#include "tests/fuzz/fuzz.h"

#include <utf8proc.h>

enum { TAIL_BYTES = 300 };

static void hyphenate_words(Languages *languages, const uint8_t *bytes, size_t size) {
  uint32_t letters[TAIL_BYTES];
  bool breaks[TAIL_BYTES];
  uint32_t length = 0;
  for (size_t at = 0; at < size; at++) {
    int32_t character = 0;
    if (utf8proc_iterate(bytes + at, (ptrdiff_t)(size - at), &character) < 0) continue;
    const uint32_t letter = language_letter(languages, MAIN_LANGUAGE, (uint32_t)character);
    if (letter) letters[length++] = letter;
    if (character > ' ') continue;
    const WordToHyphenate word = {MAIN_LANGUAGE, letters, length, size % 3, size % 4, false};
    if (language_hyphenate(languages, &word, breaks)) REQUIRE(!breaks[0]);
    length = 0;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer file = {0};
  buffer_append(&file, data, size);
  Error error;
  Patterns *const patterns = patterns_from_file(file, "fuzz", &error);
  Languages *const languages = languages_new(patterns);
  const size_t tail_size = size < TAIL_BYTES ? size : TAIL_BYTES;
  const uint8_t *const tail = data + size - tail_size;
  hyphenate_words(languages, tail, tail_size);
  (void)language_add_patterns(languages, MAIN_LANGUAGE, (const char *)tail, tail_size, &error);
  (void)language_add_exceptions(languages, MAIN_LANGUAGE, (const char *)tail, tail_size, &error);
  hyphenate_words(languages, tail, tail_size);
  languages_free(languages);
  patterns_free(patterns);
  return 0;
}
