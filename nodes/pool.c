#include "nodes/pool.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
  MAX_POOL_WORDS = 1 << 29, // 4 GB: a glyph's tag has 29 bits for a record
  FIRST_WORD = 2,
  // As in an engine that has set a few pages: each size is drawn from this many words at first.
  SCATTER_WORDS = 1 << 16,
};

#define AS_LAYOUT(name) &layout_##name,
static const Layout *const layouts[] = {LAYOUTS(AS_LAYOUT)};

const char *storage_layout_name(LayoutId layout) {
  return layouts[layout]->name;
}

bool storage_has_glyph_nodes(const Storage *storage) {
  return !layouts[storage->layout]->holds_runs;
}

bool storage_has_back_links(const Storage *storage) {
  return storage->links == LINKS_OF_LAYOUT ? layouts[storage->layout]->double_links
                                           : storage->links == LINKS_DOUBLE;
}

static bool has_link_word(const Storage *storage) {
  return layouts[storage->layout]->has_link_word || storage_has_back_links(storage) ||
         storage->attributes;
}

uint32_t storage_glyph_bytes(const Storage *storage) {
  if (!storage_has_glyph_nodes(storage)) return 0;
  if (storage->glyph_bytes) return storage->glyph_bytes;
  return layout_words(layouts[storage->layout], NODE_GLYPH, has_link_word(storage)) * WORD_BYTES;
}

bool storage_check(const Storage *storage, Error *error) {
  const char *const name = storage_layout_name(storage->layout);
  const uint32_t bytes = storage->glyph_bytes;
  if (!storage_has_glyph_nodes(storage) && (storage->guarded || bytes))
    return error_set(error, "the %s layout has no node for each glyph, so it takes no %s", name,
                     bytes ? "--glyph-bytes" : "Lua");
  if (bytes % WORD_BYTES || bytes > MAX_GLYPH_BYTES)
    return error_set(error,
                     "nodes are made of words: --glyph-bytes takes a multiple of %d up to %d",
                     WORD_BYTES, MAX_GLYPH_BYTES);
  if (bytes == WORD_BYTES && has_link_word(storage))
    return error_set(error,
                     "a %s glyph with a back link or an attribute link needs at least %d bytes",
                     name, 2 * WORD_BYTES);
  return true;
}

// Address space only: a page costs memory once it is touched.
static void *reserve(size_t bytes) {
  void *const start =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start == MAP_FAILED ? NULL : start;
}

static uint32_t affordable_words(void) {
  struct rlimit limit;
  uint32_t words = MAX_POOL_WORDS;
  if (getrlimit(RLIMIT_AS, &limit) == 0)
    while (words > ARENA_CHUNK_WORDS && (rlim_t)words * WORD_BYTES > limit.rlim_cur / 3) words /= 2;
  return words;
}

bool pool_open(Pool *pool, const Storage *storage, Error *error) {
  const Layout *const layout = layouts[storage->layout];
  *pool = (Pool){.layout = layout,
                 .allocator = storage->allocator,
                 .double_links = storage_has_back_links(storage),
                 .link_word = has_link_word(storage),
                 .guarded = storage->guarded,
                 .high_water = storage->allocator == ALLOC_ARENA ? 0 : FIRST_WORD};
  if (!storage_check(storage, error)) return false;
  for (NodeType type = 0; type < NODE_TYPE_COUNT; type++)
    pool->type_words[type] = (uint8_t)layout_words(layout, type, pool->link_word);
  if (storage->glyph_bytes)
    pool->type_words[NODE_GLYPH] = (uint8_t)(storage->glyph_bytes / WORD_BYTES);
  // A layout whose own glyphs are small treats added bytes as padding.
  pool->inline_glyph_detail =
      layout->has_link_word && pool->type_words[NODE_GLYPH] >= 2 + WORDS_OF(GlyphDetail);

  for (uint32_t words = affordable_words(); words >= ARENA_CHUNK_WORDS; words /= 2) {
    void *const start = reserve((size_t)words * (WORD_BYTES + sizeof(bool)));
    if (!start) continue;
    pool->capacity = words;
    pool->words = start;
    pool->blocks = start; // an allocator uses one or the other
    pool->live = (bool *)(pool->words + words);
    return true;
  }
  return error_out_of_memory(error);
}

