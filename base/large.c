#include "base/large.h"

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
