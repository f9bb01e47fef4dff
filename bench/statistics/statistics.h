// Estimates with 95% intervals, as pure functions. Times are skewed and have outliers, so all of
// them rest on ranks and assume no distribution.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Fewer samples cannot bound a median with 95% confidence.
enum { FEWEST_FOR_INTERVAL = 6 };
// An effect smaller than this counts as none.
#define SMALLEST_EFFECT 0.02

// What the samples cannot support is NAN.
typedef struct {
  double value, low, high;
} Estimate;

typedef enum { VERDICT_UNCLEAR, VERDICT_SAME, VERDICT_FASTER, VERDICT_SLOWER } Verdict;

// Sorts the samples.
Estimate median_in_place(double *samples, size_t count);
Estimate median_of(const double *samples, size_t count);
// The median of times[i] / baseline[i].
Estimate paired_ratio(const double *times, const double *baseline, size_t count);
// The median of times[i] - baseline[i].
Estimate paired_difference(const double *times, const double *baseline, size_t count);
// For samples that were not taken in turns: the median of all ratios between the two sets
// (Hodges-Lehmann), with the interval of the rank-sum test.
Estimate unpaired_ratio(const double *times, size_t count, const double *baseline,
                        size_t baseline_count);

// A share of `count` independent samples, with Wilson's interval.
Estimate sampled_share(double share, size_t count);

// `same` takes an interval that holds no effect of SMALLEST_EFFECT.
Verdict ratio_verdict(Estimate ratio);
// Whether it is faster or slower.
bool ratio_differs(Estimate ratio);
const char *verdict_name(Verdict verdict);
// Whether more rounds would tell little: the interval is narrow, or small beside the effect.
bool ratio_is_tight(Estimate ratio);

// The k of cost = c * size^k, by least squares on logarithms. Costs of 0 are left out.
double growth_exponent(const double *sizes, const double *costs, size_t count);
