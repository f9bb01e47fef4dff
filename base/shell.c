#include "base/shell.h"

#include <string.h>

void shell_append_word(Buffer *line, const char *word) {
  static const char harmless[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (line->length) buffer_append_text(line, " ");
  if (*word && !word[strspn(word, harmless)]) {
    buffer_append_text(line, word);
    return;
  }
  buffer_append_text(line, "'");
  for (; *word; word++) {
    if (*word == '\'') buffer_append_text(line, "'\\'");
    buffer_append(line, word, 1);
  }
  buffer_append_text(line, "'");
}
