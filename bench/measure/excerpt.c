#include "bench/measure/excerpt.h"

#include "base/utf8.h"

void excerpt_text(const Arguments *arguments, size_t characters, Job *job) {
  if (arguments->shared[OPTION_ROUNDS].given || arguments->shared[OPTION_BUDGET].given) return;
  Text *const text = &job->text;
  const size_t whole = text->paragraph_count;
  size_t kept = 0;
  for (size_t seen = 0; kept < whole && seen < characters; kept++) {
    const Paragraph *const paragraph = &text->paragraphs[kept];
    for (const char *at = paragraph->bytes; at < paragraph->bytes + paragraph->length; seen++)
      utf8_next(&at);
  }
  text->paragraph_count = kept;
  job->whole_paragraphs = kept < whole ? whole : 0;
}

void present_excerpt(const json_t *text, Document *document) {
  const double whole = json_figure_at(text, "whole_paragraphs");
  if (whole > 0)
    document_note(document,
                  "That is only the start of its %s. With --budget or --rounds, all are measured.",
                  format_plural(whole, "paragraph").text);
}
