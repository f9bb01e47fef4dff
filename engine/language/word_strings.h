// LuaTeX's way to a word's exception, part of --hyphenator lists. Its exceptions are a Lua table,
// so each word is spelt in UTF-8 and made a Lua string: hashed, sought in a chain, and copied to
// the heap if it is new. A zeroed table is empty.
#pragma once

#include "engine/language/exceptions.h"

typedef struct WordString WordString;

typedef struct {
  WordString **chains;
  size_t chain_count, count; // the former is 0 or a power of two
  ARRAY(char) spelling;
} WordStrings;

// Sets *breaks as exceptions_find would. The strings must be cleared whenever the exceptions
// change. False when memory runs out.
bool word_strings_find(WordStrings *strings, const Exceptions *exceptions, const uint32_t *letters,
                       uint32_t length, const bool **breaks);
void word_strings_clear(WordStrings *strings);
