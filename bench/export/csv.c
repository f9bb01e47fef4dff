#include "bench/export/export.h"

#include <math.h>
#include <string.h>

static void write_text(const char *text, FILE *stream) {
  // A spreadsheet runs a cell that starts like a formula, quoted or not.
  const bool is_formula = strspn(text + strspn(text, " "), "=+-@\t\r\n") > 0;
  const bool is_quoted = is_formula || strpbrk(text, "\",;\t\r\n");
  if (is_quoted) fputc('"', stream);
  if (is_formula) fputc('\'', stream);
  for (; *text; text++) {
    if (*text == '"') fputc('"', stream);
    fputc(*text, stream);
  }
  if (is_quoted) fputc('"', stream);
}

// With no cells, the row of titles.
static void write_row(const Block *table, const TableCell *cells, FILE *stream) {
  const char *separator = "";
  for (size_t index = 0; index < table->columns.count; index++) {
    const Column *const column = &table->columns.items[index];
    if (column->kind == COLUMN_BAR) continue;
    fputs(separator, stream);
    separator = ",";
    if (!cells)
      write_text(column->title, stream);
    else if (column->kind == COLUMN_TEXT)
      write_text(cells[index].text, stream);
    else if (isfinite(cells[index].value))
      fprintf(stream, "%.15g", cells[index].value);
  }
  fputc('\n', stream);
}

void export_csv(const Document *document, FILE *stream) {
  bool has_titles = false;
  for (size_t index = 0; index < document->blocks.count; index++) {
    const Block *const table = &document->blocks.items[index];
    if (table->kind != BLOCK_TABLE || !(table->use & FOR_CSV)) continue;
    if (!has_titles) write_row(table, NULL, stream);
    has_titles = true;
    for (size_t row = 0; row < table_row_count(table); row++)
      write_row(table, &table->cells.items[row * table->columns.count], stream);
  }
}
