#include "bench/calibration/calibration.h"

#include "base/interrupt.h"
#include "bench/calibration/stretches.h"
#include "bench/calibration/twins.h"
#include "bench/measure/excerpt.h"
#include "bench/measure/phase_timer.h"
#include "bench/report/estimates.h"

#include <math.h>

#define BUDGET_SECONDS 20.0

// A contest for each setup of LuaTeX, and then pdfTeX's.
enum { PDFTEX = SETUP_COUNT, CONTEST_COUNT, FEWEST_SAMPLES = 100 };
enum { EXCERPT_CHARACTERS = 700000 };

typedef struct {
  Twins twins;
  const Samples *model, *engine; // NULL for a contest that is left out
} Contest;

typedef struct {
  Contest contests[CONTEST_COUNT];
  PhaseTimer timer;
  StretchProbe probe;
  Variant variants[2 * CONTEST_COUNT + 2];
  Rounds rounds;
} Calibration;

static const Samples *add_variant(Calibration *calibration, Variant variant) {
  Variant *const added = &calibration->variants[calibration->rounds.variant_count++];
  *added = variant;
  return &added->ns;
}

static void enter_contest(Calibration *calibration, Contest *contest) {
  contest->engine = add_variant(calibration, (Variant){&contest->twins, .run = twins_time_engine});
  contest->model = add_variant(calibration, (Variant){&contest->twins, .run = twins_time_model});
}

static const char *contest_name(size_t index) {
  return index == PDFTEX ? "pdfTeX" : index == SETUP_PLAIN ? "LuaTeX" : setups[index].factor;
}

static bool open_contest(Contest *contest, size_t index, const Job *job, Error *error) {
  if (index == PDFTEX) return twins_open_pdftex(&contest->twins, job, error);
  if (setups[index].attribute_changes && job->text.flags & PARAGRAPH_HAS_CJK)
    return error_set(error, "LuaTeX's job tells words by their spaces, which CJK text lacks");
  return twins_open_luatex(&contest->twins, job, &setups[index], error);
}

// What cannot run is left out, with its reason, but for the first baselines, which most need.
static bool prepare(Calibration *calibration, const Job *job, json_t *result, Error *error) {
  interrupt_catch();
  for (size_t index = 0; index < CONTEST_COUNT; index++) {
    Contest *const contest = &calibration->contests[index];
    const bool is_open = open_contest(contest, index, job, error);
    if (interrupt_is_pending()) return error_set(error, "interrupted");
    // Hyphens and ligatures change the count, and a difference needs one divisor.
    if (is_open && index != PDFTEX && setups[index].factor)
      contest->twins.glyphs = calibration->contests[setups[index].baseline].twins.glyphs;
    if (is_open)
      enter_contest(calibration, contest);
    else if (index < SETUP_ASSIGNMENTS)
      return false;
    else if (contest_name(index))
      json_append_at(
          result, "skipped",
          json_pack("{ss so}", "label", contest_name(index), "reason", json_text(error->message)));
  }
  const Twins *const plain = &calibration->contests[SETUP_PLAIN].twins;
  calibration->timer.trial = plain->trial;
  add_variant(calibration, (Variant){&calibration->timer, .run = phase_timer_run});
  add_variant(calibration, (Variant){&calibration->probe, .run = stretch_probe_run});
  return stretch_probe_open(&calibration->probe, &plain->luatex, error);
}

static json_t *row_json(const char *name, Estimate predicted, Estimate measured) {
  return json_pack("{ss so so}", "name", name, "predicted", time_json(predicted), "measured",
                   time_json(measured));
}

static Estimate cost(const Samples *with, const Samples *without) {
  return without ? paired_difference(with->items, without->items, with->count)
                 : median_of(with->items, with->count);
}

// `baseline` is NULL for a total.
static json_t *contest_json(const char *name, const Contest *contest, const Contest *baseline) {
  json_t *const row = row_json(name, cost(contest->model, baseline ? baseline->model : NULL),
                               cost(contest->engine, baseline ? baseline->engine : NULL));
  json_object_update_new(row, json_pack("{so so so}", "glyphs", json_figure(contest->twins.glyphs),
                                        "model_pages", json_figure(contest->twins.model_pages),
                                        "engine_pages", json_figure(contest->twins.engine_pages)));
  if (contest->twins.is_excerpt) json_object_set_new(row, "excerpt", json_true());
  return row;
}

