// The texts of whatsits: immutable, shared between copies, and named by numbers. 0 is the empty
// one.
#pragma once

#include "nodes/pool.h"

// The caller gets the one reference.
uint32_t string_new(Pool *pool, const char *bytes, size_t length);
void string_retain(Pool *pool, uint32_t string);
void string_release(Pool *pool, uint32_t string);
const char *string_bytes(const Pool *pool, uint32_t string, size_t *length);
