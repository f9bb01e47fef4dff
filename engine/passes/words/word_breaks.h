// Hyphenates stored words, and splits them at the breaks that lines take.
#pragma once

#include "engine/passes/stage.h"

enum { WORDS_HYPHENATED_AT_ONCE = 32 };

// Gives up to that many stored words the breaks that patterns allow, unless they have them.
STAGE void hyphenate_stored_words(Engine *engine, WordStore *store, const uint32_t *numbers,
                                  size_t count);

// The part of a word from one of its breaks to a later one, as a word of its own. Breaks count
// from 1; 0 stands for the word's start or end.
STAGE uint32_t add_fragment(Engine *engine, WordStore *store, uint32_t number, uint32_t from,
                            uint32_t to);
