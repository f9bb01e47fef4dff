// The page builder's own state: for page_builder.c and engine/passes/pages/builder.c alone.
#pragma once

#include "engine/page_builder.h"

struct PageBuilder {
  Node head, tail; // the head is a temp node, which it keeps for life
  bool has_box;
  scaled goal, max_depth, depth;
  scaled_sum total, shrink, stretch[ORDER_COUNT];
  Node before_best; // the node before the best break so far
  int32_t best_cost;

  uint32_t pages_done;
  ARRAY(Node) kept; // a ring of the pages that --keep-pages holds on to
  size_t oldest_kept;
};

// Starts the next page. The caller has taken the list.
static inline void page_builder_clear(PageBuilder *page) {
  *page = (PageBuilder){.head = page->head,
                        .tail = page->head,
                        .pages_done = page->pages_done,
                        .kept = page->kept,
                        .oldest_kept = page->oldest_kept};
}
