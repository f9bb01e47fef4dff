#include "probe/guard.h"

#include "base/array.h"
#include "probe/stream.h"

#include <setjmp.h>

enum { SIGNAL_STACK_BYTES = 1 << 18 };

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE};

static struct {
  sigjmp_buf *volatile way_out;
  void (*volatile on_crash)(int signal);
} guard;

static void on_fault(int number) {
  if (guard.way_out && number != SIGABRT) siglongjmp(*guard.way_out, 1);
  void (*const on_crash)(int) = guard.on_crash;
  guard.on_crash = NULL;
  if (on_crash) on_crash(number);
  (void)signal(number, SIG_DFL);
  (void)raise(number);
}

void guard_install(void (*on_crash)(int signal)) {
  guard.on_crash = on_crash;
  // The crash may be that the engine's own stack is full.
  const stack_t stack = {.ss_sp = sparse_table(SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES};
  if (stack.ss_sp) sigaltstack(&stack, NULL);
  // With SA_NODEFER the mask stays as it was, so a guard need not spend a system call to save it.
  const struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_NODEFER | SA_ONSTACK};
  for (size_t index = 0; index < COUNT_OF(fault_signals); index++)
    sigaction(fault_signals[index], &action, NULL);
}

bool guarded(void (*read)(void *context), void *context) {
  sigjmp_buf way_out;
  sigjmp_buf *const outer = guard.way_out;
  if (sigsetjmp(way_out, false)) {
    guard.way_out = outer;
    return false;
  }
  guard.way_out = &way_out;
  read(context);
  guard.way_out = outer;
  return true;
}
