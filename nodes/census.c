#include "nodes/census.h"

#include "nodes/lists.h"

#include <stdlib.h>

typedef struct {
  const Pool *pool;
  uint64_t pool_key; // a shared part's key is this plus its handle
  CensusParts *parts;
  size_t first_part; // those before it are another list's, and may go to another page
  CensusPart own;
} Census;

static uint64_t node_bytes(const Pool *pool, Node node) {
  const KindLayout *const kind = type_layout(pool, node_type(pool, node));
  if (node_type(pool, node) != NODE_RUN) return kind->bytes;
  const uint32_t counted_words = pool->layout.in_columns ? 0 : kind->words;
  return kind->bytes + (uint64_t)(node_words(pool, node) - counted_words) * WORD_BYTES;
}

static uint64_t record_bytes(const Pool *pool, uint32_t words) {
  return (uint64_t)block_words(pool, words) * WORD_BYTES;
}

// Spares noting a part again for each node in a row that shares it.
static bool is_recent(const Census *census, Node shared) {
  const CensusParts *const parts = census->parts;
  for (size_t back = 1; back <= 2 && back <= parts->count - census->first_part; back++)
    if (parts->items[parts->count - back].key == census->pool_key + shared) return true;
  return false;
}

static void note(const Census *census, CensusPart part) {
  if (!ARRAY_PUSH(census->parts, part)) pool_out_of_memory(census->pool);
}

static void note_attributes(const Census *census, Node list) {
  if (!list || is_recent(census, list)) return;
  CensusPart part = {.key = census->pool_key + list};
  for (Node entry = list; entry; entry = node_next(census->pool, entry)) {
    part.nodes++;
    part.bytes += node_bytes(census->pool, entry);
  }
  note(census, part);
}

static void note_spec(const Census *census, Node spec) {
  if (!is_recent(census, spec))
    note(census, (CensusPart){.key = census->pool_key + spec,
                              .bytes = record_bytes(census->pool, SHARED_SPEC_WORDS)});
}

static void count_list(Census *census, Node list) {
  const Pool *const pool = census->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    uint32_t record_words = 0;
    census->own.nodes++;
    census->own.bytes += node_bytes(pool, node);
    if (node_record(pool, node, &record_words))
      census->own.bytes += record_bytes(pool, record_words);
    note_attributes(census, node_attributes(pool, node));
    if (glue_shares_spec(pool, node)) note_spec(census, glue_shared_spec(pool, node));
    Node lists[MAX_SUBLISTS];
    const uint32_t count = node_sublists(pool, node, lists);
    for (uint32_t index = 0; index < count; index++) count_list(census, lists[index]);
  }
}

void census_add_list(CensusParts *parts, const Pool *pool, uint32_t pool_number, Node list) {
  Census census = {pool, (uint64_t)pool_number << 32, parts, parts->count, {0}};
  count_list(&census, list);
  note(&census, census.own);
}

static int compare_keys(const void *left, const void *right) {
  const uint64_t first = ((const CensusPart *)left)->key;
  const uint64_t second = ((const CensusPart *)right)->key;
  return (first > second) - (first < second);
}

CensusPart census_total(CensusParts *parts) {
  CensusPart total = {0};
  if (parts->count) qsort(parts->items, parts->count, sizeof *parts->items, compare_keys);
  uint64_t last_key = 0;
  for (size_t index = 0; index < parts->count; index++) {
    const CensusPart *const part = &parts->items[index];
    if (part->key && part->key == last_key) continue;
    last_key = part->key;
    total.nodes += part->nodes;
    total.bytes += part->bytes;
  }
  parts->count = 0;
  return total;
}
