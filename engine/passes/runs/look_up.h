// Finds the stored words of many cells at once, so that their cache misses overlap.
#pragma once

#include "engine/passes/stage.h"

enum { WORDS_LOOKED_UP_AT_ONCE = 128 };

typedef struct {
  const char *text;
  size_t length;
  SizedCell *cell;
} WantedWord;

// Gives each cell its word, and leaves its glue. Returns how many it did: all, or those before the
// first text that is no single word.
STAGE size_t look_up_words(Engine *engine, const WantedWord *wanted, size_t count);
