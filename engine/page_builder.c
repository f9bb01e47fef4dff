#include "engine/page_state.h"
#include "nodes/lists.h"

#include <stdlib.h>

PageBuilder *page_builder_new(Pool *pool) {
  const Node head = node_new(pool, NODE_TEMP, 0, NO_NODE);
  PageBuilder *const page = malloc(sizeof *page);
  if (!page) pool_out_of_memory(pool);
  *page = (PageBuilder){.head = head, .tail = head};
  return page;
}

void page_builder_free(PageBuilder *page) {
  if (page) free(page->kept.items);
  free(page);
}

Node page_builder_head(const PageBuilder *page) {
  return page->head;
}

Node page_builder_tail(const PageBuilder *page) {
  return page->tail;
}

bool page_builder_has_box(const PageBuilder *page) {
  return page->has_box;
}

uint32_t page_builder_pages_done(const PageBuilder *page) {
  return page->pages_done;
}

static size_t stretch_order(PageDimension which) {
  return which == PAGE_STRETCH ? ORDER_NORMAL : ORDER_FIL + (size_t)(which - PAGE_FIL_STRETCH);
}

scaled_sum page_builder_dimension(const PageBuilder *page, PageDimension which) {
  switch (which) {
  case PAGE_GOAL: return page->has_box ? page->goal : MAX_DIMENSION;
  case PAGE_DEPTH: return page->depth;
  case PAGE_TOTAL: return page->total;
  case PAGE_SHRINK: return page->shrink;
  default: return page->stretch[stretch_order(which)];
  }
}

void page_builder_set_dimension(PageBuilder *page, PageDimension which, scaled_sum value) {
  switch (which) {
  case PAGE_GOAL: page->goal = scaled_clamp(value); break;
  case PAGE_DEPTH: page->depth = scaled_clamp(value); break;
  case PAGE_TOTAL: page->total = value; break;
  case PAGE_SHRINK: page->shrink = value; break;
  default: page->stretch[stretch_order(which)] = value;
  }
}

void page_builder_recover(PageBuilder *page, const Pool *pool) {
  bool keeps_best = !page->before_best;
  for (Node node = page->head; node; node = node_next(pool, node)) {
    keeps_best |= node == page->before_best;
    page->tail = node;
  }
  if (keeps_best) return;
  page->before_best = NO_NODE;
  page->best_cost = MAX_DIMENSION;
}
