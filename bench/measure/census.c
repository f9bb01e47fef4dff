#include "bench/measure/census.h"

#include <stdlib.h>

#define AS_COUNTER_NAME(member) #member,
const char *const counter_names[COUNTER_COUNT] = {COUNTERS(AS_COUNTER_NAME)};

_Static_assert((int)COUNTER_COUNT <= (int)LEDGER_METER_LIMIT, "a ledger holds every counter");

typedef struct {
  Census *census;
  const Typesetter *typesetter;
  PageCensus page; // the one being finished
  Phase phase;
} Taker;

// Updates the totals, and returns those that the ledger keeps.
static const uint64_t *read_counters(const Taker *taker) {
  Counters counters;
  engine_counters(taker->typesetter->engine, &counters);
#define COPY_COUNTER(member) taker->census->totals[COUNTER_##member] = counters.member;
  COUNTERS(COPY_COUNTER)
  return taker->census->totals + FIRST_PAGE_COUNTER;
}

static size_t memory_bytes(const Typesetter *typesetter) {
  return engine_peak_bytes(typesetter->engine) +
         (typesetter->script ? script_memory_bytes(typesetter->script) : 0);
}

static void begin(void *context, const Typesetter *typesetter) {
  Taker *const taker = context;
  taker->typesetter = typesetter;
  taker->census->peak_bytes = memory_bytes(typesetter);
}

static void mark_phase(void *context, Phase phase) {
  Taker *const taker = context;
  Census *const census = taker->census;
  const size_t bytes = memory_bytes(taker->typesetter);
  if (bytes > census->peak_bytes) {
    census->phase_bytes[taker->phase] += bytes - census->peak_bytes;
    census->peak_bytes = bytes;
  }
  taker->phase = phase;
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
  census->counters.failed |= !ARRAY_PUSH(&census->pages, taker->page);
  ledger_page(&census->counters, read_counters(taker), lines);
}

static void note_calls(void *context, const char *name, uint64_t calls) {
  json_object_set_new(context, name, json_integer((json_int_t)calls));
}

static void end(void *context, const Typesetter *typesetter) {
  Taker *const taker = context;
  Census *const census = taker->census;
  mark_phase(taker, taker->phase);
  ledger_close(&census->counters, read_counters(taker));
  if (!typesetter->script) return;
  census->lua_calls = json_object();
  script_each_call_count(typesetter->script, note_calls, census->lua_calls);
}

bool census_take(Census *census, Trial trial, Error *error) {
  const size_t end_counter =
      trial.job->text.format == FORMAT_TEX ? (size_t)COUNTER_COUNT : FIRST_MACRO_COUNTER;
  *census = (Census){.counters.width = end_counter - FIRST_PAGE_COUNTER};
  Taker taker = {.census = census, .phase = PHASE_BUILD};
  trial.marks = (Marks){&taker, mark_phase, mark_paragraph, mark_page};
  trial.output = (Output){.context = &taker, .page = receive_page, .census = true};
  trial.begin = begin;
  trial.end = end;
  if (!trial_run(&trial, error)) return false;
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
