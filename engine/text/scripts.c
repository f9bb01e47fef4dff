#include "base/lanes.h"
#include "base/utf8.h"
#include "engine/japanese/rules.h"
#include "engine/text/lines.h"

#include <utf8proc.h>

enum { FIRST_RIGHT_TO_LEFT = 0x590, FIRST_MARK = 0x300 };

// In order.
static const struct {
  uint32_t first, last;
  Spacing spacing;
} unspaced_blocks[] = {
    {0x0E01, 0x0E3A, SPACING_WORDS},       // Thai, but for the baht sign
    {0x0E40, 0x0EFF, SPACING_WORDS},       // Thai, Lao
    {0x0F00, 0x0FFF, SPACING_SIGNS},       // Tibetan
    {0x1000, 0x109F, SPACING_WORDS},       // Myanmar
    {0x1200, 0x139F, SPACING_SIGNS},       // Ethiopic
    {0x16A0, 0x16FF, SPACING_SIGNS},       // Runic
    {0x1780, 0x17FF, SPACING_WORDS},       // Khmer
    {0x1950, 0x19DF, SPACING_SYLLABLES},   // Tai Le, New Tai Lue
    {0x1A00, 0x1AAF, SPACING_SYLLABLES},   // Buginese, Tai Tham
    {0x1B00, 0x1B7F, SPACING_SYLLABLES},   // Balinese
    {0x1BC0, 0x1BFF, SPACING_SYLLABLES},   // Batak
    {0xA000, 0xA4CF, SPACING_WORDS},       // Yi
    {0xA980, 0xA9DF, SPACING_SYLLABLES},   // Javanese
    {0xA9E0, 0xA9FF, SPACING_WORDS},       // Myanmar
    {0xAA60, 0xAA7F, SPACING_WORDS},       // Myanmar
    {0xAA80, 0xAADF, SPACING_SYLLABLES},   // Tai Viet
    {0xFF61, 0xFF9F, SPACING_WORDS},       // half-width katakana
    {0x11700, 0x1174F, SPACING_SYLLABLES}, // Ahom
    {0x17000, 0x18D7F, SPACING_WORDS},     // Tangut, Khitan
};

Spacing spacing_of(uint32_t character) {
  for (size_t index = 0; index < COUNT_OF(unspaced_blocks); index++)
    if (character <= unspaced_blocks[index].last)
      return character >= unspaced_blocks[index].first ? unspaced_blocks[index].spacing
                                                       : SPACING_NONE;
  return SPACING_NONE;
}

bool is_combining(uint32_t character) {
  if (character < FIRST_MARK) return false;
  const utf8proc_category_t category = utf8proc_category((int32_t)character);
  return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

bool breaks_before_mark(uint32_t character, uint32_t mark) {
  if (character == ' ' || character == '-' || character == SOFT_HYPHEN ||
      character == ZERO_WIDTH_SPACE || character == NO_BREAK_SPACE)
    return true;
  if (character < 0x2000 || !(japanese_is_cjk(character) || japanese_is_shared(character)))
    return false;
  // An ordinary CJK character takes a selector into its glyph, and the rules hold CJK's own marks.
  return is_variation_selector(mark) ? japanese_rule(character) : !japanese_rule(mark);
}

const char *next_loose_mark(const char *start, const char *at, const char *end) {
  const char *previous = at > start ? utf8_previous(at) : NULL;
  uint32_t before = previous ? utf8_next(&previous) : 0;
  for (const char *next = at; at < end; at = next) {
    const uint32_t character = utf8_next(&next);
    if (character >= FIRST_MARK && breaks_before_mark(before, character) && is_combining(character))
      return at;
    // A selector or a joiner is part of its CJK character.
    const bool is_joiner = character == 0x200C || character == 0x200D;
    if (before < 0x2000 || !(is_joiner || is_variation_selector(character))) before = character;
  }
  return NULL;
}

uint32_t script_flag(uint32_t character) {
  if (character < FIRST_RIGHT_TO_LEFT) return 0;
  if (japanese_is_cjk(character)) return PARAGRAPH_HAS_CJK;
  if (spacing_of(character)) return PARAGRAPH_HAS_UNSPACED;
  switch (utf8proc_get_property((int32_t)character)->bidi_class) {
  case UTF8PROC_BIDI_CLASS_R:
  case UTF8PROC_BIDI_CLASS_AL:
  case UTF8PROC_BIDI_CLASS_AN:
  case UTF8PROC_BIDI_CLASS_RLE:
  case UTF8PROC_BIDI_CLASS_RLO:
  case UTF8PROC_BIDI_CLASS_RLI: return PARAGRAPH_HAS_RTL;
  default: return 0;
  }
}

int64_t japanese_lead(const char *bytes, size_t length) {
  int64_t lead = 0;
  for (const char *at = bytes; at < bytes + length;) {
    const uint32_t character = utf8_next(&at);
    lead += character < FIRST_RIGHT_TO_LEFT ? -(character == ' ') : japanese_is_cjk(character);
  }
  return lead;
}

static bool has_only_shared(const char *bytes, size_t length) {
  for (const char *at = bytes; at < bytes + length;) {
    const uint32_t character = utf8_next(&at);
    if (character != ' ' && !japanese_is_shared(character)) return false;
  }
  return length > 0;
}

static uint32_t find_scripts(const char *bytes, size_t length) {
  uint32_t flags = 0;
  for (const char *at = bytes, *const end = bytes + length; at < end;) {
    if (end - at >= LANE_COUNT && !lanes_bits(lanes_load(at))) {
      at += LANE_COUNT;
      continue;
    }
    const uint32_t character = utf8_next(&at);
    flags |= script_flag(character) | (is_combining(character) ? LINE_HAS_MARK : 0);
  }
  return flags;
}

uint32_t settle_flags(const Paragraph *paragraph, bool text_has_cjk) {
  const char *const bytes = paragraph->bytes;
  const size_t length = paragraph->length;
  uint32_t flags = paragraph->flags;
  if (flags & LINE_IS_REWRITTEN)
    flags = (flags & PARAGRAPH_STARTS_PAGE) | find_scripts(bytes, length) | LINE_HAS_SPACE;
  if (flags & LINE_HAS_MARK && next_loose_mark(bytes, bytes, bytes + length))
    flags |= PARAGRAPH_HAS_LOOSE_MARK;
  const bool is_japanese = flags & PARAGRAPH_HAS_CJK
                               ? !(flags & LINE_HAS_SPACE) || japanese_lead(bytes, length) > 0
                               : text_has_cjk && has_only_shared(bytes, length);
  return (flags & PARAGRAPH_FLAGS) | (is_japanese ? PARAGRAPH_IS_JAPANESE : 0);
}

uint32_t text_paragraph_flags(const char *bytes, size_t length, bool text_has_cjk) {
  return settle_flags(&(Paragraph){bytes, (uint32_t)length, LINE_IS_REWRITTEN}, text_has_cjk);
}
