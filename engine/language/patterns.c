#include "engine/language/patterns.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_LIMIT_BYTES = 16 << 20, PLAIN_LEFT_MINIMUM = 2, PLAIN_RIGHT_MINIMUM = 3 };

// Takes over `source`.
static Patterns *compile(Buffer source, Error *error) {
  Patterns *const patterns = source.failed ? NULL : malloc(sizeof *patterns);
  if (!patterns) {
    buffer_free(&source);
    return error_out_of_memory(error), NULL;
  }
  *patterns = (Patterns){.source = source,
                         .automaton = automaton_compile(buffer_text(&source), error),
                         .left_minimum = PLAIN_LEFT_MINIMUM,
                         .right_minimum = PLAIN_RIGHT_MINIMUM};
  if (patterns->automaton) return patterns;
  patterns_free(patterns);
  return NULL;
}

Patterns *patterns_parse(const char *source, size_t length, Error *error) {
  Buffer copy = {0};
  buffer_append(&copy, source, length);
  return compile(copy, error);
}

// A .dic file's keywords start with a capital, and its comments with % or #.
static void blank_other_lines(Buffer *file) {
  for (char *line = file->bytes; *line;) {
    char *const end = strchrnul(line, '\n');
    if ((*line >= 'A' && *line <= 'Z') || *line == '%' || *line == '#')
      memset(line, ' ', (size_t)(end - line));
    line = end + (*end != '\0');
  }
}

Patterns *patterns_open(const char *language, const char *path, Error *error) {
  if (language && !path && strcmp(language, "en") != 0)
    return error_set(error, "no hyphenation patterns for %s", language), NULL;
  Buffer file = {0};
  if (!file_read(path ? path : "/usr/share/hyphen/hyph_en_US.dic", FILE_LIMIT_BYTES, &file,
                 error)) {
    buffer_free(&file);
    return NULL;
  }
  blank_other_lines(&file);
  return compile(file, error);
}

void patterns_free(Patterns *patterns) {
  if (!patterns) return;
  automaton_free(patterns->automaton);
  exceptions_clear(&patterns->exceptions);
  buffer_free(&patterns->source);
  free(patterns);
}

uint8_t patterns_left_minimum(const Patterns *patterns) {
  return patterns->left_minimum;
}

uint8_t patterns_right_minimum(const Patterns *patterns) {
  return patterns->right_minimum;
}
