#include "base/utf8.h"
#include "engine/japanese/rules.h"
#include "engine/text/lines.h"

#include <string.h>
#include <uchar.h>
#include <utf8proc.h>

enum {
  NARROWEST_WRAP_BYTES = 30,
  LONG_SENTENCE_BYTES = 160, // lines that average more are paragraphs, not one sentence each
  MANY_SENTENCES = 10,       // so are those with more than this many to each blank line
};

// What a file's line ends say about its paragraphs. A line runs on if text follows it directly.
typedef struct {
  size_t blank_lines, run_ons, run_on_bytes;
  size_t sentence_ends, full_lines; // among the lines that run on
  uint32_t longest_bytes;
  bool has_cjk;
} Evidence;

static uint32_t first_character(const Line *line) {
  const char *at = line->bytes;
  return utf8_next(&at);
}

static uint32_t last_character(const Line *line) {
  const char *at = line->bytes + line->length - 1;
  while ((*at & 0xC0) == 0x80) at--;
  return utf8_next(&at);
}

static bool ends_sentence(const Line *line) {
  static const char32_t stops[] = U".!?:\"')]…’”“»«。．！？：」』）؟।";
  const uint32_t last = last_character(line);
  for (const char32_t *stop = stops; *stop; stop++)
    if (*stop == last) return true;
  return false;
}

static bool is_full(const Line *line, const Evidence *evidence) {
  return line->length >= evidence->longest_bytes - evidence->longest_bytes / 4;
}

static Evidence gather_evidence(const Lines *lines) {
  Evidence evidence = {0};
  for (const Line *line = lines->items; line < lines->items + lines->count; line++) {
    if (line->length > evidence.longest_bytes) evidence.longest_bytes = line->length;
    evidence.has_cjk |= line->flags & PARAGRAPH_HAS_CJK;
  }
  for (const Line *line = lines->items; line + 1 < lines->items + lines->count; line++) {
    if (line[1].flags & LINE_FOLLOWS_BLANK) {
      evidence.blank_lines++;
      continue;
    }
    evidence.run_ons++;
    evidence.run_on_bytes += line->length;
    if (ends_sentence(line))
      evidence.sentence_ends++;
    else
      evidence.full_lines += is_full(line, &evidence);
  }
  return evidence;
}

static ParagraphRule choose_rule(const Lines *lines, const Evidence *evidence) {
  const size_t run_ons = evidence->run_ons;
  if (!evidence->blank_lines) {
    const bool is_wrapped = 2 * evidence->full_lines > run_ons && run_ons > 1 &&
                            evidence->longest_bytes >= NARROWEST_WRAP_BYTES &&
                            ends_sentence(&lines->items[lines->count - 1]);
    return is_wrapped ? PARAGRAPHS_BLANK_LINES : PARAGRAPHS_LINES;
  }
  // Blank lines may part only the chapters.
  const bool are_paragraphs =
      2 * evidence->sentence_ends > run_ons && run_ons > evidence->blank_lines &&
      (evidence->has_cjk || run_ons > MANY_SENTENCES * evidence->blank_lines ||
       evidence->run_on_bytes > LONG_SENTENCE_BYTES * run_ons);
  return are_paragraphs ? PARAGRAPHS_LINES : PARAGRAPHS_BLANK_LINES;
}

// Wrapped text without blank lines shows its paragraphs by indents and short last lines.
static void mark_unspaced_paragraphs(Lines *lines, const Evidence *evidence) {
  for (Line *line = lines->items; line + 1 < lines->items + lines->count; line++)
    if (ends_sentence(line) &&
        (!is_full(line, evidence) || (line[1].flags & ~line->flags & LINE_IS_INDENTED)))
      line[1].flags |= LINE_FOLLOWS_BLANK;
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

static bool was_space(uint32_t before, uint32_t after, bool in_japanese) {
  if (!in_japanese) return !japanese_is_cjk(before) || !japanese_is_cjk(after);
  return !japanese_is_cjk(before) && !japanese_is_cjk(after) && !japanese_is_shared(before) &&
         !japanese_is_shared(after) && (is_alphanumeric(before) || is_alphanumeric(after));
}

// There is room for each space where a line end stood.
static Paragraph join(const Line *lines, size_t count, bool text_has_cjk) {
  Paragraph joined = lines[0];
  const bool in_japanese = count > 1 && is_japanese(lines, count, text_has_cjk);
  for (const Line *line = lines + 1; line < lines + count; line++) {
    if (!text_has_cjk || was_space(last_character(&joined), first_character(line), in_japanese)) {
      line_bytes(&joined)[joined.length++] = ' ';
      joined.flags |= LINE_HAS_SPACE;
    }
    memmove(line_bytes(&joined) + joined.length, line->bytes, line->length);
    joined.length += line->length;
    joined.flags |= line->flags;
  }
  return joined;
}

ParagraphRule join_lines(Lines *lines, ParagraphRule rule) {
  const Evidence evidence = gather_evidence(lines);
  if (rule == PARAGRAPHS_AUTO) {
    rule = choose_rule(lines, &evidence);
    if (rule == PARAGRAPHS_BLANK_LINES && !evidence.blank_lines)
      mark_unspaced_paragraphs(lines, &evidence);
  }
  if (rule == PARAGRAPHS_LINES) return rule;
  size_t count = 0;
  for (size_t first = 0, end = 1; first < lines->count; first = end++) {
    while (end < lines->count &&
           !(lines->items[end].flags & (LINE_FOLLOWS_BLANK | PARAGRAPH_STARTS_PAGE)))
      end++;
    lines->items[count++] = join(lines->items + first, end - first, evidence.has_cjk);
  }
  lines->count = count;
  return rule;
}
