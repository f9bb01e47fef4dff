// The charts of each command's result, from the JSON alone, which may be a damaged file's.
#pragma once

#include "bench/export/chart.h"

#include <jansson.h>

// The chart that best fits the result comes first. The caller ends them with charts_free.
bool charts_of_result(const json_t *result, Charts *charts, Error *error);

// What the files of this folder share:
void charts_of_measurement(const json_t *result, Charts *charts);
void charts_of_layout(const json_t *result, Charts *charts);
// For a title: the plugin or the text, without its folder.
const char *chart_subject(const json_t *result);
// From the members `ns`, `ns_low` and `ns_high`.
Estimate time_from_json(const json_t *object);
// Stacks the members of `phases`, each times `scale`, in the current row.
void chart_phases(Charts *charts, const json_t *phases, double scale);