static void free_blocks(Pool *pool) {
  for (Node block = FIRST_WORD; block < pool->high_water; block++)
    if (pool->blocks[block])
      free((uint64_t *)pool->blocks[block] - pool->block_offsets.items[block]);
}

void pool_close(Pool *pool) {
  if (pool->allocator == ALLOC_MALLOC) free_blocks(pool);
  if (pool->words) munmap(pool->words, (size_t)pool->capacity * (WORD_BYTES + sizeof(bool)));
  for (size_t index = 0; index < pool->strings.count; index++)
    buffer_free(&pool->strings.items[index].text);
  free(pool->strings.items);
  free(pool->chunk_nodes.items);
  free(pool->unused.items);
  free(pool->shuffled.items);
  free(pool->pending.items);
  free(pool->shared_parts.items);
  free(pool->block_offsets.items);
  free(pool->attributes.registers.items);
  free(pool->attributes.saved.items);
  *pool = (Pool){0};
}

size_t pool_peak_bytes(const Pool *pool) {
  return pool->malloc_peak_bytes + (size_t)pool->high_water * (WORD_BYTES + pool_tracks_life(pool));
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
    pool_fail(pool, "out of memory: the nodes fill their %u MB",
              pool->capacity / ((1U << 20) / WORD_BYTES));
  pool->high_water += words;
  return pool->high_water - words;
}

// Each refill is at least as large as all before it, so the scattering keeps up with growth.
static void scatter(Pool *pool, uint32_t words, bool link_word) {
  uint32_t *const carved = &pool->scattered_words[link_word][words];
  const uint32_t count = (*carved > SCATTER_WORDS ? *carved : SCATTER_WORDS) / words;
  if (!ARRAY_RESERVE(&pool->shuffled, count)) pool_out_of_memory(pool);
  const uint32_t start = carve(pool, count * words) + link_word;
  *carved += count * words;
  for (uint32_t index = 0; index < count; index++)
    pool->shuffled.items[index] = start + index * words;
  random_shuffle(&pool->random, pool->shuffled.items, count);
  for (uint32_t index = 0; index < count; index++)
    pool_give(pool, pool->shuffled.items[index], words, link_word);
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
  pool->top = chunk ? chunk * ARENA_CHUNK_WORDS : FIRST_WORD;
  pool->limit = (chunk + 1) * ARENA_CHUNK_WORDS;
  if (full && --pool->chunk_nodes.items[full - 1] == 0) pool_recycle_chunk(pool, full - 1);
}

void pool_recycle_chunk(Pool *pool, uint32_t chunk) {
  pool->unused.items[pool->unused.count++] = chunk;
}

Node pool_refill(Pool *pool, uint32_t words, bool link_word) {
  if (pool->allocator == ALLOC_FREELIST) return carve(pool, words) + link_word;
  if (pool->allocator == ALLOC_ARENA)
    start_chunk(pool);
  else
    scatter(pool, words, link_word);
  return pool_take(pool, words, link_word);
}

Node pool_malloc(Pool *pool, uint32_t words, bool link_word) {
  if (!pool->unused.count) {
    const size_t handles = pool->high_water + 1U;
    if (!ARRAY_RESERVE(&pool->unused, handles) || !ARRAY_RESERVE(&pool->block_offsets, handles))
      pool_out_of_memory(pool);
    const Node fresh = carve(pool, 1);
    pool->unused.items[pool->unused.count++] = fresh;
  }
  const size_t bytes = (size_t)words * WORD_BYTES;
  uint64_t *const start = malloc(bytes);
  if (!start) pool_out_of_memory(pool);
  const Node block = pool->unused.items[--pool->unused.count];
  pool->blocks[block] = start + link_word;
  pool->block_offsets.items[block] = link_word;
  pool->malloc_bytes += bytes;
  if (pool->malloc_bytes > pool->malloc_peak_bytes) pool->malloc_peak_bytes = pool->malloc_bytes;
  return block;
}

void pool_free(Pool *pool, Node block, uint32_t words, bool link_word) {
  free((uint64_t *)pool->blocks[block] - link_word);
  pool->blocks[block] = NULL;
  pool->malloc_bytes -= (size_t)words * WORD_BYTES;
  pool->unused.items[pool->unused.count++] = block;
}
