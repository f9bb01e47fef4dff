#include "bench/measure/pmu.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define READ_MISSES(cache)                                                                         \
  ((cache) | PERF_COUNT_HW_CACHE_OP_READ << 8 | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)

// The generic cache-misses event is no stand-in for the last level: on AMD Zen it counts L2.
const PmuEvent hardware_events[EVENT_COUNT] = {
    [EVENT_INSTRUCTIONS] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    [EVENT_L1D_MISSES] = {PERF_TYPE_HW_CACHE, READ_MISSES(PERF_COUNT_HW_CACHE_L1D)},
    [EVENT_LL_MISSES] = {PERF_TYPE_HW_CACHE, READ_MISSES(PERF_COUNT_HW_CACHE_LL)},
};

typedef struct {
  uint64_t count, enabled_ns, running_ns;
} Reading;

static Reading read_event(int file) {
  Reading reading = {0};
  return file >= 0 && read(file, &reading, sizeof reading) == sizeof reading ? reading
                                                                             : (Reading){0};
}

// On a hybrid processor these events count only while the thread is on a performance core.
static void pin_if_hybrid(Pmu *pmu) {
  FILE *const stream = fopen("/sys/bus/event_source/devices/cpu_core/cpus", "re");
  if (!stream) return;
  char list[256] = "";
  const bool is_known = fgets(list, sizeof list, stream) &&
                        sched_getaffinity(0, sizeof pmu->former_cores, &pmu->former_cores) == 0;
  fclose(stream);
  // Such as "0-7,16-23".
  for (char *at = list; is_known && *at >= '0' && *at <= '9'; at += *at == ',') {
    const size_t first = strtoul(at, &at, 10), last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
    for (size_t core = first; core <= last && core < CPU_SETSIZE; core++) {
      if (!CPU_ISSET(core, &pmu->former_cores)) continue;
      cpu_set_t one;
      CPU_ZERO(&one);
      CPU_SET(core, &one);
      pmu->is_pinned = sched_setaffinity(0, sizeof one, &one) == 0;
      return;
    }
  }
}

static int open_event(PmuEvent event) {
  struct perf_event_attr attributes = {.size = sizeof attributes,
                                       .type = event.type,
                                       .config = event.config,
                                       .exclude_kernel = 1,
                                       .exclude_hv = 1,
                                       .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                      PERF_FORMAT_TOTAL_TIME_RUNNING};
  const int file = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (file < 0) return -1;
  // Some machines open an event and never run it. One that shares a counter waits for its turn.
  enum { PATIENCE_NS = 20000000, MOST_READS = 100000 };
  Reading reading = {0};
  for (int reads = 0; reads < MOST_READS && reading.enabled_ns < PATIENCE_NS; reads++) {
    reading = read_event(file);
    if (reading.running_ns) return file;
  }
  close(file);
  errno = ENOENT;
  return -1;
}

bool pmu_open(Pmu *pmu, const PmuEvent events[EVENT_COUNT], Error *reason) {
  *pmu = (Pmu){0};
  pin_if_hybrid(pmu);
  int failure = 0;
  for (Event event = 0; event < EVENT_COUNT; event++) {
    pmu->files[event] = open_event(events[event]);
    if (event == EVENT_L1D_MISSES && pmu->files[event] < 0) failure = errno;
  }
  if (failure == EACCES || failure == EPERM)
    return error_set(reason,
                     "hardware counters are not permitted (see kernel.perf_event_paranoid)");
  if (failure == ENOENT || failure == ENODEV || failure == EOPNOTSUPP || failure == EINVAL)
    return error_set(reason, "this machine has no hardware counter for cache misses");
  return !failure ||
         error_set(reason, "hardware counters cannot be opened (%s)", strerror(failure));
}

uint64_t pmu_scale(uint64_t count, uint64_t enabled_ns, uint64_t running_ns) {
  if (!running_ns || running_ns >= enabled_ns) return count;
  return (uint64_t)((double)count * (double)enabled_ns / (double)running_ns);
}

void pmu_read(const Pmu *pmu, uint64_t counts[EVENT_COUNT]) {
  for (Event event = 0; event < EVENT_COUNT; event++) {
    const Reading reading = read_event(pmu->files[event]);
    counts[event] = pmu_scale(reading.count, reading.enabled_ns, reading.running_ns);
  }
}

void pmu_close(Pmu *pmu) {
  for (Event event = 0; event < EVENT_COUNT; event++)
    if (pmu->files[event] >= 0) close(pmu->files[event]);
  if (pmu->is_pinned) sched_setaffinity(0, sizeof pmu->former_cores, &pmu->former_cores);
}
