// A variant is the passes compiled for one layout, so that each is timed as specialised code. The
// standard ones are part of the program. Any other is compiled when it is first asked for, and
// kept in the user's cache.
#pragma once

#include "engine/passes/passes.h"

typedef struct {
  const Layout *layout;
  Passes passes;
} Variant;

// The passes for a layout, good until the process ends; NULL after an error. `compiling`, which may
// be NULL, is called first if that will take some seconds.
const Passes *variant_passes(const Layout *layout, void (*compiling)(void), Error *error);

// Slower passes that ask the pool as they go, so serve every layout, and fill in its tally.
const Passes *generic_passes(void);
