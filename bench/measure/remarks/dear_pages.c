// The pages that cost most, each with a count that explains it where there is one.
#include "bench/measure/remarks/remarks.h"

#include "bench/measure/phase_timer.h"
#include "bench/report/memory.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_PAGES = 5, NEIGHBOURS = 21, MOST_PAGES_NAMED = 3, MOST_RUNS_NAMED = 3 };
// Of a page's extra time, what its extra count must be worth at the run's mean price.
#define LEAST_EXPLAINED (1.0 / 3)
// A run has few misses of the last level, so their mean price would let them explain anything.
#define MISS_NS 100.0

// A count that is a cause if it too is high, on a page whose extra time is in one of the phases.
typedef struct {
  const char *words;
  PageFigure figure;
  Phase first, last;
} Cause;

enum { CAUSE_COLLECTION, CAUSE_HYPHENATING, CAUSE_COLD };
#define ANY_PHASE 0, PHASE_COUNT - 1

// The first that fits is taken. What is done seldom misses the caches too.
static const Cause causes[] = {
    [CAUSE_COLLECTION] = {"Lua's garbage collection slows", FIGURE_COLLECTED, PHASE_BUILD,
                          PHASE_LUA},
    [CAUSE_HYPHENATING] = {"The hyphenating pass slows", FIGURE_WORDS_HYPHENATED, PHASE_HYPHENATE,
                           PHASE_BREAK},
    [CAUSE_COLD] = {"Cold caches slow", FIGURE_LL_MISSES, ANY_PHASE},
    {"Holding more glyphs slows", FIGURE_GLYPHS, ANY_PHASE},
    {"Words that the word cache lacks slow", FIGURE_NEW_WORDS, PHASE_BUILD, PHASE_SPACING},
    {"Runs that the shaper's cache lacks slow", FIGURE_NEW_SHAPES, PHASE_BUILD, PHASE_SPACING},
    {"More calls from Lua slow", FIGURE_API_CALLS, PHASE_LUA, PHASE_LUA},
    {"More macro expansions slow", FIGURE_EXPANSIONS, PHASE_EXPAND, PHASE_EXPAND},
    {"More breaks to try slow", FIGURE_BREAK_CANDIDATES, PHASE_BREAK, PHASE_BREAK},
};
// A reason is a cause or, after those, the phase that took the time for no counted cause.
enum { CAUSE_COUNT = COUNT_OF(causes), REASON_COUNT = CAUSE_COUNT + PHASE_COUNT };

// What a run's pages are held against.
typedef struct {
  double ns, phase_ns[PHASE_COUNT];
  double count[CAUSE_COUNT], price_ns[CAUSE_COUNT];
  bool is_settled; // every high time has repeated
} Norm;

// A run's dear pages that have one reason.
typedef struct {
  size_t run, count;
  size_t pages[MOST_PAGES_NAMED]; // the dearest first
  double factor;                  // of the dearest, over a typical page
} Finding;

static double mean_price_ns(const PageSeries *series, const Cause *cause) {
  const size_t pages = series_covered(series, cause->figure);
  double ns = 0, count = 0;
  for (size_t page = 0; page < pages; page++) {
    count += series->figures[cause->figure][page];
    for (Phase phase = cause->first; phase <= cause->last; phase++)
      ns += series->phase_ns[phase][page];
  }
  return ns / count;
}

static Norm norm_of(const PageSeries *series) {
  Norm norm = {.ns = series_typical(series, FIGURE_NS),
               .is_settled = json_figure_at(series->run, "unsettled_pages") == 0};
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    norm.phase_ns[phase] = median_of(series->phase_ns[phase], series->count).value;
  for (size_t cause = 0; cause < CAUSE_COUNT; cause++) {
    norm.count[cause] = series_typical(series, causes[cause].figure);
    norm.price_ns[cause] = mean_price_ns(series, &causes[cause]);
  }
  norm.price_ns[CAUSE_COLD] = MISS_NS;
  return norm;
}

