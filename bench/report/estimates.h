// Ratios and rounds, as JSON and in tables.
#pragma once

#include "bench/report/document.h"
#include "bench/statistics/rounds.h"

#include <jansson.h>

// A noise floor above this hides the effects that people care about.
#define TOO_NOISY 0.05

// {"ratio", "low", "high", "verdict"}
json_t *ratio_json(Estimate ratio);
Estimate ratio_from_json(const json_t *object);
// From the figures: the "verdict" of an older result may be a `same` that they do not show.
const char *ratio_json_verdict(const json_t *object);
// {"ns", "ns_low", "ns_high"}
json_t *time_json(Estimate ns);
// A run's "rounds_ns"; the caller frees the items.
Samples samples_from_json(const json_t *run);
// Sets "rounds", "interrupted" and "noise_floor".
void rounds_describe(const Rounds *rounds, json_t *object);
// From those: the far end of the interval, as a share. NAN with too few rounds.
double noise_floor_of(const json_t *object);
// Sets "ns", "ns_low", "ns_high", "rounds_ns" and "versus_baseline".
void rounds_describe_variant(const Rounds *rounds, size_t variant, json_t *object);

void present_interruption(const json_t *object, Document *document);
// The note on rounds and noise, with its warnings, from what rounds_describe set.
void present_rounds(const json_t *object, Document *document);
// Three columns and their cells, from a ratio_json: the ratio, its interval and the verdict.
void present_ratio_columns(Document *document, const char *title);
void present_ratio(const json_t *ratio, Document *document);
