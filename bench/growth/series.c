#include "bench/growth/series.h"

#include "bench/growth/resized_text.h"
#include "bench/measure/census.h"
#include "bench/measure/phase_timer.h"
#include "bench/report/estimates.h"
#include "bench/report/result.h"

#include <math.h>

enum {
  MOST_POINTS = 8,
  FITTED_POINTS = 4, // the largest ones, where fixed costs no longer hide the growth
  USUAL_PARAGRAPH = 500,
  SHORTEST_DOCUMENT = 32 * USUAL_PARAGRAPH,
  SHORTEST_PARAGRAPH = 250,
  LONGEST_PARAGRAPH = SHORTEST_PARAGRAPH << (MOST_POINTS - 1),
  TOTAL = PHASE_COUNT, // stands for all phases together
};

#define BUDGET_SECONDS 3.0
// The doubling stops once a run takes this long.
#define LONG_RUN_NS 2.5e8
// Runs of growing paragraphs repeat them to about this time, so that first touches of fresh memory
// do not pass for growth.
#define STEADY_RUN_NS 2e7
#define MOST_REPEATS 32.0
// Leaving a cache adds up to about this much to the exponent of linear work.
#define SUPERLINEAR_EXPONENT 1.35
// A phase with less of the time, or of the memory, than this is too small to judge.
#define SMALLEST_SHARE 0.03

typedef struct {
  Text text;
  double characters; // of the thing that grows
  double copies;     // of it in the text
  PhaseTimer timer;
  double ns[TOTAL + 1], bytes[TOTAL + 1];
} Point;

typedef struct {
  const Arguments *arguments;
  const Job *job;
  SeriesKind kind;
  size_t text_characters; // while the paragraph grows
  Point points[MOST_POINTS];
  Variant variants[MOST_POINTS];
  Rounds rounds;
} Series;

static Trial trial_on(const Series *series, const Text *text) {
  return (Trial){.job = series->job, .config = &series->arguments->config, .text = text};
}

static bool size_paragraph_text(Series *series, Error *error) {
  Text text;
  Trial trial = trial_on(series, &text);
  const bool done = text_resized(&text, &series->job->text, LONGEST_PARAGRAPH / SHORTEST_PARAGRAPH,
                                 SHORTEST_PARAGRAPH, error) &&
                    trial_run(&trial, error);
  text_free(&text);
  const double repeats = fmin(ceil(STEADY_RUN_NS / (double)(trial.ns + 1)), MOST_REPEATS);
  series->text_characters = LONGEST_PARAGRAPH * (size_t)repeats;
  return done;
}

// Makes the next point's text, and takes its memory and a first time.
static bool add_point(Series *series, double *ns, Error *error) {
  const size_t index = series->rounds.variant_count++;
  Point *const point = &series->points[index];
  const bool is_document = series->kind == SERIES_DOCUMENT;
  const size_t characters = (size_t)(is_document ? SHORTEST_DOCUMENT : SHORTEST_PARAGRAPH) << index;
  const size_t length = is_document ? USUAL_PARAGRAPH : characters;
  const size_t paragraphs = (is_document ? characters : series->text_characters) / length;
  point->characters = (double)characters;
  point->copies = is_document ? 1 : (double)paragraphs;
  point->timer.trial = trial_on(series, &point->text);
  series->variants[index] = (Variant){&point->timer, phase_timer_run, .baseline = 0};

  Trial trial = point->timer.trial;
  trial.speaks = is_document && index == 0;
  Census census = {0};
  const bool done = text_resized(&point->text, &series->job->text, paragraphs, length, error) &&
                    census_take(&census, trial, error);
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    point->bytes[phase] = (double)census.phase_bytes[phase];
  point->bytes[TOTAL] = (double)census.peak_bytes;
  *ns = (double)census.ns;
  census_free(&census);
  return done;
}