// A page that is like its neighbours belongs to a trend, however dear it is.
static bool is_dear(const PageSeries *series, const Norm *norm, size_t page) {
  const double *const times = series->figures[FIGURE_NS];
  if (!(norm->ns > 0 && times[page] > DEAR_FACTOR * norm->ns)) return false;
  const size_t width = series->count < NEIGHBOURS ? series->count : NEIGHBOURS;
  size_t first = page > width / 2 ? page - width / 2 : 0;
  if (first + width > series->count) first = series->count - width;
  return times[page] > DEAR_FACTOR * median_of(times + first, width).value;
}

static Phase slowest_phase(const PageSeries *series, const Norm *norm, size_t page) {
  Phase slowest = 0;
  for (Phase phase = 1; phase < PHASE_COUNT; phase++)
    if (series->phase_ns[phase][page] - norm->phase_ns[phase] >
        series->phase_ns[slowest][page] - norm->phase_ns[slowest])
      slowest = phase;
  return slowest;
}

// Earlier releases had no knob for it.
static bool hyphenates_on_need(const json_t *run) {
  return run_has_setting(run, "hyphenate", "needed") ||
         (run_has_setting(run, "passes", "fused") && !run_has_setting(run, "hyphenate", "always"));
}

static bool explains(const PageSeries *series, const Norm *norm, size_t page, size_t cause) {
  const Phase phase = slowest_phase(series, norm, page);
  if (phase < causes[cause].first || phase > causes[cause].last) return false;
  // Where every word is hyphenated, more of those is only more text.
  if (cause == CAUSE_HYPHENATING && !hyphenates_on_need(series->run)) return false;
  const double count = series->figures[causes[cause].figure][page];
  // Results of earlier releases and runs with threads lack some counts, and any result may lack
  // misses.
  if (isnan(count))
    return norm->is_settled && ((cause == CAUSE_COLD && page == 0) ||
                                (cause == CAUSE_HYPHENATING && phase == PHASE_HYPHENATE));
  if (cause == CAUSE_COLD && page && phase == PHASE_LUA && isnan(norm->count[CAUSE_COLLECTION]))
    return false;
  return count > DEAR_FACTOR * norm->count[cause] &&
         (count - norm->count[cause]) * norm->price_ns[cause] >=
             LEAST_EXPLAINED * (series->figures[FIGURE_NS][page] - norm->ns);
}

// REASON_COUNT for a page that is not dear, or may be so by chance.
static size_t reason_for(const PageSeries *series, const Norm *norm, size_t page) {
  if (!is_dear(series, norm, page)) return REASON_COUNT;
  if (page == 0 && run_is_threaded(series->run)) return REASON_COUNT; // it starts the threads
  if (page == 0 && explains(series, norm, page, CAUSE_COLD)) return CAUSE_COLD;
  for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
    if (explains(series, norm, page, cause)) return cause;
  return norm->is_settled ? CAUSE_COUNT + slowest_phase(series, norm, page) : REASON_COUNT;
}

static void add_page(Finding *finding, const double *times, size_t page) {
  size_t at = finding->count < MOST_PAGES_NAMED ? finding->count : MOST_PAGES_NAMED;
  finding->count++;
  for (; at && times[finding->pages[at - 1]] < times[page]; at--)
    if (at < MOST_PAGES_NAMED) finding->pages[at] = finding->pages[at - 1];
  if (at < MOST_PAGES_NAMED) finding->pages[at] = page;
}

// Fills zeroed findings, which lie `stride` apart, one for each reason.
static void find_dear_pages(const PageSeries *series, Finding *findings, size_t stride) {
  if (series->count < FEWEST_PAGES) return;
  const Norm norm = norm_of(series);
  const double *const times = series->figures[FIGURE_NS];
  for (size_t page = 0; page < series->count; page++) {
    const size_t reason = reason_for(series, &norm, page);
    if (reason == REASON_COUNT) continue;
    Finding *const finding = &findings[reason * stride];
    add_page(finding, times, page);
    finding->factor = times[finding->pages[0]] / norm.ns;
  }
}

