#include "nodes/pool.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
  MAX_POOL_WORDS = 1 << 29, // 4 GB: a glyph's tag has 29 bits for a record
  // As in an engine that has set a few pages: each size is drawn from this many words at first.
  SCATTER_WORDS = 1 << 16,
  STAGGER_BYTES = 5 * 64,
  STAGGER_ROOM_BYTES = 1 << 16,
};

#define POINTER_ALIGNMENT ((size_t)1 << 32)
#define MOST_MAPPED_BYTES ((size_t)32 << 30)

// Handle 0 is no node.
static uint32_t first_word(const Pool *pool) {
  return block_words(pool, 2);
}

// Address space only: a page costs memory once it is touched.
static char *reserve(size_t bytes, size_t alignment) {
  char *const start = mmap(NULL, bytes + alignment, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return NULL;
  if (!alignment) return start;
  const size_t before = -(uintptr_t)start % alignment;
  if (before) munmap(start, before);
  munmap(start + before + bytes, alignment - before);
  return start + before;
}

static size_t affordable_bytes(uint32_t pools) {
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 3 / pools < MOST_MAPPED_BYTES
             ? limit.rlim_cur / 3 / pools
             : MOST_MAPPED_BYTES;
}

// The main array, the side array, then the others. Those start on different cache lines of a page,
// or the fields of one node would all compete for one cache set.
static void divide(Pool *pool, char *start) {
  const Layout *const layout = &pool->layout;
  pool->words = (uint64_t *)(pool->arrays[MAIN_ARRAY] = start);
  pool->live = (bool *)(pool->words + pool->capacity);
  start = (char *)(pool->live + pool->capacity);
  for (uint32_t array = MAIN_ARRAY + 1; array < layout->array_count; array++) {
    pool->arrays[array] = start += STAGGER_BYTES;
    start += (size_t)pool->capacity * layout->strides[array];
  }
  for (NodeField field = 0; field < NODE_FIELD_COUNT; field++) {
    const Location place = layout->fields[field];
    pool->field_starts[field] = pool->arrays[place.array] + place.offset;
    pool->field_strides[field] = layout->strides[place.array];
  }
}

// Whether no two nodes can have adjacent handles.
static bool has_wide_nodes(const Layout *layout) {
  for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++)
    if (layout->kinds[kind].words == 1) return false;
  return layout->allocator != ALLOC_MALLOC;
}

bool pool_open(Pool *pool, const Storage *storage, Error *error) {
  *pool =
      (Pool){.allocator = storage->allocator, .guarded = storage->guarded, .tally = storage->tally};
  const Layout *const layout = &pool->layout;
  if (!storage_layout(storage, &pool->layout, error)) return false;
  pool->link_shift = layout->link_bytes == 8 ? 3 : 0;
  pool->number_shift = has_wide_nodes(layout);
  pool->high_water = storage->allocator == ALLOC_ARENA ? 0 : first_word(pool);
  size_t handle_bytes = 0;
  for (uint32_t array = 0; array < layout->array_count; array++)
    handle_bytes += layout->strides[array];
  const size_t affordable = affordable_bytes(storage->pools ? storage->pools : 1);
  for (uint32_t words = MAX_POOL_WORDS; words >= ARENA_CHUNK_WORDS; words /= 2) {
    if (words > ARENA_CHUNK_WORDS && words * handle_bytes > affordable) continue;
    const size_t bytes = words * (handle_bytes + sizeof(bool)) + STAGGER_ROOM_BYTES;
    char *const start = reserve(bytes, pool->link_shift ? POINTER_ALIGNMENT : 0);
    if (!start) continue;
    pool->capacity = words;
    pool->mapped_bytes = bytes;
    divide(pool, start);
    return true;
  }
  return error_out_of_memory(error);
}

