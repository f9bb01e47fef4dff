#include "bench/report/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT "-"

// Sets `text` to the caller's printf arguments, formatted.
#define FORMAT_ARGUMENTS(text, format)                                                             \
  char *text = NULL;                                                                               \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  if (vasprintf(&(text), format, arguments) < 0) (text) = NULL;                                    \
  va_end(arguments)

static void lose(Document *document, char *text) {
  document->failed = true;
  free(text);
}

static void add_block(Document *document, Block block) {
  if (!block.text || !ARRAY_PUSH(&document->blocks, block)) lose(document, block.text);
}

static Block *open_table(Document *document) {
  return document->failed ? NULL : &document->blocks.items[document->blocks.count - 1];
}

static void add_cell(Document *document, TableCell cell) {
  Block *const table = open_table(document);
  if (!table || !cell.text || !ARRAY_PUSH(&table->cells, cell)) lose(document, cell.text);
}

void document_heading(Document *document, const char *format, ...) {
  FORMAT_ARGUMENTS(text, format);
  add_block(document, (Block){.kind = BLOCK_HEADING, .text = text});
}

void document_note(Document *document, const char *format, ...) {
  FORMAT_ARGUMENTS(text, format);
  add_block(document, (Block){.kind = BLOCK_NOTE, .text = text});
}

void document_warning(Document *document, const char *format, ...) {
  FORMAT_ARGUMENTS(text, format);
  add_block(document, (Block){.kind = BLOCK_WARNING, .text = text});
}

void document_lines(Document *document, const char *text) {
  add_block(document, (Block){.kind = BLOCK_LINES, .text = strdup(text)});
}

void document_table(Document *document, TableUse use, const char *format, ...) {
  FORMAT_ARGUMENTS(text, format);
  add_block(document, (Block){.kind = BLOCK_TABLE, .text = text, .use = use});
}

void table_column(Document *document, ColumnKind kind, const char *format, ...) {
  FORMAT_ARGUMENTS(title, format);
  Block *const table = open_table(document);
  if (!table || !title || !ARRAY_PUSH(&table->columns, (Column){title, kind}))
    lose(document, title);
}

void table_sample_row(Document *document) {
  Block *const table = open_table(document);
  if (table && !ARRAY_PUSH(&table->samples, table_row_count(table))) document->failed = true;
}

void table_text(Document *document, const char *format, ...) {
  FORMAT_ARGUMENTS(text, format);
  add_cell(document, (TableCell){.text = text, .value = NAN});
}

void table_figure(Document *document, double value, const char *format, ...) {
  if (!isfinite(value)) {
    add_cell(document, (TableCell){.text = strdup(ABSENT), .value = NAN});
    return;
  }
  FORMAT_ARGUMENTS(text, format);
  add_cell(document, (TableCell){.text = text, .value = value});
}

void table_number(Document *document, double value, int decimals) {
  table_figure(document, value, "%s", format_count(value, decimals).text);
}

static double within_scale(double position) {
  return isnan(position) ? 0 : fmin(fmax(position, 0), 1);
}

void table_bar(Document *document, double start, double end) {
  start = within_scale(start);
  end = within_scale(end);
  add_cell(document, (TableCell){strdup(""), fmax(start, end), fmin(start, end)});
}

void document_free(Document *document) {
  for (size_t index = 0; index < document->blocks.count; index++) {
    Block *const block = &document->blocks.items[index];
    for (size_t column = 0; column < block->columns.count; column++)
      free(block->columns.items[column].title);
    for (size_t cell = 0; cell < block->cells.count; cell++) free(block->cells.items[cell].text);
    free(block->columns.items);
    free(block->cells.items);
    free(block->samples.items);
    free(block->text);
  }
  free(document->blocks.items);
  *document = (Document){0};
}

Figure format_count(double value, int decimals) {
  if (!isfinite(value)) return (Figure){ABSENT};
  char digits[32];
  snprintf(digits, sizeof digits, fabs(value) < 1e18 ? "%.*f" : "%.*e", decimals, fabs(value));
  Figure figure = {{0}};
  char *at = figure.text;
  if (value < 0 && strpbrk(digits, "123456789")) *at++ = '-';
  const size_t whole = strspn(digits, "0123456789");
  for (size_t index = 0; digits[index]; index++) {
    if (index && index < whole && (whole - index) % 3 == 0) *at++ = ',';
    *at++ = digits[index];
  }
  return figure;
}

static Figure format_with_unit(double value, const char *const units[4]) {
  if (!isfinite(value)) return (Figure){ABSENT};
  size_t unit = 0;
  for (; unit < 3 && fabs(value) >= 999.5; unit++) value /= 1000;
  const int decimals = fabs(value) >= 99.95 || (!unit && value == round(value)) ? 0
                       : fabs(value) >= 9.995                                   ? 1
                                                                                : 2;
  Figure figure;
  snprintf(figure.text, sizeof figure.text, "%.40s %s", format_count(value, decimals).text,
           units[unit]);
  return figure;
}

Figure format_duration(double ns) {
  return format_with_unit(ns, (const char *const[]){"ns", "µs", "ms", "s"});
}

Figure format_bytes(double bytes) {
  return format_with_unit(bytes, (const char *const[]){"B", "kB", "MB", "GB"});
}

Figure format_plural(double count, const char *noun) {
  Figure figure;
  snprintf(figure.text, sizeof figure.text, "%.26s %.19s%s", format_count(count, 0).text, noun,
           count == 1 ? "" : "s");
  return figure;
}
