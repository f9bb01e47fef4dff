#include "engine/text/lines.h"

#include <uchar.h>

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

static bool ends_sentence(const Line *line) {
  static const char32_t stops[] = U".!?:\"')]…’”“»«。．！？：」』）؟।";
  const uint32_t last = line_last_character(line);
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

ParagraphRule join_lines(Lines *lines, ParagraphRule rule) {
  const Evidence evidence = gather_evidence(lines);
  if (rule == PARAGRAPHS_AUTO) {
    rule = choose_rule(lines, &evidence);
    if (rule == PARAGRAPHS_BLANK_LINES && !evidence.blank_lines)
      mark_unspaced_paragraphs(lines, &evidence);
  }
  if (rule != PARAGRAPHS_LINES) unwrap_lines(lines, evidence.has_cjk);
  return rule;
}
