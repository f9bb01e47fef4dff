// Cuts a paragraph's list into lines, at the breaks that were chosen.
#pragma once

#include "engine/passes/stage.h"

// Frees what vanishes at the start of the line after `head`, which ends at `next_break` or later.
STAGE_INLINE void drop_discardables(Pool *pool, Node head, Node next_break);

// Takes the line that ends with the node `at` (none: all) out of the list after `head`. Glue there
// becomes the \rightskip. *last gets the line's last node, or `head` if it has none.
STAGE_INLINE Node cut_line(Pool *pool, Node head, Node at, Node next_break, GlueSource *right_skip,
                           Node *last);

// Moves all that follows `head` to the workspace's stack of lines, and frees `head`.
STAGE void cut_into_lines(Engine *engine, Node head, Parameters *parameters);