size_t dearest_page(const PageSeries *series) {
  Finding findings[REASON_COUNT] = {0};
  find_dear_pages(series, findings, 1);
  const Finding *dearest = findings;
  for (const Finding *finding = findings; finding < findings + REASON_COUNT; finding++)
    if (finding->factor > dearest->factor) dearest = finding;
  return dearest->pages[0];
}

static int dearest_first(const void *left, const void *right) {
  const Finding *const first = left, *const second = right;
  if (first->factor != second->factor) return first->factor < second->factor ? 1 : -1;
  return (first->run > second->run) - (first->run < second->run);
}

// Such as "pages 88, 12, 301 and 4 more of ".
static void append_pages(const Finding *finding, Buffer *line) {
  const size_t named = finding->count < MOST_PAGES_NAMED ? finding->count : MOST_PAGES_NAMED;
  const size_t items = named + (finding->count > named);
  buffer_append_text(line, finding->count > 1 ? "pages " : "page ");
  for (size_t index = 0; index < named; index++)
    buffer_format(line, "%s%zu", list_separator(index, items), finding->pages[index] + 1);
  if (items > named) buffer_format(line, " and %zu more", finding->count - named);
  buffer_append_text(line, " of ");
}

static bool is_same_page(const Finding *first, const Finding *second) {
  return first->count == 1 && second->count == 1 && first->pages[0] == second->pages[0];
}

// `findings` are those of each run, the dearest first.
static void remark_on_reason(size_t reason, const Finding *findings, size_t runs,
                             Document *document) {
  size_t count = 0;
  while (count < runs && findings[count].count) count++;
  const size_t named = count < MOST_RUNS_NAMED ? count : MOST_RUNS_NAMED;
  Buffer line = {0};
  if (reason < CAUSE_COUNT)
    buffer_format(&line, "%s ", causes[reason].words);
  else
    buffer_format(&line, "For no reason that is counted, the phase '%s' slows ",
                  phase_names[reason - CAUSE_COUNT]);
  for (size_t index = 0; index < named; index++) {
    buffer_append_text(&line, list_separator(index, named + (count > named)));
    const Finding *const finding = &findings[index];
    if (!index || !is_same_page(finding - 1, finding)) append_pages(finding, &line);
    buffer_format(&line, "%s (%s%.1f×%s)", run_letter(finding->run).text,
                  finding->count > 1 ? "up to " : "", finding->factor,
                  index ? "" : " a typical page");
  }
  if (count > named)
    buffer_format(&line, " and pages of %s",
                  format_plural((double)(count - named), "more configuration").text);
  document_note(document, "%s.", buffer_text(&line));
  document->failed |= line.failed;
  buffer_free(&line);
}

void remark_on_dear_pages(const RunGroup *group, const PageSeries *series, Document *document) {
  enum { MOST_REMARKS = 4 };
  const size_t runs = group->count;
  Finding *const findings = result_allocate(runs, REASON_COUNT * sizeof *findings);
  for (size_t run = 0; run < runs; run++) find_dear_pages(&series[run], findings + run, runs);
  for (size_t at = 0; at < runs * REASON_COUNT; at++) findings[at].run = at % runs;
  for (size_t reason = 0; reason < REASON_COUNT; reason++)
    qsort(findings + reason * runs, runs, sizeof *findings, dearest_first);
  for (size_t remark = 0; remark < MOST_REMARKS && runs; remark++) {
    size_t worst = 0;
    for (size_t reason = 1; reason < REASON_COUNT; reason++)
      if (findings[reason * runs].factor > findings[worst * runs].factor) worst = reason;
    if (!findings[worst * runs].count) break;
    remark_on_reason(worst, findings + worst * runs, runs, document);
    findings[worst * runs] = (Finding){0};
  }
  free(findings);
}
