#include "base/error.h"

#include <stdio.h>

void error_set_list(Error *error, const char *format, va_list arguments) {
  Error formatted; // an argument may be the old message
  (void)vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
  *error = formatted;
}

bool error_set(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  error_set_list(error, format, arguments);
  va_end(arguments);
  return false;
}

bool error_out_of_memory(Error *error) {
  return error_set(error, "out of memory");
}
