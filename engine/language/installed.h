// Where the system keeps each language's patterns.
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stdint.h>

typedef struct {
  char patterns_path[PATH_MAX];
  char exceptions_path[PATH_MAX];      // empty for none
  uint8_t left_minimum, right_minimum; // 0 where the language names none
} InstalledPatterns;

// `language` is a tag such as de, de-1901 or pt_BR, or a name such as german.
bool find_installed_patterns(const char *language, InstalledPatterns *found, Error *error);
