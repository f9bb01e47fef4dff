// Token lists, linked or in arrays. Only this file and its .c know which.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/random.h"
#include "engine/macro/options.h"
#include "engine/macro/token.h"
#include "nodes/node.h"

#include <string.h>

enum {
  TOKEN_LIMIT = 1 << 22,
  TOKEN_STORE_LIMIT_BYTES = 256 << 20,
  SMALLEST_ARRAY = 4,
  ARRAY_SIZE_CLASSES = 24
};

// The offset of a token's bytes in the store; 0 for none.
typedef uint32_t Place;

// A zeroed one is empty.
typedef struct {
  Place first, last;
  uint32_t count;

} TokenList;

typedef struct {
  char *bytes; // never move
  bool is_array, is_scattered, is_padded;
  uint32_t token_bytes, used_bytes, limit_bytes;
  uint32_t linked_count; // in lists or unused
  Place unused_tokens;
  Place unused_arrays[ARRAY_SIZE_CLASSES]; // by the logarithm of their capacity
  Random random;
} TokenStore;

// The first `loose_tokens` places, from token_bytes on, are the caller's and in no list.
bool token_store_open(TokenStore *store, const TokenOptions *options, uint32_t loose_tokens,
                      Error *error);
void token_store_close(TokenStore *store);
// False when the store is full.
bool token_store_refill(TokenStore *store);
// Moves a full array to one of twice the size, and returns its place; 0 when the store is full.
Place token_array_grow(TokenStore *store, Place first, uint32_t count);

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

ALWAYS_INLINE void token_write(const TokenStore *store, Place place, Token token) {
  // A size may end in half a word, so the words are counted from the end; the token fills the rest.
  if (UNLIKELY(store->is_padded))
    clear_words(store->bytes + place + store->token_bytes % WORD_BYTES,
                store->token_bytes / WORD_BYTES);
  *token_at(store, place) = token;
}

// The logarithm of the capacity of an array that holds `count` tokens.
ALWAYS_INLINE uint32_t array_size_class(uint32_t count) {
  return 32 - (uint32_t)__builtin_clz((count - 1) | (SMALLEST_ARRAY - 1));
}

// Both return false when the store is full.
ALWAYS_INLINE bool append_to_array(TokenStore *store, TokenList *list, Token token) {
  if (!list->count || (list->count >= SMALLEST_ARRAY && !(list->count & (list->count - 1)))) {
    list->first = token_array_grow(store, list->first, list->count);
    if (UNLIKELY(!list->first)) return false;
  }
  list->last = list->first + list->count++ * store->token_bytes;
  token_write(store, list->last, token);
  return true;
}

ALWAYS_INLINE bool token_list_append(TokenStore *store, TokenList *list, Token token) {
  if (store->is_array) return append_to_array(store, list, token);
  if (UNLIKELY(!store->unused_tokens) && !token_store_refill(store)) return false;
  const Place place = store->unused_tokens;
  store->unused_tokens = *token_link(store, place);
  token_write(store, place, token);
  *token_link(store, place) = 0;
  if (list->count++)
    *token_link(store, list->last) = place;
  else
    list->first = place;
  list->last = place;
  return true;
}

ALWAYS_INLINE void token_list_free(TokenStore *store, const TokenList *list) {
  if (!list->count) return;
  Place *const unused = store->is_array ? &store->unused_arrays[array_size_class(list->count)]
                                        : &store->unused_tokens;
  *token_link(store, store->is_array ? list->first : list->last) = *unused;
  *unused = list->first;
}

// The tokens from `place` up to, but without, `end`.
typedef struct {
  Place place, end;
} Cursor;

ALWAYS_INLINE Cursor cursor_of(const TokenStore *store, const TokenList *list) {
  return (Cursor){list->first,
                  store->is_array ? list->first + list->count * store->token_bytes : 0};
}

// For a loose token, whose link is 0.
ALWAYS_INLINE Cursor cursor_of_one(const TokenStore *store, Place place) {
  return cursor_of(store, &(TokenList){place, place, 1});
}

ALWAYS_INLINE bool cursor_has_more(const Cursor *cursor) {
  return cursor->place != cursor->end;
}

ALWAYS_INLINE Token cursor_take(const TokenStore *store, Cursor *cursor) {
  const Token token = *token_at(store, cursor->place);
  cursor->place = place_after(store, cursor->place);
  return token;
}
