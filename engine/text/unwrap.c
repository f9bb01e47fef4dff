// Whether a line end stands for a space depends on what wrapped the file, which the file shows.
#include "engine/japanese/rules.h"
#include "engine/text/lines.h"

#include <string.h>
#include <utf8proc.h>

enum { FEWEST_CUTS = 3 };

typedef enum { MARK_NONE, MARK_HYPHEN, MARK_DASH, MARK_COUNT } Mark;

typedef struct {
  bool has_cjk;
  bool is_cut;                   // after every so many characters, whatever they are
  bool breaks_after[MARK_COUNT]; // also where no space follows
} Wrapping;

static bool runs_on(const Lines *lines, size_t index) {
  return index + 1 < lines->count &&
         !(lines->items[index + 1].flags & (LINE_FOLLOWS_BLANK | PARAGRAPH_STARTS_PAGE));
}

static size_t characters_as_saved(const Line *line) {
  size_t count =
      (size_t)__builtin_popcount(line->flags & (LINE_LOST_FIRST_SPACE | LINE_LOST_LAST_SPACE));
  for (uint32_t at = 0; at < line->length; at++) count += (line->bytes[at] & 0xC0) != 0x80;
  return count;
}

// Spaces at the edges of most lines are margins, and say nothing.
static bool is_cut(const Lines *lines) {
  size_t width = 0, cuts = 0, spaced = 0;
  for (size_t index = 0; index < lines->count; index++) {
    if (!runs_on(lines, index)) continue;
    const Line *const line = &lines->items[index];
    const size_t characters = characters_as_saved(line);
    if (cuts++ && characters != width) return false;
    width = characters;
    spaced += line[0].flags & LINE_LOST_LAST_SPACE || line[1].flags & LINE_LOST_FIRST_SPACE;
  }
  return cuts >= FEWEST_CUTS && 2 * spaced <= cuts;
}

static bool drop_ending(const char *start, const char **end, const char *ending) {
  const size_t length = strlen(ending);
  const bool found = (size_t)(*end - start) >= length && memcmp(*end - length, ending, length) == 0;
  if (found) *end -= length;
  return found;
}

// The mark that ends these bytes, if it clings to a word.
static Mark final_mark(const char *start, const char *end) {
  Mark mark = MARK_NONE;
  while (drop_ending(start, &end, "—") || drop_ending(start, &end, "--")) mark = MARK_DASH;
  if (drop_ending(start, &end, "-") && !mark) mark = MARK_HYPHEN;
  return end > start && end[-1] != ' ' ? mark : MARK_NONE;
}

// Wrapping at spaces alone leaves most of the marks that a space follows inside the lines.
static void find_breaking_marks(const Lines *lines, Wrapping *wrapping) {
  size_t at_ends[MARK_COUNT] = {0}, inside[MARK_COUNT] = {0};
  for (size_t index = 0; index < lines->count; index++) {
    const Line *const line = &lines->items[index];
    if (runs_on(lines, index)) at_ends[final_mark(line->bytes, line->bytes + line->length)]++;
  }
  if (!at_ends[MARK_HYPHEN] && !at_ends[MARK_DASH]) return;
  for (const Line *line = lines->items; line < lines->items + lines->count; line++)
    for (const char *at = line->bytes + 1; at < line->bytes + line->length; at++)
      if (*at == ' ' && (at[-1] == '-' || at[-1] & 0x80)) inside[final_mark(line->bytes, at)]++;
  for (Mark mark = MARK_HYPHEN; mark < MARK_COUNT; mark++)
    wrapping->breaks_after[mark] = at_ends[mark] > inside[mark];
}

// As in "pre- and post-war".
static bool starts_with_conjunction(const Line *line) {
  static const char *const words[] = {"and ", "or ", "und ", "oder "};
  for (size_t index = 0; index < COUNT_OF(words); index++)
    if (line->length > strlen(words[index]) &&
        memcmp(line->bytes, words[index], strlen(words[index])) == 0)
      return true;
  return false;
}

static bool is_japanese(const Line *lines, size_t count, bool text_has_cjk) {
  int64_t lead = 0;
  for (size_t index = 0; text_has_cjk && index < count; index++)
    lead += japanese_lead(lines[index].bytes, lines[index].length);
  return lead > 0;
}

static bool is_alphanumeric(uint32_t character) {
  const utf8proc_category_t category = utf8proc_category((int32_t)character);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

static bool was_space(const Line *line, const Line *next, const Wrapping *wrapping,
                      bool in_japanese) {
  const char *first = next->bytes;
  const uint32_t before = line_last_character(line), after = utf8_next(&first);
  if (japanese_is_cjk(before) && japanese_is_cjk(after)) return false;
  if (wrapping->is_cut)
    return line->flags & LINE_LOST_LAST_SPACE || next->flags & LINE_LOST_FIRST_SPACE;
  const Mark mark = final_mark(line->bytes, line->bytes + line->length);
  if (wrapping->breaks_after[mark]) return mark == MARK_HYPHEN && starts_with_conjunction(next);
  return !in_japanese ||
         (!japanese_is_cjk(before) && !japanese_is_cjk(after) && !japanese_is_shared(before) &&
          !japanese_is_shared(after) && (is_alphanumeric(before) || is_alphanumeric(after)));
}

// There is room for each space where a line end stood.
static Paragraph join(Line *lines, size_t count, const Wrapping *wrapping) {
  Paragraph joined = lines[0];
  const bool in_japanese = count > 1 && is_japanese(lines, count, wrapping->has_cjk);
  for (Line *line = lines + 1; line < lines + count; line++) {
    if (was_space(line - 1, line, wrapping, in_japanese)) {
      line_bytes(&joined)[joined.length++] = ' ';
      joined.flags |= LINE_HAS_SPACE;
    }
    line->bytes = memmove(line_bytes(&joined) + joined.length, line->bytes, line->length);
    joined.length += line->length;
    joined.flags |= line->flags;
  }
  return joined;
}

void unwrap_lines(Lines *lines, bool text_has_cjk) {
  Wrapping wrapping = {.has_cjk = text_has_cjk, .is_cut = text_has_cjk && is_cut(lines)};
  find_breaking_marks(lines, &wrapping);
  size_t count = 0;
  for (size_t first = 0, end = 1; first < lines->count; first = end++) {
    while (runs_on(lines, end - 1)) end++;
    lines->items[count++] = join(lines->items + first, end - first, &wrapping);
  }
  lines->count = count;
}
