// An error travels back to the caller as one line of text.
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
  char message[1024];
} Error;

// Both return false, so that a failing function can end with `return error_set(...)`.
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);
bool error_out_of_memory(Error *error);

__attribute__((format(printf, 2, 0))) void error_set_list(Error *error, const char *format,
                                                          va_list arguments);
