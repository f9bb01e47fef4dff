// The arrays that nodes live in, where a field lies in them, and the ways of handing them out.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/compiler.h"
#include "base/map.h"
#include "base/random.h"
#include "nodes/storage.h"

#include <stdnoreturn.h>

enum {
  MAX_NODE_WORDS = MAX_NODE_BYTES / WORD_BYTES + 1,
  MAX_BLOCK_WORDS = 3 * MAX_NODE_WORDS, // the largest run, with wide links and its cells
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
  int32_t number, value;
} Attribute;

typedef struct {
  ARRAY(AttributeRegister) registers; // up to the highest ever used
  ARRAY(SavedAttribute) saved;
  uint32_t level;
  Node cached;
  bool stale;
  uint64_t lists_built;
  ARRAY(Attribute) sets;   // the interned ones, each with an item for each node of its list
  Map interned;            // 1 + a set's place, by the hash of its entries
  ARRAY(Attribute) wanted; // the entries of the one that is being looked up
} AttributeState;

typedef struct {
  Buffer text;
  uint32_t references; // or, while unused, the next unused string
} SharedString;

// Nodes of lists are kept apart from attribute entries and from records, the blocks that hold what
// a node has no room for.
typedef enum { BLOCK_RECORD, BLOCK_NODE, BLOCK_USES } BlockUse;

typedef struct Pool {
  union {
    uint64_t *words; // the main array, which never moves
    void **blocks;   // in its place for ALLOC_MALLOC: a handle cannot hold what malloc returns
  };
  bool *live;          // by handle, where the layout has a side array or the pool is guarded
  uint32_t top, limit; // the words between are unused
  uint64_t made, freed, copied;

  Allocator allocator;
  bool guarded;
  bool works_singly;       // see singly.h
  WordRules default_rules; // of glyphs that have no detail
  // For code that is compiled for no variant: a field is at its start + the handle * its stride.
  uint32_t link_shift, number_shift;
  size_t field_strides[NODE_FIELD_COUNT];
  char *field_starts[NODE_FIELD_COUNT];

  AttributeState attributes;
  Escape escape;
  NodeObserver observer;
  char *arrays[MAX_ARRAYS];
  Node free_lists[MAX_BLOCK_WORDS + 1][BLOCK_USES];
  Layout layout;
  FieldTally *tally; // may be NULL

  size_t mapped_bytes;
  uint32_t capacity, high_water; // in words; for ALLOC_MALLOC in handles
  size_t malloc_bytes, malloc_peak_bytes;
  ARRAY(uint32_t) chunk_nodes; // how many are alive in each arena chunk
  ARRAY(uint32_t) unused;      // arena chunks, or handles for ALLOC_MALLOC
  ARRAY(Node) pending;         // lists that are waiting to be freed
  ARRAY(uint32_t) shuffled;
  ARRAY(uint64_t) free_bits; // by handle, while a free list is sorted
  uint32_t scattered_words[MAX_BLOCK_WORDS + 1][BLOCK_USES];
  Random random;
  Node rover;              // where the first-fit allocator searches next
  ARRAY(bool) starts_free; // by handle: whether one of its free blocks starts there
  ARRAY(SharedString) strings;
  uint32_t unused_string;
} Pool;

bool pool_open(Pool *pool, const Storage *storage, Error *error);
void pool_close(Pool *pool);
size_t pool_peak_bytes(const Pool *pool);
// To be called after each page is freed.
void pool_end_page(Pool *pool);
noreturn void pool_fail(const Pool *pool, const char *format, ...) PRINTF_LIKE(2);
noreturn void pool_out_of_memory(const Pool *pool);

// A file of passes is compiled for one variant, whose layout VARIANT_LAYOUT lists. All other code
// asks the pool, and so serves every variant.
#ifdef VARIANT_LAYOUT
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
static const Layout variant_layout = VARIANT_LAYOUT;
#pragma GCC diagnostic pop
#define VARIANT_LAYOUT_ADDRESS (&variant_layout)
#define OF_VARIANT(constant, asked) ((void)pool, (constant))
#else
#define VARIANT_LAYOUT_ADDRESS NULL
#define OF_VARIANT(constant, asked) (asked)
#endif

ALWAYS_INLINE const Layout *pool_layout(const Pool *pool) {
  return OF_VARIANT(&variant_layout, &pool->layout);
}

ALWAYS_INLINE bool pool_has_field(const Pool *pool, NodeField field) {
  return pool_layout(pool)->fields[field].bytes;
}

ALWAYS_INLINE bool pool_has_back_links(const Pool *pool) {
  return pool_layout(pool)->double_links;
}

ALWAYS_INLINE bool pool_has_attributes(const Pool *pool) {
  return pool_has_field(pool, AT_every_attr);
}

