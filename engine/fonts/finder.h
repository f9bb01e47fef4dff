// Finds installed fonts, through fontconfig.
#pragma once

#include "engine/fonts/details.h"

typedef struct Finder Finder;

// NULL when memory runs out. Nothing is read until the first search. The set owns what is found.
Finder *finder_new(FontSet *set);
void finder_free(Finder *finder);

// `name` is a family, a full or PostScript name, a path, or an installed font's file name. A path
// may end in ":N" for face N of a collection.
Face *finder_open(Finder *finder, const char *name, Error *error);

// The best sound font that has `character`, whatever was asked before. NULL when none has.
Face *finder_fallback(Finder *finder, uint32_t character);
