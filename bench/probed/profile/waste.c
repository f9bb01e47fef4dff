// A document's findings: collecting and compiling in filters, and cost that grows page by page.
#include "base/strings.h"
#include "bench/probed/profile/account.h"
#include "bench/report/document.h"
#include "bench/report/memory.h"

#include <stdlib.h>

enum {
  QUARTERS = 4,
  FEWEST_PAGES = 8,
  FEWEST_CALLS = 2,
  FEWEST_COMPILATIONS_OF_EACH_CALL = 8,
  GROWTH_SLACK_NS = 3000000, // a few samples, so that chance cannot make a ratio
  SMALLEST_PERCENT = 5,      // of the pages' time
};

// These run once, or once for each font, where loading files and tidying up after them is due.
static const char ONE_OFF_CALLBACKS[] =
    " define_font stop_run wrapup_run finish_pdffile start_run pre_dump find_read_file "
    "open_read_file start_file stop_file ";

void account_note_call(Account *account, FindingKind kind, uint64_t code_hash) {
  const Trace *const trace = account->trace;
  const Frame *const lua = responsible_lua_frame(trace);
  uint32_t filter = 0;
  for (size_t index = 0; index < trace->frames.count; index++) {
    if (trace->frames.items[index].kind != FRAME_FILTER) continue;
    filter = trace->frames.items[index].id;
    if (is_among(trace_text(trace, trace->filters.items[filter].callback), ONE_OFF_CALLBACKS))
      return;
  }
  if (!filter || !lua || !trace_owner(trace, trace->functions.items[lua->id].file)) return;
  const Subject line = line_subject(trace, lua);
  const uint64_t key = hash_bytes(kind, &line, sizeof line);
  if (!map_get(&account->calls_by_line, key))
    result_require(
        ARRAY_PUSH(&account->wasteful_calls, (WastefulCalls){kind, line, filter, 0, 0}) &&
        map_set(&account->calls_by_line, key, (uint32_t)account->wasteful_calls.count));
  WastefulCalls *const calls =
      &account->wasteful_calls.items[map_get(&account->calls_by_line, key) - 1];
  calls->calls++;
  calls->repeats += map_get(&account->compiled, code_hash) != 0;
  // Enough to tell a cache from a repetition, in bounded memory.
  if (code_hash && account->compiled.count < UINT16_MAX)
    result_require(map_set(&account->compiled, code_hash, 1));
}

static Finding *add_finding(Account *account, Findings *findings, FindingKind kind, Subject line,
                            uint64_t cost_ns) {
  const Trace *const trace = account->trace;
  const char *const file = trace_text(trace, trace->files.items[line.file].shown);
  Finding *const finding = findings_add(
      findings, kind, line.file ? sites_add(&findings->sites, file, (int)line.line) : NO_SITE);
  if (finding) finding->cost_ns = (double)cost_ns;
  return finding;
}

static void state_cost(const Account *account, Finding *finding) {
  if (finding->cost_ns > 0)
    buffer_format(&finding->message, "; it takes %s, %.1f%% of the run",
                  format_duration(finding->cost_ns).text,
                  100 * finding->cost_ns / (double)account->ns);
}

// Filling a cache of compiled code is no mistake: it compiles nothing twice, and soon stops.
static bool is_wasteful(const WastefulCalls *calls, const TracedFilter *filter) {
  return calls->calls >= FEWEST_CALLS &&
         (calls->kind == FINDING_FORCED_GC || 2 * calls->repeats >= calls->calls ||
          (calls->calls >= FEWEST_COMPILATIONS_OF_EACH_CALL && calls->calls >= filter->calls));
}

static void find_wasteful_calls(Account *account, Findings *findings) {
  const Trace *const trace = account->trace;
  for (size_t index = 0; index < account->wasteful_calls.count; index++) {
    const WastefulCalls *const calls = &account->wasteful_calls.items[index];
    const TracedFilter *const filter = &trace->filters.items[calls->filter];
    Finding *const finding =
        is_wasteful(calls, filter)
            ? add_finding(account, findings, calls->kind, calls->line,
                          tally_entry(&account->lines, calls->line, 0)->self_ns)
            : NULL;
    if (!finding) continue;
    finding_describe_calls(finding, calls->calls);
    state_cost(account, finding);
    buffer_append_text(&finding->callback, trace_text(trace, filter->callback));
    buffer_append_text(&finding->filter, trace_text(trace, filter->description));
  }
}

// A function's cause starts at its first line, and a finding points to its costliest.
static Subject costliest_line(const Account *account, Subject cause) {
  const TallyEntry *best = NULL;
  for (size_t index = 0; index < account->lines.entries.count; index++) {
    const TallyEntry *const entry = &account->lines.entries.items[index];
    if (entry->subject.name == cause.name && entry->subject.file == cause.file &&
        entry->subject.line >= cause.line && (!best || entry->self_ns > best->self_ns))
      best = entry;
  }
  return best ? best->subject : cause;
}

typedef struct {
  uint64_t ns[QUARTERS];
  uint32_t pages_in_last, last_page; // on which it has a cost
} Growth;

// A steady rise from nothing gives quarters of 1, 3, 5 and 7. Some costly pages near the end, such
// as an appendix of figures, give no such steps.
static bool grows(const Growth *growth, uint64_t pages_ns, size_t quarter_pages) {
  const uint64_t *const ns = growth->ns, last = ns[QUARTERS - 1], step = last / 12;
  return last >= QUARTERS * (ns[0] + GROWTH_SLACK_NS) && ns[1] > ns[0] + step / 2 &&
         ns[2] > ns[1] + step && last > ns[2] + step &&
         100 * (ns[0] + ns[1] + ns[2] + last) >= SMALLEST_PERCENT * pages_ns &&
         2 * growth->pages_in_last >= quarter_pages;
}

static void find_growth(Account *account, Findings *findings) {
  const size_t pages = account->trace->pages.count, quarter_pages = pages / QUARTERS;
  if (pages < FEWEST_PAGES) return;
  Growth *const all = result_allocate(account->causes.entries.count, sizeof *all);
  uint64_t pages_ns = 0;
  for (size_t index = 0; index < account->charges.count; index++) {
    const Charge *const charge = &account->charges.items[index];
    if (!charge->page || charge->page > QUARTERS * quarter_pages) continue;
    Growth *const growth = &all[charge->cause];
    const size_t quarter = (charge->page - 1) / quarter_pages;
    growth->ns[quarter] += charge->ns;
    growth->pages_in_last += quarter == QUARTERS - 1 && growth->last_page != charge->page;
    growth->last_page = charge->page;
    pages_ns += charge->ns;
  }
  for (uint32_t cause = 0; cause < account->causes.entries.count; cause++) {
    // Only code can be mended, and the engine's phases and the collector have no file.
    const Subject subject = account->causes.entries.items[cause].subject;
    if (!subject.file || !grows(&all[cause], pages_ns, quarter_pages)) continue;
    const uint64_t *const ns = all[cause].ns;
    Finding *const finding =
        add_finding(account, findings, FINDING_SUPERLINEAR, costliest_line(account, subject),
                    ns[0] + ns[1] + ns[2] + ns[3]);
    if (!finding) continue;
    buffer_format(&finding->message,
                  "%s takes %s on the first quarter of the pages and %s on the last",
                  trace_text(account->trace, cause_label(account, cause)),
                  format_duration((double)ns[0]).text, format_duration((double)ns[3]).text);
    state_cost(account, finding);
  }
  free(all);
}

void account_find_waste(Account *account, Findings *findings) {
  find_wasteful_calls(account, findings);
  find_growth(account, findings);
}
