// A measurement's rows for each page, and its CSV.
#pragma once

#include "bench/measure/remarks/series.h"

void present_pages(const RunGroup *group, const PageSeries *series, Document *document);
void present_csv(const RunGroup *group, bool by_page, Document *document);
