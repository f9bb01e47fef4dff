// TeX's allocator for blocks of two words and more: --alloc firstfit. The free ones form a ring. A
// search goes round it from where the last one ended, joins each block to the free blocks that
// follow it in memory, and cuts what is wanted from the end of the first that is large enough.
#include "nodes/pool.h"

enum { GROWTH_WORDS = 1024, SMALLEST_WORDS = 2 };
_Static_assert(GROWTH_WORDS >= MAX_BLOCK_WORDS + SMALLEST_WORDS, "any block fits after growth");

typedef struct {
  uint32_t words;
  Node before, after; // in the ring
} FreeBlock;

static FreeBlock *free_block(const Pool *pool, Node block) {
  return (FreeBlock *)(void *)(pool->words + block);
}

static void leave_ring(Pool *pool, Node block) {
  const FreeBlock *const leaving = free_block(pool, block);
  free_block(pool, leaving->before)->after = leaving->after;
  free_block(pool, leaving->after)->before = leaving->before;
  if (pool->rover == block) pool->rover = leaving->after;
  pool->starts_free.items[block] = false;
}

void first_fit_give(Pool *pool, Node block, uint32_t words) {
  if (UNLIKELY(!pool->rover)) free_block(pool, pool->rover = block)->before = block;
  const Node last = free_block(pool, pool->rover)->before;
  *free_block(pool, block) = (FreeBlock){words, last, pool->rover};
  free_block(pool, last)->after = free_block(pool, pool->rover)->before = block;
  pool->starts_free.items[block] = true;
}

NEVER_INLINE void grow(Pool *pool) {
  const Node block = pool_refill(pool, GROWTH_WORDS, BLOCK_NODE);
  const size_t known = pool->starts_free.count, needed = (size_t)block + GROWTH_WORDS + 1;
  if (!ARRAY_RESERVE(&pool->starts_free, needed)) pool_out_of_memory(pool);
  memset(pool->starts_free.items + known, 0, needed - known);
  pool->starts_free.count = needed;
  first_fit_give(pool, block, GROWTH_WORDS);
  pool->rover = block;
}

// None if the block is too small. The ring's last block is never taken whole.
static Node take_from(Pool *pool, Node block, uint32_t words) {
  FreeBlock *const room = free_block(pool, block);
  while (pool->starts_free.items[block + room->words]) {
    const Node neighbour = block + room->words;
    leave_ring(pool, neighbour);
    room->words += free_block(pool, neighbour)->words;
  }
  if (room->words >= words + SMALLEST_WORDS) {
    pool->rover = block;
    return block + (room->words -= words);
  }
  if (room->words != words || room->after == block) return NO_NODE;
  pool->rover = block;
  leave_ring(pool, block);
  return block;
}

Node first_fit_take(Pool *pool, uint32_t words) {
  for (;; grow(pool))
    for (Node block = pool->rover; block;) {
      const Node taken = take_from(pool, block, words);
      if (taken) return taken;
      block = free_block(pool, block)->after;
      if (block == pool->rover) break;
    }
}
