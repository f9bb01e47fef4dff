#include "bench/report/listing.h"

#include "bench/report/result.h"

enum { EXCERPT_BYTES = 26 };

static void present_excerpt(const char *text, Document *document) {
  int length = 0;
  while (text[length] && (length < EXCERPT_BYTES || (text[length] & 0xC0) == 0x80)) length++;
  table_text(document, "%.*s%s", length, text, text[length] ? "…" : "");
}

static void present_cell(const json_t *entry, const ListingColumn *column, double whole_ns,
                         Document *document) {
  const double value = json_figure_at(entry, column->key);
  const double percent = 100 * value / whole_ns;
  switch (column->showing) {
  case SHOW_TEXT: table_text(document, "%s", json_text_at(entry, column->key)); break;
  case SHOW_EXCERPT: present_excerpt(json_text_at(entry, column->key), document); break;
  case SHOW_TIME:
    table_figure(document, value, "%s", value == 0 ? "0" : format_duration(value).text);
    break;
  case SHOW_SHARE: table_figure(document, percent, "%.1f%%", percent); break;
  case SHOW_BAR:
    table_bar(document, 0, value >= 0 && value <= whole_ns ? value / whole_ns : 0);
    break;
  case SHOW_COUNT: table_number(document, value, 0); break;
  case SHOW_BYTES: table_figure(document, value, "%s", format_bytes(value).text); break;
  }
}

static ColumnKind kind_of(Showing showing) {
  if (showing == SHOW_BAR) return COLUMN_BAR;
  return showing == SHOW_TEXT || showing == SHOW_EXCERPT ? COLUMN_TEXT : COLUMN_NUMBER;
}

void present_listing(const Listing *listing, const json_t *entries, size_t top, double whole_ns,
                     Document *document) {
  const size_t count = json_array_size(entries), shown = top < count ? top : count;
  if (!shown) return;
  if (shown < count && *listing->title)
    document_table(document, FOR_READING, "%s (the first %zu of %zu)", listing->title, shown,
                   count);
  else
    document_table(document, FOR_READING, "%s", listing->title);
  for (const ListingColumn *column = listing->columns; column->title; column++)
    table_column(document, kind_of(column->showing), "%s", column->title);
  for (size_t row = 0; row < shown; row++)
    for (const ListingColumn *column = listing->columns; column->title; column++)
      present_cell(json_array_get(entries, row), column, whole_ns, document);
}
