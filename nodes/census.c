// Counts what a list holds.
#include "nodes/lists.h"

#include <stdlib.h>

typedef struct {
  Pool *pool;
  uint64_t nodes, bytes;
} Census;

// Shared parts are noted as handle * 2, plus 1 for an attribute list, and counted once sorted.
static void note_shared(Pool *pool, Node part, bool is_attribute_list) {
  const uint32_t note = part * 2 + is_attribute_list;
  const size_t count = pool->shared_parts.count;
  for (size_t back = 1; back <= 2 && back <= count; back++)
    if (pool->shared_parts.items[count - back] == note) return;
  if (!ARRAY_PUSH(&pool->shared_parts, note)) pool_out_of_memory(pool);
}

static uint64_t node_bytes(const Pool *pool, Node node) {
  const KindLayout *const kind = type_layout(pool, node_type(pool, node));
  if (node_type(pool, node) != NODE_RUN) return kind->bytes;
  const uint32_t counted_words = pool->layout.in_columns ? 0 : kind->words;
  return kind->bytes + (uint64_t)(node_words(pool, node) - counted_words) * WORD_BYTES;
}

static uint64_t record_bytes(const Pool *pool, uint32_t words) {
  return (uint64_t)block_words(pool, words) * WORD_BYTES;
}

static void count_list(Census *census, Node list) {
  Pool *const pool = census->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    uint32_t record_words = 0;
    census->nodes++;
    census->bytes += node_bytes(pool, node);
    if (node_record(pool, node, &record_words)) census->bytes += record_bytes(pool, record_words);
    if (node_attributes(pool, node)) note_shared(pool, node_attributes(pool, node), true);
    if (glue_shares_spec(pool, node)) note_shared(pool, glue_shared_spec(pool, node), false);
    Node lists[MAX_SUBLISTS];
    const uint32_t count = node_sublists(pool, node, lists);
    for (uint32_t index = 0; index < count; index++) count_list(census, lists[index]);
  }
}

static int compare_notes(const void *left, const void *right) {
  const uint32_t first = *(const uint32_t *)left;
  const uint32_t second = *(const uint32_t *)right;
  return (first > second) - (first < second);
}

void list_census(Pool *pool, Node list, uint64_t *nodes, uint64_t *bytes) {
  Census census = {.pool = pool};
  pool->shared_parts.count = 0;
  count_list(&census, list);
  uint32_t *const notes = pool->shared_parts.items;
  if (notes) qsort(notes, pool->shared_parts.count, sizeof *notes, compare_notes);
  for (size_t index = 0; notes && index < pool->shared_parts.count; index++) {
    if (index && notes[index] == notes[index - 1]) continue;
    if (notes[index] % 2 == 0) {
      census.bytes += record_bytes(pool, SHARED_SPEC_WORDS);
      continue;
    }
    for (Node entry = notes[index] / 2; entry; entry = node_next(pool, entry)) {
      census.nodes++;
      census.bytes += node_bytes(pool, entry);
    }
  }
  *nodes = census.nodes;
  *bytes = census.bytes;
}
