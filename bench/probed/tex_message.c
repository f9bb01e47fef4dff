#include "bench/probed/tex_message.h"

#include "base/strings.h"

#include <ctype.h>

enum { MOST_LINES = 14, LAST_LINES = 6, LONGEST_LINE_BYTES = 300 };

static const char *line_start(const char *text, const char *at) {
  while (at > text && at[-1] != '\n') at--;
  return at;
}

// Lua's messages start with a place, as in "my.lua:12: ", and may follow other output on a line.
static const char *first_lua_error(const char *output) {
  for (const char *at = output; (at = strchr(at, ':')); at++) {
    const size_t digits = strspn(at + 1, "0123456789");
    const bool is_in_lua = at - output > 4 && (at[-1] == ']' || has_prefix(at - 4, ".lua"));
    if (!is_in_lua || !digits || !has_prefix(at + 1 + digits, ": ")) continue;
    while (at > output && !strchr(" \n()", at[-1]) && !has_prefix(at, "...")) at--;
    return at;
  }
  return NULL;
}

static const char *first_error(const char *output) {
  // TeX's, a callback's, the back end's and ConTeXt's.
  static const char *const signs[] = {"\n! ", "): error: ", "\nerror:  ", "\ntex error",
                                      "\nlua error"};
  const char *first = first_lua_error(output);
  for (size_t index = 0; index < COUNT_OF(signs); index++) {
    const char *found = strstr(output, signs[index]);
    if (found) found = line_start(output, found + 1);
    if (found && (!first || found < first)) first = found;
  }
  return first;
}

// The message ends with the two halves of the line that TeX was reading.
static void append_lines(const char *at, Buffer *message) {
  for (int left = MOST_LINES; *at && left; at += *at == '\n') {
    const size_t length = strcspn(at, "\n");
    if (has_prefix(at, "l.") && isdigit((unsigned char)at[2]) && left > 2) left = 2;
    if (strspn(at, " \r") < length) {
      buffer_append_text(message, "\n  ");
      for (size_t index = 0; index < length && index < LONGEST_LINE_BYTES; index++)
        buffer_append(message, iscntrl((unsigned char)at[index]) ? " " : at + index, 1);
    }
    left -= length || left < 2;
    at += length;
  }
}

static const char *last_lines(const Buffer *output) {
  const char *const text = buffer_text(output), *at = text + output->length;
  for (int line = 0; line < LAST_LINES && at > text; line++) at = line_start(text, at - 1);
  return at;
}

void tex_message_append(const Process *process, bool must_explain, Buffer *message) {
  const char *const error = first_error(buffer_text(&process->output));
  if (error) append_lines(error, message);
  if (error || !must_explain) return;
  append_lines(last_lines(&process->output), message);
  append_lines(last_lines(&process->errors), message);
}
