// TeX's way, with pdfTeX's sizes.
#pragma once

#include "nodes/layout.h"

static const Layout layout_tex = {
    .name = "tex",
    .bytes = {[NODE_GLYPH] = 8,
              [NODE_GLUE] = 32,
              [NODE_KERN] = 32,
              [NODE_PENALTY] = 32,
              [NODE_DISC] = 16,
              [NODE_HLIST] = 72,
              [NODE_VLIST] = 72},
    .shares_glue_specs = true,
    .has_compact_discs = true,
    .components = COMPONENTS_FLAT,
};
