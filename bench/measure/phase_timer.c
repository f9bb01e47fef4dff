#include "bench/measure/phase_timer.h"

#include "base/clock.h"
#include "bench/report/memory.h"
#include "bench/report/result.h"
#include "bench/statistics/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { ENOUGH_REPEATS = 3 };

#define AS_PHASE_NAME(enumerator, name) name,
const char *const phase_names[PHASE_COUNT] = {PHASES(AS_PHASE_NAME)};

// Follows a run from the thread that builds its pages.
typedef struct {
  Stopwatch watch; // first, so that a Timing is a context for stopwatch_mark
  Ledger pages;
  ThreadTimes threads; // zeroed with one thread
  uint64_t readings[PHASE_COUNT];
} Timing;

static const uint64_t *read_times(Timing *timing) {
  const uint64_t *const own = stopwatch_read(&timing->watch);
  if (!timing->threads.count) return own;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    timing->readings[phase] = own[phase] + timing->threads.taken_ns[phase];
  return timing->readings;
}

static void begin(void *context, const Typesetter *typesetter) {
  Timing *const timing = context;
  thread_times_attach(&timing->threads, typesetter->engine);
  stopwatch_start(&timing->watch);
}

static void mark_paragraph(void *context, uint32_t lines) {
  ledger_paragraph(&((Timing *)context)->pages, read_times(context), lines);
}

static void mark_page(void *context, uint32_t lines) {
  Timing *const timing = context;
  ledger_page(&timing->pages, read_times(timing), lines);
  if (timing->threads.count)
    timing->pages.failed |= !ARRAY_PUSH(&timing->threads.page_lines, lines);
}

static void end(void *context, const Typesetter *typesetter) {
  (void)typesetter;
  ledger_close(&((Timing *)context)->pages, read_times(context));
}

static double page_ns(const Ledger *pages, size_t page) {
  uint64_t ns = 0;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) ns += ledger_row(pages, page)[phase];
  return (double)ns;
}

static bool start_pages(PhaseTimer *timer, const Ledger *pages) {
  const size_t count = ledger_page_count(pages);
  if (!ARRAY_RESERVE(&timer->repeats, count) ||
      !ARRAY_RESERVE(&timer->pages.pages, pages->pages.count))
    return false;
  timer->pages.width = PHASE_COUNT;
  for (size_t at = 0; at < pages->pages.count; at++)
    timer->pages.pages.items[timer->pages.pages.count++] = pages->pages.items[at];
  while (timer->repeats.count < count) timer->repeats.items[timer->repeats.count++] = 0;
  return true;
}

// Whatever disturbs a run adds time, and to a few pages only; the least is the page's own.
bool phase_timer_book(PhaseTimer *timer, const Ledger *pages) {
  if (!timer->pages.width && !start_pages(timer, pages)) return false;
  for (size_t page = 0; page < timer->repeats.count && page < ledger_page_count(pages); page++) {
    const double former_ns = page_ns(&timer->pages, page);
    uint64_t *const least = ledger_row(&timer->pages, page);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
      if (ledger_row(pages, page)[phase] < least[phase])
        least[phase] = ledger_row(pages, page)[phase];
    const double near_ns = DEAR_FACTOR * page_ns(&timer->pages, page);
    if (former_ns > near_ns) timer->repeats.items[page] = 0;
    timer->repeats.items[page] += page_ns(pages, page) <= near_ns;
  }
  return true;
}

size_t phase_timer_unsettled(const PhaseTimer *timer) {
  const size_t count = timer->repeats.count;
  double *const times = result_allocate(count, sizeof *times);
  for (size_t page = 0; page < count; page++) times[page] = page_ns(&timer->pages, page);
  const double dear_ns = DEAR_FACTOR * median_in_place(times, count).value;
  free(times);
  size_t unsettled = 0;
  for (size_t page = 0; page < count; page++)
    unsettled +=
        page_ns(&timer->pages, page) > dear_ns && timer->repeats.items[page] < ENOUGH_REPEATS;
  return unsettled;
}

static bool book_run(PhaseTimer *timer, Timing *timing) {
  const ThreadTimes *const threads = &timing->threads;
  timer->clock_reads = timing->watch.reads;
  if (timing->pages.failed) return false;
  if (threads->count) {
    timer->clock_reads += threads->watches[0].watch.reads;
    thread_times_share_freeing(threads, &timing->pages);
    double shares[THREAD_SHARE_COUNT];
    thread_times_shares(threads, &timing->watch, shares);
    for (ThreadShare share = 0; share < THREAD_SHARE_COUNT; share++)
      if (!ARRAY_PUSH(&timer->thread_shares[share], shares[share])) return false;
  }
  return phase_timer_book(timer, &timing->pages);
}

bool phase_timer_run(void *context, double *ns, Error *error) {
  PhaseTimer *const timer = context;
  Timing timing = {.pages.width = PHASE_COUNT};
  Trial trial = timer->trial;
  trial.marks = (Marks){&timing, stopwatch_mark, mark_paragraph, mark_page};
  trial.begin = begin;
  trial.end = end;
  // Growing it would fall within the timed region.
  const bool has_memory = ARRAY_RESERVE(&timing.pages.pages, timer->pages.pages.count) &&
                          (!config_has_threads(trial.config) ||
                           thread_times_open(&timing.threads, trial.config->values[KNOB_THREADS]));
  const bool done = (has_memory || error_out_of_memory(error)) && trial_run(&trial, error) &&
                    (book_run(timer, &timing) || error_out_of_memory(error));
  ledger_free(&timing.pages);
  thread_times_free(&timing.threads);
  *ns = (double)trial.ns;
  return done;
}

double phase_timer_thread_share(const PhaseTimer *timer, ThreadShare share) {
  const Samples *const shares = &timer->thread_shares[share];
  return shares->count ? median_of(shares->items, shares->count).value : NAN;
}

void phase_timer_share(const PhaseTimer *timer, double total_ns, double phase_ns[PHASE_COUNT]) {
  double sum_ns = 0;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
    phase_ns[phase] = (double)ledger_total(&timer->pages, phase);
    sum_ns += phase_ns[phase];
  }
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) phase_ns[phase] *= total_ns / sum_ns;
}

void phase_timer_free(PhaseTimer *timer) {
  ledger_free(&timer->pages);
  free(timer->repeats.items);
  for (ThreadShare share = 0; share < THREAD_SHARE_COUNT; share++)
    free(timer->thread_shares[share].items);
  *timer = (PhaseTimer){0};
}

double phase_mark_ns(void) {
  enum { BATCHES = 9, MARKS = 500 };
  Stopwatch watch;
  stopwatch_start(&watch);
  double batch_ns[BATCHES];
  for (size_t batch = 0; batch < BATCHES; batch++) {
    const uint64_t start_ns = clock_ns();
    for (int mark = 0; mark < MARKS; mark++) stopwatch_mark(&watch, PHASE_BUILD);
    batch_ns[batch] = (double)(watch.last_ns - start_ns);
  }
  return median_in_place(batch_ns, BATCHES).value / MARKS;
}

json_t *phases_json(const double phase_ns[PHASE_COUNT]) {
  json_t *const object = json_object();
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    if (phase_ns[phase] > 0)
      json_object_set_new(object, phase_names[phase], json_figure(round(phase_ns[phase])));
  return object;
}
