// The runner, with mock variants on a mock clock.
#include "bench/statistics/rounds.h"
#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>

#include <cmocka.h>

enum { LOG_LIMIT = 512, RUN_NS = 30000000 };

typedef struct {
  uint64_t now_ns;
  Random random;
  double noise;
  size_t runs, interrupt_at, fail_at;
  char log[LOG_LIMIT];
} Machine;

typedef struct {
  Machine *machine;
  char name;
  double cost;
} Work;

static uint64_t mock_clock(void *machine) {
  return ((Machine *)machine)->now_ns;
}

// Noise only ever adds time, now and then a lot of it.
static bool mock_run(void *context, double *ns, Error *error) {
  const Work *const work = context;
  Machine *const machine = work->machine;
  const double chance = (random_below(&machine->random, 1000000) + 0.5) / 1000000;
  *ns = RUN_NS * work->cost * (1 - machine->noise * log(chance));
  machine->now_ns += (uint64_t)*ns;
  if (machine->runs < LOG_LIMIT - 1) machine->log[machine->runs] = work->name;
  if (++machine->runs == machine->interrupt_at) {
    raise(SIGINT);
    raise(SIGINT); // as `timeout` sends it
  }
  return machine->runs != machine->fail_at || error_set(error, "mock failure");
}

typedef struct {
  Machine machine;
  Work works[3];
  Variant variants[3];
  Rounds rounds;
  RoundPlan plan;
  Error error;
} Bench;

static void set_up(Bench *bench, size_t count, uint64_t seed) {
  *bench =
      (Bench){.machine = {.now_ns = seed, .random = {seed}},
              .rounds = {bench->variants, count},
              .plan = {.budget_ns = 8e9, .clock = mock_clock, .clock_context = &bench->machine}};
  for (size_t index = 0; index < count; index++) {
    bench->works[index] = (Work){&bench->machine, (char)('a' + index), 1};
    bench->variants[index] = (Variant){.context = &bench->works[index], .run = mock_run};
  }
}

static void run(Bench *bench) {
  assert_true(rounds_run(&bench->rounds, &bench->plan, &bench->error));
}

static void each_round_runs_all_and_the_baseline_twice(void **state) {
  (void)state;
  enum { ROUNDS = 60 };
  Bench bench;
  set_up(&bench, 3, 1);
  bench.plan.fixed_rounds = ROUNDS;
  run(&bench);
  assert_int_equal(bench.machine.runs, 3 + 4 * ROUNDS);
  assert_memory_equal(bench.machine.log, "abc", 3); // the warm-up
  int places_of_b[4] = {0};
  for (size_t round = 0; round < ROUNDS; round++) {
    int counts[3] = {0};
    for (size_t turn = 0; turn < 4; turn++) {
      const char name = bench.machine.log[3 + 4 * round + turn];
      counts[name - 'a']++;
      places_of_b[turn] += name == 'b';
    }
    assert_memory_equal(counts, ((int[]){2, 1, 1}), sizeof counts);
  }
  for (size_t turn = 0; turn < 4; turn++) assert_in_range(places_of_b[turn], 5, 25);
  rounds_free(&bench.rounds);
}

static void a_periodic_variant_is_paired_with_its_own_rounds(void **state) {
  (void)state;
  Bench bench;
  set_up(&bench, 2, 1);
  bench.plan.fixed_rounds = 7;
  bench.variants[1].period = 3;
  run(&bench);
  assert_int_equal(bench.variants[1].ns.count, 3);
  for (size_t round = 0; round < 7; round += 3) bench.variants[0].ns.items[round] /= 2;
  assert_true(rounds_ratio(&bench.rounds, 1, 0).value == 2);
  rounds_free(&bench.rounds);
}

