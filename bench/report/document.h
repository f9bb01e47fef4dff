// A report as headings, notes and tables: what the terminal, CSV, Markdown and HTML all show.
// Every string is plain text, to be escaped by whoever writes it. A zeroed document is empty.
// Running out of memory sets `failed`, which stays set.
#pragma once

#include "base/array.h"
#include "base/buffer.h"

#include <stdio.h>

typedef enum { BLOCK_HEADING, BLOCK_NOTE, BLOCK_WARNING, BLOCK_LINES, BLOCK_TABLE } BlockKind;
typedef enum { COLUMN_TEXT, COLUMN_NUMBER, COLUMN_BAR } ColumnKind;

// Where a table appears. The CSV tables of one document have the same columns.
typedef enum { FOR_READING = 1, FOR_CSV = 2, FOR_BOTH = FOR_READING | FOR_CSV } TableUse;

typedef struct {
  char *title;
  ColumnKind kind;
} Column;

typedef struct {
  char *text;   // as a reader sees it; empty for a bar
  double value; // unrounded; NAN for text and for a figure that was not measured
  double start; // a bar runs from `start` to `value`, on a scale of 0 to 1
} TableCell;

typedef struct {
  BlockKind kind;
  char *text; // of a table, its title, which may be empty
  TableUse use;
  ARRAY(Column) columns;
  ARRAY(TableCell) cells; // row after row
  ARRAY(size_t) samples;  // the rows, if any, that stand for a long table in a terminal
} Block;

typedef struct {
  ARRAY(Block) blocks;
  bool omits_csv; // no CSV is wanted, so a large table for it alone can be left out
  bool failed;
} Document;

void document_heading(Document *document, const char *format, ...) PRINTF_LIKE(2);
void document_note(Document *document, const char *format, ...) PRINTF_LIKE(2);
void document_warning(Document *document, const char *format, ...) PRINTF_LIKE(2);
// Lines that are shown as they are, never folded, such as a finding.
void document_lines(Document *document, const char *text);

// Starts a table. Its columns follow, then its cells row by row.
void document_table(Document *document, TableUse use, const char *format, ...) PRINTF_LIKE(3);
void table_column(Document *document, ColumnKind kind, const char *format, ...) PRINTF_LIKE(3);
// Makes the row that comes next a sample.
void table_sample_row(Document *document);
void table_text(Document *document, const char *format, ...) PRINTF_LIKE(2);
// With thousands separated; NAN shows as a dash.
void table_number(Document *document, double value, int decimals);
// A number with a text of its own, such as "+3.1%"; NAN shows as a dash.
void table_figure(Document *document, double value, const char *format, ...) PRINTF_LIKE(3);
void table_bar(Document *document, double start, double end);

static inline size_t table_row_count(const Block *table) {
  return table->columns.count ? table->cells.count / table->columns.count : 0;
}

void document_free(Document *document);

// Prints in 100 columns. A terminal gets only the samples of a long table; a file or a pipe gets
// all.
void document_print(const Document *document, FILE *stream);

// Short texts for use as a printf argument: `format_count(1234, 0).text` is "1,234".
typedef struct {
  char text[48];
} Figure;
Figure format_count(double value, int decimals);
Figure format_duration(double ns); // three digits and a unit
Figure format_bytes(double bytes);
Figure format_plural(double count, const char *noun); // "1 page", "1,200 pages"
