#include "bench/measure/measure.h"

#include "base/interrupt.h"
#include "base/progress.h"
#include "bench/measure/cache.h"
#include "bench/report/estimates.h"
#include "bench/report/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Runs with marks give shares, which settle sooner than ratios do.
enum { MARKED_PERIOD = 3, MOST_EXTRA_MARKED_RUNS = 8 };
// A shorter run would measure what its predecessor left in the caches, unless it is rehearsed.
enum { SHORT_RUN_NS = 2000000 };

typedef struct {
  const Job *job;
  const ConfigList *configs;
  const MeasureOptions *options;
  Subject *subjects;
  Rounds rounds; // each subject without marks, then each with them
  double first_use_ns;
  CacheChoice cache;
  Error cache_note;
} Measurement;

static void name_subject(Measurement *measurement, size_t index) {
  const ConfigList *const configs = measurement->configs;
  const Config *const config = &configs->items[index];
  Buffer *const label = &measurement->subjects[index].label;
  if (measurement->options->labels) {
    buffer_append_text(label, measurement->options->labels[index]);
    return;
  }
  config_label(config, configs, label);
  size_t copy = 1;
  for (size_t earlier = 0; earlier < index; earlier++)
    copy += config_equal(config, &configs->items[earlier]);
  if (copy > 1) buffer_format(label, " (%zu)", copy);
}

// Fonts read their tables as characters first call for them. That is start-up too, and is what a
// first run takes more than a second.
static bool warm_fonts(Measurement *measurement, Error *error) {
  const Config quickest = job_quickest_config(measurement->job, &measurement->configs->items[0]);
  Trial first = {.job = measurement->job, .config = &quickest}, second = first;
  if (!trial_run(&first, error) || !trial_run(&second, error)) return false;
  measurement->first_use_ns = fmax((double)first.ns - (double)second.ns, 0);
  return true;
}

static bool check_digest(const Subject *subjects, size_t index, Error *error) {
  const Subject *const subject = &subjects[index];
  for (const Subject *earlier = subjects; earlier < subject; earlier++)
    if (config_must_agree(earlier->trial.config, subject->trial.config) &&
        earlier->census.digest != subject->census.digest)
      return error_set(
          error,
          "'%s' and '%s' must typeset the same pages, but their digests are %016" PRIx64
          " and %016" PRIx64,
          buffer_text(&earlier->label), buffer_text(&subject->label), earlier->census.digest,
          subject->census.digest);
  return true;
}

static bool take_censuses(Measurement *measurement, Error *error) {
  const ConfigList *const configs = measurement->configs;
  const Job *const first_job = measurement->options->first_job;
  size_t speaker = first_job != NULL; // plugins print once, in the first run that loads them all
  while (speaker + 1 < configs->count && !configs->items[speaker].plugins) speaker++;
  Progress progress;
  progress_start(&progress, "Warming up");
  bool done = true;
  for (size_t index = 0; index < configs->count && done; index++) {
    Subject *const subject = &measurement->subjects[index];
    subject->trial = (Trial){.job = first_job && !index ? first_job : measurement->job,
                             .config = &configs->items[index]};
    subject->timer.trial = subject->trial;
    name_subject(measurement, index);
    Trial trial = subject->trial;
    trial.speaks = index == speaker;
    if (trial.speaks) progress_end(&progress);
    done = census_take(&subject->census, trial, error) &&
           check_digest(measurement->subjects, index, error);
    progress_update(&progress, (double)(index + 1) / (double)configs->count);
  }
  progress_end(&progress);
  return done;
}

static bool run_without_marks(void *context, double *ns, Error *error) {
  Subject *const subject = context;
  Trial trial = subject->trial;
  if (subject->rehearses && !trial_run(&trial, error)) return false;
  if (!trial_run(&trial, error)) return false;
  *ns = (double)trial.ns;
  return (ARRAY_PUSH(&subject->setup_ns, (double)trial.setup_ns) &&
          (!trial.pdf_bytes || ARRAY_PUSH(&subject->finish_ns, (double)trial.finish_ns))) ||
         error_out_of_memory(error);
}

static bool time_subjects(Measurement *measurement, Error *error) {
  const size_t count = measurement->configs->count;
  const size_t *const baselines = measurement->options->baselines;
  Variant *const variants = measurement->rounds.variants;
  RoundPlan plan = measurement->options->plan;
  plan.is_warm = true;
  // It takes two marked runs to tell a dear page from a disturbed one.
  const uint32_t period =
      plan.fixed_rounds && plan.fixed_rounds <= MARKED_PERIOD ? 1 : MARKED_PERIOD;
  bool any_is_short = false;
  for (size_t index = 0; index < count; index++)
    any_is_short |= measurement->subjects[index].census.ns < SHORT_RUN_NS;
  for (size_t index = 0; index < count; index++) {
    Subject *const subject = &measurement->subjects[index];
    subject->rehearses = any_is_short;
    variants[index] =
        (Variant){subject, run_without_marks, .baseline = baselines ? baselines[index] : 0};
    variants[count + index] = (Variant){&subject->timer, phase_timer_run, .period = period};
  }
  measurement->rounds.variant_count = 2 * count;
  const bool done = rounds_run(&measurement->rounds, &plan, error);
  for (size_t index = 0; index < count; index++) variants[index].baseline = 0;
  return done;
}

static bool settles_pages(const Measurement *measurement) {
  return measurement->options->keeps_pages && measurement->options->plan.fixed_rounds != 1;
}

