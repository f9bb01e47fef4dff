// Words whose breaks are spelt out. A zeroed table is empty.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/map.h"

typedef struct Exception Exception;

typedef struct {
  ARRAY(Exception *) words;
  Map numbers; // from 1, by the hash of the letters, or the next key that is free
} Exceptions;

// Gives a character's lower-case code, or 0.
typedef struct {
  uint32_t (*letter)(const void *context, uint32_t character);
  const void *context;
} LetterMap;

// Adds words separated by white space, in which - is a break and = a hyphen that is part of the
// word. A later word replaces an earlier one with the same letters.
bool exceptions_add(Exceptions *exceptions, const char *source, size_t length, LetterMap map,
                    Error *error);
// Whether the word may break before each letter, or NULL if it is no exception.
const bool *exceptions_find(const Exceptions *exceptions, const uint32_t *letters, uint32_t length);
// Appends each word as it was spelt, after a space.
void exceptions_list(const Exceptions *exceptions, Buffer *list);
void exceptions_clear(Exceptions *exceptions);
