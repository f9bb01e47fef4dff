#include "bench/measure/census.h"

#include <stdlib.h>
#include <string.h>

#define AS_COUNTER_NAME(member) #member,
const char *const counter_names[COUNTER_COUNT] = {COUNTERS(AS_COUNTER_NAME)};

_Static_assert((int)COUNTER_COUNT <= (int)LEDGER_METER_LIMIT, "a ledger holds every counter");

// Follows the memory of one engine, and of its Lua state if it has one.
typedef struct {
  const Engine *engine;
  const Script *script;
  Phase phase;
  size_t peak_bytes, phase_bytes[PHASE_COUNT];
} Gauge;

typedef struct {
  Gauge gauge; // first, so that a Taker is a context for mark_phase
  Gauge *thread_gauges;
  uint32_t thread_count;
  Census *census;
  PageCensus page; // the one being finished
} Taker;

// Updates the totals, and returns those that the ledger keeps.
static const uint64_t *read_counters(const Taker *taker) {
  Counters counters;
  engine_counters(taker->gauge.engine, &counters);
#define COPY_COUNTER(member) taker->census->totals[COUNTER_##member] = counters.member;
  COUNTERS(COPY_COUNTER)
  return taker->census->totals + FIRST_PAGE_COUNTER;
}

static size_t memory_bytes(const Gauge *gauge) {
  return engine_peak_bytes(gauge->engine) +
         (gauge->script ? script_memory_bytes(gauge->script) : 0);
}

static void start_gauge(Gauge *gauge, const Engine *engine, const Script *script) {
  *gauge = (Gauge){.engine = engine, .script = script, .phase = PHASE_BUILD};
  gauge->peak_bytes = memory_bytes(gauge);
}

static void mark_phase(void *context, Phase phase) {
  Gauge *const gauge = context;
  const size_t bytes = memory_bytes(gauge);
  if (bytes > gauge->peak_bytes) {
    gauge->phase_bytes[gauge->phase] += bytes - gauge->peak_bytes;
    gauge->peak_bytes = bytes;
  }
  if (phase != PHASE_IDLE) gauge->phase = phase;
}

static void *start_thread(void *context, uint32_t thread, const Engine *engine) {
  Gauge *const gauge = &((Taker *)context)->thread_gauges[thread];
  start_gauge(gauge, engine, NULL);
  return gauge;
}

static void begin(void *context, const Typesetter *typesetter) {
  Taker *const taker = context;
  start_gauge(&taker->gauge, typesetter->engine, typesetter->script);
  engine_mark_threads(typesetter->engine,
                      &(ThreadMarks){.context = taker, .start = start_thread, .phase = mark_phase});
}

// The engine's figure now has its threads' memory too, whose growth their own gauges have seen.
static void read_gauges(Taker *taker) {
  Census *const census = taker->census;
  Gauge *const gauge = &taker->gauge;
  for (uint32_t thread = 0; thread < taker->thread_count; thread++)
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
      gauge->phase_bytes[phase] += taker->thread_gauges[thread].phase_bytes[phase];
      gauge->peak_bytes += taker->thread_gauges[thread].phase_bytes[phase];
    }
  mark_phase(gauge, gauge->phase);
  census->peak_bytes = gauge->peak_bytes;
  memcpy(census->phase_bytes, gauge->phase_bytes, sizeof census->phase_bytes);
}

static void mark_paragraph(void *context, uint32_t lines) {
  Taker *const taker = context;
  taker->page.paragraphs_done++;
  ledger_paragraph(&taker->census->counters, read_counters(taker), lines);
}

static bool receive_page(void *context, Page *page, Error *error) {
  (void)error;
  Taker *const taker = context;
  taker->census->digest = page_digest(page, taker->census->digest);
  taker->page.glyphs = page->glyphs.count;
  taker->page.nodes = page->nodes;
  taker->page.node_bytes = page->node_bytes;
  return true;
}

static void mark_page(void *context, uint32_t lines) {
  Taker *const taker = context;
  Census *const census = taker->census;
  taker->page.lines = lines;
  if (taker->gauge.script) taker->page.lua_heap_bytes = script_object_bytes(taker->gauge.script);
  census->counters.failed |= !ARRAY_PUSH(&census->pages, taker->page);
  ledger_page(&census->counters, read_counters(taker), lines);
}

static void note_calls(void *context, const char *name, uint64_t calls) {
  json_object_set_new(context, name, json_integer((json_int_t)calls));
}

static void end(void *context, const Typesetter *typesetter) {
  Taker *const taker = context;
  Census *const census = taker->census;
  read_gauges(taker);
  ledger_close(&census->counters, read_counters(taker));
  if (!typesetter->script) return;
  census->lua_calls = json_object();
  script_each_call_count(typesetter->script, note_calls, census->lua_calls);
}

bool census_take(Census *census, Trial trial, Error *error) {
  const size_t end_counter =
      trial.job->text.format == FORMAT_TEX ? (size_t)COUNTER_COUNT : FIRST_MACRO_COUNTER;
  *census = (Census){.counters.width = end_counter - FIRST_PAGE_COUNTER};
  Taker taker = {.census = census, .thread_count = trial.config->values[KNOB_THREADS]};
  taker.thread_gauges = calloc(taker.thread_count, sizeof *taker.thread_gauges);
  if (!taker.thread_gauges) return error_out_of_memory(error);
  trial.marks = (Marks){&taker, mark_phase, mark_paragraph, mark_page};
  trial.output = (Output){.context = &taker, .page = receive_page, .census = true};
  trial.begin = begin;
  trial.end = end;
  const bool done = trial_run(&trial, error);
  free(taker.thread_gauges);
  if (!done) return false;
  census->ns = trial.ns;
  if (census->counters.failed) return error_out_of_memory(error);
  return census->pages.count ||
         error_set(error, "%s makes no pages, so there is nothing to measure",
                   job_text_name(trial.job));
}

void census_free(Census *census) {
  free(census->pages.items);
  ledger_free(&census->counters);
  json_decref(census->lua_calls);
  *census = (Census){0};
}
