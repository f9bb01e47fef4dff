// Files in other encodings than UTF-8.
#pragma once

#include "base/buffer.h"

// Replaces the contents with their UTF-8.
bool decode_file(Buffer *contents, const char *encoding, const char *name, Error *error);

// The number of the line that `at` is in.
size_t line_number(const char *start, const char *at);
