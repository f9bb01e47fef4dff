#include "base/buffer.h"

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

char *buffer_room(Buffer *buffer, size_t length) {
  size_t needed = 0;
  // Once it has failed it must not grow: a first block would hold no NUL.
  if (buffer->failed || __builtin_add_overflow(buffer->length + 1, length, &needed) ||
      (needed > buffer->capacity && !array_grow(&buffer->bytes, &buffer->capacity, needed, 1)))
    buffer->failed = true;
  return buffer->failed ? NULL : buffer->bytes + buffer->length;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t length) {
  char *const room = buffer_room(buffer, length);
  if (!room) return;
  if (length) memcpy(room, bytes, length);
  room[length] = '\0';
  buffer->length += length;
}

void buffer_append_text(Buffer *buffer, const char *text) {
  buffer_append(buffer, text, strlen(text));
}

void buffer_append_character(Buffer *buffer, uint32_t code_point) {
  uint8_t encoded[4];
  buffer_append(buffer, encoded, (size_t)utf8proc_encode_char((int32_t)code_point, encoded));
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) {
    buffer->failed = true;
    return;
  }
  buffer_append(buffer, text, (size_t)length);
  free(text);
}

void buffer_clear(Buffer *buffer) {
  buffer->length = 0;
  if (buffer->bytes) buffer->bytes[0] = '\0';
}

void buffer_free(Buffer *buffer) {
  free(buffer->bytes);
  *buffer = (Buffer){0};
}
