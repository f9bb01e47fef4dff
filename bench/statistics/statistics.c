#include "bench/statistics/statistics.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TAIL_PROBABILITY 0.025
#define NORMAL_QUANTILE 1.959964
#define TIGHT_HALF_WIDTH 0.0125

// The ratios between two sets are as many as the product of their sizes.
enum { MOST_UNPAIRED_SAMPLES = 1000 };

static const Estimate unknown = {NAN, NAN, NAN};

static int compare_doubles(const void *left, const void *right) {
  const double first = *(const double *)left, second = *(const double *)right;
  return (first > second) - (first < second);
}

// Sorts, and bounds the middle by the sample at `rank` from either end; rank 0 gives no bounds.
static Estimate middle_and_bounds(double *samples, size_t count, size_t rank) {
  if (!count) return unknown;
  qsort(samples, count, sizeof *samples, compare_doubles);
  return (Estimate){(samples[(count - 1) / 2] + samples[count / 2]) / 2,
                    rank ? samples[rank - 1] : NAN, rank ? samples[count - rank] : NAN};
}

// The number of samples below the true median is binomial, with probability one half.
static size_t sign_test_rank(size_t count) {
  double log_probability = -(double)count * M_LN2, tail = 0;
  size_t rank = 0;
  for (; rank < count; rank++) {
    tail += exp(log_probability);
    if (tail > TAIL_PROBABILITY) break;
    log_probability += log((double)(count - rank) / (double)(rank + 1));
  }
  return rank;
}

Estimate median_in_place(double *samples, size_t count) {
  return middle_and_bounds(samples, count, sign_test_rank(count));
}

static double first_of(double first, double second) {
  (void)second;
  return first;
}

static double ratio_of(double first, double second) {
  return first == second ? 1 : first / second;
}

static double difference_of(double first, double second) {
  return first - second;
}

static Estimate median_of_pairs(const double *first, const double *second, size_t count,
                                double (*combine)(double first, double second)) {
  double *const combined = result_allocate(count, sizeof *combined);
  for (size_t index = 0; index < count; index++)
    combined[index] = combine(first[index], second[index]);
  const Estimate median = median_in_place(combined, count);
  free(combined);
  return median;
}

Estimate median_of(const double *samples, size_t count) {
  return median_of_pairs(samples, samples, count, first_of);
}

Estimate paired_ratio(const double *times, const double *baseline, size_t count) {
  return median_of_pairs(times, baseline, count, ratio_of);
}

Estimate paired_difference(const double *times, const double *baseline, size_t count) {
  return median_of_pairs(times, baseline, count, difference_of);
}

static size_t at_most(size_t count, size_t limit) {
  return count < limit ? count : limit;
}

Estimate unpaired_ratio(const double *times, size_t count, const double *baseline,
                        size_t baseline_count) {
  const size_t rows = at_most(count, MOST_UNPAIRED_SAMPLES);
  const size_t columns = at_most(baseline_count, MOST_UNPAIRED_SAMPLES);
  const size_t pairs = rows * columns;
  double *const ratios = result_allocate(pairs, sizeof *ratios);
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column++)
      ratios[row * columns + column] =
          ratio_of(times[row * count / rows], baseline[column * baseline_count / columns]);
  // The normal approximation to the rank sum, with a correction for continuity.
  const double deviation = sqrt((double)pairs * (double)(rows + columns + 1) / 12);
  const double rank = floor((double)pairs / 2 - NORMAL_QUANTILE * deviation + 0.5);
  const Estimate ratio = middle_and_bounds(ratios, pairs, rank > 0 ? (size_t)rank : 0);
  free(ratios);
  return ratio;
}

Estimate sampled_share(double share, size_t count) {
  if (!count) return unknown;
  const double weight = NORMAL_QUANTILE * NORMAL_QUANTILE / (double)count;
  const double middle = share + weight / 2;
  const double reach = sqrt(weight * (share * (1 - share) + weight / 4));
  return (Estimate){share, fmax(0, middle - reach) / (1 + weight), (middle + reach) / (1 + weight)};
}

Verdict ratio_verdict(Estimate ratio) {
  if (ratio.low > 1 && ratio.value >= 1 + SMALLEST_EFFECT) return VERDICT_SLOWER;
  if (ratio.high < 1 && ratio.value <= 1 - SMALLEST_EFFECT) return VERDICT_FASTER;
  return ratio.low >= 1 - SMALLEST_EFFECT && ratio.high <= 1 + SMALLEST_EFFECT ? VERDICT_SAME
                                                                               : VERDICT_UNCLEAR;
}

bool ratio_differs(Estimate ratio) {
  const Verdict verdict = ratio_verdict(ratio);
  return verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
}

const char *verdict_name(Verdict verdict) {
  static const char *const names[] = {"unclear", "same", "faster", "slower"};
  return names[verdict];
}

// Stopping as soon as an interval excludes 1 would find effects in noise. Asking for a quarter of
// the effect does not.
bool ratio_is_tight(Estimate ratio) {
  return log(ratio.high / ratio.low) / 2 <= fmax(TIGHT_HALF_WIDTH, fabs(log(ratio.value)) / 4);
}

double growth_exponent(const double *sizes, const double *costs, size_t count) {
  double points = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
  for (size_t index = 0; index < count; index++) {
    if (!(costs[index] > 0 && sizes[index] > 0)) continue;
    const double x = log(sizes[index]), y = log(costs[index]);
    points++;
    sum_x += x;
    sum_y += y;
    sum_xx += x * x;
    sum_xy += x * y;
  }
  const double spread = points * sum_xx - sum_x * sum_x;
  return points >= 2 && spread > 1e-9 ? (points * sum_xy - sum_x * sum_y) / spread : NAN;
}
