// The time that the threads of one run spend on paragraphs, by phase.
#pragma once

#include "bench/measure/ledger.h"
#include "bench/measure/stopwatch.h"
#include "engine/engine.h"

enum { CACHE_LINE_PAIR_BYTES = 128 }; // which processors fetch together

typedef struct {
  _Alignas(CACHE_LINE_PAIR_BYTES) Stopwatch watch; // first, as the context for stopwatch_mark
  uint64_t handed_ns[PHASE_COUNT];
} ThreadWatch;

typedef struct {
  ThreadWatch *watches;
  uint32_t count;
  uint64_t taken_ns[PHASE_COUNT]; // on the paragraphs that have reached the pages, but for freeing
  ARRAY(uint32_t) page_lines;     // the caller fills it
} ThreadTimes;

// False when memory runs out.
bool thread_times_open(ThreadTimes *times, uint32_t threads);
void thread_times_attach(ThreadTimes *times, Engine *engine);
void thread_times_free(ThreadTimes *times);

// After the run. A thread frees lines whenever it next can, so pages share that time by their
// lines.
void thread_times_share_freeing(const ThreadTimes *times, Ledger *pages);
double thread_times_serial_share(const ThreadTimes *times, const Stopwatch *page_builder);
