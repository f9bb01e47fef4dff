#include "bench/measure/stopwatch.h"

#include "base/clock.h"
#include "base/compiler.h"

// Asking the kernel takes a microsecond or two, so only a gap this long is looked into.
enum { SUSPECT_GAP_NS = 200000 };
// An idle thread may have slept. Unless the kernel is asked now, that hides a later preemption.
enum { SUSPECT_IDLE_NS = 2000 };

void stopwatch_start(Stopwatch *watch) {
  *watch = (Stopwatch){.phase = PHASE_IDLE, .checked = work_clock_start()};
  watch->last_ns = watch->checked.wall_ns;
}

// Leaves out of a gap between marks the time that other programs held the core.
NEVER_INLINE void book_long_gap(Stopwatch *watch, uint64_t gap_ns) {
  const uint64_t lost_ns = work_clock_lost_ns(&watch->checked);
  const uint64_t left_out_ns = lost_ns < SUSPECT_GAP_NS / 2 ? 0
                               : lost_ns < gap_ns           ? lost_ns
                                                            : gap_ns;
  watch->spent_ns[watch->phase] += gap_ns - left_out_ns;
  watch->preempted_ns += left_out_ns;
  watch->last_ns = watch->checked.wall_ns;
}

void stopwatch_mark(void *watch, Phase phase) {
  Stopwatch *const own = watch;
  const uint64_t now_ns = clock_ns(), gap_ns = now_ns - own->last_ns;
  own->last_ns = now_ns;
  if (UNLIKELY(gap_ns > (own->phase == PHASE_IDLE ? SUSPECT_IDLE_NS : SUSPECT_GAP_NS)))
    book_long_gap(own, gap_ns);
  else
    own->spent_ns[own->phase] += gap_ns;
  own->phase = phase;
  own->reads++;
}

const uint64_t *stopwatch_read(Stopwatch *watch) {
  stopwatch_mark(watch, watch->phase);
  return watch->spent_ns;
}
