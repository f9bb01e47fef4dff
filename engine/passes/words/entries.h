// Finds a word in the store, or makes its entry. One that is no plain word is set as nodes, by the
// same passes as any list, and then flattened.
#pragma once

#include "engine/passes/glyphs/spacing.h"

// Whether a word is first set by the pairs alone, and without the breaks from patterns.
STAGE_INLINE bool sets_plainly(const Engine *engine);

// Gives the word new pieces and breaks: with those from patterns if it has WORD_HYPHENATED.
STAGE void set_as_nodes(Engine *engine, WordStore *store, Word *word, const char *text,
                        size_t length);

// For Japanese spacing. A word's sides are those of its first and last nodes.
STAGE void find_sides(Engine *engine, const char *text, size_t length, Side sides[2]);

// Returns the word's number, and adds it if the cache lacks it. NO_WORD if the text is empty or
// really several words.
STAGE uint32_t find_word(Engine *engine, WordStore *store, const char *text, size_t length);
STAGE_INLINE uint32_t find_word_inline(Engine *engine, WordStore *store, const char *text,
                                       size_t length);
