#include "bench/measure/remarks/remarks.h"

#include <math.h>

enum { MOST_BARS = 64, BAR_LEVELS = 8, FEWEST_PAGES_FOR_BARS = 3 };

static size_t pages_in_bar(size_t pages) {
  return (pages + MOST_BARS - 1) / MOST_BARS;
}

// Bars start at 0. A typical page is at least half way up, so one dear page cannot flatten the
// rest.
static void add_bars(const PageSeries *series, PageFigure figure, size_t step, Document *document) {
  const size_t count = series_covered(series, figure);
  const double typical = series_typical(series, figure);
  double greatest = NAN;
  for (size_t page = 0; page < count; page++)
    greatest = fmax(greatest, series->figures[figure][page]);
  const double top = fmin(fmax(greatest, typical * BAR_LEVELS / (BAR_LEVELS - 1)), 2 * typical);
  Buffer bars = {0};
  for (size_t first = 0; first < count; first += step) {
    double value = 0;
    for (size_t page = first; page < first + step && page < count; page++)
      value = fmax(value, series->figures[figure][page]);
    const double level = fmin(fmax(round(value / top * BAR_LEVELS), 1), BAR_LEVELS);
    buffer_append_character(&bars, U'▁' + (uint32_t)level - 1);
  }
  table_text(document, "%s", buffer_text(&bars));
  const double values[] = {typical, greatest};
  for (size_t index = 0; index < COUNT_OF(values); index++)
    table_figure(
        document, values[index], "%s",
        (figure == FIGURE_NS ? format_duration(values[index]) : format_count(values[index], 0))
            .text);
  document->failed |= bars.failed;
  buffer_free(&bars);
}

static void present_bars(const RunGroup *group, const PageSeries *series, PageFigure figure,
                         const char *title, Document *document) {
  size_t pages = 0;
  for (size_t run = 0; run < group->count; run++)
    if (series_covered(&series[run], figure) > pages) pages = series_covered(&series[run], figure);
  if (pages < FEWEST_PAGES_FOR_BARS) return;
  const size_t step = pages_in_bar(pages);
  document_table(document, FOR_READING, "%s", title);
  table_column(document, COLUMN_TEXT, "%s", "");
  const Figure last = format_count((double)pages, 0);
  if (step > 1)
    table_column(document, COLUMN_TEXT, "pages 1–%s, the highest of every %zu", last.text, step);
  else
    table_column(document, COLUMN_TEXT, "pages 1–%s", last.text);
  table_column(document, COLUMN_NUMBER, "typical");
  table_column(document, COLUMN_NUMBER, "highest");
  for (size_t run = 0; run < group->count; run++) {
    if (!series_covered(&series[run], figure)) continue;
    table_text(document, "%s", run_letter(run).text);
    add_bars(&series[run], figure, step, document);
  }
}

void present_remarks(const RunGroup *group, const PageSeries *series, Document *document) {
  if (!series && group->count < 2) return;
  if (series) {
    present_bars(group, series, FIGURE_NS, "Time at a glance", document);
    present_bars(group, series, FIGURE_L1_MISSES,
                 group_is_simulated(group) ? "L1 misses at a glance (simulated)"
                                           : "L1 misses at a glance",
                 document);
  }
  document_heading(document, "What stands out");
  const size_t blocks = document->blocks.count;
  remark_on_differences(group, document);
  if (series) {
    remark_on_dear_pages(group, series, document);
    remark_on_trends(group, series, document);
  }
  if (document->blocks.count == blocks)
    document_note(document, "Nothing that can be told from noise.");
}