static bool measure_points(Series *series, Error *error) {
  if (series->kind == SERIES_PARAGRAPH && !size_paragraph_text(series, error)) return false;
  Rounds *const rounds = &series->rounds;
  for (double ns = 0; rounds->variant_count < (ns < LONG_RUN_NS ? MOST_POINTS : FITTED_POINTS);)
    if (!add_point(series, &ns, error)) return false;
  RoundPlan plan =
      round_plan(series->arguments,
                 series->kind == SERIES_DOCUMENT ? "Growing the document" : "Growing the paragraph",
                 BUDGET_SECONDS);
  plan.is_warm = true;
  plan.needs_no_interval = true;
  if (!rounds_run(rounds, &plan, error)) return false;
  for (size_t index = 0; index < rounds->variant_count; index++) {
    Point *const point = &series->points[index];
    point->ns[TOTAL] = rounds_time(rounds, index).value / point->copies;
    phase_timer_share(&point->timer, point->ns[TOTAL], point->ns);
  }
  return true;
}

static json_t *fit_json(const Series *series, size_t phase) {
  const Point *const points = &series->points[series->rounds.variant_count - FITTED_POINTS];
  double characters[FITTED_POINTS], ns[FITTED_POINTS], bytes[FITTED_POINTS],
      all_bytes[FITTED_POINTS];
  for (size_t index = 0; index < FITTED_POINTS; index++) {
    characters[index] = points[index].characters;
    ns[index] = points[index].ns[phase];
    bytes[index] = points[index].bytes[phase];
    all_bytes[index] = points[index].bytes[TOTAL];
  }
  const Point *const largest = &points[FITTED_POINTS - 1];
  const double share = largest->ns[phase] / largest->ns[TOTAL];
  const double time_exponent = growth_exponent(characters, ns, FITTED_POINTS);
  const double memory_exponent = largest->bytes[phase] >= SMALLEST_SHARE * largest->bytes[TOTAL]
                                     ? growth_exponent(characters, bytes, FITTED_POINTS)
                                     : NAN;
  // Which phase takes the next step in memory is partly chance, so the total must agree.
  const bool is_superlinear =
      (share >= SMALLEST_SHARE && time_exponent > SUPERLINEAR_EXPONENT) ||
      (memory_exponent > SUPERLINEAR_EXPONENT &&
       growth_exponent(characters, all_bytes, FITTED_POINTS) > SUPERLINEAR_EXPONENT);
  return json_pack("{ss so so so sb}", "phase", phase == TOTAL ? "total" : phase_names[phase],
                   "share", json_figure(share), "time_exponent", json_figure(time_exponent),
                   "memory_exponent", json_figure(memory_exponent), "superlinear", is_superlinear);
}

static json_t *series_json(const Series *series) {
  const size_t count = series->rounds.variant_count;
  json_t *const object =
      json_pack("{ss}", "name", series->kind == SERIES_DOCUMENT ? "document" : "paragraph");
  rounds_describe(&series->rounds, object);
  for (const Point *point = series->points; point < series->points + count; point++)
    json_append_at(object, "points",
                   json_pack("{so so so so so}", "characters", json_figure(point->characters), "ns",
                             json_figure(round(point->ns[TOTAL])), "peak_bytes",
                             json_figure(point->bytes[TOTAL]), "phases", phases_json(point->ns),
                             "phase_bytes", phases_json(point->bytes)));
  json_append_at(object, "fits", fit_json(series, TOTAL));
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    if (series->points[count - 1].ns[phase] > 0)
      json_append_at(object, "fits", fit_json(series, phase));
  return object;
}

bool series_measure(const Arguments *arguments, const Job *job, SeriesKind kind, json_t *result,
                    Error *error) {
  Series series = {.arguments = arguments, .job = job, .kind = kind};
  series.rounds.variants = series.variants;
  const bool done =
      measure_points(&series, error) &&
      (json_append_at(result, "series", series_json(&series)) || error_out_of_memory(error));
  for (size_t index = 0; index < series.rounds.variant_count; index++) {
    text_free(&series.points[index].text);
    phase_timer_free(&series.points[index].timer);
  }
  rounds_free(&series.rounds);
  return done;
}