// Each side's total is shared out as its marked or probed runs were.
static void describe_stretches(const Calibration *calibration, json_t *result) {
  const Contest *const plain = &calibration->contests[SETUP_PLAIN];
  const StretchProbe *const probe = &calibration->probe;
  json_object_set_new(result, "samples", json_figure((double)probe->samples));
  if (probe->samples < FEWEST_SAMPLES) {
    json_append_at(result, "skipped",
                   json_pack("{ss ss}", "label", "the phases", "reason",
                             "the probe took too few samples; give a longer text or more rounds"));
    return;
  }
  double phase_ns[PHASE_COUNT], predicted[STRETCH_COUNT] = {0}, sampled_ns = 0;
  const double glyphs = plain->twins.glyphs;
  phase_timer_share(&calibration->timer, cost(plain->model, NULL).value * glyphs, phase_ns);
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    predicted[stretch_of_phase(phase)] += phase_ns[phase] / glyphs;
  for (Stretch stretch = 0; stretch < STRETCH_COUNT; stretch++) sampled_ns += probe->ns[stretch];
  const Estimate total = cost(plain->engine, NULL);
  for (Stretch stretch = 0; stretch < STRETCH_COUNT; stretch++) {
    const Estimate share = sampled_share(probe->ns[stretch] / sampled_ns, probe->samples);
    const Estimate ns = {total.value * share.value, total.low * share.low, total.high * share.high};
    if (stretch != STRETCH_LUA || config_has_lua(&plain->twins.config))
      json_append_at(result, "by_phase",
                     row_json(stretch_name(stretch), exactly(predicted[stretch]), ns));
  }
}

static void describe(const Calibration *calibration, json_t *result) {
  const Contest *const contests = calibration->contests;
  rounds_describe(&calibration->rounds, result);
  json_object_set_new(result, "engine", json_text(buffer_text(&calibration->probe.engine)));
  json_object_set_new(result, "spacing_in_lua",
                      json_boolean(config_has_lua(&contests[SETUP_PLAIN].twins.config)));
  if (contests[PDFTEX].model)
    json_append_at(result, "totals", contest_json(contest_name(PDFTEX), &contests[PDFTEX], NULL));
  json_append_at(result, "totals",
                 contest_json(contest_name(SETUP_PLAIN), &contests[SETUP_PLAIN], NULL));
  describe_stretches(calibration, result);
  for (size_t index = 0; index < SETUP_COUNT; index++)
    if (setups[index].factor && contests[index].model && contests[setups[index].baseline].model)
      json_append_at(
          result, "factors",
          contest_json(contest_name(index), &contests[index], &contests[setups[index].baseline]));
}

bool calibration_measure(const Arguments *arguments, const Job *whole, json_t *result,
                         Error *error) {
  if (whole->text.format == FORMAT_TEX)
    return error_set(error, "calibrate takes a plain text, and %s is TeX input", whole->text.name);
  if (!program_find("luatex", NULL))
    return error_set(error,
                     "calibrate needs luatex, which is not installed (package texlive-base)");
  Job job = *whole;
  excerpt_text(arguments, EXCERPT_CHARACTERS, &job);
  json_append_at(result, "texts", result_describe_text(&job));
  json_object_set_new(result, "skipped", json_array());
  RoundPlan plan = round_plan(arguments, "Timing", BUDGET_SECONDS);
  plan.is_warm = true;
  Calibration calibration = {.rounds.variants = calibration.variants};
  const bool done =
      prepare(&calibration, &job, result, error) && rounds_run(&calibration.rounds, &plan, error);
  if (done) describe(&calibration, result);
  if (done) job_warn(&job);
  rounds_free(&calibration.rounds);
  stretch_probe_close(&calibration.probe);
  phase_timer_free(&calibration.timer);
  for (size_t index = 0; index < CONTEST_COUNT; index++)
    twins_close(&calibration.contests[index].twins);
  return done;
}
