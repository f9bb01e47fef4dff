#include "base/utf8.h"
#include "engine/text/lines.h"

#include <utf8proc.h>

enum {
  FIRST_MARK = 0x300,
  NUKTA = 0x93C,
  MOST_MARKS = 30, // in a row, in Unicode's stream-safe text; sorting more takes quadratic time
  LONGEST_DECOMPOSITION = 4,
};

static bool is_compatibility_ideograph(uint32_t character) {
  return (character >= 0xF900 && character <= 0xFAFF) ||
         (character >= 0x2F800 && character <= 0x2FA1F);
}

// Devanagari's letters, vowel signs and virama, which NFC changes only beside some other mark.
static bool is_settled(uint32_t character) {
  return character >= 0x900 && character <= 0x950 && character != NUKTA;
}

// A mark, or the vowel or final consonant of a Hangul syllable.
static bool joins_previous(uint32_t character) {
  return is_combining(character) || (character >= 0x1161 && character <= 0x1175) ||
         (character >= 0x11A8 && character <= 0x11C2);
}

// Every other character that decomposes is composed again as it was.
static bool changes_alone(uint32_t character) {
  if (character < FIRST_MARK || is_compatibility_ideograph(character)) return false;
  const utf8proc_property_t *const property = utf8proc_get_property((int32_t)character);
  if (property->decomp_type || property->decomp_seqindex == UINT16_MAX) return false;
  int32_t parts[LONGEST_DECOMPOSITION];
  const ptrdiff_t count = utf8proc_decompose_char((int32_t)character, parts, LONGEST_DECOMPOSITION,
                                                  UTF8PROC_DECOMPOSE, NULL);
  return utf8proc_normalize_utf32(parts, count, UTF8PROC_COMPOSE | UTF8PROC_STABLE) != 1 ||
         parts[0] != (int32_t)character;
}

bool may_compose(uint32_t character) {
  return !is_settled(character) && (joins_previous(character) || changes_alone(character));
}

static void compose_cluster(const char *start, const char *end, Buffer *composed) {
  const utf8proc_option_t options = UTF8PROC_COMPOSE | UTF8PROC_STABLE;
  int32_t parts[(MOST_MARKS + 1) * LONGEST_DECOMPOSITION + 1];
  const ptrdiff_t count =
      utf8proc_decompose((const uint8_t *)start, end - start, parts, COUNT_OF(parts) - 1, options);
  buffer_append(composed, parts, (size_t)utf8proc_reencode(parts, count, options));
}

// Back to the character that the marks before `at` belong to.
static const char *cluster_start(const char *limit, const char *at) {
  for (int marks = 0; marks < MOST_MARKS && at > limit; marks++) {
    const char *next = at;
    if (!joins_previous(utf8_next(&next))) break;
    at = utf8_previous(at);
  }
  return at;
}

void compose(const char *bytes, size_t length, Buffer *composed) {
  const char *const end = bytes + length;
  const char *unchanged = bytes;
  for (const char *at = bytes; at < end;) {
    const char *start = at;
    if (!may_compose(utf8_next(&at))) continue;
    at = start = cluster_start(unchanged, start);
    if (is_compatibility_ideograph(utf8_next(&at))) {
      start = at;
      utf8_next(&at);
    }
    const char *next = at;
    for (int marks = 0; marks < MOST_MARKS && at < end && joins_previous(utf8_next(&next)); marks++)
      at = next;
    buffer_append(composed, unchanged, (size_t)(start - unchanged));
    compose_cluster(start, at, composed);
    unchanged = at;
  }
  buffer_append(composed, unchanged, (size_t)(end - unchanged));
}
