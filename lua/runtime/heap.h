// Lua's allocator. Lua says how large each block is when it frees it, so small blocks need no
// header: they are carved from chunks and kept on a free list for each size.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { HEAP_GRAIN = 16, HEAP_CLASSES = 32 };
enum { USERDATA_NODE_BYTES = 44 }; // as in LuaTeX, so that they make as much garbage

typedef struct HeapLink {
  struct HeapLink *next;
} HeapLink;

// A zeroed heap is empty.
typedef struct {
  HeapLink *free_blocks[HEAP_CLASSES + 1]; // by size in grains
  char *unused;
  size_t unused_bytes;
  HeapLink *chunks;
  size_t held_bytes;
  bool is_all_malloc; // LuaTeX's way; set before the first block is taken
} Heap;

// A lua_Alloc. It fails once the heap holds 2 GB, so that a runaway plugin gets an error.
void *heap_allocate(void *context, void *block, size_t old_bytes, size_t new_bytes);
// After lua_close.
void heap_free(Heap *heap);
