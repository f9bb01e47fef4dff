#include "base/lanes.h"
#include "base/utf8.h"
#include "engine/japanese/rules.h"
#include "engine/text/lines.h"

#include <utf8proc.h>

enum { FIRST_RIGHT_TO_LEFT = 0x590 };

uint32_t script_flag(uint32_t character) {
  if (character < FIRST_RIGHT_TO_LEFT) return 0;
  if (japanese_is_cjk(character)) return PARAGRAPH_HAS_CJK;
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
    if (end - at >= LANE_COUNT && !lanes_bits(lanes_load(at)))
      at += LANE_COUNT;
    else
      flags |= script_flag(utf8_next(&at));
  }
  return flags;
}

uint32_t settle_flags(const Paragraph *paragraph, bool text_has_cjk) {
  const char *const bytes = paragraph->bytes;
  const size_t length = paragraph->length;
  uint32_t flags = paragraph->flags;
  if (flags & LINE_IS_REWRITTEN)
    flags = (flags & PARAGRAPH_STARTS_PAGE) | find_scripts(bytes, length) | LINE_HAS_SPACE;
  const bool is_japanese = flags & PARAGRAPH_HAS_CJK
                               ? !(flags & LINE_HAS_SPACE) || japanese_lead(bytes, length) > 0
                               : text_has_cjk && has_only_shared(bytes, length);
  return (flags & PARAGRAPH_FLAGS) | (is_japanese ? PARAGRAPH_IS_JAPANESE : 0);
}

uint32_t text_paragraph_flags(const char *bytes, size_t length, bool text_has_cjk) {
  return settle_flags(&(Paragraph){bytes, (uint32_t)length, LINE_IS_REWRITTEN}, text_has_cjk);
}
