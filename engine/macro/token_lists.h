// Token lists, linked or in arrays. Only this file and its .c know which.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/random.h"
#include "engine/macro/options.h"
#include "engine/macro/token.h"

#include <string.h>

enum { TOKEN_LIMIT = 1 << 22, TOKEN_STORE_LIMIT_BYTES = 256 << 20, ARRAY_SIZE_CLASSES = 24 };

// The offset of a token's bytes in the store; 0 for none.
typedef uint32_t Place;

// A zeroed one is empty.
typedef struct {
  Place first, last;
  uint32_t count;
  uint32_t capacity; // of an array: a power of two
} TokenList;

typedef struct {
  char *bytes; // never move
  bool is_array, is_scattered, is_padded;
  uint32_t token_bytes, used_bytes, limit_bytes;
  Place unused_tokens;
  Place unused_arrays[ARRAY_SIZE_CLASSES]; // by the logarithm of their capacity
  Random random;
} TokenStore;

bool token_store_open(TokenStore *store, const TokenOptions *options, Error *error);
void token_store_close(TokenStore *store);
// Both return false when the store is full.
bool token_store_refill(TokenStore *store);
bool token_array_grow(TokenStore *store, TokenList *list);

ALWAYS_INLINE Token *token_at(const TokenStore *store, Place place) {
  return (Token *)(void *)(store->bytes + place);
}

// An unused array has one as well.
ALWAYS_INLINE Place *token_link(const TokenStore *store, Place place) {
  return token_at(store, place) + 1;
}

ALWAYS_INLINE Place place_after(const TokenStore *store, Place place) {
  return store->is_array ? place + store->token_bytes : *token_link(store, place);
}

// False when the store is full.
ALWAYS_INLINE bool token_list_append(TokenStore *store, TokenList *list, Token token) {
  Place place = 0;
  if (store->is_array) {
    if (list->count == list->capacity && !token_array_grow(store, list)) return false;
    place = list->first + list->count * store->token_bytes;
  } else {
    if (UNLIKELY(!store->unused_tokens) && !token_store_refill(store)) return false;
    place = store->unused_tokens;
    store->unused_tokens = *token_link(store, place);
    if (list->count)
      *token_link(store, list->last) = place;
    else
      list->first = place;
  }
  if (UNLIKELY(store->is_padded)) memset(token_at(store, place), 0, store->token_bytes);
  *token_at(store, place) = token;
  list->last = place;
  list->count++;
  return true;
}

ALWAYS_INLINE void token_list_free(TokenStore *store, const TokenList *list) {
  if (!list->count) return;
  Place *const unused = store->is_array ? &store->unused_arrays[__builtin_ctz(list->capacity)]
                                        : &store->unused_tokens;
  *token_link(store, store->is_array ? list->first : list->last) = *unused;
  *unused = list->first;
}

// A place in a list, and how many tokens are left from there.
typedef struct {
  Place place;
  uint32_t remaining;
} Cursor;

ALWAYS_INLINE Cursor cursor_of(const TokenList *list) {
  return (Cursor){list->first, list->count};
}

ALWAYS_INLINE Token cursor_take(const TokenStore *store, Cursor *cursor) {
  const Token token = *token_at(store, cursor->place);
  cursor->place = place_after(store, cursor->place);
  cursor->remaining--;
  return token;
}
