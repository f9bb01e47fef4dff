#include "engine/macro/token_lists.h"

#include "engine/macro/macro.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
  LINKED_TOKEN_BYTES = sizeof(Token) + sizeof(Place),
  LARGEST_TOKEN_BYTES = 256,
  SMALLEST_REFILL = 1024,

};

static uint32_t own_token_bytes(TokenStorage storage) {
  return storage == TOKENS_ARRAY ? sizeof(Token) : LINKED_TOKEN_BYTES;
}

bool token_options_check(const TokenOptions *options, Error *error) {
  const uint32_t bytes = options->bytes;
  const uint32_t least = own_token_bytes(options->storage);
  return !bytes || (bytes >= least && bytes <= LARGEST_TOKEN_BYTES && bytes % sizeof(Token) == 0) ||
         error_set(error, "--token-bytes takes a multiple of 4 from %u to %d for %s tokens", least,
                   LARGEST_TOKEN_BYTES, options->storage == TOKENS_ARRAY ? "array" : "linked");
}

bool token_store_open(TokenStore *store, const TokenOptions *options, uint32_t loose_tokens,
                      Error *error) {
  if (!token_options_check(options, error)) return false;
  const uint32_t own_bytes = own_token_bytes(options->storage);
  const uint32_t bytes = options->bytes ? options->bytes : own_bytes;
  const bool is_array = options->storage == TOKENS_ARRAY;
  // An array may be half empty, and leaves as much behind as it grows.
  const uint64_t wanted = (uint64_t)bytes * TOKEN_LIMIT * (is_array ? 4 : 1);
  *store = (TokenStore){.is_array = is_array,
                        .is_scattered = options->storage == TOKENS_SCATTERED,
                        .is_padded = bytes > own_bytes,
                        .token_bytes = bytes,
                        .used_bytes = (1 + loose_tokens) * bytes,
                        .limit_bytes = wanted < TOKEN_STORE_LIMIT_BYTES ? (uint32_t)wanted
                                                                        : TOKEN_STORE_LIMIT_BYTES};
  void *const block = mmap(NULL, store->limit_bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) return error_out_of_memory(error);
  store->bytes = block;
  return true;
}

void token_store_close(TokenStore *store) {
  if (store->bytes) munmap(store->bytes, store->limit_bytes);
}

static uint32_t tokens_left(const TokenStore *store) {
  return (store->limit_bytes - store->used_bytes) / store->token_bytes;
}

static Place carve(TokenStore *store, uint32_t count) {
  const Place first = store->used_bytes;
  store->used_bytes += count * store->token_bytes;
  return first;
}

// Puts each token at a random point of a ring, and then opens the ring.
static void link_at_random(TokenStore *store, Place first, uint32_t count) {
  const uint32_t bytes = store->token_bytes;
  *token_link(store, first) = first;
  for (uint32_t index = 1; index < count; index++) {
    Place *const before = token_link(store, first + random_below(&store->random, index) * bytes);
    *token_link(store, first + index * bytes) = *before;
    *before = first + index * bytes;
  }
  store->unused_tokens = *token_link(store, first);
  *token_link(store, first) = 0;
}

bool token_store_refill(TokenStore *store) {
  const uint32_t bytes = store->token_bytes;
  // Doubling spreads a scattered list over about as much memory as is in use.
  uint32_t count = SMALLEST_REFILL + (store->is_scattered ? store->linked_count : 0);
  if (count > tokens_left(store)) count = tokens_left(store);
  if (!count) return false;
  store->linked_count += count;
  const Place first = store->unused_tokens = carve(store, count);
  if (store->is_scattered)
    link_at_random(store, first, count);
  else
    for (Place place = first; place + bytes < store->used_bytes; place += bytes)
      *token_link(store, place) = place + bytes;
  return true;
}

Place token_array_grow(TokenStore *store, Place first, uint32_t count) {
  const uint32_t size_class = array_size_class(count + 1);
  Place *const unused = &store->unused_arrays[size_class];
  Place grown = *unused;
  if (grown)
    *unused = *token_link(store, grown);
  else if (count < TOKEN_LIMIT && 1U << size_class <= tokens_left(store))
    grown = carve(store, 1U << size_class);
  if (grown && count) {
    memcpy(token_at(store, grown), token_at(store, first), (size_t)count * store->token_bytes);
    token_list_free(store, &(TokenList){.first = first, .count = count});
  }
  return grown;
}
