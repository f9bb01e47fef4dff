// Sets one token, the nodes between two glues, and takes it apart again.
#pragma once

#include "engine/passes/glyphs/hyphenation.h"

// The characters that a glyph stands for if the font is to say; else NULL.
STAGE const uint32_t *glyph_spelling(const Engine *engine, GlyphCode code, bool ligature,
                                     uint32_t *length);

// Takes the raw nodes between `before` and `end` through all the passes, and returns the last.
// `is_first` is as for hyphenate_range.
STAGE Node set_token(Engine *engine, Node before, Node end, HyphenationDepth depth, bool is_first);

// The same for nodes that may be set already: they are taken apart first, as TeX does with a word.
STAGE Node reset_token(Engine *engine, Node before, Node end, HyphenationDepth depth,
                       bool is_first);
