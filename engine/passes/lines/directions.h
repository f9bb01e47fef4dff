// A direction that is open at the end of a line is closed there, and opened again on the next.
#pragma once

#include "engine/passes/stage.h"

// That of the lines of the paragraph that starts with `first`, which may be none.
STAGE_INLINE uint8_t paragraph_direction(const Pool *pool, Node first);

STAGE void balance_directions(Pool *pool, CutLine *lines, size_t count);
