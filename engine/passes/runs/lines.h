// Makes the lines of a paragraph of cells: each line's cells move into a run.
#pragma once

#include "engine/passes/stage.h"

// Takes the workspace's paragraph, at the breaks that were chosen, and frees the empty `head`.
STAGE BrokenParagraph pack_runs(Engine *engine, Node head);
