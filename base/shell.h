// Command lines as a POSIX shell reads them.
#pragma once

#include "base/buffer.h"

// Appends the word, after a space unless it is the first, and in quotes if it needs them.
void shell_append_word(Buffer *line, const char *word);
