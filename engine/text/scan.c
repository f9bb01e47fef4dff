#include "base/compiler.h"
#include "base/lanes.h"
#include "engine/fonts/font.h"
#include "engine/text/lines.h"

#include <utf8proc.h>

enum { ALL_LANES = (1 << LANE_COUNT) - 1 };

// The bytes of a block that belong to common characters: valid ones that composing leaves alone,
// and that run from left to right. A character's bits may reach past the block.
typedef struct {
  uint32_t common, cjk;
} BlockBits;

ALWAYS_INLINE Lanes continues(Lanes bytes) {
  return lanes_between(bytes, 0x80, 0xBF);
}

// U+00A0 to 02FF, Greek from U+0388, and Cyrillic up to U+047F.
ALWAYS_INLINE Lanes starts_alphabetic(Lanes first, Lanes second) {
  return continues(second) & (lanes_between(first, 0xC3, 0xCB) | lanes_between(first, 0xCF, 0xD1) |
                              (lanes_equal(first, 0xC2) & lanes_between(second, 0xA0, 0xBF)) |
                              (lanes_equal(first, 0xCE) & lanes_between(second, 0x88, 0xBF)));
}

// U+4000 to 9FFF, U+3000 to 30FF but for the combining marks, and U+FF01 to FF3F.
ALWAYS_INLINE Lanes starts_cjk(Lanes first, Lanes second, Lanes third) {
  const Lanes is_mark = (lanes_equal(second, 0x80) & lanes_between(third, 0xAA, 0xAF)) |
                        (lanes_equal(second, 0x82) & lanes_between(third, 0x99, 0x9A));
  return continues(second) & continues(third) &
         (lanes_between(first, 0xE4, 0xE9) |
          (lanes_equal(first, 0xE3) & lanes_between(second, 0x80, 0x83) & ~is_mark) |
          (lanes_equal(first, 0xEF) & lanes_equal(second, 0xBC) & ~lanes_equal(third, 0x80)));
}

// Dashes and quotes, U+2010 to 2027, and Hangul from U+B000 to CFFF.
ALWAYS_INLINE Lanes starts_other(Lanes first, Lanes second, Lanes third) {
  return (lanes_equal(first, 0xE2) & lanes_equal(second, 0x80) & lanes_between(third, 0x90, 0xA7)) |
         (lanes_between(first, 0xEB, 0xEC) & continues(second) & continues(third));
}

ALWAYS_INLINE BlockBits beyond_ascii(const char *at) {
  const Lanes first = lanes_load(at);
  const Lanes second = lanes_load(at + 1);
  const Lanes third = lanes_load(at + 2);
  const uint32_t pairs = lanes_bits(starts_alphabetic(first, second));
  const uint32_t cjk = lanes_bits(starts_cjk(first, second, third));
  const uint32_t triples = cjk | lanes_bits(starts_other(first, second, third));
  return (BlockBits){pairs | pairs << 1 | triples | triples << 1 | triples << 2, cjk};
}

// Returns the first character that needs a closer look; the NUL after the text is one.
ALWAYS_INLINE const char *skip_common(const char *at, uint32_t *flags) {
  uint32_t spaces = 0;
  uint32_t cjk = 0;
  for (uint32_t common = 0;; at += LANE_COUNT, common >>= LANE_COUNT) {
    const Lanes bytes = lanes_load(at);
    const Lanes is_space = lanes_equal(bytes, ' ');
    const Lanes is_doubled = is_space & lanes_equal(lanes_load(at + 1), ' ');
    const BlockBits bits = lanes_bits(bytes) ? beyond_ascii(at) : (BlockBits){0};
    common |= bits.common | lanes_bits(lanes_between(bytes, ' ', '~') & ~is_doubled);
    if (LIKELY((common & ALL_LANES) == ALL_LANES)) {
      spaces |= lanes_bits(is_space);
      cjk |= bits.cjk;
      continue;
    }
    const uint32_t passed = common & ~(common + 1);
    if (spaces | (lanes_bits(is_space) & passed)) *flags |= LINE_HAS_SPACE;
    if (cjk | (bits.cjk & passed)) *flags |= PARAGRAPH_HAS_CJK;
    return at + __builtin_ctz(~common);
  }
}

