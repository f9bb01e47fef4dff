// What a measurement says of its runs with threads.
#include "bench/measure/present.h"

#include "bench/report/estimates.h"

#include <math.h>

static const int amdahl_cores[] = {8, 64};

void present_threads(const RunGroup *group, Document *document) {
  if (!any_run_has(group, NULL, "serial_share")) return;
  document_table(document, FOR_READING,
                 "Threads, and the gain that Amdahl's law allows (computed, not measured)");
  table_column(document, COLUMN_TEXT, "%s", "");
  table_column(document, COLUMN_NUMBER, "threads");
  table_column(document, COLUMN_NUMBER, "longest paragraph");
  table_column(document, COLUMN_NUMBER, "serial share");
  for (size_t column = 0; column < COUNT_OF(amdahl_cores); column++)
    table_column(document, COLUMN_NUMBER, "on %d cores", amdahl_cores[column]);
  for (size_t index = 0; index < group->count; index++) {
    const double share = json_figure_at(run_at(group, index), "serial_share");
    if (isnan(share)) continue;
    table_text(document, "%s", run_letter(index).text);
    table_number(document, json_figure_at(run_at(group, index), "threads_run"), 0);
    const double longest = json_figure_at(run_at(group, index), "longest_paragraph_share");
    table_figure(document, longest, "%.1f%%", 100 * longest);
    table_figure(document, share, "%.1f%%", 100 * share);
    for (size_t column = 0; column < COUNT_OF(amdahl_cores); column++) {
      // No paragraph is shared among threads.
      const double gain = 1 / fmax(share + (1 - share) / amdahl_cores[column], longest);
      table_figure(document, gain, "%.1f×", gain);
    }
  }
}

void present_thread_notes(const RunGroup *group, Document *document) {
  if (!any_run_has(group, NULL, "serial_share")) return;
  double preempted = 0;
  for (size_t index = 0; index < group->count; index++)
    preempted = fmax(preempted, json_figure_at(run_at(group, index), "preempted_share"));
  if (preempted > TOO_NOISY)
    document_warning(document,
                     "threads waited for a core up to %.0f%% of the time. That is taken out only "
                     "for one thread, so more look slower than they are. Free the cores.",
                     100 * preempted);
  document_note(document,
                "With threads, phases and pages share the wall time as they share the "
                "work of all threads%s.",
                any_run_has(group, "cache", "pages") ? ", and no misses are measured" : "");
}