static void rounds_end_when_tight_or_out_of_budget(void **state) {
  (void)state;
  Bench bench;
  set_up(&bench, 2, 1);
  run(&bench);
  assert_true((double)bench.machine.now_ns < bench.plan.budget_ns / 5);
  rounds_free(&bench.rounds);

  set_up(&bench, 2, 1);
  bench.machine.noise = 0.5;
  run(&bench);
  assert_in_range(bench.machine.now_ns, 7500000000, 8500000000);
  rounds_free(&bench.rounds);

  set_up(&bench, 2, 1);
  bench.plan.budget_ns = 0;
  run(&bench);
  assert_int_equal(bench.rounds.finished, FEWEST_FOR_INTERVAL);
  rounds_free(&bench.rounds);
}

typedef struct {
  int covered, verdicts[VERDICT_SLOWER + 1];
} Outcomes;

static Outcomes simulate(double cost, double noise, int tries) {
  Outcomes outcomes = {0};
  for (int try = 0; try < tries; try++) {
    Bench bench;
    set_up(&bench, 2, (uint64_t)try);
    bench.plan.budget_ns = 4e9;
    bench.machine.noise = noise;
    bench.works[1].cost = cost;
    run(&bench);
    const Estimate ratio = rounds_ratio(&bench.rounds, 1, 0);
    outcomes.covered += ratio.low <= cost && cost <= ratio.high;
    outcomes.verdicts[ratio_verdict(ratio)]++;
    rounds_free(&bench.rounds);
  }
  return outcomes;
}

static void stopping_early_keeps_verdicts_true(void **state) {
  (void)state;
  assert_in_range(simulate(1, 0.01, 400).verdicts[VERDICT_SAME], 380, 400);
  assert_in_range(simulate(1, 0.3, 400).verdicts[VERDICT_UNCLEAR], 370, 400);
  assert_in_range(simulate(1.1, 0.05, 400).verdicts[VERDICT_SLOWER], 380, 400);
  assert_in_range(simulate(1.03, 0.05, 400).verdicts[VERDICT_SAME], 0, 10);
}

// Both variants have the same noise, so the true median of their ratio is the cost.
static void intervals_cover_95_percent_despite_stopping_early(void **state) {
  (void)state;
  enum { TRIES = 2000 };
  static const double noises[] = {0.01, 0.02, 0.05, 0.15}, costs[] = {1, 1.02, 1.1, 1.5};
  for (size_t noise = 0; noise < COUNT_OF(noises); noise++)
    for (size_t cost = 0; cost < COUNT_OF(costs); cost++) {
      const int covered = simulate(costs[cost], noises[noise], TRIES).covered;
      print_message("cost %g, noise %g: %.1f%%\n", costs[cost], noises[noise],
                    100.0 * covered / TRIES);
      assert_in_range(covered, TRIES * 95 / 100, TRIES);
    }
}

static void a_failure_ends_the_rounds(void **state) {
  (void)state;
  Bench bench;
  set_up(&bench, 2, 1);
  bench.machine.fail_at = 7;
  assert_false(rounds_run(&bench.rounds, &bench.plan, &bench.error));
  assert_string_equal(bench.error.message, "mock failure");
  assert_int_equal(bench.machine.runs, 7);
  rounds_free(&bench.rounds);
}

// Last, since an interrupt stays pending.
static void an_interrupt_keeps_the_finished_rounds(void **state) {
  (void)state;
  Bench bench;
  set_up(&bench, 3, 1);
  bench.plan.fixed_rounds = 50;
  bench.machine.interrupt_at = 3 + 4 * 7 + 2;
  run(&bench);
  assert_true(bench.rounds.interrupted);
  assert_int_equal(bench.rounds.finished, 7);
  assert_int_equal(bench.machine.runs, bench.machine.interrupt_at);
  for (size_t index = 0; index < 3; index++) assert_int_equal(bench.variants[index].ns.count, 7);
  rounds_free(&bench.rounds);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_round_runs_all_and_the_baseline_twice),
      cmocka_unit_test(a_periodic_variant_is_paired_with_its_own_rounds),
      cmocka_unit_test(rounds_end_when_tight_or_out_of_budget),
      cmocka_unit_test(stopping_early_keeps_verdicts_true),
      cmocka_unit_test(intervals_cover_95_percent_despite_stopping_early),
      cmocka_unit_test(a_failure_ends_the_rounds),
      cmocka_unit_test(an_interrupt_keeps_the_finished_rounds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
