#include "engine/language/patterns.h"

#include "base/files.h"
#include "engine/language/installed.h"
#include "engine/language/letters.h"
#include "engine/text/encoding.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_LIMIT_BYTES = 16 << 20, PLAIN_LEFT_MINIMUM = 2, PLAIN_RIGHT_MINIMUM = 3 };

// Takes over `source`.
static Patterns *compile(Buffer source, Error *error) {
  Patterns *const patterns = source.failed ? NULL : malloc(sizeof *patterns);
  if (!patterns) {
    buffer_free(&source);
    error_out_of_memory(error);
    return NULL;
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
    line += strspn(line, " \t\r\n");
    const size_t length = strcspn(line, "\r\n");
    const bool is_other = (*line >= 'A' && *line <= 'Z') || *line == '#';
    const char *const comment = is_other ? line : memchr(line, '%', length);
    if (comment) memset(line + (comment - line), ' ', length - (size_t)(comment - line));
    line += length;
  }
}

// A .dic file names its encoding in its first line.
static bool decode_dictionary(Buffer *file, const char *name, Error *error) {
  static const char mark[] = "\uFEFF";
  const char *const wide = marked_wide_encoding(file);
  if (wide)
    return error_set(error, "%s starts with the byte-order mark of %s; save it as UTF-8", name,
                     wide);
  // An editor that saves a file with the mark leaves its first line as it was.
  if (strncmp(file->bytes, mark, strlen(mark)) == 0) {
    memset(file->bytes, ' ', strlen(mark));
    return true;
  }
  const char *const first = file->bytes + strspn(file->bytes, " \t\r\n");
  if (strncmp(first, "ISO", 3) != 0 && strncmp(first, "KOI", 3) != 0) return true;
  char encoding[32];
  (void)snprintf(encoding, sizeof encoding, "%.*s", (int)strcspn(first, " \t\r\n"), first);
  return decode_file(file, encoding, name, error);
}

static bool check_source(const Buffer *file, const char *name, Error *error) {
  if (strlen(file->bytes) < file->length) return error_set(error, "%s is not a text file", name);
  if (strstr(file->bytes, "\\patterns"))
    return error_set(error, "%s is TeX source; give the .pat.txt or .dic form of the patterns",
                     name);
  const bool is_empty = !file->bytes[strspn(file->bytes, " \t\r\n")];
  return is_empty || strpbrk(file->bytes, "123456789") ||
         error_set(error, "%s holds no hyphenation patterns", name);
}

Patterns *patterns_from_file(Buffer file, const char *name, Error *error) {
  const bool is_sound = decode_dictionary(&file, name, error);
  if (is_sound) blank_other_lines(&file);
  if (!is_sound || !check_source(&file, name, error)) {
    buffer_free(&file);
    return NULL;
  }
  Error cause;
  Patterns *const patterns = compile(file, &cause);
  if (!patterns) error_set(error, "%s: %s", name, cause.message);
  return patterns;
}

static Patterns *read_patterns(const char *path, Error *error) {
  Buffer file = {0};
  if (file_read(path, FILE_LIMIT_BYTES, &file, error)) return patterns_from_file(file, path, error);
  buffer_free(&file);
  return NULL;
}

static uint32_t plain_letter(const void *context, uint32_t character) {
  (void)context;
  return letter_lower_case(character);
}

static bool read_exceptions(Patterns *patterns, const char *path, Error *error) {
  Buffer file = {0};
  const bool is_done = file_read(path, FILE_LIMIT_BYTES, &file, error) &&
                       exceptions_add(&patterns->exceptions, file.bytes, file.length,
                                      (LetterMap){plain_letter, NULL}, error);
  buffer_free(&file);
  return is_done;
}

Patterns *patterns_open(const char *language, const char *path, Error *error) {
  if (path) return read_patterns(path, error);
  InstalledPatterns found;
  if (!find_installed_patterns(language ? language : "en", &found, error)) return NULL;
  Patterns *const patterns = read_patterns(found.patterns_path, error);
  if (!patterns) return NULL;
  if (found.left_minimum) patterns->left_minimum = found.left_minimum;
  if (found.right_minimum) patterns->right_minimum = found.right_minimum;
  if (!found.exceptions_path[0] || read_exceptions(patterns, found.exceptions_path, error))
    return patterns;
  patterns_free(patterns);
  return NULL;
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
