// TeX's page builder: moves material from the main vertical list to the page until that is full.
#pragma once

#include "engine/passes/stage.h"

STAGE_INLINE uint32_t count_lines(const Pool *pool, Node list);

// `reason` is what LuaTeX tells buildpage_filter.
STAGE void build_page(Engine *engine, const char *reason);

// Frees what the last page has left behind.
STAGE void free_pages(Engine *engine);
