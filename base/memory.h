// Memory for working out a result, where a failure could only leave a gap in it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// As calloc, but it ends the program with a message rather than return NULL.
void *result_allocate(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
// Ends it in the same way if growing an array, a map or a buffer has failed.
void result_require(bool has_memory);
