// Liang's patterns as an Aho-Corasick automaton with every transition filled in, so that a word
// costs one step for each letter and no branch.
#pragma once

#include "base/buffer.h"

#include <stddef.h>
#include <stdint.h>

enum {
  LONGEST_PATTERN = 254, // in bytes, as in LuaTeX
  SCORE_MARGIN = 16,     // bytes that automaton_score may write on either side of the scores
};

typedef struct Automaton Automaton;

// `source` ends in a NUL and outlives the automaton. Of two patterns with the same letters the
// later one counts, as in LuaTeX.
Automaton *automaton_compile(const char *source, Error *error);
void automaton_free(Automaton *automaton);

// Precompiling. An image is for the program that saved it, so a view checks nothing. The view only
// reads the image, which must outlive it. NULL when memory runs out.
void automaton_save(const Automaton *automaton, Buffer *image);
Automaton *automaton_view(void *image);

// Calls `visit` until it returns false, for a source that automaton_compile has accepted. There is
// a digit before each of the `count` letters, and one after the last.
typedef bool PatternVisitor(void *context, const uint32_t *letters, const uint8_t *digits,
                            uint32_t count);
bool each_pattern(const char *source, PatternVisitor *visit, void *context);

bool automaton_has_letter(const Automaton *automaton, uint32_t letter);

// Sets scores[i], for i up to `length`, to the highest digit that a pattern puts before letter i.
void automaton_score(const Automaton *automaton, const uint32_t *letters, uint32_t length,
                     uint8_t *scores);

// With its two edges, a short word is too short for any pattern that a state's digits cannot hold.
enum { WORDS_SIDE_BY_SIDE = 32, SHORT_WORD_LETTERS = 13 };

typedef struct {
  const uint32_t *letters;
  uint32_t length;
  uint32_t odd_scores; // the result: a bit for the place before each letter
} ShortWord;

// Scores up to WORDS_SIDE_BY_SIDE words. One word alone would wait for each step in turn; side by
// side, their cache misses overlap.
void automaton_score_short(const Automaton *automaton, ShortWord *words, size_t count);
