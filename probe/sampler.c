#include "probe/sampler.h"

#include "base/clock.h"
#include "probe/filters.h"
#include "probe/guard.h"
#include "probe/lua_stack.h"
#include "probe/luatex.h"
#include "probe/preload/entry.h"
#include "probe/stream.h"
#include "probe/tex_stack.h"

#define UNW_LOCAL_ONLY
#include <errno.h>
#include <libunwind.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
  // In a virtual machine a tick can cost 20 microseconds before the probe does anything. It is no
  // round number, so that it keeps in step with nothing.
  INTERVAL_NS = 2393000,
  FLUSH_NS = NS_PER_SECOND / 10,
  ADDRESS_LIMIT = 128,
  LOST_NS = INTERVAL_NS / 8, // less than this is not worth asking who had the core
};

static struct {
  timer_t timer;
  uint64_t clock_ns, cpu_ns, flushed_ns, page_clock_ns;
  long waits;
  uint32_t pages, files_opened;
  bool unwinder_failed;
  void (*watch)(void);
  SampleRecord sample;
  Stack stack;
  void *addresses[ADDRESS_LIMIT];
} sampler;

static sigset_t continuing(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGCONT);
  return set;
}

// As by Ctrl-Z. The signal that ends a stop is kept blocked, and so is there to be found.
static bool was_stopped(void) {
  const sigset_t set = continuing();
  return sigtimedwait(&set, NULL, &(struct timespec){0}) == SIGCONT;
}

// Time off the core is the run's own if it waited for something, such as a disk or a program.
static uint64_t take_elapsed_ns(void) {
  const uint64_t now_ns = clock_ns(), cpu_ns = thread_cpu_ns();
  const uint64_t wall_ns = now_ns - sampler.clock_ns, running_ns = cpu_ns - sampler.cpu_ns;
  sampler.clock_ns = now_ns;
  sampler.cpu_ns = cpu_ns;
  struct rusage usage;
  if (wall_ns < running_ns + LOST_NS || getrusage(RUSAGE_THREAD, &usage) != 0) return running_ns;
  const bool has_waited = usage.ru_nvcsw != sampler.waits;
  sampler.waits = usage.ru_nvcsw;
  return has_waited && !was_stopped() ? wall_ns : running_ns;
}

static void count_nodes(void *page) {
  ((PageRecord *)page)->live_nodes = luatex_live_nodes();
}

static void report_pages(void) {
  PageRecord page = {.callbacks = luatex_callbacks(), .live_nodes = NOT_COUNTED};
  const uint64_t now_ns = clock_ns();
  if (!sampler.watch) guarded(count_nodes, &page);
  // Pages that went by unseen share the time since the last look.
  page.clock_ns =
      sampler.page_clock_ns > sampler.clock_ns ? sampler.page_clock_ns : sampler.clock_ns;
  for (; sampler.pages < luatex_pages(); sampler.pages++) {
    page.clock_ns += (now_ns - page.clock_ns) / (luatex_pages() - sampler.pages);
    STREAM_WRITE(RECORD_PAGE, page);
  }
  sampler.page_clock_ns = now_ns;
}

void sampler_notice_pages(void) {
  if (sampler.pages >= luatex_pages()) return;
  samples_hold();
  report_pages();
  samples_release();
}

void sampler_count_file(void) {
  sampler.files_opened++;
}

static void gather_tex(void *stack) {
  sampler.sample.stage = (uint16_t)tex_stage();
  tex_stack_gather(stack);
}

static void gather_lua(void *stack) {
  lua_stack_gather(stack);
}

static void gather_frames(void (*gather)(void *stack)) {
  const size_t before = sampler.stack.count;
  if (!guarded(gather, &sampler.stack)) sampler.stack.count = before;
}

static void gather_addresses(void *count) {
  *(int *)count = unw_backtrace(sampler.addresses, ADDRESS_LIMIT);
}

static void take_sample(void) {
  samples_hold();
  sampler_notice_pages();
  SampleRecord *const sample = &sampler.sample;
  sample->ns = take_elapsed_ns();
  sample->clock_ns = sampler.clock_ns;
  sample->files_opened = sampler.files_opened;
  sample->callbacks = (uint32_t)luatex_callbacks();
  sampler.stack.count = 0;
  gather_frames(gather_tex);
  gather_frames(gather_lua);
  int addresses = 0;
  // After a fault, the unwinder may hold its own lock.
  if (!sampler.unwinder_failed && !sampler.watch)
    sampler.unwinder_failed = !guarded(gather_addresses, &addresses);
  sample->frames = (uint16_t)sampler.stack.count;
  sample->addresses = (uint16_t)(addresses > 0 ? addresses : 0);

  struct {
    SampleRecord sample;
    Frame frames[FRAME_LIMIT];
  } head;
  head.sample = *sample;
  memcpy(head.frames, sampler.stack.frames, sample->frames * sizeof(Frame));
  stream_write(RECORD_SAMPLE, &head, sizeof *sample + sample->frames * sizeof(Frame),
               sampler.addresses, sample->addresses * sizeof *sampler.addresses);
  if (sampler.clock_ns - sampler.flushed_ns > FLUSH_NS) {
    sampler.flushed_ns = sampler.clock_ns;
    filters_report_calls();
    stream_flush();
  }
  samples_release();
}

static void on_tick(int number) {
  (void)number;
  const int engines_errno = errno;
  if (!samples_held) take_sample();
  if (!samples_held && sampler.watch) sampler.watch();
  errno = engines_errno;
}

// The clock is the wall's, as a timer of processor time fires only at the kernel's own slow tick.
bool sampler_start(void (*watch)(void)) {
  sampler.watch = watch;
  // The first sample also stands for the processor time before the probe came.
  sampler.clock_ns = clock_ns();
  gather_addresses(&(int){0}); // the unwinder allocates on its first call
  struct rusage usage;
  if (getrusage(RUSAGE_THREAD, &usage) == 0) sampler.waits = usage.ru_nvcsw;
  const sigset_t blocked = continuing();
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  const struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART};
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL};
  event._sigev_un._tid = gettid();
  const struct itimerspec ticks = {{0, INTERVAL_NS}, {0, INTERVAL_NS}};
  return sigaction(SAMPLE_SIGNAL, &action, NULL) == 0 &&
         timer_create(CLOCK_MONOTONIC, &event, &sampler.timer) == 0 &&
         timer_settime(sampler.timer, 0, &ticks, NULL) == 0;
}

void sampler_stop(void) {
  samples_hold();
  take_sample();
  filters_report_calls();
}
