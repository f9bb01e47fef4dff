// Files in other encodings than UTF-8.
#pragma once

#include "base/buffer.h"

// Replaces the contents with their UTF-8.
bool decode_file(Buffer *contents, const char *encoding, const char *name, Error *error);

// "UTF-16" or "UTF-32" if the contents start with that one's byte-order mark; else NULL.
const char *marked_wide_encoding(const Buffer *contents);

// The number of the line that `at` is in.
size_t line_number(const char *start, const char *at);
