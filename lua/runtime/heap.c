#include "lua/runtime/heap.h"

#include "base/compiler.h"

#include <stdlib.h>
#include <string.h>

#define HEAP_LIMIT_BYTES ((size_t)2 << 30)

// AddressSanitizer must see each block.
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_SMALL_BYTES = 0 };
#else
enum { LARGEST_SMALL_BYTES = HEAP_GRAIN * HEAP_CLASSES };
#endif
enum { CHUNK_BYTES = 1 << 16 };

// Userdata nodes always come from malloc, as in LuaTeX, where that is a third of a fetch's cost.
ALWAYS_INLINE bool is_for_malloc(const Heap *heap, size_t bytes) {
  return bytes > LARGEST_SMALL_BYTES || bytes == USERDATA_NODE_BYTES || heap->is_all_malloc;
}

static size_t grains(size_t bytes) {
  return (bytes + HEAP_GRAIN - 1) / HEAP_GRAIN;
}

static void *resize_large(Heap *heap, void *block, size_t old_bytes, size_t new_bytes) {
  if (new_bytes > HEAP_LIMIT_BYTES - (heap->held_bytes - old_bytes)) return NULL;
  void *const moved = realloc(block, new_bytes);
  if (moved) heap->held_bytes += new_bytes - old_bytes;
  return moved;
}

static bool add_chunk(Heap *heap) {
  HeapLink *const chunk = resize_large(heap, NULL, 0, CHUNK_BYTES);
  if (!chunk) return false;
  chunk->next = heap->chunks;
  heap->chunks = chunk;
  heap->unused = (char *)chunk + HEAP_GRAIN;
  heap->unused_bytes = CHUNK_BYTES - HEAP_GRAIN;
  return true;
}

ALWAYS_INLINE void *take(Heap *heap, size_t bytes) {
  if (is_for_malloc(heap, bytes)) return resize_large(heap, NULL, 0, bytes);
  HeapLink *const block = heap->free_blocks[grains(bytes)];
  if (LIKELY(block)) {
    heap->free_blocks[grains(bytes)] = block->next;
    __builtin_prefetch(block->next, 1);
    return block;
  }
  const size_t rounded = grains(bytes) * HEAP_GRAIN;
  if (heap->unused_bytes < rounded && !add_chunk(heap)) return NULL;
  heap->unused_bytes -= rounded;
  heap->unused += rounded;
  return heap->unused - rounded;
}

ALWAYS_INLINE void give(Heap *heap, void *block, size_t bytes) {
  if (is_for_malloc(heap, bytes)) {
    heap->held_bytes -= bytes;
    free(block);
    return;
  }
  ((HeapLink *)block)->next = heap->free_blocks[grains(bytes)];
  heap->free_blocks[grains(bytes)] = block;
}

NEVER_INLINE void *resize(Heap *heap, void *block, size_t old_bytes, size_t new_bytes) {
  if (is_for_malloc(heap, old_bytes) && is_for_malloc(heap, new_bytes))
    return resize_large(heap, block, old_bytes, new_bytes);
  void *const moved = take(heap, new_bytes);
  if (!moved) return NULL;
  memcpy(moved, block, old_bytes < new_bytes ? old_bytes : new_bytes);
  give(heap, block, old_bytes);
  return moved;
}

void *heap_allocate(void *context, void *block, size_t old_bytes, size_t new_bytes) {
  if (!block) return new_bytes ? take(context, new_bytes) : NULL;
  if (new_bytes) return resize(context, block, old_bytes, new_bytes);
  give(context, block, old_bytes);
  return NULL;
}

void heap_free(Heap *heap) {
  while (heap->chunks) {
    HeapLink *const chunk = heap->chunks;
    heap->chunks = chunk->next;
    free(chunk);
  }
}
