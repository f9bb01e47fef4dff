#include "base/large.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20, SMALLEST_WORTHWHILE_BYTES = HUGE_PAGE_BYTES / 8 };

void *large_allocate(size_t bytes) {
  if (bytes < SMALLEST_WORTHWHILE_BYTES) return malloc(bytes);
  const size_t rounded = (bytes + HUGE_PAGE_BYTES - 1) & ~(size_t)(HUGE_PAGE_BYTES - 1);
  void *const block = rounded < bytes ? NULL : aligned_alloc(HUGE_PAGE_BYTES, rounded);
  if (block) (void)madvise(block, rounded, MADV_HUGEPAGE);
  return block;
}

void large_keep_out_of_heap(void) {
  mallopt(M_MMAP_THRESHOLD, 2 * HUGE_PAGE_BYTES); // the least that aligned_alloc asks for
  // Setting one limit stops malloc from adapting the other, which it would raise to this.
  mallopt(M_TRIM_THRESHOLD, 4 * HUGE_PAGE_BYTES);
}
