// ICU's line breaker, with its dictionaries. The library is loaded on first use, as linking it
// would slow every text's start.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct WordFinder WordFinder;

WordFinder *word_finder_new(Error *error);
void word_finder_free(WordFinder *finder);

// The UTF-8 text must outlive the calls of word_finder_next.
bool word_finder_start(WordFinder *finder, const char *bytes, size_t length, Error *error);
// The offset of the next place where a line may start; the text's length when there is none.
size_t word_finder_next(WordFinder *finder);

// Whether it is a vowel that is typed before its consonant.
bool word_finder_is_prefix(const WordFinder *finder, uint32_t character);
