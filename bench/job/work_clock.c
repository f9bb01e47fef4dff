#include "bench/job/work_clock.h"

#include "base/clock.h"

#include <sys/resource.h>

static WorkClock read_thread(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_THREAD, &usage);
  return (WorkClock){
      .thread_ns = thread_cpu_ns(), .waits = usage.ru_nvcsw, .preemptions = usage.ru_nivcsw};
}

WorkClock work_clock_start(void) {
  WorkClock start = read_thread();
  start.wall_ns = clock_ns();
  return start;
}

// The thread's own time would miss what it waits for, such as a file or a program that a plugin
// starts; so it stands in only for work that was preempted and never waited.
uint64_t work_clock_ns(const WorkClock *start) {
  const uint64_t wall_ns = clock_ns() - start->wall_ns;
  const WorkClock end = read_thread();
  const uint64_t thread_ns = end.thread_ns - start->thread_ns;
  return end.preemptions > start->preemptions && end.waits == start->waits && thread_ns < wall_ns
             ? thread_ns
             : wall_ns;
}

uint64_t work_clock_lost_ns(WorkClock *clock) {
  const uint64_t wall_ns = clock_ns() - clock->wall_ns, kept_ns = work_clock_ns(clock);
  *clock = work_clock_start();
  return wall_ns > kept_ns ? wall_ns - kept_ns : 0;
}
