#include "bench/measure/phase_timer.h"

#include "base/clock.h"
#include "bench/job/work_clock.h"
#include "bench/report/memory.h"
#include "bench/report/result.h"
#include "bench/statistics/statistics.h"

#include <math.h>
#include <stdlib.h>

// Asking the kernel takes a microsecond or two, so only a gap this long is looked into.
enum { SUSPECT_GAP_NS = 200000 };
enum { ENOUGH_REPEATS = 3 };
// A page is dear above this many times the median, and a run repeats it within as many of its
// least.
#define DEAR_FACTOR 1.5

#define AS_PHASE_NAME(enumerator, name) name,
const char *const phase_names[PHASE_COUNT] = {PHASES(AS_PHASE_NAME)};

typedef struct {
  Phase phase;
  uint64_t last_ns, reads;
  uint64_t spent_ns[PHASE_COUNT + 1]; // the last is for the moment before the first mark
  WorkClock checked;                  // when the kernel was last asked
  Ledger pages;
} Stopwatch;

// Leaves out of a gap between marks the time that other programs held the core.
NEVER_INLINE void book_long_gap(Stopwatch *watch, uint64_t gap_ns) {
  const uint64_t lost_ns = work_clock_lost_ns(&watch->checked);
  if (lost_ns < SUSPECT_GAP_NS / 2)
    watch->spent_ns[watch->phase] += gap_ns;
  else if (lost_ns < gap_ns)
    watch->spent_ns[watch->phase] += gap_ns - lost_ns;
  watch->last_ns = watch->checked.wall_ns;
}

static void mark_phase(void *context, Phase phase) {
  Stopwatch *const watch = context;
  const uint64_t now_ns = clock_ns(), gap_ns = now_ns - watch->last_ns;
  watch->last_ns = now_ns;
  if (UNLIKELY(gap_ns > SUSPECT_GAP_NS))
    book_long_gap(watch, gap_ns);
  else
    watch->spent_ns[watch->phase] += gap_ns;
  watch->phase = phase;
  watch->reads++;
}

static const uint64_t *read_times(Stopwatch *watch) {
  mark_phase(watch, watch->phase);
  return watch->spent_ns;
}

static void begin(void *context, const Typesetter *typesetter) {
  (void)typesetter;
  Stopwatch *const watch = context;
  watch->checked = work_clock_start();
  watch->last_ns = watch->checked.wall_ns;
}

static void mark_paragraph(void *context, uint32_t lines) {
  ledger_paragraph(&((Stopwatch *)context)->pages, read_times(context), lines);
}

static void mark_page(void *context, uint32_t lines) {
  ledger_page(&((Stopwatch *)context)->pages, read_times(context), lines);
}

static void end(void *context, const Typesetter *typesetter) {
  (void)typesetter;
  ledger_close(&((Stopwatch *)context)->pages, read_times(context));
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

bool phase_timer_run(void *context, double *ns, Error *error) {
  PhaseTimer *const timer = context;
  Stopwatch watch = {.phase = PHASE_COUNT, .pages.width = PHASE_COUNT};
  Trial trial = timer->trial;
  trial.marks = (Marks){&watch, mark_phase, mark_paragraph, mark_page};
  trial.begin = begin;
  trial.end = end;
  // Growing it would fall within the timed region.
  watch.pages.failed = !ARRAY_RESERVE(&watch.pages.pages, timer->pages.pages.count);
  const bool done = trial_run(&trial, error);
  const bool has_memory = !watch.pages.failed && phase_timer_book(timer, &watch.pages);
  ledger_free(&watch.pages);
  timer->clock_reads = watch.reads;
  *ns = (double)trial.ns;
  return done && (has_memory || error_out_of_memory(error));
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
  *timer = (PhaseTimer){0};
}

double phase_mark_ns(void) {
  enum { BATCHES = 9, MARKS = 500 };
  Stopwatch watch = {0};
  begin(&watch, NULL);
  double batch_ns[BATCHES];
  for (size_t batch = 0; batch < BATCHES; batch++) {
    const uint64_t start_ns = clock_ns();
    for (int mark = 0; mark < MARKS; mark++) mark_phase(&watch, PHASE_BUILD);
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
