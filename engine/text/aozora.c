// Aozora Bunko's markup: ｜base《ruby》, ［＃note］, ／＼ for the long repeat mark, and
// ※［＃note］ for another character that Shift_JIS lacks.
#include "engine/text/lines.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
  MARK_BYTES = 3, // of each of the markup's characters
  LONGEST_TITLE_LINES = 8,
  LONGEST_MARKUP_BYTES = 1024, // a bracket that is not closed by then is text
  MISSING_CHARACTER_BYTES = 8, // a few cells of JIS X 0213 hold a letter and a mark
  JIS_ROWS = 94,
};

static bool starts_with(const char *at, const char *end, const char *prefix) {
  return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

// The first line from `from` on that has the prefix, or the count of lines.
static size_t find_line(const Lines *lines, size_t from, const char *prefix) {
  for (; from < lines->count; from++) {
    const Line *const line = &lines->items[from];
    if (starts_with(line->bytes, line->bytes + line->length, prefix)) break;
  }
  return from;
}

static size_t find_colophon(const Lines *lines) {
  const size_t marked = find_line(lines, 0, "［＃本文終わり］");
  return marked < lines->count ? marked : find_line(lines, 0, "底本：");
}

// The header is the title and the author, and then a key to the markup between two rules.
static size_t find_body(const Lines *lines, size_t colophon) {
  static const char rule[] = "----------";
  const size_t key = find_line(lines, 0, rule);
  const size_t key_end = find_line(lines, key + 1, rule);
  if (key <= LONGEST_TITLE_LINES && key_end < colophon) return key_end + 1;
  if (colophon == lines->count) return 0; // an excerpt
  for (size_t index = 1; index <= LONGEST_TITLE_LINES && index < colophon; index++)
    if (lines->items[index].flags & LINE_FOLLOWS_BLANK) return index;
  return 0;
}

// Returns what follows the bracket that closes the one at `at`, or NULL. Notes may nest.
static const char *skip_brackets(const char *at, const char *end, const char *open,
                                 const char *close) {
  if (end - at > LONGEST_MARKUP_BYTES) end = at + LONGEST_MARKUP_BYTES;
  for (int depth = 0; at < end; at++) {
    depth += starts_with(at, end, open);
    if (starts_with(at, end, close) && --depth == 0) return at + MARK_BYTES;
  }
  return NULL;
}

static const char *skip_note(const char *at, const char *end) {
  return starts_with(at, end, "［＃") ? skip_brackets(at, end, "［", "］") : NULL;
}

// From a plane, row and cell such as 2-12-93.
static size_t decode_jis(const char *at, char *character) {
  char *after = NULL;
  const long row = strtol(at + 2, &after, 10);
  const long cell = *after == '-' ? strtol(after + 1, NULL, 10) : 0;
  if (row < 1 || row > JIS_ROWS || cell < 1 || cell > JIS_ROWS) return 0;
  iconv_t converter = iconv_open("UTF-8", "EUC-JISX0213");
  if ((intptr_t)converter == -1) return 0;
  char code[] = {'\x8F', (char)(0xA0 + row), (char)(0xA0 + cell)};
  size_t code_bytes = *at == '2' ? 3 : 2;
  char *input = code + sizeof code - code_bytes;
  size_t room = MISSING_CHARACTER_BYTES;
  (void)iconv(converter, &input, &code_bytes, &character, &room);
  iconv_close(converter);
  return MISSING_CHARACTER_BYTES - room;
}

// Writes the character that a note names by its code, and returns its length; 0 if it names none.
static size_t decode_missing(const char *note, const char *end, char *character) {
  for (const char *at = note; at < end; at++) {
    if (starts_with(at, end, "U+")) {
      const long code = strtol(at + 2, NULL, 16);
      if (code > 0xA0 && code <= 0x10FFFF && utf8proc_codepoint_valid((int32_t)code))
        return (size_t)utf8proc_encode_char((int32_t)code, (uint8_t *)character);
    }
    // A page and a line, such as 12-3-4, are no code.
    if ((starts_with(at, end, "1-") || starts_with(at, end, "2-")) && (at[-1] & 0x80)) {
      const size_t length = decode_jis(at, character);
      if (length) return length;
    }
  }
  return 0;
}

static void strip_markup(Line *line) {
  char *kept = line_bytes(line);
  for (const char *at = line->bytes, *const end = at + line->length; at < end;) {
    const char *after = NULL;
    if (starts_with(at, end, "※") && (after = skip_note(at + MARK_BYTES, end))) {
      char character[MISSING_CHARACTER_BYTES] = "※";
      const size_t length = decode_missing(at, after, character);
      kept = mempcpy(kept, character, length ? length : MARK_BYTES);
    } else if (starts_with(at, end, "／＼") || starts_with(at, end, "／″＼")) {
      const bool is_voiced = starts_with(at, end, "／″＼");
      after = at + (is_voiced ? 3 : 2) * (size_t)MARK_BYTES;
      kept = mempcpy(kept, is_voiced ? "〴〵" : "〳〵", 2 * (size_t)MARK_BYTES);
      line->flags |= LINE_IS_REWRITTEN;
    } else if (starts_with(at, end, "｜")) {
      after = at + MARK_BYTES;
    } else {
      after = starts_with(at, end, "《") ? skip_brackets(at, end, "《", "》") : skip_note(at, end);
    }
    if (after)
      at = after;
    else
      *kept++ = *at++;
  }
  const uint32_t length = (uint32_t)(kept - line->bytes);
  if (length != line->length) line->flags |= LINE_IS_UNTIDY | LINE_MAY_COMPOSE | LINE_IS_REWRITTEN;
  line->length = length;
}

void strip_aozora(Lines *lines) {
  const size_t colophon = find_colophon(lines);
  const size_t body = find_body(lines, colophon);
  lines->count = colophon - body;
  for (size_t index = 0; index < lines->count; index++) {
    lines->items[index] = lines->items[body + index];
    strip_markup(&lines->items[index]);
  }
}