// From Hebrew to Thai, no character is common.
static bool starts_shaped_script(char byte) {
  return (uint8_t)byte >= 0xD6 && (uint8_t)byte <= 0xE0;
}

static bool ends_line(int32_t character) {
  return character == '\n' || character == '\r' || character == '\f' || character == 0x85 ||
         character == 0x2028 || character == PARAGRAPH_SEPARATOR;
}

static uint32_t flags_of(uint32_t character) {
  if (character == ' ' || is_control(character)) return LINE_IS_UNTIDY | LINE_HAS_SPACE;
  if (character == BYTE_ORDER_MARK) return LINE_IS_UNTIDY;
  if (character_is_made(character)) return LINE_HAS_UNASSIGNED;
  return script_flag(character) | (is_combining(character) ? LINE_HAS_MARK : 0) |
         (may_compose(character) ? LINE_MAY_COMPOSE : 0);
}

// What each character of the alphabets adds to its line's flags, found once for each text.
enum { REMEMBERED_CHARACTERS = 0x2000, FLAGS_ARE_KNOWN = 1 << 15 };

static uint32_t remembered_flags_of(uint16_t *known, uint32_t character) {
  if (character >= REMEMBERED_CHARACTERS) return flags_of(character);
  if (!known[character]) known[character] = (uint16_t)(flags_of(character) | FLAGS_ARE_KNOWN);
  return known[character] & ~(uint32_t)FLAGS_ARE_KNOWN;
}

static bool refuse_byte(const Text *text, const char *at, Error *error) {
  const size_t line = line_number(text->bytes, at);
  if (*at)
    return error_set(error, "%s: line %zu is not valid UTF-8; name its encoding with --encoding",
                     text->name, line);
  return error_set(error,
                   "%s: line %zu has a NUL byte; if it is text, name its encoding with "
                   "--encoding, such as UTF-16LE",
                   text->name, line);
}

bool scan_lines(const Text *text, Lines *lines, Error *error) {
  const char *const end = text->bytes + text->length;
  uint16_t known[REMEMBERED_CHARACTERS] = {0};
  Line line = {.bytes = text->bytes};
  for (const char *at = text->bytes; at <= end;) {
    if (!starts_shaped_script(*at)) at = skip_common(at, &line.flags);
    int32_t character = '\n';
    const ptrdiff_t bytes =
        at == end || *at == '\n' ? 1 : utf8proc_iterate((const uint8_t *)at, end - at, &character);
    if (bytes < 0 || character == 0) return refuse_byte(text, at, error);
    if (!ends_line(character)) {
      line.flags |= remembered_flags_of(known, (uint32_t)character);
      at += bytes;
      continue;
    }
    line.length = (uint32_t)(at - line.bytes);
    if (line.length && !ARRAY_PUSH(lines, line)) return error_out_of_memory(error);
    // The rest of a line after a form feed is no blank line.
    const bool is_blank =
        !line.length && character != '\f' && !(line.flags & PARAGRAPH_STARTS_PAGE);
    if (line.length) line.flags = 0;
    if (is_blank || character == PARAGRAPH_SEPARATOR) line.flags |= LINE_FOLLOWS_BLANK;
    if (character == '\f') line.flags |= PARAGRAPH_STARTS_PAGE;
    at += bytes;
    // A CRLF that was converted once more has two CRs.
    if (character == '\r') at += at[0] == '\n' ? 1 : at[0] == '\r' && at[1] == '\n' ? 2 : 0;
    line.bytes = at;
  }
  return true;
}
