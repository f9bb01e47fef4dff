#include "bench/measure/subject.h"

#include "bench/report/pages.h"
#include "bench/report/result.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void set_figure(json_t *object, const char *key, double value) {
  json_object_set_new(object, key, json_figure(value));
}

static void set_contents(json_t *object, PageCensus contents) {
  set_figure(object, "lines", (double)contents.lines);
  set_figure(object, "glyphs", (double)contents.glyphs);
  set_figure(object, "nodes", (double)contents.nodes);
  set_figure(object, "node_bytes", (double)contents.node_bytes);
}

// NULL for an event that was not measured.
static const Ledger *ledger_of(const CacheFigures *cache, Event event) {
  if (event == EVENT_LL_MISSES && ledger_page_count(&cache->simulated)) return &cache->simulated;
  return cache->counts[event] ? &cache->pages : NULL;
}

static json_t *page_json(const Subject *subject, size_t page, const double phase_ns[PHASE_COUNT]) {
  json_t *const object = json_object();
  double ns = 0;
  for (Phase phase = 0; phase < PHASE_COUNT; phase++) ns += round(phase_ns[phase]);
  set_figure(object, "ns", ns);
  set_contents(object, subject->census.pages.items[page]);
  const Ledger *const counters = &subject->census.counters;
  for (size_t id = FIRST_PAGE_COUNTER; id < FIRST_PAGE_COUNTER + counters->width; id++)
    if (counter_is_by_page(id))
      set_figure(object, counter_names[id],
                 (double)ledger_row(counters, page)[id - FIRST_PAGE_COUNTER]);
  const size_t heap_bytes = subject->census.pages.items[page].lua_heap_bytes;
  if (heap_bytes) set_figure(object, "lua_heap_bytes", (double)heap_bytes);
  for (Event event = 0; event < EVENT_COUNT; event++) {
    const Ledger *const counts = ledger_of(&subject->cache, event);
    set_figure(object, event_names[event],
               counts && page < ledger_page_count(counts) ? (double)ledger_row(counts, page)[event]
                                                          : NAN);
  }
  json_object_set_new(object, "phases", phases_json(phase_ns));
  return object;
}

// Scales each phase so that its pages sum to its total.
static json_t *pages_json(const Subject *subject, const double total_ns[PHASE_COUNT]) {
  const Ledger *const times = &subject->timer.pages;
  const size_t count = subject->census.pages.count;
  double sum_ns[PHASE_COUNT] = {0};
  for (size_t page = 0; page < count && page < ledger_page_count(times); page++)
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
      sum_ns[phase] += (double)ledger_row(times, page)[phase];
  json_t *const pages = json_array();
  for (size_t page = 0; page < count; page++) {
    double phase_ns[PHASE_COUNT] = {0};
    for (Phase phase = 0; phase < PHASE_COUNT && page < ledger_page_count(times); phase++)
      if (sum_ns[phase] > 0)
        phase_ns[phase] = (double)ledger_row(times, page)[phase] * total_ns[phase] / sum_ns[phase];
    if (pages_append(pages, page_json(subject, page, phase_ns))) continue;
    json_decref(pages);
    return NULL;
  }
  return pages;
}

static void describe_census(const Census *census, json_t *run) {
  PageCensus sum = {0};
  for (size_t index = 0; index < census->pages.count; index++) {
    const PageCensus *const page = &census->pages.items[index];
    sum.lines += page->lines;
    sum.glyphs += page->glyphs;
    sum.nodes += page->nodes;
    sum.node_bytes += page->node_bytes;
  }
  json_object_set_new(run, "digest", json_sprintf("%016" PRIx64, census->digest));
  set_figure(run, "page_count", (double)census->pages.count);
  set_contents(run, sum);
  set_figure(run, "peak_bytes", (double)census->peak_bytes);
  json_t *const counters = json_object();
  for (CounterId id = 0; id < COUNTER_COUNT; id++)
    set_figure(counters, counter_names[id], (double)census->totals[id]);
  json_object_set_new(run, "counters", counters);
  json_object_set(run, "lua_calls_by_name", census->lua_calls ? census->lua_calls : json_null());
  const double hits = (double)census->totals[COUNTER_shaper_cache_hits];
  const double lookups = hits + (double)census->totals[COUNTER_shaper_cache_misses];
  json_object_set_new(run, "shaper_cache",
                      lookups > 0
                          ? json_pack("{sf sI}", "hit_rate", hits / lookups, "bytes",
                                      (json_int_t)census->totals[COUNTER_shaper_cache_bytes])
                          : json_null());
}

static void describe_cache(const CacheFigures *cache, json_t *run) {
  const bool is_measured = ledger_page_count(&cache->pages) > 0;
  json_object_set_new(
      run, "cache_source",
      json_string(is_measured ? shared_options[OPTION_CACHE].choices[cache->source] : "none"));
  json_t *const totals = is_measured ? json_object() : json_null();
  set_figure(totals, "pages", (double)ledger_page_count(&cache->pages));
  for (Event event = 0; event < EVENT_COUNT; event++)
    set_figure(totals, event_names[event],
               ledger_of(cache, event) ? (double)ledger_total(ledger_of(cache, event), event)
                                       : NAN);
  if (ledger_page_count(&cache->simulated)) {
    json_object_set_new(totals, "ll_source", json_string("simulated"));
    set_figure(totals, "ll_pages", (double)ledger_page_count(&cache->simulated));
  }
  json_object_set_new(run, "cache", totals);
}

static double median_value(const Samples *samples) {
  return round(median_of(samples->items, samples->count).value);
}

bool subject_describe(const Subject *subject, double ns, bool with_pages, json_t *run) {
  json_object_set_new(run, "pages_per_second",
                      json_real((double)subject->census.pages.count * 1e9 / fmax(ns, 1)));
  set_figure(run, "setup_ns", median_value(&subject->setup_ns));
  set_figure(run, "finish_ns", median_value(&subject->finish_ns));
  double phase_ns[PHASE_COUNT];
  phase_timer_share(&subject->timer, ns, phase_ns);
  json_object_set_new(run, "phases", phases_json(phase_ns));
  set_figure(run, "threads_run", threads_that_run(subject->trial.config->values[KNOB_THREADS]));
  for (ThreadShare share = 0; share < THREAD_SHARE_COUNT; share++)
    set_figure(run, thread_share_keys[share], phase_timer_thread_share(&subject->timer, share));
  describe_census(&subject->census, run);
  describe_cache(&subject->cache, run);
  return !with_pages || json_object_set_new(run, "pages", pages_json(subject, phase_ns)) == 0;
}

void subject_free(Subject *subject) {
  buffer_free(&subject->label);
  census_free(&subject->census);
  phase_timer_free(&subject->timer);
  free(subject->setup_ns.items);
  free(subject->finish_ns.items);
  ledger_free(&subject->cache.pages);
  ledger_free(&subject->cache.simulated);
  *subject = (Subject){0};
}
