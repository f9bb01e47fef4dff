#include "base/utf8.h"
#include "engine/text/lines.h"

#include <string.h>

enum { NO_BREAK_SPACE = 0xA0, END_OF_FILE_MARK = 0x1A };

static const char ideographic_space[] = "\u3000";
enum { IDEOGRAPHIC_SPACE_BYTES = sizeof ideographic_space - 1 };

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
      // What stood on either side now touches.
      if (kept != start) line->flags |= LINE_MAY_COMPOSE;
    } else {
      while (from < at) *kept++ = *from++;
    }
  }
  line->length = (uint32_t)(kept - start);
  return dropped;
}

static bool is_blank(const Line *line) {
  for (const char *at = line->bytes; at < line->bytes + line->length;) {
    const uint32_t character = utf8_next(&at);
    if (character != ' ' && character != IDEOGRAPHIC_SPACE && character != NO_BREAK_SPACE)
      return false;
  }
  return true;
}

static bool starts_with_ideographic_space(const char *bytes) {
  return memcmp(bytes, ideographic_space, IDEOGRAPHIC_SPACE_BYTES) == 0;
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
    if (line.flags & LINE_IS_UNTIDY) dropped += squeeze(&line);
    line.flags |= inherited;
    if (is_blank(&line)) {
      inherited = LINE_FOLLOWS_BLANK | (line.flags & PARAGRAPH_STARTS_PAGE);
      continue;
    }
    inherited = 0;
    // An ideographic space stays for now: a wrapped line may start with one from mid-paragraph.
    if (line.bytes[0] == ' ' || starts_with_ideographic_space(line.bytes))
      line.flags |= LINE_IS_INDENTED;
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
  while (paragraph->bytes[0] == ' ' || starts_with_ideographic_space(paragraph->bytes))
    drop_start(paragraph, paragraph->bytes[0] == ' ' ? 1 : IDEOGRAPHIC_SPACE_BYTES);
  for (;;) {
    const char *const end = paragraph->bytes + paragraph->length;
    if (end[-1] == ' ')
      paragraph->length--;
    else if (paragraph->length > IDEOGRAPHIC_SPACE_BYTES &&
             starts_with_ideographic_space(end - IDEOGRAPHIC_SPACE_BYTES))
      paragraph->length -= IDEOGRAPHIC_SPACE_BYTES;
    else
      break;
  }
  if (paragraph->length == length) return;
  // The indent may have been its only CJK character.
  const char *first = paragraph->bytes;
  if (script_flag(utf8_next(&first)) != PARAGRAPH_HAS_CJK) paragraph->flags |= LINE_IS_REWRITTEN;
}