// A scattered or a sorted free list counts as ALLOC_FREELIST.
ALWAYS_INLINE bool pool_allocates_by(const Pool *pool, Allocator allocator) {
  return allocator == OF_VARIANT(variant_layout.allocator, pool->layout.allocator);
}

ALWAYS_INLINE bool pool_tracks_life(const Pool *pool) {
  return pool_layout(pool)->has_side_array || pool->guarded;
}

// For any number at all, in a guarded pool.
ALWAYS_INLINE bool pool_is_live(const Pool *pool, uint64_t handle) {
  return handle < pool->high_water && pool->live[handle];
}

// For a side table: no two nodes have the same, and it is no larger than the handle.
ALWAYS_INLINE uint32_t node_number(const Pool *pool, Node node) {
  return node >> pool->number_shift;
}

// Without interned attribute lists, which are never freed.
ALWAYS_INLINE uint64_t pool_live_nodes(const Pool *pool) {
  return pool->made - pool->freed - pool->attributes.sets.count;
}

// Of a record, or of what a node has in the main array.
ALWAYS_INLINE void *pool_address(const Pool *pool, Node node) {
  return UNLIKELY(pool_allocates_by(pool, ALLOC_MALLOC)) ? pool->blocks[node] : pool->words + node;
}

ALWAYS_INLINE void *place_address(const Pool *pool, Node node, const Location *place) {
  if (place->array == MAIN_ARRAY) return (char *)pool_address(pool, node) + place->offset;
  return pool->arrays[place->array] + (size_t)node * pool_layout(pool)->strides[place->array] +
         place->offset;
}

ALWAYS_INLINE void *field_address(const Pool *pool, Node node, NodeField field) {
  const Location *const place = &pool_layout(pool)->fields[field];
#ifdef VARIANT_LAYOUT
  return place_address(pool, node, place);
#else
  // Under malloc nothing is in columns, so `next` and `tag` are in the block.
  if (UNLIKELY(pool_allocates_by(pool, ALLOC_MALLOC)) &&
      (field <= AT_every_tag || place->array == MAIN_ARRAY))
    return (char *)pool->blocks[node] + place->offset;
  return pool->field_starts[field] + node * pool->field_strides[field];
#endif
}

// A value is in the first bytes of its field. These are packed because a field in a group may not
// be aligned, and structs so that the compiler knows that they are no part of the pool.
// clang-format off
typedef struct __attribute__((packed)) { uint32_t value; } Stored32;
typedef struct __attribute__((packed)) { uint16_t value; } Stored16;
typedef struct { uint8_t value; } Stored8;
// clang-format on
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a wide link's low half comes first");

// A link of 8 bytes is the address of the node's word in the main array. That array then starts at
// a multiple of 4 GB, so the low half gives the handle.
ALWAYS_INLINE Node link_load(const Pool *pool, const void *address) {
  return ((const Stored32 *)address)->value >>
         OF_VARIANT(variant_layout.link_bytes == 8 ? 3 : 0, pool->link_shift);
}

ALWAYS_INLINE void link_store(const Pool *pool, void *address, Node link) {
  Stored32 *const halves = address;
  if (LIKELY(pool_layout(pool)->link_bytes == 4)) {
    halves[0].value = link;
    return;
  }
  const uint64_t pointer = (uintptr_t)(pool->words + link);
  halves[0].value = (uint32_t)pointer;
  halves[1].value = (uint32_t)(pointer >> 32);
}

// A free block has its successor where a node has `next`.
ALWAYS_INLINE Node next_free(const Pool *pool, Node block) {
  return link_load(pool, field_address(pool, block, AT_every_next));
}

ALWAYS_INLINE void set_next_free(const Pool *pool, Node block, Node next) {
  link_store(pool, field_address(pool, block, AT_every_next), next);
}

Node pool_refill(Pool *pool, uint32_t words, BlockUse use);
Node pool_malloc(Pool *pool, uint32_t words);
void pool_free(Pool *pool, Node block, uint32_t words);
void pool_recycle_chunk(Pool *pool, uint32_t chunk);
Node first_fit_take(Pool *pool, uint32_t words);
void first_fit_give(Pool *pool, Node block, uint32_t words);

// Whether blocks of this size come from a free list. TeX's of one word do.
ALWAYS_INLINE bool pool_lists_blocks(const Pool *pool, uint32_t words) {
  return pool_allocates_by(pool, ALLOC_FREELIST) ||
         (pool_allocates_by(pool, ALLOC_FIRST_FIT) && words == 1);
}

// The size of a block that holds so many words.
ALWAYS_INLINE uint32_t block_words(const Pool *pool, uint32_t words) {
  const Layout *const layout = pool_layout(pool);
  const uint32_t least = words > layout->fewest_words ? words : layout->fewest_words;
  return (least + layout->align_words - 1U) & -(uint32_t)layout->align_words;
}

