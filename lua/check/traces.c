// The history of each node, and the quarantine that keeps a freed node's handle from coming back.
#include "lua/check/checker.h"

#include <stdlib.h>

enum { QUARANTINE_NODES = 1 << 17 }; // about 35 pages

bool marks_reserve(Checker *checker) {
  const size_t needed = (size_t)node_number(checker->pool, checker->pool->high_water) + 1;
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
  const bool is_marked = node_number(checker->pool, node) < checker->marks.count;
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

static void release(Checker *checker, Node oldest) {
  if (node_number(checker->pool, oldest) < checker->marks.count) {
    NodeMark *const mark = mark_of(checker, oldest);
    if (mark->trace)
      checker->report->findings.failed |= !ARRAY_PUSH(&checker->unused_traces, mark->trace);
    *mark = (NodeMark){0};
  }
  node_allow_reuse(checker->pool, oldest);
}

void quarantine_add(Checker *checker, Node node) {
  if (checker->quarantine.count < QUARANTINE_NODES) {
    checker->report->findings.failed |= !ARRAY_PUSH(&checker->quarantine, node);
    return;
  }
  Node *const oldest = &checker->quarantine.items[checker->oldest_quarantined];
  release(checker, *oldest);
  *oldest = node;
  checker->oldest_quarantined = (checker->oldest_quarantined + 1) % QUARANTINE_NODES;
}

void traces_free(Checker *checker) {
  free(checker->marks.items);
  free(checker->traces.items);
  free(checker->unused_traces.items);
  free(checker->quarantine.items);
}
