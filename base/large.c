#include "base/large.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20, SMALLEST_WORTHWHILE_BYTES = HUGE_PAGE_BYTES / 16 };

// A block that grows is seldom filled, and may never need more.
enum { SMALLEST_WORTHWHILE_GROWN_BYTES = HUGE_PAGE_BYTES / 4 };

void *large_allocate(size_t bytes) {
  if (bytes < SMALLEST_WORTHWHILE_BYTES) return malloc(bytes);
  const size_t rounded = (bytes + HUGE_PAGE_BYTES - 1) & ~(size_t)(HUGE_PAGE_BYTES - 1);
  void *const block = rounded < bytes ? NULL : aligned_alloc(HUGE_PAGE_BYTES, rounded);
  if (block) (void)madvise(block, rounded, MADV_HUGEPAGE);
  return block;
}

void *large_reallocate(void *block, size_t old_bytes, size_t bytes) {
  // Beyond one huge page, realloc moves pages and copies nothing.
  if (bytes < SMALLEST_WORTHWHILE_GROWN_BYTES || old_bytes > HUGE_PAGE_BYTES)
    return realloc(block, bytes);
  if (malloc_usable_size(block) >= bytes) return block;
  void *const grown = large_allocate(bytes);
  if (!grown) return NULL;
  if (old_bytes) memcpy(grown, block, old_bytes);
  free(block);
  return grown;
}

void large_keep_out_of_heap(void) {
  mallopt(M_MMAP_THRESHOLD, 2 * HUGE_PAGE_BYTES); // the least that aligned_alloc asks for
  // Setting one limit stops malloc from adapting the other, which it would raise to this.
  mallopt(M_TRIM_THRESHOLD, 4 * HUGE_PAGE_BYTES);
}
