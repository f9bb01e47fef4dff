// The tables and the chart of a result's "experiments". docs/formats.md gives their shape.
#pragma once

#include "bench/export/chart.h"
#include "bench/report/document.h"

#include <jansson.h>

void present_experiments(const json_t *result, Document *document);
void charts_of_experiments(const json_t *result, Charts *charts);