// A page that was disturbed in each of a few runs looks like a dear one, until a further run.
static bool settle_pages(Measurement *measurement, Error *error) {
  for (size_t index = 0; index < measurement->configs->count && settles_pages(measurement);
       index++) {
    PhaseTimer *const timer = &measurement->subjects[index].timer;
    double ns = 0;
    for (int runs = 0;
         runs < MOST_EXTRA_MARKED_RUNS && !interrupt_is_pending() && phase_timer_unsettled(timer);
         runs++)
      if (!phase_timer_run(timer, &ns, error)) return false;
  }
  return true;
}

// The counters follow one thread, and the simulation has one core's caches. So the subjects with
// threads are left out, and keep no figures.
static void measure_caches(Measurement *measurement) {
  const size_t all = measurement->configs->count;
  Subject *const subjects = measurement->subjects, *const alone =
                                                       result_allocate(all, sizeof *alone);
  size_t count = 0;
  for (size_t index = 0; index < all; index++)
    if (!config_has_threads(subjects[index].trial.config)) alone[count++] = subjects[index];
  if (count)
    cache_measure(alone, count, measurement->cache, measurement->options->cache == CACHE_AUTO,
                  &measurement->cache_note);
  else
    error_set(&measurement->cache_note, "they are measured only with one thread");
  for (size_t index = all; index-- > 0;)
    if (!config_has_threads(subjects[index].trial.config)) subjects[index] = alone[--count];
  free(alone);
}

// The times stand even if this fails, so a failure becomes the note on the missing columns.
static void count_misses(Measurement *measurement) {
  if (measurement->cache == CACHE_OFF) return;
  if (measurement->rounds.interrupted)
    error_set(&measurement->cache_note, "interrupted");
  else
    measure_caches(measurement);
}

static json_t *describe_text(const Measurement *measurement) {
  const Job *const job = measurement->job;
  json_t *const text = result_describe_text(job);
  json_object_set_new(text, "startup",
                      json_pack("{sI sI sI}", "text_ns", (json_int_t)job->text_ns, "fonts_ns",
                                (json_int_t)job->fonts_ns + (json_int_t)measurement->first_use_ns,
                                "patterns_ns", (json_int_t)job->patterns_ns));
  rounds_describe(&measurement->rounds, text);
  const char *const note = measurement->cache_note.message;
  json_object_set_new(text, "cache_note", *note ? json_text(note) : json_null());
  return text;
}

static json_t *describe_run(const Measurement *measurement, size_t index, size_t text,
                            double mark_ns) {
  const Job *const job = measurement->job;
  const Rounds *const rounds = &measurement->rounds;
  const Subject *const subject = &measurement->subjects[index];
  json_t *const run = json_pack("{ss sI so}", "label", buffer_text(&subject->label), "text",
                                (json_int_t)text, "config", config_json(subject->trial.config));
  const double ns = rounds_time(rounds, index).value;
  rounds_describe_variant(rounds, index, run);
  json_object_set_new(
      run, "marks",
      json_pack("{sI sf so}", "count", (json_int_t)subject->timer.clock_reads, "overhead",
                mark_ns * (double)subject->timer.clock_reads / fmax(ns, 1), "measured",
                ratio_json(rounds_ratio(rounds, measurement->configs->count + index, index))));
  const double shared_ns =
      (double)(job->text_ns + job->fonts_ns + job->patterns_ns) + measurement->first_use_ns;
  const double setup_ns = median_of(subject->setup_ns.items, subject->setup_ns.count).value;
  json_object_set_new(run, "startup_ns", json_figure(round(shared_ns + setup_ns)));
  if (settles_pages(measurement))
    json_object_set_new(run, "unsettled_pages",
                        json_integer((json_int_t)phase_timer_unsettled(&subject->timer)));
  if (subject_describe(subject, ns, measurement->options->keeps_pages, run)) return run;
  json_decref(run);
  return NULL;
}

static bool describe(const Measurement *measurement, json_t *result, Error *error) {
  const size_t text = json_array_size(json_object_get(result, "texts"));
  const double mark_ns = phase_mark_ns();
  bool done = json_append_at(result, "texts", describe_text(measurement));
  for (size_t index = 0; index < measurement->configs->count && done; index++) {
    done = json_append_at(result, "runs", describe_run(measurement, index, text, mark_ns));
    subject_free(&measurement->subjects[index]); // the next run's JSON can use its memory
  }
  return done || error_out_of_memory(error);
}

static bool measure(Measurement *measurement, json_t *result, Error *error) {
  if (!cache_choose(&measurement->cache, &measurement->cache_note))
    return error_set(error, "%s", measurement->cache_note.message);
  if (!warm_fonts(measurement, error) || !take_censuses(measurement, error)) return false;
  job_warn(measurement->job);
  const uint64_t overfull = measurement->subjects[0].census.totals[COUNTER_overfull_lines];
  if (overfull)
    fprintf(stderr, "tsbench: warning: %s: %s\n", job_text_name(measurement->job),
            format_plural((double)overfull, "overfull line").text);
  if (!time_subjects(measurement, error) || !settle_pages(measurement, error)) return false;
  count_misses(measurement);
  return describe(measurement, result, error);
}

bool measure_configs(const Job *job, const ConfigList *configs, const MeasureOptions *options,
                     json_t *result, Error *error) {
  Measurement measurement = {.job = job,
                             .configs = configs,
                             .options = options,
                             .subjects = calloc(configs->count, sizeof(Subject)),
                             .rounds.variants = calloc(2 * configs->count, sizeof(Variant)),
                             .cache = options->cache};
  const bool done = measurement.subjects && measurement.rounds.variants
                        ? measure(&measurement, result, error)
                        : error_out_of_memory(error);
  for (size_t index = 0; measurement.subjects && index < configs->count; index++)
    subject_free(&measurement.subjects[index]);
  rounds_free(&measurement.rounds);
  free(measurement.rounds.variants);
  free(measurement.subjects);
  return done;
}
