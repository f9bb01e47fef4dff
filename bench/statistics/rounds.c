#include "bench/statistics/rounds.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ADAPTIVE_ROUNDS = 1000, FEWEST_FOR_MEDIAN = 3, FIRST_LOOK = 8 };

// Rounds go on for this share of the budget even if the intervals are tight from the start.
#define LEAST_BUDGET_SHARE 0.1

typedef struct {
  Rounds *rounds;
  const RoundPlan *plan;
  Variant twin; // takes the index after the last variant
  uint32_t *order;
  Random random;
  Progress progress;
  uint64_t start_ns;
} Runner;

static size_t period_of(const Variant *variant) {
  return variant->period ? variant->period : 1;
}

static Variant *variant_at(Runner *runner, size_t index) {
  return index < runner->rounds->variant_count ? &runner->rounds->variants[index] : &runner->twin;
}

static uint64_t now_ns(const RoundPlan *plan) {
  return plan->clock ? plan->clock(plan->clock_context) : clock_ns();
}

static double elapsed_ns(const Runner *runner) {
  return (double)(now_ns(runner->plan) - runner->start_ns);
}

static size_t fewest_rounds(const RoundPlan *plan) {
  return plan->needs_no_interval ? FEWEST_FOR_MEDIAN : FEWEST_FOR_INTERVAL;
}

// An upper bound on the time left, as tight intervals may end the rounds sooner.
static double share_done(const Runner *runner, double rounds_done) {
  const RoundPlan *const plan = runner->plan;
  if (plan->fixed_rounds) return rounds_done / plan->fixed_rounds;
  return fmin(rounds_done / (double)fewest_rounds(plan), elapsed_ns(runner) / plan->budget_ns);
}

static bool run_round(Runner *runner, Error *error) {
  Rounds *const rounds = runner->rounds;
  const uint32_t count = (uint32_t)rounds->variant_count + 1;
  random_shuffle(&runner->random, runner->order, count);
  for (uint32_t turn = 0; turn < count; turn++) {
    Variant *const variant = variant_at(runner, runner->order[turn]);
    if (rounds->finished % period_of(variant)) continue;
    if (interrupt_is_pending()) return true;
    progress_update(&runner->progress,
                    share_done(runner, (double)rounds->finished + (double)turn / count));
    double ns = 0;
    if (!variant->run(variant->context, &ns, error)) return false;
    if (!ARRAY_PUSH(&variant->ns, ns)) return error_out_of_memory(error);
  }
  rounds->finished++;
  return true;
}

static bool all_are_tight(const Runner *runner) {
  const Rounds *const rounds = runner->rounds;
  size_t compared = 0;
  for (size_t index = 1; index < rounds->variant_count; index++) {
    const Variant *const variant = &rounds->variants[index];
    if (period_of(variant) > 1) continue;
    const Estimate ratio = rounds_ratio(rounds, index, variant->baseline);
    if (!ratio_is_tight(ratio) || ratio_verdict(ratio) == VERDICT_UNCLEAR) return false;
    compared++;
  }
  return compared || ratio_is_tight(paired_ratio(runner->twin.ns.items,
                                                 rounds->variants[0].ns.items, rounds->finished));
}

// Each look is a chance to stop at an interval that is narrow by luck, and so likelier to miss. At
// these counts the sign test's interval holds more than its 95%, which pays for the few looks.
static bool is_time_to_look(size_t finished) {
  return finished >= FIRST_LOOK && (finished & (finished - 1)) == 0;
}

static bool wants_another(const Runner *runner) {
  const RoundPlan *const plan = runner->plan;
  const size_t finished = runner->rounds->finished;
  if (plan->fixed_rounds) return finished < plan->fixed_rounds;
  if (finished < fewest_rounds(plan)) return true;
  const double spent_ns = elapsed_ns(runner);
  if (finished >= MOST_ADAPTIVE_ROUNDS || spent_ns + spent_ns / (double)finished > plan->budget_ns)
    return false;
  return spent_ns < plan->budget_ns * LEAST_BUDGET_SHARE || !is_time_to_look(finished) ||
         !all_are_tight(runner);
}

static bool run_all(Runner *runner, Error *error) {
  Rounds *const rounds = runner->rounds;
  for (size_t index = 0; index < rounds->variant_count && !runner->plan->is_warm; index++) {
    double ns = 0;
    if (interrupt_is_pending()) break;
    if (!rounds->variants[index].run(rounds->variants[index].context, &ns, error)) return false;
  }
  runner->start_ns = now_ns(runner->plan);
  while (wants_another(runner) && !(rounds->interrupted = interrupt_is_pending()))
    if (!run_round(runner, error)) return false;
  if (!rounds->finished) return error_set(error, "interrupted before a round had finished");
  // A round that was cut short has no partners.
  for (size_t index = 0; index < rounds->variant_count; index++) {
    Variant *const variant = &rounds->variants[index];
    variant->ns.count = (rounds->finished - 1) / period_of(variant) + 1;
  }
  rounds->noise =
      paired_ratio(runner->twin.ns.items, rounds->variants[0].ns.items, rounds->finished);
  return true;
}

bool rounds_run(Rounds *rounds, const RoundPlan *plan, Error *error) {
  Runner runner = {.rounds = rounds,
                   .plan = plan,
                   .twin = {.context = rounds->variants[0].context, .run = rounds->variants[0].run},
                   .order = calloc(rounds->variant_count + 1, sizeof *runner.order),
                   .random = {now_ns(plan)}};
  if (!runner.order) return error_out_of_memory(error);
  for (uint32_t index = 0; index <= rounds->variant_count; index++) runner.order[index] = index;
  interrupt_catch();
  progress_start(&runner.progress, plan->title);
  const bool done = run_all(&runner, error);
  progress_end(&runner.progress);
  free(runner.twin.ns.items);
  free(runner.order);
  return done;
}

void rounds_free(Rounds *rounds) {
  for (size_t index = 0; index < rounds->variant_count; index++) {
    free(rounds->variants[index].ns.items);
    rounds->variants[index].ns = (Samples){0};
  }
}

Estimate rounds_time(const Rounds *rounds, size_t variant) {
  return median_of(rounds->variants[variant].ns.items, rounds->variants[variant].ns.count);
}

Estimate rounds_ratio(const Rounds *rounds, size_t variant, size_t baseline) {
  if (variant == baseline) return (Estimate){1, 1, 1};
  const Variant *const timed = &rounds->variants[variant], *const base =
                                                               &rounds->variants[baseline];
  double *const partners = result_allocate(timed->ns.count, sizeof *partners);
  for (size_t index = 0; index < timed->ns.count; index++)
    partners[index] = base->ns.items[index * period_of(timed) / period_of(base)];
  const Estimate ratio = paired_ratio(timed->ns.items, partners, timed->ns.count);
  free(partners);
  return ratio;
}
