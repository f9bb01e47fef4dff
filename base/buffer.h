// A growable string of bytes. Running out of memory sets `failed`, which stays set, so a writer
// checks once at the end. A zeroed buffer is empty; once written to, it ends in a NUL.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
  char *bytes;
  size_t length, capacity;
  bool failed;
} Buffer;

// Returns room for `length` more bytes and a NUL at the end, or NULL. The caller adds to `length`.
char *buffer_room(Buffer *buffer, size_t length);
void buffer_append(Buffer *buffer, const void *bytes, size_t length);
void buffer_append_text(Buffer *buffer, const char *text);
void buffer_append_character(Buffer *buffer, uint32_t code_point); // as UTF-8
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_clear(Buffer *buffer);
void buffer_free(Buffer *buffer);

static inline const char *buffer_text(const Buffer *buffer) {
  return buffer->bytes ? buffer->bytes : "";
}
