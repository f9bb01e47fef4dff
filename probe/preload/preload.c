// Stands in front of the C library, through LD_PRELOAD. It loads the probe into LuaTeX, and keeps
// any program from writing through a mirror's links.
#undef _FORTIFY_SOURCE // which would define some of these functions itself

#include "base/mirror.h"
#include "probe/preload/entry.h"
#include "probe/records.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#pragma GCC visibility push(default)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

#define NEXT(name)                                                                                 \
  ({                                                                                               \
    static __typeof__(name) *next;                                                                 \
    if (!next) next = dlsym(RTLD_NEXT, #name);                                                     \
    next;                                                                                          \
  })

extern void *Luas __attribute__((weak)); // LuaTeX's Lua state

static struct {
  bool has_started;
  OpenListener *listener;
} probe;

static __thread bool is_unlinking;

static void start_probe(void) {
  probe.has_started = true;
  const char *const path = getenv(PROBE_LIBRARY_VARIABLE);
  void *const library = path ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
  ProbeEntry *const start = library ? dlsym(library, PROBE_ENTRY_NAME) : NULL;
  if (start) probe.listener = start();
  if (path && !start) fprintf(stderr, "tsbench: cannot load the probe: %s\n", dlerror());
}

static void before_change(int folder, const char *path, MirrorChange change) {
  const char *const mirror = getenv(PROBE_MIRROR_VARIABLE);
  if (!mirror || is_unlinking) return;
  const int programs_errno = errno;
  is_unlinking = true;
  mirror_prepare(mirror, folder, path, change);
  is_unlinking = false;
  errno = programs_errno;
}

static void before_fopen(const char *path, const char *mode) {
  if (!path) return;
  const bool writes = mode[0] != 'r' || strchr(mode, '+');
  if (writes) before_change(AT_FDCWD, path, mode[0] == 'w' ? MIRROR_REPLACE : MIRROR_EDIT);
  if (!probe.has_started && &Luas && Luas) start_probe();
  if (probe.listener) probe.listener(path, writes);
}

FILE *fopen(const char *path, const char *mode) {
  before_fopen(path, mode);
  return NEXT(fopen)(path, mode);
}

FILE *fopen64(const char *path, const char *mode) {
  before_fopen(path, mode);
  return NEXT(fopen64)(path, mode);
}

FILE *freopen(const char *path, const char *mode, FILE *stream) {
  before_fopen(path, mode);
  return NEXT(freopen)(path, mode, stream);
}

FILE *freopen64(const char *path, const char *mode, FILE *stream) {
  before_fopen(path, mode);
  return NEXT(freopen64)(path, mode, stream);
}

static int open_in(int folder, const char *path, int flags, va_list rest) {
  const mode_t mode =
      flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  if (flags & (O_WRONLY | O_RDWR | O_CREAT))
    before_change(folder, path, flags & O_TRUNC ? MIRROR_REPLACE : MIRROR_EDIT);
  return NEXT(openat64)(folder, path, flags, mode);
}

#define OPEN_IN(folder)                                                                            \
  {                                                                                                \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    const int file = open_in(folder, path, flags, rest);                                           \
    va_end(rest);                                                                                  \
    return file;                                                                                   \
  }

// clang-format off
int open(const char *path, int flags, ...) OPEN_IN(AT_FDCWD)
int open64(const char *path, int flags, ...) OPEN_IN(AT_FDCWD)
int openat(int folder, const char *path, int flags, ...) OPEN_IN(folder)
int openat64(int folder, const char *path, int flags, ...) OPEN_IN(folder)

int creat(const char *path, mode_t mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }
int creat64(const char *path, mode_t mode) { return creat(path, mode); }

// Each of these calls its namesake, once the mirror is ready for the change to `path`.
#define CHANGES(change, folder, name, ...) \
  { before_change(folder, path, MIRROR_##change); return NEXT(name)(__VA_ARGS__); }
#define ENTERS(...) CHANGES(ENTRY, AT_FDCWD, __VA_ARGS__)
#define EDITS(...) CHANGES(EDIT, AT_FDCWD, __VA_ARGS__)

// Where a program has gone through a link, its relative paths no longer lead through the mirror.
int chdir(const char *path) ENTERS(chdir, path)
int mkdir(const char *path, mode_t mode) ENTERS(mkdir, path, mode)
int rmdir(const char *path) ENTERS(rmdir, path)
int unlink(const char *path) ENTERS(unlink, path)
int remove(const char *path) ENTERS(remove, path)
int link(const char *to, const char *path) ENTERS(link, to, path)
int symlink(const char *to, const char *path) ENTERS(symlink, to, path)
char *mkdtemp(char *path) ENTERS(mkdtemp, path)
int mkstemp(char *path) ENTERS(mkstemp, path)
int mkstemp64(char *path) ENTERS(mkstemp64, path)
int mkostemp(char *path, int flags) ENTERS(mkostemp, path, flags)
int mkostemp64(char *path, int flags) ENTERS(mkostemp64, path, flags)
int chmod(const char *path, mode_t mode) EDITS(chmod, path, mode)
int truncate(const char *path, off_t bytes) EDITS(truncate, path, bytes)
int truncate64(const char *path, off64_t bytes) EDITS(truncate64, path, bytes)
int utime(const char *path, const struct utimbuf *times) EDITS(utime, path, times)
int utimes(const char *path, const struct timeval times[2]) EDITS(utimes, path, times)
int mkdirat(int at, const char *path, mode_t mode) CHANGES(ENTRY, at, mkdirat, at, path, mode)
int unlinkat(int at, const char *path, int flags) CHANGES(ENTRY, at, unlinkat, at, path, flags)
int symlinkat(const char *to, int at, const char *path) CHANGES(ENTRY, at, symlinkat, to, at, path)
int linkat(int to_at, const char *to, int at, const char *path, int flags)
  CHANGES(ENTRY, at, linkat, to_at, to, at, path, flags)
int fchmodat(int at, const char *path, mode_t mode, int flags)
  CHANGES(EDIT, at, fchmodat, at, path, mode, flags)
int utimensat(int at, const char *path, const struct timespec times[2], int flags)
  CHANGES(EDIT, at, utimensat, at, path, times, flags)

int renameat2(int from_folder, const char *from, int folder, const char *to, unsigned flags) {
  // clang-format on
  before_change(from_folder, from, MIRROR_ENTRY);
  before_change(folder, to, MIRROR_ENTRY);
  return NEXT(renameat2)(from_folder, from, folder, to, flags);
}

int renameat(int from_folder, const char *from, int folder, const char *to) {
  return renameat2(from_folder, from, folder, to, 0);
}

int rename(const char *from, const char *to) {
  return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

// No flag makes the system take these waits up again after a sample. Nor would it do to retry them:
// while errno is EINTR, LuaTeX never finds the end of a file. So the sample comes after the wait.
static void hold_samples(int how) {
  sigset_t sample;
  sigemptyset(&sample);
  sigaddset(&sample, SAMPLE_SIGNAL);
  if (probe.listener) pthread_sigmask(how, &sample, NULL);
}

#define UNINTERRUPTED(name, ...)                                                                   \
  {                                                                                                \
    hold_samples(SIG_BLOCK);                                                                       \
    const int result = NEXT(name)(__VA_ARGS__);                                                    \
    hold_samples(SIG_UNBLOCK);                                                                     \
    return result;                                                                                 \
  }

// clang-format off
int usleep(useconds_t microseconds) UNINTERRUPTED(usleep, microseconds)
int nanosleep(const struct timespec *time, struct timespec *left) UNINTERRUPTED(nanosleep, time, left)
int poll(struct pollfd *files, nfds_t count, int time) UNINTERRUPTED(poll, files, count, time)
int select(int count, fd_set *reading, fd_set *writing, fd_set *failing, struct timeval *time)
  UNINTERRUPTED(select, count, reading, writing, failing, time)

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
