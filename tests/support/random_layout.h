// Random valid descriptions, and random settings of the knobs for storage.
#pragma once

#include "base/random.h"
#include "nodes/storage.h"

// Writes a description and loads it.
LayoutId random_layout(Random *random, bool may_hold_runs);
// Sets the links and the allocator, and with `turns_all` the others but for the size of a glyph.
// The combination may be impossible.
void random_knobs(Random *random, Storage *storage, bool turns_all);
