// The legal breaks of a paragraph of cells, for the same search as any list's.
#pragma once

#include "engine/passes/lines/candidates.h"

STAGE void gather_segments(Gatherer *gatherer, Node head);

// Also marks the cells whose words have breaks, so that gathering need not look at the others.
STAGE void hyphenate_segments(Engine *engine, Node head);
