// The history of each node, and the quarantine that keeps a freed node's handle from coming back.
#include "lua/check/checker.h"

#include <stdlib.h>

enum { QUARANTINE_NODES = 1 << 17 }; // about 35 pages

bool marks_reserve(Checker *checker) {
  const size_t needed = (size_t)checker->pool->high_water / 2 + 1;
  const size_t count = checker->marks.count;
  if (LIKELY(needed <= count)) return true;
  // Most marks are never touched, and calloc gives those for nothing.
  NodeMark *const marks = calloc(2 * needed, sizeof *marks);
  if (!marks) {
    checker->report->findings.failed = true;
    return false;
  }
  if (count) memcpy(marks, checker->marks.items, count * sizeof *marks);
  free(checker->marks.items);
  checker->marks.items = marks;
  checker->marks.count = checker->marks.capacity = 2 * needed;
  return true;
}

// The first trace stays zero, and the second takes what there is no memory for.
enum { BLANK_TRACE, SPARE_TRACE };

const Trace *trace_of(const Checker *checker, Node node) {
  const bool is_marked = node / 2 < checker->marks.count;
  return &checker->traces.items[is_marked ? mark_of(checker, node)->trace : BLANK_TRACE];
}

Trace *trace_edit(Checker *checker, Node node) {
  if (!marks_reserve(checker)) return &checker->traces.items[SPARE_TRACE];
  uint32_t *const index = &mark_of(checker, node)->trace;
  if (*index) return &checker->traces.items[*index];
  if (checker->unused_traces.count) {
    *index = checker->unused_traces.items[--checker->unused_traces.count];
    checker->traces.items[*index] = (Trace){0};
  } else if (ARRAY_PUSH(&checker->traces, (Trace){0})) {
    *index = (uint32_t)checker->traces.count - 1;
  } else {
    checker->report->findings.failed = true;
    return &checker->traces.items[SPARE_TRACE];
  }
  return &checker->traces.items[*index];
}

static void release(Checker *checker, Quarantined oldest) {
  if (oldest.node / 2 < checker->marks.count) {
    NodeMark *const mark = mark_of(checker, oldest.node);
    if (mark->trace)
      checker->report->findings.failed |= !ARRAY_PUSH(&checker->unused_traces, mark->trace);
    *mark = (NodeMark){0};
  }
  const bool is_attribute = type_is_attribute(node_type(checker->pool, oldest.node));
  pool_give(checker->pool, oldest.node, oldest.words, !is_attribute);
}

void quarantine_add(Checker *checker, Node node) {
  const Pool *const pool = checker->pool;
  const Quarantined entry = {
      node, type_is_attribute(node_type(pool, node)) ? ATTRIBUTE_WORDS : node_words(pool, node)};
  if (checker->quarantine.count < QUARANTINE_NODES) {
    checker->report->findings.failed |= !ARRAY_PUSH(&checker->quarantine, entry);
    return;
  }
  Quarantined *const oldest = &checker->quarantine.items[checker->oldest_quarantined];
  release(checker, *oldest);
  *oldest = entry;
  checker->oldest_quarantined = (checker->oldest_quarantined + 1) % QUARANTINE_NODES;
}

void traces_free(Checker *checker) {
  free(checker->marks.items);
  free(checker->traces.items);
  free(checker->unused_traces.items);
  free(checker->quarantine.items);
}
