#include "bench/export/export.h"

#include <ctype.h>
#include <string.h>

static void write_text(const char *text, FILE *stream) {
  for (; *text; text++) {
    if (strchr("\\`*_[]<>&|~#$", *text)) fputc('\\', stream);
    fputc(iscntrl((unsigned char)*text) ? ' ' : *text, stream);
  }
}

static void write_paragraph(const char *opening, const char *text, FILE *stream) {
  if (!*text) return;
  fputs(opening, stream);
  // At the start of a line, spaces would open a code block, and "-", "+" or "1." a list.
  text += strspn(text, " \t\r\n");
  const size_t digits = strspn(text, "0123456789");
  fwrite(text, 1, digits, stream);
  if (strspn(text + digits, digits ? ".)" : "-+")) fputc('\\', stream);
  write_text(text + digits, stream);
  fputs("\n\n", stream);
}

// An indented code block, which no text can close.
static void write_lines(const char *text, FILE *stream) {
  for (; *text; text += *text == '\n') {
    fputs("    ", stream);
    for (; *text && *text != '\n'; text++)
      fputc(iscntrl((unsigned char)*text) ? ' ' : *text, stream);
    fputc('\n', stream);
  }
  fputc('\n', stream);
}

// With no cells, the row of titles.
static void write_row(const Block *table, const TableCell *cells, FILE *stream) {
  for (size_t index = 0; index < table->columns.count; index++) {
    if (table->columns.items[index].kind == COLUMN_BAR) continue;
    fputs("| ", stream);
    write_text(cells ? cells[index].text : table->columns.items[index].title, stream);
    fputc(' ', stream);
  }
  fputs("|\n", stream);
}

static void write_table(const Block *table, FILE *stream) {
  static const char *const alignments[] = {
      [COLUMN_TEXT] = "|---", [COLUMN_NUMBER] = "|--:", [COLUMN_BAR] = ""};
  write_paragraph("### ", table->text, stream);
  write_row(table, NULL, stream);
  for (size_t index = 0; index < table->columns.count; index++)
    fputs(alignments[table->columns.items[index].kind], stream);
  fputs("|\n", stream);
  for (size_t row = 0; row < table_row_count(table); row++)
    write_row(table, &table->cells.items[row * table->columns.count], stream);
  fputc('\n', stream);
}

void export_markdown(const Document *document, FILE *stream) {
  static const char *const openings[] = {
      [BLOCK_HEADING] = "## ", [BLOCK_NOTE] = "", [BLOCK_WARNING] = "**Warning:** "};
  for (size_t index = 0; index < document->blocks.count; index++) {
    const Block *const block = &document->blocks.items[index];
    if (block->kind == BLOCK_LINES)
      write_lines(block->text, stream);
    else if (block->kind != BLOCK_TABLE)
      write_paragraph(openings[block->kind], block->text, stream);
    else if (block->use & FOR_READING)
      write_table(block, stream);
  }
}
