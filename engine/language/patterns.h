// Liang's hyphenation patterns, compiled once and then only read.
#pragma once

#include "engine/language/automaton.h"
#include "engine/language/exceptions.h"

typedef struct Patterns {
  Buffer source; // the patterns alone, separated by white space
  Automaton *automaton;
  Exceptions exceptions;
  uint8_t left_minimum, right_minimum;
} Patterns;

// `path` wins over `language`; with neither, American English.
Patterns *patterns_open(const char *language, const char *path, Error *error);
// From the contents of a .dic or .pat.txt file, which it takes over.
Patterns *patterns_from_file(Buffer file, const char *name, Error *error);
// From patterns separated by white space.
Patterns *patterns_parse(const char *source, size_t length, Error *error);
void patterns_free(Patterns *patterns);

// The fewest letters before and after a break that the patterns' language allows.
uint8_t patterns_left_minimum(const Patterns *patterns);
uint8_t patterns_right_minimum(const Patterns *patterns);
