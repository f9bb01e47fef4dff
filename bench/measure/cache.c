#include "bench/measure/cache.h"
#include "bench/cli/settings.h"

#include <stdlib.h>
#include <string.h>

bool cache_choose(CacheChoice *choice, Error *note) {
  *note = (Error){{0}};
  if (*choice == CACHE_OFF) return true;
  Error reason;
  if (*choice != CACHE_SIMULATED) {
    Pmu pmu;
    const bool counts = pmu_open(&pmu, note);
    pmu_close(&pmu);
    if (counts) *choice = CACHE_PMU;
    if (*choice == CACHE_PMU) return counts || error_set(note, "--cache pmu: %s", note->message);
  }
  const bool simulates = simulation_is_possible(&reason);
  if (*choice == CACHE_SIMULATED)
    return simulates || error_set(note, "--cache simulated: %s", reason.message);
  if (!simulates) error_set(note, "%s, and %s", note->message, reason.message);
  *choice = simulates ? CACHE_SIMULATED : CACHE_OFF;
  return true;
}

typedef struct {
  Pmu pmu;
  uint64_t counts[EVENT_COUNT];
  Ledger *pages;
} Counting;

static const uint64_t *read_counts(Counting *counting) {
  pmu_read(&counting->pmu, counting->counts);
  return counting->counts;
}

static void count_begin(void *context, const Typesetter *typesetter) {
  (void)typesetter;
  Counting *const counting = context;
  pmu_read(&counting->pmu, counting->pages->booked);
}

static void count_paragraph(void *context, uint32_t lines) {
  ledger_paragraph(((Counting *)context)->pages, read_counts(context), lines);
}

static void count_page(void *context, uint32_t lines) {
  ledger_page(((Counting *)context)->pages, read_counts(context), lines);
}

static void count_end(void *context, const Typesetter *typesetter) {
  (void)typesetter;
  ledger_close(((Counting *)context)->pages, read_counts(context));
}

static bool count_events(Subject *subject, Error *error) {
  CacheFigures *const cache = &subject->cache;
  *cache = (CacheFigures){.source = CACHE_PMU, .pages.width = EVENT_COUNT};
  Counting counting = {.pages = &cache->pages};
  Trial trial = subject->trial;
  trial.marks = (Marks){&counting, NULL, count_paragraph, count_page};
  trial.begin = count_begin;
  trial.end = count_end;
  const bool done = pmu_open(&counting.pmu, error) && trial_run(&trial, error);
  pmu_close(&counting.pmu);
  return done && (!cache->pages.failed || error_out_of_memory(error));
}

// A dump's tag is the mark that it stands for, with that mark's lines above it.
enum { TAG_PARAGRAPH, TAG_PAGE, TAG_END, TAG_KINDS };

typedef struct {
  uint32_t pages_left;
} Simulating;

static void simulate_begin(void *context, const Typesetter *typesetter) {
  (void)context, (void)typesetter;
  simulation_start();
}

static void dump(const Simulating *simulating, uint32_t kind, uint32_t lines) {
  if (simulating->pages_left) simulation_dump((int32_t)(lines * TAG_KINDS + kind));
}

static void simulate_paragraph(void *context, uint32_t lines) {
  dump(context, TAG_PARAGRAPH, lines);
}

static void simulate_page(void *context, uint32_t lines) {
  Simulating *const simulating = context;
  dump(simulating, TAG_PAGE, lines);
  if (simulating->pages_left && --simulating->pages_left == 0) simulation_stop();
}

static void simulate_end(void *context, const Typesetter *typesetter) {
  (void)typesetter;
  dump(context, TAG_END, 0);
  simulation_stop();
}

bool cache_run_child(const Job *job, const Config *config, size_t paragraphs, Error *error) {
  Text start = job->text;
  if (paragraphs < start.paragraph_count) start.paragraph_count = paragraphs;
  const Config quickest = job_quickest_config(job, config);
  Simulating simulating = {job->settings.simulated_pages};
  Trial warm_up = {.job = job, .config = &quickest, .text = &start};
  Trial trial = {.job = job,
                 .config = config,
                 .text = &start,
                 .marks = {&simulating, NULL, simulate_paragraph, simulate_page},
                 .begin = simulate_begin,
                 .end = simulate_end};
  return trial_run(&warm_up, error) && trial_run(&trial, error);
}

