// No engine's: one node for a run of words or ideographs and the glue between them, and every
// other node as small as its fields.
#pragma once

#include "nodes/layout.h"

static const Layout layout_runs = {
    .name = "runs",
    .bytes = {[NODE_GLYPH] = 8},
    .holds_runs = true,
    .components = COMPONENTS_FLAT,
};
