#include "bench/measure/phase_timer.h"

#include "base/clock.h"
#include "bench/report/result.h"
#include "bench/statistics/statistics.h"

#include <math.h>

#define AS_PHASE_NAME(enumerator, name) name,
const char *const phase_names[PHASE_COUNT] = {PHASES(AS_PHASE_NAME)};

typedef struct {
  Phase phase;
  uint64_t last_ns, reads;
  uint64_t spent_ns[PHASE_COUNT + 1]; // the last is for the moment before the first mark
  Ledger pages;
} Stopwatch;

static void mark_phase(void *context, Phase phase) {
  Stopwatch *const watch = context;
  const uint64_t now_ns = clock_ns();
  watch->spent_ns[watch->phase] += now_ns - watch->last_ns;
  watch->last_ns = now_ns;
  watch->phase = phase;
  watch->reads++;
}

static const uint64_t *read_times(Stopwatch *watch) {
  mark_phase(watch, watch->phase);
  return watch->spent_ns;
}

static void begin(void *context, const Typesetter *typesetter) {
  (void)typesetter;
  ((Stopwatch *)context)->last_ns = clock_ns();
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

// Whatever disturbs a run adds time, and to a few pages only; the least is the page's own.
static void keep_least(Ledger *kept, Ledger *latest) {
  if (!kept->width) {
    *kept = *latest;
    *latest = (Ledger){0};
  }
  for (size_t at = 0; at < kept->pages.count && at < latest->pages.count; at++)
    if (latest->pages.items[at] < kept->pages.items[at])
      kept->pages.items[at] = latest->pages.items[at];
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
  const bool has_memory = !watch.pages.failed;
  keep_least(&timer->pages, &watch.pages);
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
  *timer = (PhaseTimer){0};
}

double phase_mark_ns(void) {
  enum { BATCHES = 9, MARKS = 500 };
  Stopwatch watch = {0};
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
