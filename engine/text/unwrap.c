// Whether a line end stands for a space depends on what wrapped the file, which the file shows.
#include "engine/japanese/rules.h"
#include "engine/text/lines.h"

#include <string.h>
#include <utf8proc.h>

enum { FEWEST_CUTS = 3, CUTS_TO_A_CJK_SPACE = 50 };

typedef enum { MARK_NONE, MARK_HYPHEN, MARK_EN_DASH, MARK_DASH, MARK_COUNT } Mark;

typedef struct {
  bool has_cjk;
  size_t cut_length;             // see find_cut_length
  bool breaks_after[MARK_COUNT]; // also where no space follows
  bool parts_unspaced_words;     // so a line end between two Thai letters, say, was no space
} Wrapping;

static uint32_t first_character(const Line *line) {
  const char *at = line->bytes;
  return utf8_next(&at);
}

static bool parts_cjk(const Line *line, const Line *next) {
  return japanese_is_cjk(line_last_character(line)) && japanese_is_cjk(first_character(next));
}

// Combining marks do not count, nor does a space at the end, which editors add and remove.
static size_t count_characters(const Line *line) {
  size_t count = (line->flags & LINE_LOST_FIRST_SPACE) != 0;
  for (const char *at = line->bytes; at < line->bytes + line->length;) {
    const uint32_t character = utf8_next(&at);
    count += !(line->flags & LINE_MAY_COMPOSE) ||
             utf8proc_category((int32_t)character) != UTF8PROC_CATEGORY_MN;
  }
  return count;
}

// The length of the lines of a CJK text that was cut without regard to words; else 0. Such a line
// falls short only by the space at its end, which is rare between two CJK characters.
static size_t find_cut_length(const Lines *lines) {
  size_t longest = 0, shortest = SIZE_MAX, cuts = 0, indents = 0, cjk_cuts = 0, cjk_characters = 0;
  for (size_t index = 0; index < lines->count; index++) {
    if (!line_runs_on(lines, index)) continue;
    const Line *const line = &lines->items[index];
    const size_t characters = count_characters(line);
    if (characters > longest) longest = characters;
    if (characters < shortest) shortest = characters;
    if (longest - shortest > 1) return 0;
    cuts++;
    indents += (line[1].flags & LINE_LOST_FIRST_SPACE) != 0;
    if (!parts_cjk(line, line + 1)) continue;
    cjk_cuts++;
    cjk_characters += characters;
  }
  const size_t cjk_spaces = cjk_cuts * longest - cjk_characters;
  return cuts >= FEWEST_CUTS && 2 * indents <= cuts && cjk_spaces * CUTS_TO_A_CJK_SPACE < cjk_cuts
             ? longest
             : 0;
}

static bool drop_ending(const char *start, const char **end, const char *ending) {
  const size_t length = strlen(ending);
  const bool found = (size_t)(*end - start) >= length && memcmp(*end - length, ending, length) == 0;
  if (found) *end -= length;
  return found;
}

static bool starts_with_word(const char *start, const char *end, const char *words) {
  const char *const space = memchr(start, ' ', (size_t)(end - start));
  const size_t length = (size_t)((space ? space : end) - start);
  for (; *words; words = strchr(words, ' ') + 1)
    if (strcspn(words, " ") == length && memcmp(words, start, length) == 0) return true;
  return false;
}

// Whether the hyphen before this text waits for a later word, as in "pre- and post-war". The second
// kind of word may also end a compound, as in "lean-to", so it needs another hyphen close by.
static bool continues_suspension(const char *start, const char *end) {
  if (starts_with_word(start, end,
                       "and or nor and/or & und oder bis sowie bzw. als wie noch och og eller "
                       "и или "))
    return true;
  if (!starts_with_word(start, end, "to through versus vs. vs but en of tot ja tai et ou "))
    return false;
  for (int spaces = 0; start < end && spaces < 3; spaces += *start++ == ' ')
    if (*start == '-') return true;
  return false;
}

// The mark that clings to the word before `end`, and could cling to the one at `next` too.
static Mark mark_between(const char *start, const char *end, const char *next,
                         const char *next_end) {
  Mark mark = MARK_NONE;
  while (drop_ending(start, &end, "—") || drop_ending(start, &end, "--")) mark = MARK_DASH;
  if (!mark && drop_ending(start, &end, "–")) mark = MARK_EN_DASH;
  if ((drop_ending(start, &end, "-") || drop_ending(start, &end, "\u2010")) && !mark &&
      !continues_suspension(next, next_end))
    mark = MARK_HYPHEN;
  return end > start && end[-1] != ' ' ? mark : MARK_NONE;
}

