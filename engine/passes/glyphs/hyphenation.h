// Finds the words of a list and gives them discretionaries, by LuaTeX's rules.
#pragma once

#include "engine/passes/stage.h"

typedef enum { TYPED_HYPHENS_ONLY, WITH_PATTERNS } HyphenationDepth;

// A raw glyph for `character`, like `model` in all else; none for character 0.
STAGE_INLINE Node glyph_like(Engine *engine, Node model, uint32_t character);

// The penalty for a break at a discretionary of this subtype.
STAGE_INLINE int32_t hyphen_penalty(const Engine *engine, uint32_t subtype);

// An empty discretionary.
STAGE_INLINE Node hyphen_new(Engine *engine, uint32_t subtype, Node attributes);

// Works on the nodes between `before` and `end`, and returns the last of them. `is_first` says
// that no character or disc comes before them in their list, so nothing can forbid the first word.
STAGE Node hyphenate_range(Engine *engine, Node before, Node end, HyphenationDepth depth,
                           bool is_first);

// All of a list, as a plugin asks for it.
STAGE_INLINE Node hyphenate_list(Engine *engine, Node before, Node end);
// The separate pass. With --hyphenate needed it breaks only at typed hyphens.
STAGE_INLINE Node hyphenate_new_list(Engine *engine, Node before, Node end);
