// TeX's way of reading: --input tokens. A line is copied from a stream a byte at a time, and then
// each of its characters becomes a token by its category.
#pragma once

#include "engine/mechanisms/options.h"
#include "nodes/pool.h"

typedef enum {
  SCANNED_END, // of the line
  SCANNED_LETTER,
  SCANNED_SPACE,
  SCANNED_OTHER, // a character that needs more than a font's pairs
  SCANNED_CATEGORIES
} ScannedCategory;

typedef struct {
  ScannedCategory category;
  uint32_t character;
  const char *start, *end; // in the line
} ScannedToken;

typedef struct Scanner Scanner;

// NULL when memory runs out. Later failures leave through the pool.
Scanner *scanner_new(const Pool *pool, CodeLookup lookup);
void scanner_free(Scanner *scanner);

void scanner_read_line(Scanner *scanner, const char *text, const char *end);
// The result is good until the next call.
const ScannedToken *scanner_next(Scanner *scanner);
