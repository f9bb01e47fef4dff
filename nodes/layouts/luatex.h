// LuaTeX 1.15.
#pragma once

#include "nodes/layout.h"

static const Layout layout_luatex = {
    .name = "luatex",
    .bytes = {[NODE_GLYPH] = 56,
              [NODE_GLUE] = 56,
              [NODE_KERN] = 40,
              [NODE_PENALTY] = 24,
              [NODE_DISC] = 88,
              [NODE_HLIST] = 72,
              [NODE_VLIST] = 72,
              [NODE_LOCAL_PAR] = 48,
              [NODE_DIR] = 40},
    .has_link_word = true,
    .double_links = true,
    .has_side_array = true,
    .has_local_par = true,
    .components = COMPONENTS_NESTED,
};