// An uninitialised block, of a size that block_words could give.
ALWAYS_INLINE Node pool_take(Pool *pool, uint32_t words, BlockUse use) {
  if (pool_allocates_by(pool, ALLOC_MALLOC)) return pool_malloc(pool, words);
  if (pool_allocates_by(pool, ALLOC_ARENA)) {
    if (UNLIKELY(pool->top + words > pool->limit)) return pool_refill(pool, words, use);
    const Node block = pool->top;
    pool->top += words;
    pool->chunk_nodes.items[block / ARENA_CHUNK_WORDS]++;
    return block;
  }
  if (UNLIKELY(!pool_lists_blocks(pool, words))) return first_fit_take(pool, words);
  const Node block = pool->free_lists[words][use];
  if (UNLIKELY(!block)) return pool_refill(pool, words, use);
  pool->free_lists[words][use] = next_free(pool, block);
  return block;
}

ALWAYS_INLINE void pool_give(Pool *pool, Node block, uint32_t words, BlockUse use) {
  if (pool_allocates_by(pool, ALLOC_MALLOC)) {
    pool_free(pool, block, words);
  } else if (pool_allocates_by(pool, ALLOC_ARENA)) {
    const uint32_t chunk = block / ARENA_CHUNK_WORDS;
    if (UNLIKELY(--pool->chunk_nodes.items[chunk] == 0)) pool_recycle_chunk(pool, chunk);
  } else if (UNLIKELY(!pool_lists_blocks(pool, words))) {
    first_fit_give(pool, block, words);
  } else {
    set_next_free(pool, block, pool->free_lists[words][use]);
    pool->free_lists[words][use] = block;
  }
}

// The same for many nodes of one size. The caller keeps the head of their free list in *first,
// where it can stay in a register, and stores it back at the end.
ALWAYS_INLINE Node pool_take_next(Pool *pool, Node *first, uint32_t words) {
  Node block = *first;
  if (pool_lists_blocks(pool, words) && LIKELY(block)) {
    *first = next_free(pool, block);
    return block;
  }
  pool->free_lists[words][BLOCK_NODE] = NO_NODE;
  block = pool_take(pool, words, BLOCK_NODE);
  *first = pool->free_lists[words][BLOCK_NODE];
  return block;
}

// The first of `count` nodes in a row, if an arena's chunk has room for them all; else none.
ALWAYS_INLINE Node pool_take_row(Pool *pool, size_t count, uint32_t words) {
  const Node first = pool->top;
  if (!pool_allocates_by(pool, ALLOC_ARENA) || UNLIKELY(count * words > pool->limit - first))
    return NO_NODE;
  pool->top += (uint32_t)count * words;
  pool->chunk_nodes.items[first / ARENA_CHUNK_WORDS] += (uint32_t)count;
  return first;
}

// Most batches lie in one chunk, whose count then changes once.
ALWAYS_INLINE bool arena_give_all(Pool *pool, const Node *blocks, size_t count) {
  Node differences = 0;
  for (size_t index = 1; index < count; index++) differences |= blocks[index] ^ blocks[0];
  if (!count || differences >= ARENA_CHUNK_WORDS) return false;
  const uint32_t chunk = blocks[0] / ARENA_CHUNK_WORDS;
  if (!(pool->chunk_nodes.items[chunk] -= (uint32_t)count)) pool_recycle_chunk(pool, chunk);
  return true;
}

ALWAYS_INLINE void pool_give_all(Pool *pool, const Node *blocks, size_t count, uint32_t words) {
  if (pool_allocates_by(pool, ALLOC_ARENA) && arena_give_all(pool, blocks, count)) return;
  if (!pool_lists_blocks(pool, words)) {
    for (size_t index = 0; index < count; index++)
      pool_give(pool, blocks[index], words, BLOCK_NODE);
    return;
  }
  Node head = pool->free_lists[words][BLOCK_NODE];
  for (size_t index = 0; index < count; index++) {
    const Node block = blocks[index];
    set_next_free(pool, block, head);
    head = block;
  }
  pool->free_lists[words][BLOCK_NODE] = head;
}

#define WORDS_OF(type) ((uint32_t)((sizeof(type) + WORD_BYTES - 1) / WORD_BYTES))

// A record is a C struct in the main array, whatever the layout, and its links are handles.
ALWAYS_INLINE Node record_take(Pool *pool, uint32_t words) {
  return pool_take(pool, block_words(pool, words), BLOCK_RECORD);
}

ALWAYS_INLINE void record_give(Pool *pool, Node record, uint32_t words) {
  pool_give(pool, record, block_words(pool, words), BLOCK_RECORD);
}
