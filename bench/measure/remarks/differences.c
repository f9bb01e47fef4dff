// Where each configuration's extra time goes.
#include "bench/measure/remarks/remarks.h"

#include "bench/report/estimates.h"
#include "bench/report/memory.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_RUNS_NAMED = 7, MOST_PARTS_NAMED = 3 };
// Of the whole difference.
#define SMALLEST_PART 0.1

typedef struct {
  size_t index; // of a run, or of a kind of work
  double size;
} Ranked;

static int largest_first(const void *left, const void *right) {
  const Ranked *const first = left, *const second = right;
  if (first->size != second->size) return first->size < second->size ? 1 : -1;
  return (first->index > second->index) - (first->index < second->index);
}

static int in_order(const void *left, const void *right) {
  const size_t first = ((const Ranked *)left)->index, second = ((const Ranked *)right)->index;
  return (first > second) - (first < second);
}

// Fused passes do their work while building, so the separate ones make sense only together.
static const struct {
  const char *name;
  Phase first, last;
} works[] = {
    {"expanding macros", PHASE_EXPAND, PHASE_EXPAND},
    {"building nodes", PHASE_BUILD, PHASE_BUILD},
    {"passes over the list", PHASE_HYPHENATE, PHASE_SPACING},
    {"Lua callbacks", PHASE_LUA, PHASE_LUA},
    {"breaking lines", PHASE_BREAK, PHASE_BREAK},
    {"packing lines", PHASE_PACK, PHASE_PACK},
    {"building pages", PHASE_PAGE, PHASE_PAGE},
    {"writing the PDF", PHASE_OUTPUT, PHASE_OUTPUT},
    {"freeing nodes", PHASE_FREE, PHASE_FREE},
};
enum { WORK_COUNT = COUNT_OF(works) };

static double extra_ns(const json_t *run, const json_t *baseline) {
  return json_figure_at(run, "ns") - json_figure_at(baseline, "ns");
}

static void append_part(const Ranked *part, const char *lead, Buffer *line) {
  buffer_format(line, "%s%s in %s", lead, format_duration(fabs(part->size)).text,
                works[part->index].name);
}

// The largest parts that go the way of the whole, and the largest that goes against it.
static void append_parts(const json_t *run, const json_t *baseline, Buffer *line) {
  const double whole_ns = extra_ns(run, baseline);
  const double least_ns =
      fmax(SMALLEST_PART * fabs(whole_ns), SMALLEST_EFFECT * json_figure_at(baseline, "ns"));
  Ranked parts[WORK_COUNT];
  for (size_t work = 0; work < WORK_COUNT; work++) {
    double ns = 0;
    for (Phase phase = works[work].first; phase <= works[work].last; phase++)
      ns += time_in_phase(run, phase) - time_in_phase(baseline, phase);
    parts[work] = (Ranked){work, whole_ns > 0 ? ns : -ns};
  }
  qsort(parts, WORK_COUNT, sizeof *parts, largest_first);
  size_t count = 0;
  while (count < MOST_PARTS_NAMED && parts[count].size >= least_ns) count++;
  if (!count) return;
  buffer_append_text(line, whole_ns > 0 ? ": it loses " : ": it saves ");
  for (size_t part = 0; part < count; part++)
    append_part(&parts[part], list_separator(part, count), line);
  if (-parts[WORK_COUNT - 1].size >= least_ns)
    append_part(&parts[WORK_COUNT - 1], whole_ns > 0 ? ", and saves " : ", and loses ", line);
}

static Estimate ratio_of_run(const json_t *run) {
  return ratio_from_json(json_object_get(run, "versus_baseline"));
}

static void remark_on_run(const RunGroup *group, size_t index, Document *document) {
  const json_t *const run = run_at(group, index), *const baseline = run_at(group, 0);
  const double ratio = ratio_of_run(run).value;
  Buffer line = {0};
  buffer_format(&line, "%s takes %.*f× as long as A", run_letter(index).text, ratio < 9.995 ? 2 : 1,
                ratio);
  // With threads, phases overlap, so their times do not say where the wall clock's went.
  if ((extra_ns(run, baseline) > 0) == (ratio > 1) && !run_is_threaded(run) &&
      !run_is_threaded(baseline))
    append_parts(run, baseline, &line);
  document_note(document, "%s.", buffer_text(&line));
  document->failed |= line.failed;
  buffer_free(&line);
}

static void remark_on_equals(const Ranked *equals, size_t count, Document *document) {
  Buffer names = {0};
  if (count > MOST_RUNS_NAMED) buffer_format(&names, "%zu configurations", count);
  for (size_t index = 0; index < count && count <= MOST_RUNS_NAMED; index++)
    buffer_format(&names, "%s%s", list_separator(index, count),
                  run_letter(equals[index].index).text);
  if (count)
    document_note(document, "%s take%s as long as A, to within %.0f%%.", buffer_text(&names),
                  count > 1 ? "" : "s", 100 * SMALLEST_EFFECT);
  document->failed |= names.failed;
  buffer_free(&names);
}

void remark_on_differences(const RunGroup *group, Document *document) {
  const double noise_floor = noise_floor_of(group->text);
  const double unjudged = noise_floor > TOO_NOISY ? noise_floor : 0;
  Ranked *const differing = result_allocate(group->count, 2 * sizeof *differing);
  Ranked *const equals = differing + group->count;
  size_t count = 0, equal_count = 0;
  for (size_t index = 1; index < group->count; index++) {
    const Estimate ratio = ratio_of_run(run_at(group, index));
    const double factor = fmax(ratio.value, 1 / ratio.value);
    if (ratio_differs(ratio) && factor > 1 + unjudged) differing[count++] = (Ranked){index, factor};
    if (ratio_verdict(ratio) == VERDICT_SAME && !unjudged) equals[equal_count++].index = index;
  }
  const size_t named = count < MOST_RUNS_NAMED ? count : MOST_RUNS_NAMED;
  qsort(differing, count, sizeof *differing, largest_first);
  qsort(differing, named, sizeof *differing, in_order);
  for (size_t rank = 0; rank < named; rank++) remark_on_run(group, differing[rank].index, document);
  if (count > named)
    document_note(document, "%s differ%s from A by less.",
                  format_plural((double)(count - named), "more configuration").text,
                  count - named > 1 ? "" : "s");
  remark_on_equals(equals, equal_count, document);
  free(differing);
}
