// The array of words that nodes live in, and the four ways of handing them out.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/compiler.h"
#include "base/random.h"
#include "nodes/layouts/luametatex.h"
#include "nodes/layouts/luatex.h"
#include "nodes/layouts/runs.h"
#include "nodes/layouts/tex.h"
#include "nodes/storage.h"

#include <stdnoreturn.h>

enum {
  MAX_NODE_WORDS = MAX_GLYPH_BYTES / WORD_BYTES + 1,
  ARENA_CHUNK_WORDS = 4096,
  MAX_NESTING = 255, // of lists in lists
};

// Where control goes when the pool or the engine cannot go on. `raise` must not return. Whoever
// calls in (the engine's driver, or a Lua function) installs its own.
typedef struct {
  void (*raise)(void *context, const char *message);
  void *context;
} Escape;

// Told what happens to the nodes of a guarded pool. Either function may be NULL.
typedef struct {
  void *context;
  void (*copied)(void *context, Node original, Node copy);
  // Called while the node is intact. Returning true keeps its words from ever being reused.
  bool (*freeing)(void *context, Node node);
} NodeObserver;

typedef struct {
  int32_t index; // of a register, or ATTRIBUTE_GROUP
  int32_t value;
  uint32_t level;
  Node cached;
} SavedAttribute;

typedef struct {
  int32_t value;
  uint32_t level; // of the group that last set it
} AttributeRegister;

typedef struct {
  ARRAY(AttributeRegister) registers; // up to the highest ever used
  ARRAY(SavedAttribute) saved;
  uint32_t level;
  Node cached;
  bool stale;
  uint64_t lists_built;
} AttributeState;

typedef struct {
  Buffer text;
  uint32_t references; // or, while unused, the next unused string
} SharedString;

typedef struct {
  uint64_t *words;     // never moves
  bool *live;          // by handle, where the layout has a side array or the pool is guarded
  void **blocks;       // by handle, for ALLOC_MALLOC: a 32-bit link cannot hold what malloc returns
  uint32_t top, limit; // the words between are unused
  uint64_t made, freed, copied;

  const Layout *layout;
  Allocator allocator;
  bool double_links, link_word, guarded, inline_glyph_detail;
  uint8_t type_words[NODE_TYPE_COUNT];
  WordRules default_rules; // of glyphs that have no detail

  AttributeState attributes;
  Escape escape;
  NodeObserver observer;
  Node free_lists[2][MAX_NODE_WORDS + 1]; // by link word and size

  uint32_t capacity, high_water; // in words; for ALLOC_MALLOC in handles
  size_t malloc_bytes, malloc_peak_bytes;
  ARRAY(uint32_t) chunk_nodes;  // how many are alive in each arena chunk
  ARRAY(uint32_t) unused;       // arena chunks, or handles for ALLOC_MALLOC
  ARRAY(bool) block_offsets;    // in words, from what malloc returned to a block's head
  ARRAY(Node) pending;          // lists that are waiting to be freed
  ARRAY(uint32_t) shared_parts; // for the census
  ARRAY(uint32_t) shuffled;
  uint32_t scattered_words[2][MAX_NODE_WORDS + 1];
  Random random;
  ARRAY(SharedString) strings;
  uint32_t unused_string;
} Pool;

bool pool_open(Pool *pool, const Storage *storage, Error *error);
void pool_close(Pool *pool);
size_t pool_peak_bytes(const Pool *pool);
noreturn void pool_fail(const Pool *pool, const char *format, ...) PRINTF_LIKE(2);
noreturn void pool_out_of_memory(const Pool *pool);

// A file of passes is compiled for one variant, which these macros name. All other code asks the
// pool, and so serves every variant.
#ifdef VARIANT_LAYOUT
#define OF_VARIANT(constant, asked) ((void)pool, (constant))
#else
#define OF_VARIANT(constant, asked) (asked)
#endif

ALWAYS_INLINE const Layout *pool_layout(const Pool *pool) {
  return OF_VARIANT(&VARIANT_LAYOUT, pool->layout);
}

ALWAYS_INLINE bool pool_has_back_links(const Pool *pool) {
  return OF_VARIANT(VARIANT_DOUBLE_LINKS, pool->double_links);
}

// ALLOC_SCATTERED counts as ALLOC_FREELIST: they differ only in how a list is refilled.
ALWAYS_INLINE bool pool_allocates_by(const Pool *pool, Allocator allocator) {
  return allocator ==
         OF_VARIANT(VARIANT_ALLOCATOR,
                    pool->allocator == ALLOC_SCATTERED ? ALLOC_FREELIST : pool->allocator);
}

ALWAYS_INLINE bool pool_has_link_word(const Pool *pool) {
  return pool_layout(pool)->has_link_word || pool_has_back_links(pool) || pool->link_word;
}

ALWAYS_INLINE bool pool_tracks_life(const Pool *pool) {
  return pool_layout(pool)->has_side_array || pool->guarded;
}

