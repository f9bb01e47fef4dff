// Lua's patterns over UTF-8: an item stands for a character, and classes follow Unicode.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_CAPTURES = 32 };

typedef struct {
  const char *start, *end; // no end while it is open
  bool is_position;
} Capture;

typedef struct {
  lua_State *lua; // for errors in the pattern
  const char *text, *text_end, *pattern_end;
  uint32_t depth, capture_count;
  Capture captures[MAX_CAPTURES];
} Matcher;

// Where a match that starts at `at` ends; NULL if there is none. It fills in the captures.
const char *matcher_try(Matcher *matcher, const char *at, const char *pattern);

int32_t read_wide_character(const char **at, const char *end);

// The character at *at, which moves past it. A byte that starts no character stands for itself.
static inline int32_t read_character(const char **at, const char *end) {
  if ((uint8_t) * *at < 0x80) return (uint8_t) * (*at)++;
  const char *cursor = *at;
  const int32_t character = read_wide_character(&cursor, end);
  *at = cursor;
  return character;
}
