// The page builder as others see it. Its work is a stage: engine/passes/pages/builder.c.
#pragma once

#include "nodes/pool.h"

typedef struct PageBuilder PageBuilder;

// TeX's \pagegoal, \pagedepth and so on.
typedef enum {
  PAGE_GOAL,
  PAGE_DEPTH,
  PAGE_TOTAL,
  PAGE_SHRINK,
  PAGE_STRETCH,
  PAGE_FIL_STRETCH,
  PAGE_FILL_STRETCH,
  PAGE_FILLL_STRETCH,
  PAGE_DIMENSIONS
} PageDimension;

// Fails through the pool.
PageBuilder *page_builder_new(Pool *pool);
void page_builder_free(PageBuilder *page);

// The temp node before the current page's list.
Node page_builder_head(const PageBuilder *page);
Node page_builder_tail(const PageBuilder *page);
bool page_builder_has_box(const PageBuilder *page);
uint32_t page_builder_pages_done(const PageBuilder *page);
scaled_sum page_builder_dimension(const PageBuilder *page, PageDimension which);
void page_builder_set_dimension(PageBuilder *page, PageDimension which, scaled_sum value);

// Tells it that a plugin may have changed the current page's list, which is known to be sound.
void page_builder_recover(PageBuilder *page, const Pool *pool);
