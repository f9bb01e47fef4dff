// What stands out in a measurement, in plain words. docs/method.md gives the rules. Each function
// adds a note for each thing that it finds, and none for what may be noise.
#pragma once

#include "bench/measure/remarks/series.h"

// Ends a group's report. `series` is NULL where pages are not shown.
void present_remarks(const RunGroup *group, const PageSeries *series, Document *document);

// Which phases make each run slower or faster than the baseline.
void remark_on_differences(const RunGroup *group, Document *document);
// The pages that cost most, and why.
void remark_on_dear_pages(const RunGroup *group, const PageSeries *series, Document *document);
// What rises or falls from the start of the text to its end.
void remark_on_trends(const RunGroup *group, const PageSeries *series, Document *document);

// The index of the dearest page that a remark may name, or of the first.
size_t dearest_page(const PageSeries *series);
