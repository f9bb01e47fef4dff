#include "base/utf8.h"
#include "engine/fonts/font.h"
#include "engine/text/lines.h"

#include <string.h>

enum { END_OF_FILE_MARK = 0x1A, ESCAPE = 0x1B, TAB_COLUMNS = 8, WIDEST_INDENT = 255 };

// The en, em and thinner spaces lie between the two numbers.
static bool is_space(uint32_t character) {
  return character == ' ' || character == NO_BREAK_SPACE || character == IDEOGRAPHIC_SPACE ||
         (character >= 0x2000 && character <= 0x200A);
}

static uint32_t measure_indent(const Line *line) {
  uint32_t columns = 0;
  for (const char *at = line->bytes; at < line->bytes + line->length && columns < WIDEST_INDENT;) {
    const uint32_t character = utf8_next(&at);
    if (character == '\t')
      columns += TAB_COLUMNS - columns % TAB_COLUMNS;
    else if (is_space(character))
      columns += character > NO_BREAK_SPACE ? 2 : 1;
    else if (character != BYTE_ORDER_MARK)
      break;
  }
  return columns;
}

// The rest of a terminal's colour code, such as ESC [ 1 ; 3 2 m, goes with its escape.
static const char *skip_colour_code(const char *at, const char *end) {
  if (at == end || *at != '[') return at;
  const char *const last = at + 1 + strspn(at + 1, "0123456789;");
  return last < end && *last == 'm' ? last + 1 : at;
}

static size_t squeeze(Line *line) {
  size_t dropped = 0;
  char *const start = line_bytes(line);
  char *kept = start;
  for (const char *at = start, *const end = at + line->length; at < end;) {
    const char *from = at;
    const uint32_t character = utf8_next(&at);
    if (character == ' ' || character == '\t' || character == '\v') {
      if (kept == start || kept[-1] != ' ') *kept++ = ' ';
    } else if (is_control(character) || character == BYTE_ORDER_MARK) {
      dropped += character != BYTE_ORDER_MARK && character != END_OF_FILE_MARK;
      if (character == ESCAPE) at = skip_colour_code(at, end);
      // What stood on either side now touches.
      if (kept != start) line->flags |= LINE_MAY_COMPOSE;
    } else {
      while (from < at) *kept++ = *from++;
    }
  }
  line->length = (uint32_t)(kept - start);
  return dropped;
}

size_t drop_unassigned(Text *text) {
  size_t dropped = 0;
  char *kept = text->bytes;
  for (const char *at = kept, *const end = at + text->length; at < end;) {
    const char *from = at;
    if (character_is_made(utf8_next(&at)))
      dropped++;
    else
      while (from < at) *kept++ = *from++;
  }
  text->length = (size_t)(kept - text->bytes);
  memset(kept, 0, TEXT_PADDING);
  return dropped;
}

static bool is_blank(const Line *line) {
  for (const char *at = line->bytes; at < line->bytes + line->length;)
    if (!is_space(utf8_next(&at))) return false;
  return true;
}

static void drop_start(Line *line, uint32_t bytes) {
  line->bytes += bytes;
  line->length -= bytes;
}

size_t tidy_lines(Lines *lines) {
  size_t dropped = 0;
  size_t kept = 0;
  uint32_t inherited = 0;
  for (size_t index = 0; index < lines->count; index++) {
    Line line = lines->items[index];
    line.flags |= measure_indent(&line) * LINE_INDENT_UNIT;
    if (line.flags & LINE_IS_UNTIDY) dropped += squeeze(&line);
    line.flags |= inherited;
    if (is_blank(&line)) {
      inherited = LINE_FOLLOWS_BLANK | (line.flags & PARAGRAPH_STARTS_PAGE);
      continue;
    }
    inherited = 0;
    // An ideographic space stays for now: a wrapped line may start with one from mid-paragraph.
    if (line.bytes[0] == ' ') {
      line.flags |= LINE_LOST_FIRST_SPACE;
      drop_start(&line, 1);
    }
    if (line.bytes[line.length - 1] == ' ') line.length--;
    lines->items[kept++] = line;
  }
  lines->count = kept;
  return dropped;
}

// It holds more than spaces, since blank lines are gone.
void trim_paragraph(Paragraph *paragraph) {
  const uint32_t length = paragraph->length;
  for (const char *next = paragraph->bytes; is_space(utf8_next(&next));)
    drop_start(paragraph, (uint32_t)(next - paragraph->bytes));
  while (is_space(line_last_character(paragraph)))
    paragraph->length =
        (uint32_t)(utf8_previous(paragraph->bytes + paragraph->length) - paragraph->bytes);
  if (paragraph->length == length) return;
  // The indent may have been its only CJK character.
  const char *first = paragraph->bytes;
  if (script_flag(utf8_next(&first)) != PARAGRAPH_HAS_CJK) paragraph->flags |= LINE_IS_REWRITTEN;
}
