// Decoding of UTF-8 that is already known to be valid, inline for the per-character loops.
#pragma once

#include "base/compiler.h"

#include <stdint.h>

// Returns the character at *cursor and moves past it.
static inline uint32_t utf8_next(const char **cursor) {
  const uint8_t *const at = (const uint8_t *)*cursor;
  const uint32_t lead = at[0];
  if (LIKELY(lead < 0x80)) {
    *cursor += 1;
    return lead;
  }
  if (lead < 0xE0) {
    *cursor += 2;
    return (lead & 0x1FU) << 6 | (at[1] & 0x3FU);
  }
  if (lead < 0xF0) {
    *cursor += 3;
    return (lead & 0x0FU) << 12 | (at[1] & 0x3FU) << 6 | (at[2] & 0x3FU);
  }
  *cursor += 4;
  return (lead & 0x07U) << 18 | (at[1] & 0x3FU) << 12 | (at[2] & 0x3FU) << 6 | (at[3] & 0x3FU);
}

// The start of the character that ends at `at`.
static inline const char *utf8_previous(const char *at) {
  for (at--; (*at & 0xC0) == 0x80;) at--;
  return at;
}
