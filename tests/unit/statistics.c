#include "bench/statistics/statistics.h"
#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void assert_near(double actual, double expected) {
  if (!(fabs(actual - expected) < 1e-9)) fail_msg("%.12g is not %.12g", actual, expected);
}

static void assert_estimate(Estimate actual, double value, double low, double high) {
  assert_near(actual.value, value);
  assert_near(actual.low, low);
  assert_near(actual.high, high);
}

// The ranks are those of the sign test's tables.
static void median_is_bounded_by_the_tabled_ranks(void **state) {
  (void)state;
  static const size_t ranks[][2] = {{6, 1}, {8, 1}, {9, 2}, {20, 6}, {100, 40}, {2000, 956}};
  double samples[2000];
  for (size_t row = 0; row < sizeof ranks / sizeof ranks[0]; row++) {
    const size_t count = ranks[row][0], rank = ranks[row][1];
    for (size_t index = 0; index < count; index++) samples[index] = (double)(count - index);
    assert_estimate(median_of(samples, count), (double)(count + 1) / 2, (double)rank,
                    (double)(count + 1 - rank));
  }
}

static void few_samples_give_no_interval_and_no_verdict(void **state) {
  (void)state;
  const double slow[] = {20, 21, 22, 23, 24}, quick[] = {10, 10, 10, 10, 10};
  const Estimate ratio = paired_ratio(slow, quick, 5);
  assert_near(ratio.value, 2.2);
  assert_true(isnan(ratio.low) && isnan(ratio.high));
  assert_int_equal(ratio_verdict(ratio), VERDICT_UNCLEAR);
  assert_false(ratio_is_tight(ratio));
  assert_true(isnan(median_of(slow, 0).value));
}

static void pairing_cancels_drift_and_outliers(void **state) {
  (void)state;
  const double baseline[] = {10, 20, 30, 40, 50, 60, 70, 80, 90};
  const double times[] = {11, 22, 33, 44, 55, 66, 77, 88, 9000};
  assert_estimate(paired_ratio(times, baseline, 9), 1.1, 1.1, 1.1);
  assert_estimate(paired_difference(times, baseline, 9), 5, 2, 8);
}

// For 10 and 10 samples the rank-sum test's critical value is 23: the bounds are at rank 24.
static void unpaired_ratio_follows_the_rank_sum_test(void **state) {
  (void)state;
  double times[10], baseline[10];
  for (int index = 0; index < 10; index++) {
    times[index] = pow(1.01, 10 * index + 9);
    baseline[index] = pow(1.01, index);
  }
  assert_estimate(unpaired_ratio(times, 10, baseline, 10), (pow(1.01, 49) + pow(1.01, 50)) / 2,
                  pow(1.01, 23), pow(1.01, 76));
  assert_true(isnan(unpaired_ratio(times, 3, baseline, 3).low));
}

static void verdict_needs_both_confidence_and_size(void **state) {
  (void)state;
  assert_int_equal(ratio_verdict((Estimate){1.10, 1.05, 1.15}), VERDICT_SLOWER);
  assert_int_equal(ratio_verdict((Estimate){0.90, 0.85, 0.95}), VERDICT_FASTER);
  assert_int_equal(ratio_verdict((Estimate){1.10, 0.99, 1.20}), VERDICT_UNCLEAR);
  assert_int_equal(ratio_verdict((Estimate){1.00, 0.97, 1.01}), VERDICT_UNCLEAR);
  assert_int_equal(ratio_verdict((Estimate){1.015, 1.005, 1.03}), VERDICT_UNCLEAR);
  assert_int_equal(ratio_verdict((Estimate){1.00, 0.985, 1.015}), VERDICT_SAME);
  assert_int_equal(ratio_verdict((Estimate){1.019, 1.018, 1.02}), VERDICT_SAME);
  assert_int_equal(ratio_verdict((Estimate){0.981, 0.98, 0.982}), VERDICT_SAME);
}

static void intervals_cover_the_true_median(void **state) {
  (void)state;
  enum { TRIES = 2000, COUNT = 25 };
  Random random = {1};
  int covered = 0;
  for (int try = 0; try < TRIES; try++) {
    double samples[COUNT];
    for (int index = 0; index < COUNT; index++)
      samples[index] = -log((random_below(&random, 1000000) + 0.5) / 1000000);
    const Estimate median = median_of(samples, COUNT);
    covered += median.low <= M_LN2 && M_LN2 <= median.high;
  }
  assert_in_range(covered, TRIES * 94 / 100, TRIES * 98 / 100);
}

static void exponent_is_that_of_a_power_law(void **state) {
  (void)state;
  const double sizes[] = {1, 2, 4, 8};
  assert_near(growth_exponent(sizes, (double[]){3, 12, 48, 192}, 4), 2);
  assert_near(growth_exponent(sizes, (double[]){0, 10, 20, 40}, 4), 1);
  assert_near(growth_exponent(sizes, (double[]){7, 7, 7, 7}, 4), 0);
  assert_true(isnan(growth_exponent(sizes, (double[]){0, 0, 0, 5}, 4)));
}

// The bounds are the roots of Wilson's equation.
static void sampled_share_has_wilsons_interval(void **state) {
  (void)state;
  const Estimate half = sampled_share(0.5, 100), none = sampled_share(0, 100);
  assert_true(fabs(half.low - 0.4038) < 1e-4 && fabs(half.high - 0.5962) < 1e-4);
  assert_true(none.low < 1e-9 && fabs(none.high - 0.0370) < 1e-4);
  assert_true(isnan(sampled_share(0, 0).value));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(median_is_bounded_by_the_tabled_ranks),
      cmocka_unit_test(few_samples_give_no_interval_and_no_verdict),
      cmocka_unit_test(pairing_cancels_drift_and_outliers),
      cmocka_unit_test(unpaired_ratio_follows_the_rank_sum_test),
      cmocka_unit_test(verdict_needs_both_confidence_and_size),
      cmocka_unit_test(intervals_cover_the_true_median),
      cmocka_unit_test(sampled_share_has_wilsons_interval),
      cmocka_unit_test(exponent_is_that_of_a_power_law),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
