// `tsbench calibrate`: the model's predictions beside the real engines' times. See
// docs/like.md.
#pragma once

#include "bench/export/chart.h"
#include "bench/report/result.h"

// Fills a new result.
bool calibration_measure(const Arguments *arguments, const Job *whole, json_t *result,
                         Error *error);

// These work from the JSON alone, which may be a damaged file's.
void calibration_present(const json_t *result, Document *document);
void charts_of_calibration(const json_t *result, Charts *charts);
