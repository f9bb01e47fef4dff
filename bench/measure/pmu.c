#include "bench/measure/pmu.h"

#include "bench/measure/cores.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// Reads is what the kernel calls them; on most processors the L1 event counts writes too.
#define READ_MISSES(cache)                                                                         \
  ((cache) | PERF_COUNT_HW_CACHE_OP_READ << 8 | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)

// The generic cache-misses event is no stand-in for the last level: on AMD Zen it counts L2.
static const struct {
  uint32_t type;
  uint64_t config;
} events[EVENT_COUNT] = {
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

// A counter belongs to one kind of core, and stands still while the thread is on another.
static Core pin_if_hybrid(Pmu *pmu) {
  if (sched_getaffinity(0, sizeof pmu->former_cores, &pmu->former_cores) != 0) return ANY_CORE;
  const Core core = core_to_count_on(&pmu->former_cores);
  if (core.number < 0) return ANY_CORE;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)core.number, &one);
  pmu->is_pinned = sched_setaffinity(0, sizeof one, &one) == 0;
  return pmu->is_pinned ? core : ANY_CORE;
}

static int open_event(Event event, Core core) {
  enum { PMU_TYPE_SHIFT = 32 }; // PERF_PMU_TYPE_SHIFT, which headers before Linux 5.13 lack
  struct perf_event_attr attributes = {
      .size = sizeof attributes,
      .type = events[event].type,
      .config = events[event].config | (uint64_t)core.pmu_type << PMU_TYPE_SHIFT,
      .exclude_kernel = 1,
      .exclude_hv = 1,
      .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING};
  const int file =
      (int)syscall(SYS_perf_event_open, &attributes, 0, core.number, -1, PERF_FLAG_FD_CLOEXEC);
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

// Touches more than any L1 cache holds.
static bool counts_misses(int file) {
  enum { BYTES = 1 << 19, LINE_BYTES = 64, MOST_TRIES = 100 }; // a shared counter takes turns
  static volatile char block[BYTES];
  for (int try = 0; try < MOST_TRIES && !read_event(file).count; try++)
    for (size_t at = 0; at < BYTES; at += LINE_BYTES) block[at]++;
  return read_event(file).count > 0;
}

static bool explain_failure(int failure, Error *reason) {
  // Only Debian's and Ubuntu's levels above 2 forbid counting one's own thread in user mode.
  const long paranoia = system_number("/proc/sys/kernel/perf_event_paranoid");
  if (failure == EACCES && paranoia > 2)
    return error_set(reason,
                     "kernel.perf_event_paranoid is %ld, which forbids hardware counters (allow "
                     "them with: sudo sysctl kernel.perf_event_paranoid=2)",
                     paranoia);
  if (failure == EACCES || failure == EPERM)
    return error_set(reason, "a container or a security policy blocks hardware counters (Docker "
                             "allows them with --cap-add PERFMON)");
  if (failure == ENOSYS)
    return error_set(reason, "this kernel or container offers no hardware counters");
  if (failure == ENOENT || failure == ENODEV || failure == EOPNOTSUPP || failure == EINVAL)
    return error_set(reason, "this machine has no hardware counter for cache misses");
  return error_set(reason, "hardware counters cannot be opened (%s)", strerror(failure));
}

bool pmu_open(Pmu *pmu, Error *reason) {
  *pmu = (Pmu){0};
  const Core core = pin_if_hybrid(pmu);
  int failure = 0;
  for (Event event = 0; event < EVENT_COUNT; event++) {
    pmu->files[event] = open_event(event, core);
    if (event == EVENT_L1D_MISSES && pmu->files[event] < 0) failure = errno;
  }
  if (failure) return explain_failure(failure, reason);
  return counts_misses(pmu->files[EVENT_L1D_MISSES]) || error_set(reason, PMU_COUNTS_NOTHING);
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
