// The time that the threads of one run spend on paragraphs, by phase.
#pragma once

#include "bench/measure/ledger.h"
#include "bench/measure/stopwatch.h"
#include "engine/engine.h"

enum { CACHE_LINE_PAIR_BYTES = 128 }; // which processors fetch together

// What holds threads back. X(enumerator, key of a run)
#define THREAD_SHARES(X)                                                                           \
  X(SHARE_SERIAL, "serial_share")             /* of the work, what is done in order */             \
  X(SHARE_LONGEST, "longest_paragraph_share") /* of the work */                                    \
  X(SHARE_PREEMPTED, "preempted_share")       /* of the time ready to run, that without a core */

#define AS_THREAD_SHARE(enumerator, key) enumerator,
typedef enum { THREAD_SHARES(AS_THREAD_SHARE) THREAD_SHARE_COUNT } ThreadShare;
extern const char *const thread_share_keys[THREAD_SHARE_COUNT];

typedef struct {
  _Alignas(CACHE_LINE_PAIR_BYTES) Stopwatch watch; // first, as the context for stopwatch_mark
  uint64_t handed_ns[PHASE_COUNT];
} ThreadWatch;

typedef struct {
  ThreadWatch *watches;
  uint32_t count;
  uint64_t taken_ns[PHASE_COUNT]; // on the paragraphs that have reached the pages, but for freeing
  uint64_t longest_ns;            // on one of them
  ARRAY(uint32_t) page_lines;     // the caller fills it
} ThreadTimes;

// False when memory runs out.
bool thread_times_open(ThreadTimes *times, uint32_t threads);
void thread_times_attach(ThreadTimes *times, Engine *engine);
void thread_times_free(ThreadTimes *times);

// After the run. A thread frees lines whenever it next can, so pages share that time by their
// lines.
void thread_times_share_freeing(const ThreadTimes *times, Ledger *pages);
void thread_times_shares(const ThreadTimes *times, const Stopwatch *page_builder,
                         double shares[THREAD_SHARE_COUNT]);
