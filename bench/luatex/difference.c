#include "bench/luatex/difference.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_BEFORE = 5, ROWS_AFTER = 3 };

typedef struct {
  const char *name;
  FILE *stream;
  char *row;
  size_t capacity;
  Buffer place; // the last row that said where we are
} Dump;

// The next node's row, or NULL at the end.
static const char *next_row(Dump *dump) {
  while (getline(&dump->row, &dump->capacity, dump->stream) > 0) {
    if (dump->row[0] != '#') return dump->row;
    buffer_clear(&dump->place);
    buffer_append_text(&dump->place, dump->row + strlen("# "));
  }
  return NULL;
}

static void report_side(Dump *dump, const char *row, Buffer *report) {
  buffer_format(report, "\n%s:\n", dump->name);
  if (!row) buffer_append_text(report, "  > no more pages\n");
  for (int count = 0; row && count <= ROWS_AFTER; count++, row = next_row(dump))
    buffer_format(report, "  %c %s", count ? ' ' : '>', row);
}

static void compare(Dump *ours, Dump *theirs, Difference *difference) {
  Buffer recent[ROWS_BEFORE] = {{0}};
  const char *our_row = NULL, *their_row = NULL;
  size_t rows = 0;
  for (;; rows++) {
    our_row = next_row(ours);
    their_row = next_row(theirs);
    if (!our_row || !their_row || strcmp(our_row, their_row) != 0) break;
    difference->pages += strcmp(our_row, "end of page\n") == 0;
    buffer_clear(&recent[rows % ROWS_BEFORE]);
    buffer_append_text(&recent[rows % ROWS_BEFORE], our_row);
  }
  difference->nodes = rows - difference->pages;
  difference->differs = our_row || their_row;
  if (difference->differs) {
    Buffer *const report = &difference->report;
    const Dump *const sides[] = {ours, theirs};
    for (size_t side = 0; side < 2; side++)
      if (sides[side]->place.length)
        buffer_format(report, "%-7s  %s", sides[side]->name, sides[side]->place.bytes);
    if (rows) buffer_append_text(report, "\nboth:\n");
    for (size_t row = rows > ROWS_BEFORE ? rows - ROWS_BEFORE : 0; row < rows; row++)
      buffer_format(report, "    %s", buffer_text(&recent[row % ROWS_BEFORE]));
    report_side(ours, our_row, report);
    report_side(theirs, their_row, report);
  }
  for (size_t row = 0; row < ROWS_BEFORE; row++) buffer_free(&recent[row]);
}

static bool open_dump(Dump *dump, const char *path, Error *error) {
  dump->stream = fopen(path, "r");
  return dump->stream ||
         error_set(error, "cannot read the pages of %s: %s", dump->name, strerror(errno));
}

static void close_dump(Dump *dump) {
  if (dump->stream) fclose(dump->stream);
  free(dump->row);
  buffer_free(&dump->place);
}

bool difference_find(const char *our_path, const char *luatex_path, Difference *difference,
                     Error *error) {
  *difference = (Difference){0};
  Dump ours = {.name = "tsbench"}, theirs = {.name = "LuaTeX"};
  bool compared = open_dump(&ours, our_path, error) && open_dump(&theirs, luatex_path, error);
  if (compared) {
    compare(&ours, &theirs, difference);
    if (ferror(ours.stream) || ferror(theirs.stream))
      compared = error_set(error, "cannot read the pages: %s", strerror(errno));
  }
  close_dump(&ours);
  close_dump(&theirs);
  return compared;
}
