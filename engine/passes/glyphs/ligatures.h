// Joins glyphs into ligatures from left to right, through discretionaries.
#pragma once

#include "engine/passes/stage.h"

// Works on the nodes between `before` and `end`, and returns the last of them.
STAGE Node ligature_range(Engine *engine, Node before, Node end);
