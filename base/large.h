// Memory for a large table or text that is filled at once.
#pragma once

#include <stddef.h>

// As malloc, and ended by free. It asks for huge pages, since taking a fault for each 4 KB costs
// more than reading a book does. What is never touched costs nothing.
void *large_allocate(size_t bytes);
// As realloc, for a block that grows.
void *large_reallocate(void *block, size_t old_bytes, size_t bytes);

// For a program that makes many engines in turn. Left to itself, malloc moves such blocks into its
// heap, where their alignment keeps it from using the freed ones again.
void large_keep_out_of_heap(void);
