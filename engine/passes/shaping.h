// Sets raw characters with HarfBuzz: all of them, or the runs that pair tables cannot shape.
#pragma once

#include "engine/workspace.h"

ALWAYS_INLINE bool shapes_everything(const Engine *engine) {
  return engine->options.shaper == SHAPER_HARFBUZZ;
}

// Whether the list being built may hold anything for HarfBuzz.
ALWAYS_INLINE bool needs_shaping(const Engine *engine) {
  return shapes_everything(engine) || engine->workspace->has_complex_text;
}

// Works on the nodes between `before` and `end`, and returns the last of them.
NEVER_INLINE Node shape_range(Engine *engine, Node before, Node end) {
  while (node_next(&engine->pool, before) != end) before = node_next(&engine->pool, before);
  return before;
}
