// Keeps together what belongs together: a word's letters in one font, and a mark with its letter.
#pragma once

#include "engine/passes/stage.h"

// For the raw token after `before`, which has a letter that its script's usual font lacks.
STAGE void unify_word_fonts(Engine *engine, Node before);

// Patterns know few combining marks, and would part the others from their letters.
STAGE void drop_breaks_before_marks(Engine *engine, Node before, Node end);