static Simulation plan_simulation(const Subject *subject) {
  const Job *const job = subject->trial.job;
  const Config *const config = subject->trial.config;
  const size_t all_pages = subject->census.pages.count;
  const size_t wanted = job->settings.simulated_pages;
  const size_t pages = wanted < all_pages ? wanted : all_pages;
  const size_t paragraphs = subject->census.pages.items[pages - 1].paragraphs_done;
  double run_ns = 0;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    run_ns += (double)ledger_total(&subject->timer.pages, phase);
  Simulation simulation = {.input = job->piped.bytes,
                           .input_length = job->piped.length,
                           .expected_dumps = pages + paragraphs,
                           .weight = run_ns * (double)pages / (double)all_pages};
  WordList *const words = &simulation.words;
  word_list_add(words, "measure");
  // A page may be finished only as the next paragraph starts.
  word_list_add(words, "--" SIMULATE_OPTION "=%zu", paragraphs + 1);
  word_list_add(words, "--cache-pages=%zu", pages + (pages == all_pages));
  config_add_words(config, words);
  job_add_words(job, config->plugins, words);
  word_list_add(words, "--format=%s", shared_options[OPTION_FORMAT].choices[job->text.format]);
  word_list_add(words, "--");
  word_list_add(words, "%s", job->piped.length ? "-" : buffer_text(&job->path));
  return simulation;
}

static bool book_dumps(const Simulation *simulation, Ledger *pages, Error *error) {
  *pages = (Ledger){.width = EVENT_COUNT};
  uint64_t counts[EVENT_COUNT] = {0};
  for (size_t index = 0; index < simulation->dumps.count; index++) {
    const Dump *const piece = &simulation->dumps.items[index];
    for (Event event = 0; event < EVENT_COUNT; event++) counts[event] += piece->events[event];
    const uint32_t lines = (uint32_t)piece->tag / TAG_KINDS;
    switch (piece->tag % TAG_KINDS) {
    case TAG_PARAGRAPH: ledger_paragraph(pages, counts, lines); break;
    case TAG_PAGE: ledger_page(pages, counts, lines); break;
    default: ledger_close(pages, counts);
    }
  }
  if (pages->failed) return error_out_of_memory(error);
  return pages->pages.count || error_set(error, "the simulator wrote no figures");
}

static bool simulate(Subject *subjects, size_t count, Error *error) {
  Simulation *const simulations = calloc(count, sizeof *simulations);
  if (!simulations) return error_out_of_memory(error);
  for (size_t index = 0; index < count; index++)
    simulations[index] = plan_simulation(&subjects[index]);
  bool done = simulations_run(simulations, count, error);
  for (size_t index = 0; index < count; index++) {
    done = done && book_dumps(&simulations[index], &subjects[index].cache.simulated, error);
    simulation_free(&simulations[index]);
  }
  for (size_t index = 0; index < count && !done; index++)
    ledger_free(&subjects[index].cache.simulated);
  free(simulations);
  return done;
}

// Some hypervisors and kernels run an event that never counts. No real run has none of any.
static bool has_counted(const Subject *subjects, size_t count, Event event) {
  size_t counted = 0;
  for (size_t index = 0; index < count; index++)
    counted += ledger_total(&subjects[index].cache.pages, event) > 0;
  // But a short text may fit in the last level, in some configurations.
  return event == EVENT_LL_MISSES ? counted > 0 : counted == count;
}

static bool count_all(Subject *subjects, size_t count, Error *note) {
  bool done = true;
  for (size_t index = 0; index < count && done; index++)
    done = count_events(&subjects[index], note);
  done = done &&
         (has_counted(subjects, count, EVENT_L1D_MISSES) || error_set(note, PMU_COUNTS_NOTHING));
  for (Event event = 0; event < EVENT_COUNT; event++) {
    const bool counts = done && has_counted(subjects, count, event);
    for (size_t index = 0; index < count; index++) subjects[index].cache.counts[event] = counts;
  }
  for (size_t index = 0; index < count && !done; index++) ledger_free(&subjects[index].cache.pages);
  return done;
}

void cache_measure(Subject *subjects, size_t count, CacheChoice source, bool may_simulate,
                   Error *note) {
  const bool is_counted = source == CACHE_PMU && count_all(subjects, count, note);
  if (is_counted && subjects[0].cache.counts[EVENT_LL_MISSES]) return;
  if (is_counted) error_set(note, "the hardware counts no misses of the last level");
  if (source == CACHE_PMU && !may_simulate) return;
  Error reason;
  if ((source == CACHE_PMU && !simulation_is_possible(&reason)) ||
      !simulate(subjects, count, &reason)) {
    error_set(note, "%s%s%s", note->message, *note->message ? ", and " : "", reason.message);
    return;
  }
  for (size_t index = 0; index < count && !is_counted; index++) {
    CacheFigures *const cache = &subjects[index].cache;
    *cache = (CacheFigures){CACHE_SIMULATED, {true, true, true}, .pages = cache->simulated};
  }
}
