// Draws a chart by writing a script for gnuplot.
#pragma once

#include "bench/export/chart.h"

typedef enum { CHART_SVG, CHART_PNG, CHART_PDF, CHART_FORMAT_COUNT } ChartFormat;

bool gnuplot_check(Error *error); // that it is installed
bool gnuplot_draw(const Charts *charts, size_t index, ChartFormat format, Buffer *image,
                  Error *error);
