// A document as aligned text.
#include "bench/report/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

enum {
  PAGE_COLUMNS = 100,
  GAP_COLUMNS = 2,
  WIDEST_BAR = 24,
  NARROWEST_BAR = 8,
  NARROWEST_TEXT = 16,
  COLUMN_LIMIT = 64,
};

#define BOLD "\033[1m"
#define YELLOW "\033[33m"
#define PLAIN "\033[0m"

typedef struct {
  FILE *stream;
  bool has_colour;
  size_t blanks; // owed to the line, so that none ends in one
} Terminal;

// Returns the columns that the next character takes. What is no printable character counts as one.
static size_t step(const char **cursor, bool *is_printable) {
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate((const utf8proc_uint8_t *)*cursor, -1, &character);
  *cursor += length > 0 ? length : 1;
  *is_printable = length > 0 && utf8proc_category(character) != UTF8PROC_CATEGORY_CC;
  return *is_printable ? (size_t)utf8proc_charwidth(character) : 1;
}

static size_t width_of(const char *text) {
  size_t width = 0;
  for (bool is_printable = false; *text;) width += step(&text, &is_printable);
  return width;
}

static void pay_blanks(Terminal *terminal) {
  fprintf(terminal->stream, "%*s", (int)terminal->blanks, "");
  terminal->blanks = 0;
}

static void end_line(Terminal *terminal) {
  terminal->blanks = 0;
  fputc('\n', terminal->stream);
}

static void set_style(const Terminal *terminal, const char *style) {
  if (terminal->has_colour) fputs(style, terminal->stream);
}

// Prints as much as fits, up to a space if there is one, and moves *text to what is left.
static size_t print_part(Terminal *terminal, const char **text, size_t room) {
  const char *end = *text, *last_space = NULL;
  bool is_printable = false;
  size_t width = 0;
  for (const char *next = end; *end; end = next) {
    if (*end == ' ' && end > *text) last_space = end;
    width += step(&next, &is_printable);
    if (width > room && end > *text) break;
  }
  if (*end && last_space) end = last_space;
  if (end > *text) pay_blanks(terminal);
  for (width = 0; *text < end;) {
    const char *const start = *text;
    width += step(text, &is_printable);
    fwrite(is_printable ? start : "?", 1, is_printable ? (size_t)(*text - start) : 1,
           terminal->stream);
  }
  *text += strspn(*text, " ");
  return width;
}

static void print_paragraph(Terminal *terminal, const char *style, const char *lead,
                            const char *text) {
  set_style(terminal, style);
  fputs(lead, terminal->stream);
  for (size_t indent = strlen(lead); *text; indent = terminal->blanks = GAP_COLUMNS) {
    print_part(terminal, &text, PAGE_COLUMNS - indent);
    if (*text) end_line(terminal);
  }
  set_style(terminal, PLAIN);
  end_line(terminal);
}

static void print_bar(Terminal *terminal, const Cell *cell, size_t width) {
  static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  const size_t start = (size_t)fmin(round(cell->start * (double)width), (double)width - 1);
  size_t length = (size_t)lround((cell->value - cell->start) * (double)width * 8);
  if (!length && cell->value > cell->start) length = 1;
  terminal->blanks += start;
  for (size_t at = start; at < width; at++) {
    const size_t part = length < 8 ? length : 8;
    length -= part;
    if (part) pay_blanks(terminal);
    fputs(eighths[part], terminal->stream);
    terminal->blanks += !part;
  }
}

static size_t longest_word(const char *text) {
  size_t longest = 0, width = 0;
  for (bool is_printable = false; *text;) {
    const bool is_space = *text == ' ';
    const size_t columns = step(&text, &is_printable);
    width = is_space ? 0 : width + columns;
    if (width > longest) longest = width;
  }
  return longest;
}

static size_t larger(size_t left, size_t right) {
  return left > right ? left : right;
}

