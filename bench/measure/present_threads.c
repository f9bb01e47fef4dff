// What a measurement says of its runs with threads.
#include "bench/measure/present.h"

#include <math.h>

static const int amdahl_cores[] = {8, 64};

void present_threads(const RunGroup *group, Document *document) {
  if (!any_run_has(group, NULL, "serial_share")) return;
  document_table(document, FOR_READING,
                 "Threads, and the gain that Amdahl's law allows (computed, not measured)");
  table_column(document, COLUMN_TEXT, "%s", "");
  table_column(document, COLUMN_NUMBER, "threads");
  table_column(document, COLUMN_NUMBER, "serial share");
  for (size_t column = 0; column < COUNT_OF(amdahl_cores); column++)
    table_column(document, COLUMN_NUMBER, "on %d cores", amdahl_cores[column]);
  for (size_t index = 0; index < group->count; index++) {
    const double share = json_figure_at(run_at(group, index), "serial_share");
    if (isnan(share)) continue;
    table_text(document, "%s", run_letter(index).text);
    table_number(document, json_figure_at(run_at(group, index), "threads_run"), 0);
    table_figure(document, share, "%.1f%%", 100 * share);
    for (size_t column = 0; column < COUNT_OF(amdahl_cores); column++) {
      const double gain = 1 / (share + (1 - share) / amdahl_cores[column]);
      table_figure(document, gain, "%.1f×", gain);
    }
  }
}

void present_thread_notes(const RunGroup *group, Document *document) {
  if (!any_run_has(group, NULL, "serial_share")) return;
  document_note(document,
                "With threads, phases and pages share the wall time as they share the "
                "work of all threads%s.",
                any_run_has(group, "cache", "pages") ? ", and no misses are measured" : "");
}
