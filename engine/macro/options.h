// How the macro processor stores token lists.
#pragma once

#include <stdint.h>

typedef enum { TOKENS_LINKED, TOKENS_SCATTERED, TOKENS_ARRAY } TokenStorage;

typedef struct {
  TokenStorage storage;
  uint32_t bytes; // 0: the storage's own size
} TokenOptions;