void pool_close(Pool *pool) {
  if (pool->words && pool->allocator == ALLOC_MALLOC)
    for (Node block = 0; block < pool->high_water; block++) free(pool->blocks[block]);
  if (pool->words) munmap(pool->words, pool->mapped_bytes);
  for (size_t index = 0; index < pool->strings.count; index++)
    buffer_free(&pool->strings.items[index].text);
  free(pool->strings.items);
  free(pool->chunk_nodes.items);
  free(pool->unused.items);
  free(pool->shuffled.items);
  free(pool->free_bits.items);
  free(pool->starts_free.items);
  free(pool->pending.items);
  free(pool->attributes.registers.items);
  free(pool->attributes.saved.items);
  free(pool->attributes.wanted.items);
  free(pool->attributes.sets.items);
  map_free(&pool->attributes.interned);
  *pool = (Pool){0};
}

// An array that serves one kind of node has gaps, so only the kernel knows how much it has used.
static size_t touched_bytes(const Pool *pool, uint32_t array) {
  const size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
  char *const end = pool->arrays[array] + (size_t)pool->high_water * pool->layout.strides[array];
  size_t pages = 0;
  for (char *page = pool->arrays[array] - (uintptr_t)pool->arrays[array] % page_bytes; page < end;
       page += page_bytes) {
    unsigned char state = 0;
    pages += mincore(page, page_bytes, &state) == 0 && state & 1;
  }
  return pages * page_bytes;
}

size_t pool_peak_bytes(const Pool *pool) {
  size_t bytes = pool->malloc_peak_bytes + (size_t)pool->high_water * pool_tracks_life(pool) +
                 pool->attributes.interned.capacity * sizeof(MapEntry) +
                 ARRAY_BYTES(&pool->attributes.sets);
  for (uint32_t array = 0; array < pool->layout.array_count; array++)
    bytes += array == MAIN_ARRAY && !pool->layout.in_columns ? (size_t)pool->high_water * WORD_BYTES
                                                             : touched_bytes(pool, array);
  return bytes;
}

void pool_fail(const Pool *pool, const char *format, ...) {
  Error error;
  va_list arguments;
  va_start(arguments, format);
  error_set_list(&error, format, arguments);
  va_end(arguments);
  pool->escape.raise(pool->escape.context, error.message);
  __builtin_unreachable();
}

void pool_out_of_memory(const Pool *pool) {
  pool_fail(pool, "out of memory");
}

static uint32_t carve(Pool *pool, uint32_t words) {
  if (words > pool->capacity - pool->high_water)
    pool_fail(pool, "out of memory: the nodes fill their %zu MB",
              (pool->mapped_bytes - pool->capacity) >> 20);
  pool->high_water += words;
  return pool->high_water - words;
}

// Each refill is at least as large as all before it, so the scattering keeps up with growth.
static void scatter(Pool *pool, uint32_t words, BlockUse use) {
  uint32_t *const carved = &pool->scattered_words[words][use];
  const uint32_t count = (*carved > SCATTER_WORDS ? *carved : SCATTER_WORDS) / words;
  if (!ARRAY_RESERVE(&pool->shuffled, count)) pool_out_of_memory(pool);
  const uint32_t start = carve(pool, count * words);
  *carved += count * words;
  for (uint32_t index = 0; index < count; index++)
    pool->shuffled.items[index] = start + index * words;
  random_shuffle(&pool->random, pool->shuffled.items, count);
  for (uint32_t index = 0; index < count; index++)
    pool_give(pool, pool->shuffled.items[index], words, use);
}

