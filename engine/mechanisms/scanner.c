#include "engine/mechanisms/scanner.h"

#include "base/sparse.h"
#include "base/utf8.h"
#include "engine/fonts/font.h"

#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>

struct Scanner {
  const Pool *pool;
  FILE *stream;
  const char *unread, *text_end; // what the stream has still to give
  ARRAY(char) line;
  ScannedToken token;
  // Categories are filled in on first use.
  uint8_t *flat_categories; // NULL for --code-lookup sparse
  SparseArray categories;
};

static ssize_t give_text(void *context, char *bytes, size_t wanted) {
  Scanner *const scanner = context;
  const size_t left = (size_t)(scanner->text_end - scanner->unread);
  const size_t count = left < wanted ? left : wanted;
  memcpy(bytes, scanner->unread, count);
  scanner->unread += count;
  return (ssize_t)count;
}

Scanner *scanner_new(const Pool *pool, CodeLookup lookup) {
  Scanner *const scanner = calloc(1, sizeof *scanner);
  if (!scanner) return NULL;
  scanner->pool = pool;
  scanner->stream = fopencookie(scanner, "r", (cookie_io_functions_t){.read = give_text});
  // The file of an engine with one thread takes no lock either.
  if (scanner->stream) __fsetlocking(scanner->stream, FSETLOCKING_BYCALLER);
  if (lookup == CODES_FLAT) scanner->flat_categories = calloc(CHARACTER_LIMIT, 1);
  if (scanner->stream && (lookup != CODES_FLAT || scanner->flat_categories)) return scanner;
  scanner_free(scanner);
  return NULL;
}

void scanner_free(Scanner *scanner) {
  if (!scanner) return;
  if (scanner->stream) (void)fclose(scanner->stream);
  free(scanner->line.items);
  free(scanner->flat_categories);
  sparse_free(&scanner->categories);
  free(scanner);
}

void scanner_read_line(Scanner *scanner, const char *text, const char *end) {
  if (!ARRAY_RESERVE(&scanner->line, (size_t)(end - text) + 1)) pool_out_of_memory(scanner->pool);
  scanner->unread = text;
  scanner->text_end = end;
  scanner->line.count = 0;
  clearerr(scanner->stream);
  for (int byte = 0; (byte = getc(scanner->stream)) != EOF;)
    scanner->line.items[scanner->line.count++] = (char)byte;
  scanner->token.end = scanner->line.items;
}

NEVER_INLINE ScannedCategory learn_category(Scanner *scanner, uint32_t character) {
  const ScannedCategory category = character == ' '                ? SCANNED_SPACE
                                   : character_is_plain(character) ? SCANNED_LETTER
                                                                   : SCANNED_OTHER;
  if (scanner->flat_categories)
    scanner->flat_categories[character] = (uint8_t)category;
  else if (!sparse_set(&scanner->categories, character, category))
    pool_out_of_memory(scanner->pool);
  return category;
}

const ScannedToken *scanner_next(Scanner *scanner) {
  ScannedToken *const token = &scanner->token;
  token->start = token->end;
  if (token->start == scanner->line.items + scanner->line.count) {
    token->category = SCANNED_END;
    return token;
  }
  const uint32_t character = token->character = utf8_next(&token->end);
  const ScannedCategory known = scanner->flat_categories
                                    ? scanner->flat_categories[character]
                                    : sparse_get(&scanner->categories, character);
  token->category = LIKELY(known) ? known : learn_category(scanner, character);
  return token;
}
