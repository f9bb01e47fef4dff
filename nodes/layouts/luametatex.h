// LuaMetaTeX 2.11.
#pragma once

#include "nodes/layout.h"

static const Layout layout_luametatex = {
    .name = "luametatex",
    .bytes = {[NODE_GLYPH] = 120,
              [NODE_GLUE] = 64,
              [NODE_KERN] = 32,
              [NODE_PENALTY] = 40,
              [NODE_DISC] = 112,
              [NODE_HLIST] = 144,
              [NODE_VLIST] = 144,
              [NODE_LOCAL_PAR] = 288,
              [NODE_DIR] = 24},
    .has_link_word = true,
    .double_links = true,
    .has_side_array = true,
    .has_local_par = true,
    .components = COMPONENTS_NONE,
    .keeps_attribute_cache = true,
};
