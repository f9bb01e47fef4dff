// Hyphenation under fused passes, of a list whose ligatures and kerns are already made.
#pragma once

#include "engine/passes/stage.h"

// For the list after `head`; `is_first` is as for hyphenate_range. A token that is not simple is
// taken apart and set again.
STAGE void hyphenate_on_demand(Engine *engine, Node head, bool is_first);
