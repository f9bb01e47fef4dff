// Stands in for the kernel's side of hardware counters, through the linker's --wrap.
//
// MOCK_EVENTS has a letter each for instructions, L1 and the last level: c counts, z runs and
// counts 0, s counts only as it is probed, n never runs, m is missing; A and P fail with EACCES and
// EPERM. MOCK_ROOT holds /sys and /proc/sys, MOCK_CORES is the mask of allowed cores, and MOCK_LOG
// gets what is opened and pinned.
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WRAP(function)                                                                             \
  __typeof__(function) real_##function __asm__("__real_" #function),                               \
      mock_##function __asm__("__wrap_" #function)
WRAP(syscall);
WRAP(read);
WRAP(close);
WRAP(fopen);
WRAP(glob);
WRAP(sched_getaffinity);
WRAP(sched_setaffinity);

enum { MOST_FILES = 1024, MASK_BITS = 16 };

static struct {
  char behaviour; // 0 for a file that is no counter
  uint64_t step, reads;
} counters[MOST_FILES];

static const char *setting(const char *name) {
  const char *const value = getenv(name);
  return value ? value : "";
}

static void log_call(const char *name, unsigned long first, long second) {
  FILE *const stream = real_fopen(setting("MOCK_LOG"), "a");
  if (!stream) abort();
  fprintf(stream, "%s %lx %ld\n", name, first, second);
  fclose(stream);
}

static long open_counter(const struct perf_event_attr *event, int core) {
  static const uint64_t steps[] = {100000, 1000, 10};
  const size_t index = event->type == PERF_TYPE_HARDWARE                   ? 0
                       : (event->config & 0xFF) == PERF_COUNT_HW_CACHE_L1D ? 1
                                                                           : 2;
  const char behaviour = setting("MOCK_EVENTS")[index];
  log_call("open", event->config, core);
  errno = behaviour == 'A' ? EACCES : behaviour == 'P' ? EPERM : ENOENT;
  const int file = strchr("APm", behaviour) ? -1 : open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (file < 0 || file >= MOST_FILES) return -1;
  counters[file].behaviour = behaviour;
  counters[file].step = steps[index];
  counters[file].reads = 0;
  return file;
}

long mock_syscall(long number, ...) {
  if (number != SYS_perf_event_open) abort();
  va_list arguments;
  va_start(arguments, number);
  const struct perf_event_attr *const event = va_arg(arguments, const struct perf_event_attr *);
  const int process = va_arg(arguments, int), core = va_arg(arguments, int);
  va_end(arguments);
  if (process != 0 || !event->exclude_kernel) abort(); // ordinary users may count nothing else
  return open_counter(event, core);
}

static bool is_counter(int file) {
  return file >= 0 && file < MOST_FILES && counters[file].behaviour;
}

ssize_t mock_read(int file, void *bytes, size_t length) {
  if (!is_counter(file)) return real_read(file, bytes, length);
  const char behaviour = counters[file].behaviour;
  const uint64_t reads = ++counters[file].reads, ns = reads * 1000000;
  const uint64_t count = behaviour == 'c' ? reads * counters[file].step : behaviour == 's';
  const uint64_t reading[] = {count, ns, behaviour == 'n' ? 0 : ns};
  memcpy(bytes, reading, sizeof reading);
  return sizeof reading;
}

int mock_close(int file) {
  if (is_counter(file)) counters[file].behaviour = 0;
  return real_close(file);
}

static const char *moved(const char *path, char room[PATH_MAX]) {
  if (strncmp(path, "/sys/", strlen("/sys/")) != 0 &&
      strncmp(path, "/proc/sys/", strlen("/proc/sys/")) != 0)
    return path;
  snprintf(room, PATH_MAX, "%s%s", setting("MOCK_ROOT"), path);
  return room;
}

FILE *mock_fopen(const char *path, const char *mode) {
  char room[PATH_MAX];
  return real_fopen(moved(path, room), mode);
}

int mock_glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found) {
  char room[PATH_MAX];
  return real_glob(moved(pattern, room), flags, on_error, found);
}

int mock_sched_getaffinity(pid_t process, size_t bytes, cpu_set_t *cores) {
  const unsigned long mask = strtoul(setting("MOCK_CORES"), NULL, 16);
  if (!mask) return real_sched_getaffinity(process, bytes, cores);
  CPU_ZERO(cores);
  for (size_t core = 0; core < MASK_BITS; core++)
    if (mask >> core & 1) CPU_SET(core, cores);
  return 0;
}

int mock_sched_setaffinity(pid_t process, size_t bytes, const cpu_set_t *cores) {
  (void)bytes;
  unsigned long mask = 0;
  for (size_t core = 0; core < MASK_BITS; core++)
    if (CPU_ISSET(core, cores)) mask |= 1UL << core;
  log_call("pin", mask, process);
  return 0;
}
