#include "bench/measure/thread_times.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AS_KEY(enumerator, key) key,
const char *const thread_share_keys[THREAD_SHARE_COUNT] = {THREAD_SHARES(AS_KEY)};

bool thread_times_open(ThreadTimes *times, uint32_t threads) {
  const size_t bytes = threads * sizeof *times->watches;
  *times = (ThreadTimes){.watches = aligned_alloc(_Alignof(ThreadWatch), bytes)};
  if (!times->watches) return false;
  memset(times->watches, 0, bytes);
  times->count = threads;
  return true;
}

static void *start(void *context, uint32_t thread, const Engine *engine) {
  (void)engine;
  ThreadWatch *const own = &((ThreadTimes *)context)->watches[thread];
  stopwatch_start(&own->watch);
  return own;
}

static void hand_over(void *context, PhaseCosts *costs) {
  ThreadWatch *const own = context;
  const uint64_t *const spent_ns = stopwatch_read(&own->watch);
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
    costs->by_phase[phase] = spent_ns[phase] - own->handed_ns[phase];
    own->handed_ns[phase] = spent_ns[phase];
  }
  costs->by_phase[PHASE_FREE] = 0;
}

static void take_over(void *context, const PhaseCosts *costs) {
  ThreadTimes *const times = context;
  uint64_t ns = 0;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
    times->taken_ns[phase] += costs->by_phase[phase];
    ns += costs->by_phase[phase];
  }
  if (ns > times->longest_ns) times->longest_ns = ns;
}

void thread_times_attach(ThreadTimes *times, Engine *engine) {
  engine_mark_threads(engine, &(ThreadMarks){times, start, stopwatch_mark, hand_over, take_over});
}

void thread_times_free(ThreadTimes *times) {
  free(times->watches);
  free(times->page_lines.items);
}

void thread_times_share_freeing(const ThreadTimes *times, Ledger *pages) {
  uint64_t ns = 0, lines = 0;
  for (uint32_t thread = 0; thread < times->count; thread++)
    ns += times->watches[thread].watch.spent_ns[PHASE_FREE];
  for (size_t page = 0; page < times->page_lines.count; page++)
    lines += times->page_lines.items[page];
  for (size_t page = 0; lines && page < times->page_lines.count; page++)
    ledger_row(pages, page)[PHASE_FREE] += ns * times->page_lines.items[page] / lines;
}

static double work_ns(const Stopwatch *watch) {
  uint64_t ns = 0;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) ns += watch->spent_ns[phase];
  return (double)ns;
}

void thread_times_shares(const ThreadTimes *times, const Stopwatch *page_builder,
                         double shares[THREAD_SHARE_COUNT]) {
  double all_ns = work_ns(page_builder), preempted_ns = (double)page_builder->preempted_ns;
  for (uint32_t thread = 0; thread < times->count; thread++) {
    all_ns += work_ns(&times->watches[thread].watch);
    preempted_ns += (double)times->watches[thread].watch.preempted_ns;
  }
  all_ns = fmax(all_ns, 1);
  shares[SHARE_SERIAL] = work_ns(page_builder) / all_ns;
  shares[SHARE_LONGEST] = (double)times->longest_ns / all_ns;
  shares[SHARE_PREEMPTED] = preempted_ns / (all_ns + preempted_ns);
}
