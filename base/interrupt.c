#include "base/interrupt.h"

#include "base/array.h"
#include "base/clock.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// `timeout` and the like signal a program and then its whole group, which is one Ctrl-C.
enum { ECHO_NS = NS_PER_SECOND / 10 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGXFSZ};

// A signal handler has no context, so this is the program's one mutable global.
static struct {
  volatile sig_atomic_t is_catching, is_pending;
  uint64_t interrupted_ns; // for the handler alone
  bool is_guarding;
  ARRAY(Leftover) leftovers; // changed only while the signals are blocked
} state;

// By system calls alone: a signal handler may not use nftw or opendir, which allocate.
static void remove_at(int parent, const char *name) {
  if (unlinkat(parent, name, 0) == 0) return;
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  struct dirent64 block[4];
  for (ssize_t length = 0; (length = getdents64(folder, block, sizeof block)) > 0;)
    for (ssize_t at = 0; at < length;) {
      const struct dirent64 *const entry = (const void *)((const char *)block + at);
      if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
        remove_at(folder, entry->d_name);
      at += entry->d_reclen;
    }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void remove_tree(const char *path) {
  remove_at(AT_FDCWD, path);
}

void leftovers_remove(void) {
  // Programs first, as they write to the folders. One may lead a process group of its own.
  for (size_t index = 0; index < state.leftovers.count; index++) {
    const pid_t program = state.leftovers.items[index].program;
    if (program && (kill(-program, SIGKILL) == 0 || kill(program, SIGKILL) == 0))
      waitpid(program, NULL, 0);
  }
  for (size_t index = 0; index < state.leftovers.count; index++)
    if (state.leftovers.items[index].path) remove_tree(state.leftovers.items[index].path);
  state.leftovers.count = 0;
}

static void on_signal(int number) {
  if (number == SIGINT && state.is_catching && !state.is_pending) {
    state.is_pending = 1;
    state.interrupted_ns = clock_ns();
    return;
  }
  if (number == SIGINT && state.is_pending && clock_ns() - state.interrupted_ns < ECHO_NS) return;
  leftovers_remove();
  (void)signal(number, SIG_DFL);
  (void)raise(number);
}

static sigset_t ending_set(void) {
  sigset_t set;
  sigemptyset(&set);
  for (size_t index = 0; index < COUNT_OF(ending_signals); index++)
    sigaddset(&set, ending_signals[index]);
  return set;
}

static void handle(int number) {
  const struct sigaction action = {
      .sa_handler = on_signal, .sa_mask = ending_set(), .sa_flags = SA_RESTART};
  sigaction(number, &action, NULL);
}

void interrupt_guard(void) {
  state.is_guarding = true;
  for (size_t index = 0; index < COUNT_OF(ending_signals); index++) {
    struct sigaction inherited;
    if (sigaction(ending_signals[index], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
      handle(ending_signals[index]);
  }
}

void interrupt_catch(void) {
  state.is_catching = 1;
  handle(SIGINT);
}

bool interrupt_is_pending(void) {
  return state.is_pending;
}

void interrupt_defer_broken_pipe(bool defers) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGPIPE);
  sigprocmask(defers ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

static sigset_t block_signals(void) {
  const sigset_t ending = ending_set();
  sigset_t before;
  sigprocmask(SIG_BLOCK, &ending, &before);
  return before;
}

void leftover_list(Leftover leftover) {
  if (!state.is_guarding) return;
  const sigset_t before = block_signals();
  (void)ARRAY_PUSH(&state.leftovers, leftover);
  sigprocmask(SIG_SETMASK, &before, NULL);
}

void leftover_forget(Leftover leftover) {
  const sigset_t before = block_signals();
  Leftover *const listed = state.leftovers.items;
  for (size_t index = 0; index < state.leftovers.count; index++)
    if (listed[index].path == leftover.path && listed[index].program == leftover.program)
      listed[index] = listed[--state.leftovers.count];
  sigprocmask(SIG_SETMASK, &before, NULL);
}
