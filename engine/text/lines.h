// The stages of the reader work on a file's lines, in place, and leave paragraphs in their stead.
#pragma once

#include "base/array.h"
#include "base/utf8.h"
#include "engine/text/encoding.h"
#include "engine/text/text.h"

// Beside the PARAGRAPH_ flags.
enum {
  PARAGRAPH_FLAGS = 0xFF,
  LINE_HAS_SPACE = 1 << 8,
  LINE_IS_UNTIDY = 1 << 9, // it has a control character, or two spaces in a row
  LINE_MAY_COMPOSE = 1 << 10,
  LINE_FOLLOWS_BLANK = 1 << 11,
  LINE_IS_INDENTED = 1 << 12,
  LINE_IS_REWRITTEN = 1 << 13, // so its script flags are out of date
  LINE_LOST_FIRST_SPACE = 1 << 14,
};

enum { IDEOGRAPHIC_SPACE = 0x3000, BYTE_ORDER_MARK = 0xFEFF, PARAGRAPH_SEPARATOR = 0x2029 };

// A paragraph's bytes are constant to all but the reader, which owns them.
typedef Paragraph Line;
typedef ARRAY(Line) Lines;

static inline char *line_bytes(const Line *line) {
  return (char *)line->bytes;
}

static inline uint32_t line_last_character(const Line *line) {
  const char *at = utf8_previous(line->bytes + line->length);
  return utf8_next(&at);
}

static inline bool is_control(uint32_t character) {
  return character < ' ' || (character >= 0x7F && character <= 0x9F);
}

// scan.c: checks the text's UTF-8 and finds the lines that are not empty. It changes no byte.
bool scan_lines(const Text *text, Lines *lines, Error *error);

// aozora.c: drops the header, the colophon, ruby and notes.
void strip_aozora(Lines *lines);

// tidy.c
// Leaves single spaces between words, and drops the lines that then are blank. Returns how many
// control characters it dropped.
size_t tidy_lines(Lines *lines);
// Drops spaces, ideographic ones too, from both ends.
void trim_paragraph(Paragraph *paragraph);

// paragraphs.c: joins lines into paragraphs, and returns the rule that it went by.
ParagraphRule join_lines(Lines *lines, ParagraphRule rule);

// unwrap.c: joins the lines between blank lines, with a space where the wrapping took one.
void unwrap_lines(Lines *lines, bool text_has_cjk);

// compose.c
// Whether NFC may change a character, or join it to the one before.
bool may_compose(uint32_t character);
// Appends the NFC of a text, but for CJK compatibility ideographs, which it keeps.
void compose(const char *bytes, size_t length, Buffer *composed);

// scripts.c
// PARAGRAPH_HAS_CJK, PARAGRAPH_HAS_RTL or 0.
uint32_t script_flag(uint32_t character);
// The CJK characters less the spaces: Japanese text has more than 0.
int64_t japanese_lead(const char *bytes, size_t length);
// Turns the flags of its lines into those of a paragraph.
uint32_t settle_flags(const Paragraph *paragraph, bool text_has_cjk);
