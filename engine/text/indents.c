// Wrapped paragraphs that no blank lines part, and that show by their first line's indent.
#include "engine/text/lines.h"

enum {
  TALLY_LIMIT = 512,
  NARROWEST_BYTES = 20,
  MANY_SPACED = 10, // paragraphs after a blank line, for each that is not: blank lines part them
};

typedef struct {
  uint32_t counts[TALLY_LIMIT];
  uint32_t total;
} Tally;

// What a line inside a paragraph is like.
typedef struct {
  uint32_t length, margin;
} Body;

static void tally_add(Tally *tally, uint32_t value) {
  tally->counts[value < TALLY_LIMIT ? value : TALLY_LIMIT - 1]++;
  tally->total++;
}

static uint32_t tally_median(const Tally *tally) {
  uint32_t value = 0;
  for (uint32_t below = tally->counts[0]; 2 * below < tally->total; below += tally->counts[value])
    value++;
  return value;
}

// Whether wrapping seems to have ended the line in mid-sentence. Speech breaks off with a dash.
static bool is_cut(const Line *line, const Body *body) {
  return line_is_full(line, body->length) && !line_ends_sentence(line) &&
         line_last_character(line) != U'—';
}

// Without any line that is cut, the margin is the smallest indent.
static Body find_body(const Lines *lines) {
  Tally lengths = {0}, margins = {0};
  for (size_t index = 0; index < lines->count; index++)
    if (line_runs_on(lines, index) && !line_ends_sentence(&lines->items[index]))
      tally_add(&lengths, lines->items[index].length);
  Body body = {tally_median(&lengths), UINT32_MAX};
  if (body.length < NARROWEST_BYTES) body.length = UINT32_MAX;
  for (size_t index = 0; index < lines->count; index++) {
    const Line *const line = &lines->items[index];
    if (line_indent(line) < body.margin) body.margin = line_indent(line);
    if (line_runs_on(lines, index) && is_cut(line, &body))
      tally_add(&margins, line_indent(line + 1));
  }
  if (margins.total) body.margin = tally_median(&margins);
  return body;
}

// A first line stands in from the margin or, with a hanging indent, out.
static bool stands_out(const Line *line, const Body *body) {
  return line_indent(line) != body->margin;
}

// Whether it looks like the first of several lines.
static bool leads_body(const Lines *lines, size_t index, const Body *body) {
  const Line *const line = &lines->items[index];
  return line_runs_on(lines, index) && line_is_full(line, body->length) &&
         !stands_out(line + 1, body);
}

// Indents also come of verse, of quotations, and of a space that wrapping moved to the next line.
static bool indents_mark_paragraphs(const Lines *lines, const Body *body) {
  size_t spaced_flush = 0, spaced_indented = 0; // paragraphs after a blank line
  size_t indents = 0, after_end = 0, body_lines = 0, after_full = 0;
  for (size_t index = 0; index < lines->count; index++) {
    const Line *const line = &lines->items[index];
    if (!index || !line_runs_on(lines, index - 1)) {
      if (leads_body(lines, index, body))
        ++*(stands_out(line, body) ? &spaced_indented : &spaced_flush);
    } else if (stands_out(line, body)) {
      indents++;
      after_end += !is_cut(line - 1, body);
    } else {
      body_lines++;
      after_full += is_cut(line - 1, body);
    }
  }
  return 2 * after_end >= indents && 2 * after_full >= body_lines &&
         after_end + spaced_indented >= spaced_flush && MANY_SPACED * after_end > spaced_indented;
}

static bool is_heading(const Line *line, const Body *body) {
  return line->length < body->length / 2 && !line_ends_sentence(line);
}

static bool starts_paragraph(const Lines *lines, size_t index, const Body *body) {
  const Line *const line = &lines->items[index], *const before = line - 1;
  if (!stands_out(line, body))
    return (is_heading(line, body) && !line_is_full(before, body->length) &&
            line_ends_sentence(before)) ||
           (is_heading(before, body) && (index == 1 || before->flags & LINE_FOLLOWS_BLANK));
  if (!is_cut(before, body)) return true;
  // The lines of an indented quotation run on, and one space may be a stray.
  return stands_out(before, body) ? leads_body(lines, index, body)
                                  : line_indent(line) != body->margin + 1;
}

bool mark_indented_paragraphs(Lines *lines) {
  size_t alike = 1;
  while (alike < lines->count && line_indent(&lines->items[alike]) == line_indent(lines->items))
    alike++;
  if (alike == lines->count) return false;
  const Body body = find_body(lines);
  if (!indents_mark_paragraphs(lines, &body)) return false;
  for (size_t index = 1; index < lines->count; index++)
    if (starts_paragraph(lines, index, &body)) lines->items[index].flags |= LINE_FOLLOWS_BLANK;
  return true;
}
