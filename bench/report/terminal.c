// A document as aligned text.
#include "bench/report/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

enum {
  PAGE_COLUMNS = 100,
  GAP_COLUMNS = 2,
  WIDEST_BAR = 24,
  NARROWEST_BAR = 8,
  NARROWEST_TEXT = 16,
  COLUMN_LIMIT = 64,
  NAMING_COLUMNS = 2, // repeated when a table goes on below
  ROWS_UNDER_TITLES = 60,
};

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define YELLOW "\033[33m"
#define PLAIN "\033[0m"

typedef struct {
  FILE *stream;
  bool is_screen, has_colour;
  size_t prose_columns;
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
    print_part(terminal, &text, terminal->prose_columns - indent);
    if (*text) end_line(terminal);
  }
  set_style(terminal, PLAIN);
  end_line(terminal);
}

static void print_lines(Terminal *terminal, const char *text) {
  while (*text) {
    const char *const start = text;
    bool is_printable = false;
    step(&text, &is_printable);
    if (is_printable)
      fwrite(start, 1, (size_t)(text - start), terminal->stream);
    else if (*start != '\n')
      fputc('?', terminal->stream);
    if (*start == '\n' || !*text) end_line(terminal);
  }
}

static void print_bar(Terminal *terminal, const TableCell *cell, size_t width) {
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

// Which of a table's columns are printed together, and how wide.
typedef struct {
  size_t columns[COLUMN_LIMIT], widths[COLUMN_LIMIT], count, gap;
} Fit;

static size_t total_width(const Fit *fit) {
  size_t total = 0;
  for (size_t at = 0; at < fit->count; at++) total += fit->widths[at] + (at ? fit->gap : 0);
  return total;
}

// The least that holds the cells unfolded, under a folded title.
static size_t cells_width(const Block *table, size_t column) {
  const Column *const head = &table->columns.items[column];
  size_t width = head->kind == COLUMN_BAR ? WIDEST_BAR : longest_word(head->title);
  for (size_t at = column; at < table->cells.count; at += table->columns.count)
    width = larger(width, width_of(table->cells.items[at].text));
  return width;
}

static void shrink_columns(const Block *table, Fit *fit, ColumnKind kind, size_t narrowest) {
  while (total_width(fit) > PAGE_COLUMNS) {
    size_t *widest = NULL;
    for (size_t at = 0; at < fit->count; at++)
      if (table->columns.items[fit->columns[at]].kind == kind &&
          fit->widths[at] > (widest ? *widest : narrowest))
        widest = &fit->widths[at];
    if (!widest) return;
    --*widest;
  }
}

// Takes the naming columns and as many from `first` on as fit. When a table is too wide its bars
// shrink, then its titles fold, its texts fold, and its gaps close.
static Fit fit_columns(const Block *table, size_t first) {
  Fit fit = {.gap = GAP_COLUMNS};
  size_t least[COLUMN_LIMIT] = {0};
  for (size_t column = 0; column < table->columns.count && fit.count < COLUMN_LIMIT; column++) {
    if (column >= NAMING_COLUMNS && column < first) continue;
    least[fit.count] = cells_width(table, column);
    fit.widths[fit.count] = larger(least[fit.count], width_of(table->columns.items[column].title));
    fit.columns[fit.count++] = column;
  }
  shrink_columns(table, &fit, COLUMN_BAR, NARROWEST_BAR);
  if (total_width(&fit) > PAGE_COLUMNS)
    for (size_t at = 0; at < fit.count; at++)
      if (least[at] < fit.widths[at]) fit.widths[at] = least[at];
  shrink_columns(table, &fit, COLUMN_TEXT, NARROWEST_TEXT);
  if (total_width(&fit) > PAGE_COLUMNS) fit.gap = 1;
  while (total_width(&fit) > PAGE_COLUMNS && fit.count > NAMING_COLUMNS + 1) fit.count--;
  return fit;
}

static size_t part_width(const char *text, size_t room) {
  if (width_of(text) <= room) return width_of(text);
  size_t width = 0, at_space = room;
  for (bool is_printable = false; *text && width <= room; width += step(&text, &is_printable))
    if (*text == ' ') at_space = width;
  return at_space;
}

// `cells` is NULL for the titles. A text that is too wide goes on in the lines below.
static void print_row(Terminal *terminal, const Block *table, const TableCell *cells,
                      const Fit *fit) {
  const char *rests[COLUMN_LIMIT];
  for (size_t at = 0; at < fit->count; at++)
    rests[at] = cells ? cells[fit->columns[at]].text : table->columns.items[fit->columns[at]].title;
  for (bool is_first = true, has_more = true; has_more; is_first = false) {
    has_more = false;
    for (size_t at = 0; at < fit->count; at++) {
      const size_t column = fit->columns[at];
      const ColumnKind kind = table->columns.items[column].kind;
      size_t room = fit->widths[at];
      if (kind == COLUMN_BAR && cells && is_first && !isnan(cells[column].value)) {
        print_bar(terminal, &cells[column], room);
      } else {
        const size_t padding = kind == COLUMN_NUMBER ? room - part_width(rests[at], room) : 0;
        terminal->blanks += padding;
        room -= padding;
        const size_t used = print_part(terminal, &rests[at], room);
        terminal->blanks += used < room ? room - used : 0;
      }
      terminal->blanks += fit->gap;
      has_more |= *rests[at] != '\0';
    }
    end_line(terminal);
  }
}

static void print_table(Terminal *terminal, const Block *table) {
  if (*table->text) print_paragraph(terminal, BOLD, "", table->text);
  const size_t all_rows = table_row_count(table);
  const bool is_abridged = terminal->is_screen && table->samples.count &&
                           table->samples.count < all_rows && all_rows > ROWS_UNDER_TITLES;
  const size_t rows = is_abridged ? table->samples.count : all_rows;
  for (size_t first = 0; first < table->columns.count;) {
    const Fit fit = fit_columns(table, first);
    for (size_t row = 0; row < rows; row++) {
      if (row % ROWS_UNDER_TITLES == 0) {
        if (row || first) end_line(terminal);
        set_style(terminal, DIM);
        print_row(terminal, table, NULL, &fit);
        set_style(terminal, PLAIN);
      }
      const size_t shown = is_abridged ? table->samples.items[row] : row;
      print_row(terminal, table, &table->cells.items[shown * table->columns.count], &fit);
    }
    first = fit.columns[fit.count - 1] + 1;
  }
  if (is_abridged)
    fprintf(terminal->stream,
            "%zu of %s rows. A pipe (| less), a file and the exports get them all.\n", rows,
            format_count((double)all_rows, 0).text);
}

// A screen that is narrower than the page would break the lines of a note inside words.
static size_t prose_columns(FILE *stream) {
  enum { FEWEST_COLUMNS = 40 };
  struct winsize size = {0};
  const bool is_narrow = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 &&
                         size.ws_col >= FEWEST_COLUMNS && size.ws_col < PAGE_COLUMNS;
  return is_narrow ? size.ws_col : PAGE_COLUMNS;
}

void document_print(const Document *document, FILE *stream) {
  const char *const no_colour = getenv("NO_COLOR");
  const bool is_screen = isatty(fileno(stream));
  Terminal terminal = {stream, is_screen, is_screen && !(no_colour && *no_colour),
                       prose_columns(stream), 0};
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
    case BLOCK_LINES: print_lines(&terminal, block->text); break;
    case BLOCK_TABLE: print_table(&terminal, block); break;
    }
  }
}
