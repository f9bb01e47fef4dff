// Fast 64-bit hashes for tables and digests. Not for keeping secrets.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
  const char *at = bytes;
  hash = hash_mix(hash, length);
  for (uint64_t word = 0; length >= sizeof word; at += sizeof word, length -= sizeof word) {
    memcpy(&word, at, sizeof word);
    hash = hash_mix(hash, word);
  }
  uint64_t rest = 0;
  if (length) memcpy(&rest, at, length);
  return hash_mix(hash_mix(hash, rest), 0);
}
