// Puts the lines of a page in visual order, by the Unicode bidirectional algorithm.
#pragma once

#include "engine/output/page.h"

// Moves glyphs and marks, and mirrors brackets. A paragraph takes the direction of its first
// letter. False when memory runs out.
bool page_order_lines(Page *page);