// Titles fold first when a table is too wide; then bars shrink, and last the texts fold.
static void fit_columns(const Block *table, size_t count, size_t *widths) {
  size_t least[COLUMN_LIMIT], total = 0;
  for (size_t column = 0; column < count; column++) {
    const Column *const head = &table->columns.items[column];
    least[column] = head->kind == COLUMN_BAR ? WIDEST_BAR : longest_word(head->title);
    for (size_t at = column; at < table->cells.count; at += table->columns.count)
      least[column] = larger(least[column], width_of(table->cells.items[at].text));
    widths[column] = larger(least[column], width_of(head->title));
    total += widths[column] + (column ? GAP_COLUMNS : 0);
  }
  for (size_t column = count; column-- > 0 && total > PAGE_COLUMNS;) {
    total -= widths[column] - least[column];
    widths[column] = least[column];
  }
  for (; total > PAGE_COLUMNS; total--) {
    size_t *widest = NULL;
    for (size_t column = 0; column < count; column++) {
      const ColumnKind kind = table->columns.items[column].kind;
      if (kind == COLUMN_BAR && widths[column] > NARROWEST_BAR) {
        widest = &widths[column];
        break;
      }
      if (kind == COLUMN_TEXT && widths[column] > (widest ? *widest : NARROWEST_TEXT))
        widest = &widths[column];
    }
    if (!widest) break;
    --*widest;
  }
}

static size_t part_width(const char *text, size_t room) {
  if (width_of(text) <= room) return width_of(text);
  size_t width = 0, at_space = room;
  for (bool is_printable = false; *text && width <= room; width += step(&text, &is_printable))
    if (*text == ' ') at_space = width;
  return at_space;
}

// `cells` is NULL for the titles. A text that is too wide goes on in the lines below.
static void print_row(Terminal *terminal, const Block *table, const Cell *cells, size_t count,
                      const size_t *widths) {
  const char *rests[COLUMN_LIMIT];
  for (size_t column = 0; column < count; column++)
    rests[column] = cells ? cells[column].text : table->columns.items[column].title;
  for (bool is_first = true, has_more = true; has_more; is_first = false) {
    has_more = false;
    for (size_t column = 0; column < count; column++) {
      const ColumnKind kind = table->columns.items[column].kind;
      size_t room = widths[column];
      if (kind == COLUMN_BAR && cells && is_first && !isnan(cells[column].value)) {
        print_bar(terminal, &cells[column], room);
      } else {
        const size_t padding = kind == COLUMN_NUMBER ? room - part_width(rests[column], room) : 0;
        terminal->blanks += padding;
        room -= padding;
        const size_t used = print_part(terminal, &rests[column], room);
        terminal->blanks += used < room ? room - used : 0;
      }
      terminal->blanks += GAP_COLUMNS;
      has_more |= *rests[column] != '\0';
    }
    end_line(terminal);
  }
}

static void print_table(Terminal *terminal, const Block *table) {
  const size_t count = table->columns.count < COLUMN_LIMIT ? table->columns.count : COLUMN_LIMIT;
  size_t widths[COLUMN_LIMIT];
  fit_columns(table, count, widths);
  if (*table->text) print_paragraph(terminal, BOLD, "", table->text);
  set_style(terminal, BOLD);
  print_row(terminal, table, NULL, count, widths);
  set_style(terminal, PLAIN);
  for (size_t row = 0; row < table_row_count(table); row++)
    print_row(terminal, table, &table->cells.items[row * table->columns.count], count, widths);
}

void document_print(const Document *document, FILE *stream) {
  const char *const no_colour = getenv("NO_COLOR");
  Terminal terminal = {stream, isatty(fileno(stream)) && !(no_colour && *no_colour), 0};
  const Block *previous = NULL;
  for (size_t index = 0; index < document->blocks.count; index++) {
    const Block *const block = &document->blocks.items[index];
    if (block->kind == BLOCK_TABLE && !(block->use & FOR_READING)) continue;
    if (previous && (block->kind == BLOCK_HEADING || block->kind == BLOCK_TABLE ||
                     previous->kind == BLOCK_TABLE))
      end_line(&terminal);
    previous = block;
    switch (block->kind) {
    case BLOCK_HEADING: print_paragraph(&terminal, BOLD, "", block->text); break;
    case BLOCK_NOTE: print_paragraph(&terminal, "", "", block->text); break;
    case BLOCK_WARNING: print_paragraph(&terminal, YELLOW, "Warning: ", block->text); break;
    case BLOCK_TABLE: print_table(&terminal, block); break;
    }
  }
}