static const char *line_end(const Line *line) {
  return line->bytes + line->length;
}

static Mark final_mark(const Line *line, const Line *next) {
  return mark_between(line->bytes, line_end(line), next->bytes, line_end(next));
}

// Wrapping at spaces alone leaves most of the marks that a space follows inside the lines.
static void find_breaking_marks(const Lines *lines, Wrapping *wrapping) {
  size_t at_ends[MARK_COUNT] = {0}, inside[MARK_COUNT] = {0};
  for (size_t index = 0; index < lines->count; index++) {
    const Line *const line = &lines->items[index];
    if (line_runs_on(lines, index)) at_ends[final_mark(line, line + 1)]++;
  }
  if (!at_ends[MARK_HYPHEN] && !at_ends[MARK_EN_DASH] && !at_ends[MARK_DASH]) return;
  for (const Line *line = lines->items; line < lines->items + lines->count; line++)
    for (const char *at = line->bytes + 1; at < line_end(line); at++)
      if (*at == ' ' && (at[-1] == '-' || at[-1] & 0x80))
        inside[mark_between(line->bytes, at, at + 1, line_end(line))]++;
  for (Mark mark = MARK_HYPHEN; mark < MARK_COUNT; mark++)
    wrapping->breaks_after[mark] = at_ends[mark] > inside[mark];
}

static bool is_unspaced(uint32_t character) {
  return spacing_of(character) == SPACING_WORDS || spacing_of(character) == SPACING_SYLLABLES;
}

// Such scripts have spaces between phrases. Wrapping at those alone leaves lines short by half a
// phrase or more, and wrapping between words by far less.
static bool parts_unspaced_words(const Lines *lines) {
  size_t longest = 0, count = 0, characters = 0, phrases = 0;
  for (size_t index = 0; index < lines->count; index++) {
    const Line *const line = &lines->items[index];
    if (!(line->flags & PARAGRAPH_HAS_UNSPACED) || !line_runs_on(lines, index)) continue;
    const size_t length = count_characters(line);
    if (length > longest) longest = length;
    count++;
    characters += length;
    phrases++;
    for (const char *at = line->bytes; at < line_end(line); at++) phrases += *at == ' ';
  }
  return count && (longest * count - characters) * 3 / count < characters / phrases;
}

// Whatever wrapped the file, no space stood here.
static bool clings(const Line *line, const Line *next) {
  enum { TIBETAN_TSHEG = 0xF0B, ETHIOPIC_WORDSPACE = 0x1361 };
  const uint32_t before = line_last_character(line), after = first_character(next);
  if (before == SOFT_HYPHEN || before == ZERO_WIDTH_SPACE || before == TIBETAN_TSHEG ||
      before == ETHIOPIC_WORDSPACE || is_combining(after))
    return true;
  const char *end = line_end(line); // a range, such as 1914–1918
  return after >= '0' && after <= '9' &&
         (drop_ending(line->bytes, &end, "–") || drop_ending(line->bytes, &end, "-")) &&
         end > line->bytes && end[-1] >= '0' && end[-1] <= '9';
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
  if (parts_cjk(line, next)) return false;
  if (wrapping->cut_length)
    return count_characters(line) < wrapping->cut_length || next->flags & LINE_LOST_FIRST_SPACE;
  if (clings(line, next) || wrapping->breaks_after[final_mark(line, next)]) return false;
  const uint32_t before = line_last_character(line), after = first_character(next);
  if (wrapping->parts_unspaced_words && is_unspaced(before) && is_unspaced(after)) return false;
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
  Wrapping wrapping = {.has_cjk = text_has_cjk,
                       .cut_length = text_has_cjk ? find_cut_length(lines) : 0,
                       .parts_unspaced_words = parts_unspaced_words(lines)};
  find_breaking_marks(lines, &wrapping);
  size_t count = 0;
  for (size_t first = 0, end = 1; first < lines->count; first = end++) {
    while (line_runs_on(lines, end - 1)) end++;
    lines->items[count++] = join(lines->items + first, end - first, &wrapping);
  }
  lines->count = count;
}
