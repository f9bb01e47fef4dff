#include "engine/text/lines.h"

#include <uchar.h>

enum {
  NARROWEST_WRAP_BYTES = 30,
  WIDEST_WRAP_BYTES = 400,
  LONG_SENTENCE_BYTES = 160, // lines that average more are paragraphs, not one sentence each
  MANY_SENTENCES = 10,       // so are those with more than this many to each blank line
};

// What a file's line ends say about its paragraphs. A line runs on if text follows it directly.
typedef struct {
  size_t blank_lines, lone_lines, run_ons, run_on_bytes;
  size_t sentence_ends, short_ends, full_lines; // among the lines that run on
  uint32_t longest_bytes;
  bool has_cjk;
} Evidence;

bool line_ends_sentence(const Line *line) {
  static const char32_t stops[] = U".!?:\"')]…’”“»«。．！？：」』）؟۔।॥։།༎።፧។៕။";
  const uint32_t last = line_last_character(line);
  if (last - 'a' <= 'z' - 'a') return false;
  for (const char32_t *stop = stops; *stop; stop++)
    if (*stop == last) return true;
  return false;
}

// Speech that breaks off ends in a dash.
static bool ends_early(const Line *line, const Evidence *evidence) {
  return !line_is_full(line, evidence->longest_bytes) &&
         (line_ends_sentence(line) ||
          (line->length < evidence->longest_bytes / 2 && line_last_character(line) == U'—'));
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
      evidence.lone_lines += line == lines->items || line->flags & LINE_FOLLOWS_BLANK;
      continue;
    }
    evidence.run_ons++;
    evidence.run_on_bytes += line->length;
    const bool is_full = line_is_full(line, evidence.longest_bytes);
    if (line_ends_sentence(line)) {
      evidence.sentence_ends++;
      evidence.short_ends += !is_full;
    } else {
      evidence.full_lines += is_full;
    }
  }
  return evidence;
}

// Dialogue has few full lines, but those of its lines that stop in mid-sentence are all full.
static bool is_wrapped(const Evidence *evidence) {
  const size_t full = evidence->full_lines, run_ons = evidence->run_ons;
  return run_ons > 1 && evidence->longest_bytes >= NARROWEST_WRAP_BYTES &&
         (2 * full > run_ons ||
          (full > 2 && 5 * full > run_ons && 4 * full > 3 * (run_ons - evidence->sentence_ends)));
}

// Wrapped paragraphs show by their short last lines. Blank lines may set off only the headings.
static bool short_lines_mark_paragraphs(const Lines *lines, const Evidence *evidence) {
  if (!is_wrapped(evidence)) return false;
  if (!evidence->blank_lines) return line_ends_sentence(&lines->items[lines->count - 1]);
  return evidence->short_ends >= evidence->blank_lines &&
         2 * evidence->lone_lines >= evidence->blank_lines;
}

static void mark_short_lines(Lines *lines, const Evidence *evidence) {
  for (Line *line = lines->items; line + 1 < lines->items + lines->count; line++) {
    const bool is_title = line->length < evidence->longest_bytes / 2 &&
                          (line == lines->items || line->flags & LINE_FOLLOWS_BLANK);
    if (is_title || ends_early(line, evidence)) line[1].flags |= LINE_FOLLOWS_BLANK;
  }
}

static bool lines_are_paragraphs(const Evidence *evidence) {
  const size_t run_ons = evidence->run_ons;
  if (!evidence->blank_lines) return true;
  // Here too, blank lines may part only the chapters. Some scripts have no full stop.
  return run_ons > evidence->blank_lines &&
         (evidence->run_on_bytes > WIDEST_WRAP_BYTES * run_ons ||
          (2 * evidence->sentence_ends > run_ons &&
           (evidence->has_cjk || run_ons > MANY_SENTENCES * evidence->blank_lines ||
            evidence->run_on_bytes > LONG_SENTENCE_BYTES * run_ons)));
}

// Marks the starts of paragraphs that follow no blank line.
static ParagraphRule choose_rule(Lines *lines, const Evidence *evidence) {
  if (!evidence->run_ons) return evidence->blank_lines ? PARAGRAPHS_BLANK_LINES : PARAGRAPHS_LINES;
  if (mark_indented_paragraphs(lines)) return PARAGRAPHS_BLANK_LINES;
  if (!short_lines_mark_paragraphs(lines, evidence))
    return lines_are_paragraphs(evidence) ? PARAGRAPHS_LINES : PARAGRAPHS_BLANK_LINES;
  mark_short_lines(lines, evidence);
  return PARAGRAPHS_BLANK_LINES;
}

ParagraphRule join_lines(Lines *lines, ParagraphRule rule) {
  const Evidence evidence = gather_evidence(lines);
  if (rule == PARAGRAPHS_AUTO) rule = choose_rule(lines, &evidence);
  if (rule != PARAGRAPHS_LINES) unwrap_lines(lines, evidence.has_cjk);
  return rule;
}
