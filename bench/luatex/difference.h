// Compares two files that dump-pages.lua wrote.
#pragma once

#include "base/buffer.h"

typedef struct {
  bool differs;
  uint64_t pages, nodes; // that agree
  Buffer report;         // of the first difference, in its context
} Difference;

// The caller frees difference->report, also after a failure.
bool difference_find(const char *our_path, const char *luatex_path, Difference *difference,
                     Error *error);