ALWAYS_INLINE void *pool_address(const Pool *pool, Node node) {
  return pool_allocates_by(pool, ALLOC_MALLOC) ? pool->blocks[node] : pool->words + node;
}

// For any number at all, in a guarded pool.
ALWAYS_INLINE bool pool_is_live(const Pool *pool, uint64_t handle) {
  return handle < pool->high_water && pool->live[handle];
}

Node pool_refill(Pool *pool, uint32_t words, bool link_word);
Node pool_malloc(Pool *pool, uint32_t words, bool link_word);
void pool_free(Pool *pool, Node block, uint32_t words, bool link_word);
void pool_recycle_chunk(Pool *pool, uint32_t chunk);

// Uninitialised words. With a link word, the handle names the second of them.
ALWAYS_INLINE Node pool_take(Pool *pool, uint32_t words, bool link_word) {
  if (pool_allocates_by(pool, ALLOC_MALLOC)) return pool_malloc(pool, words, link_word);
  if (pool_allocates_by(pool, ALLOC_ARENA)) {
    if (UNLIKELY(pool->top + words > pool->limit)) return pool_refill(pool, words, link_word);
    const Node block = pool->top + link_word;
    pool->top += words;
    pool->chunk_nodes.items[block / ARENA_CHUNK_WORDS]++;
    return block;
  }
  const Node block = pool->free_lists[link_word][words];
  if (UNLIKELY(!block)) return pool_refill(pool, words, link_word);
  pool->free_lists[link_word][words] = ((const NodeHead *)pool_address(pool, block))->next;
  return block;
}

ALWAYS_INLINE void pool_give(Pool *pool, Node block, uint32_t words, bool link_word) {
  if (pool_allocates_by(pool, ALLOC_MALLOC)) {
    pool_free(pool, block, words, link_word);
  } else if (pool_allocates_by(pool, ALLOC_ARENA)) {
    const uint32_t chunk = block / ARENA_CHUNK_WORDS;
    if (UNLIKELY(--pool->chunk_nodes.items[chunk] == 0)) pool_recycle_chunk(pool, chunk);
  } else {
    ((NodeHead *)pool_address(pool, block))->next = pool->free_lists[link_word][words];
    pool->free_lists[link_word][words] = block;
  }
}

// The same for many blocks of one size. The caller keeps the head of their free list in *first,
// where it can stay in a register, and stores it back at the end.
ALWAYS_INLINE Node pool_take_next(Pool *pool, Node *first, uint32_t words, bool link_word) {
  Node block = *first;
  if (pool_allocates_by(pool, ALLOC_FREELIST) && LIKELY(block)) {
    *first = ((const NodeHead *)pool_address(pool, block))->next;
    return block;
  }
  pool->free_lists[link_word][words] = NO_NODE;
  block = pool_take(pool, words, link_word);
  *first = pool->free_lists[link_word][words];
  return block;
}

ALWAYS_INLINE void pool_give_all(Pool *pool, const Node *blocks, size_t count, uint32_t words,
                                 bool link_word) {
  if (!pool_allocates_by(pool, ALLOC_FREELIST)) {
    for (size_t index = 0; index < count; index++) pool_give(pool, blocks[index], words, link_word);
    return;
  }
  Node head = pool->free_lists[link_word][words];
  for (size_t index = 0; index < count; index++) {
    const Node block = blocks[index];
    ((NodeHead *)pool_address(pool, block))->next = head;
    head = block;
  }
  pool->free_lists[link_word][words] = head;
}

#define WORDS_OF(type) ((uint32_t)((sizeof(type) + WORD_BYTES - 1) / WORD_BYTES))

// The words that a type's fields need after the head.
ALWAYS_INLINE uint32_t layout_field_words(const Layout *layout, NodeType type) {
  switch (type) {
  case NODE_GLYPH:
  case NODE_TEMP: return 0;
  case NODE_HLIST:
  case NODE_VLIST: return WORDS_OF(Box);
  case NODE_RULE: return WORDS_OF(Rule);
  case NODE_DISC: return layout->has_compact_discs ? 1 : WORDS_OF(Disc);
  case NODE_WHATSIT: return WORDS_OF(Whatsit);
  case NODE_LOCAL_PAR: return WORDS_OF(LocalPar);
  case NODE_MATH:
  case NODE_GLUE_SPEC:
  case NODE_GLUE: return WORDS_OF(Glue);
  case NODE_RUN: return WORDS_OF(Run);
  default: return 1;
  }
}

// The size of a node, with its link word but without a run's cells.
ALWAYS_INLINE uint32_t layout_words(const Layout *layout, NodeType type, bool link_word) {
  if (!layout->bytes[type]) return link_word + 1U + layout_field_words(layout, type);
  return layout->bytes[type] / (uint32_t)WORD_BYTES + (link_word && !layout->has_link_word);
}
