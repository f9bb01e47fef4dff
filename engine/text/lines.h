// The stages of the reader work on a file's lines, in place, and leave paragraphs in their stead.
#pragma once

#include "base/array.h"
#include "base/utf8.h"
#include "engine/text/encoding.h"
#include "engine/text/text.h"

// Beside the PARAGRAPH_ flags.
enum {
  PARAGRAPH_FLAGS = 0x7F,
  LINE_HAS_MARK = 1 << 7, // a combining one
  LINE_HAS_SPACE = 1 << 8,
  LINE_IS_UNTIDY = 1 << 9, // it has a control character, or two spaces in a row
  LINE_MAY_COMPOSE = 1 << 10,
  LINE_FOLLOWS_BLANK = 1 << 11,
  LINE_HAS_UNASSIGNED = 1 << 12, // a code that the fonts keep for the glyphs that they make
  LINE_IS_REWRITTEN = 1 << 13,   // so its script flags are out of date
  LINE_LOST_FIRST_SPACE = 1 << 14,
  LINE_INDENT_UNIT = 1 << 16, // the bits from here up hold its indent, in columns
};

enum { NO_BREAK_SPACE = 0xA0, SOFT_HYPHEN = 0xAD, ZERO_WIDTH_SPACE = 0x200B };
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

static inline uint32_t line_indent(const Line *line) {
  return line->flags / LINE_INDENT_UNIT;
}

// Whether the next line follows it directly.
static inline bool line_runs_on(const Lines *lines, size_t index) {
  return index + 1 < lines->count &&
         !(lines->items[index + 1].flags & (LINE_FOLLOWS_BLANK | PARAGRAPH_STARTS_PAGE));
}

static inline bool line_is_full(const Line *line, uint32_t usual_bytes) {
  return line->length >= usual_bytes - usual_bytes / 4;
}

static inline bool is_control(uint32_t character) {
  return character < ' ' || (character >= 0x7F && character <= 0x9F);
}

// text.c: puts TEXT_PADDING zeros after the contents.
bool pad_text(Buffer *buffer, Error *error);

// scan.c: checks the text's UTF-8 and finds the lines that are not empty. It changes no byte.
bool scan_lines(const Text *text, Lines *lines, Error *error);

// aozora.c: drops the header, the colophon, ruby and notes.
void strip_aozora(Lines *lines);

// tidy.c
// Drops the codes that LINE_HAS_UNASSIGNED tells of from a scanned text, and returns their number.
size_t drop_unassigned(Text *text);
// Leaves single spaces between words, and drops the lines that then are blank. Returns how many
// control characters it dropped.
size_t tidy_lines(Lines *lines);
// Drops spaces, of any width, from both ends.
void trim_paragraph(Paragraph *paragraph);

// paragraphs.c
// Joins lines into paragraphs, and returns the rule that it went by.
ParagraphRule join_lines(Lines *lines, ParagraphRule rule);
bool line_ends_sentence(const Line *line);

// indents.c: if indents are what marks the paragraphs, marks them as a blank line would.
bool mark_indented_paragraphs(Lines *lines);

// unwrap.c: joins the lines between blank lines, with a space where the wrapping took one.
void unwrap_lines(Lines *lines, bool text_has_cjk);

// compose.c
// Whether NFC may change a character, or join it to the one before.
bool may_compose(uint32_t character);
// Appends the NFC of a text, but for CJK compatibility ideographs, which it keeps.
void compose(const char *bytes, size_t length, Buffer *composed);

// scripts.c
// How a script that has no spaces between its words, other than CJK, shows where lines may break.
typedef enum {
  SPACING_NONE,      // it is no such script
  SPACING_WORDS,     // it does not: ICU knows its words
  SPACING_SYLLABLES, // nor does ICU
  SPACING_SIGNS,     // by a sign after each word or syllable
} Spacing;
Spacing spacing_of(uint32_t character);
// PARAGRAPH_HAS_CJK, PARAGRAPH_HAS_RTL, PARAGRAPH_HAS_UNSPACED or 0.
uint32_t script_flag(uint32_t character);
bool is_combining(uint32_t character);
// Whether a line could break between a character and the combining mark after it.
bool breaks_before_mark(uint32_t character, uint32_t mark);
// The first mark from `at` on for which that holds, or NULL.
const char *next_loose_mark(const char *start, const char *at, const char *end);
// The CJK characters less the spaces: Japanese text has more than 0.
int64_t japanese_lead(const char *bytes, size_t length);
// Turns the flags of its lines into those of a paragraph.
uint32_t settle_flags(const Paragraph *paragraph, bool text_has_cjk);