// The chunk being filled counts one node extra, so that it is not recycled before it is full.
static void start_chunk(Pool *pool) {
  const uint32_t full = pool->limit / ARENA_CHUNK_WORDS;
  if (!pool->unused.count) {
    const size_t chunks = pool->chunk_nodes.count + 1;
    if (!ARRAY_RESERVE(&pool->chunk_nodes, chunks) || !ARRAY_RESERVE(&pool->unused, chunks))
      pool_out_of_memory(pool);
    pool_recycle_chunk(pool, carve(pool, ARENA_CHUNK_WORDS) / ARENA_CHUNK_WORDS);
    pool->chunk_nodes.count++;
  }
  const uint32_t chunk = pool->unused.items[--pool->unused.count];
  pool->chunk_nodes.items[chunk] = 1;
  pool->top = chunk ? chunk * ARENA_CHUNK_WORDS : first_word(pool);
  pool->limit = (chunk + 1) * ARENA_CHUNK_WORDS;
  if (full && --pool->chunk_nodes.items[full - 1] == 0) pool_recycle_chunk(pool, full - 1);
}

void pool_recycle_chunk(Pool *pool, uint32_t chunk) {
  pool->unused.items[pool->unused.count++] = chunk;
}

Node pool_refill(Pool *pool, uint32_t words, BlockUse use) {
  if (pool->allocator == ALLOC_ARENA)
    start_chunk(pool);
  else if (pool->allocator == ALLOC_SCATTERED)
    scatter(pool, words, use);
  else
    return carve(pool, words);
  return pool_take(pool, words, use);
}

// Sets a bit for each block, and links the blocks again from the highest bit down.
static Node sort_free_list(Pool *pool, Node list) {
  uint64_t *const bits = pool->free_bits.items;
  size_t lowest = SIZE_MAX;
  size_t highest = 0;
  for (Node block = list; block; block = next_free(pool, block)) {
    const size_t index = block / 64;
    bits[index] |= UINT64_C(1) << block % 64;
    lowest = index < lowest ? index : lowest;
    highest = index > highest ? index : highest;
  }
  Node head = NO_NODE;
  for (size_t index = highest + 1; index-- > lowest; bits[index] = 0)
    for (uint64_t left = bits[index]; left;) {
      const uint32_t bit = 63U - (uint32_t)__builtin_clzll(left);
      const Node block = (Node)(index * 64 + bit);
      left ^= UINT64_C(1) << bit;
      set_next_free(pool, block, head);
      head = block;
    }
  return head;
}

void pool_end_page(Pool *pool) {
  if (pool->allocator != ALLOC_SORTED) return;
  while (pool->free_bits.count <= pool->high_water / 64)
    if (!ARRAY_PUSH(&pool->free_bits, 0)) pool_out_of_memory(pool);
  for (uint32_t words = 1; words <= MAX_BLOCK_WORDS; words++)
    for (BlockUse use = 0; use < BLOCK_USES; use++)
      if (pool->free_lists[words][use])
        pool->free_lists[words][use] = sort_free_list(pool, pool->free_lists[words][use]);
}

Node pool_malloc(Pool *pool, uint32_t words) {
  if (!pool->unused.count) {
    if (!ARRAY_RESERVE(&pool->unused, pool->high_water + 1U)) pool_out_of_memory(pool);
    const Node fresh = carve(pool, 1);
    pool->unused.items[pool->unused.count++] = fresh;
  }
  const size_t bytes = (size_t)words * WORD_BYTES;
  const size_t alignment = (size_t)pool->layout.align_words * WORD_BYTES;
  void *const start = alignment > WORD_BYTES ? aligned_alloc(alignment, bytes) : malloc(bytes);
  if (!start) pool_out_of_memory(pool);
  const Node block = pool->unused.items[--pool->unused.count];
  pool->blocks[block] = start;
  pool->malloc_bytes += bytes;
  if (pool->malloc_bytes > pool->malloc_peak_bytes) pool->malloc_peak_bytes = pool->malloc_bytes;
  return block;
}

void pool_free(Pool *pool, Node block, uint32_t words) {
  free(pool->blocks[block]);
  pool->blocks[block] = NULL;
  pool->malloc_bytes -= (size_t)words * WORD_BYTES;
  pool->unused.items[pool->unused.count++] = block;
}
