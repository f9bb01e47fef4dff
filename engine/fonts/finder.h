// Finds installed fonts, through fontconfig.
#pragma once

#include "base/buffer.h"

typedef struct Finder Finder;

typedef struct {
  Buffer path;
  uint32_t index; // of the face, in a collection
} FontLocation;

// NULL when memory runs out. Nothing is read until the first search.
Finder *finder_new(void);
void finder_free(Finder *finder);

// `name` is a family, a full or PostScript name, a path, or an installed font's file name. A path
// may end in ":N" for face N of a collection.
bool finder_locate(Finder *finder, const char *name, FontLocation *location, Error *error);

// The best installed font that has `character`, whatever was asked before. False when none has.
bool finder_fallback(Finder *finder, uint32_t character, bool is_complex, FontLocation *location);
