// The ledger, and the counter code on software events, which every kernel has.
#include "base/random.h"
#include "bench/measure/cache.h"

#include <linux/perf_event.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void a_paragraph_is_shared_by_its_lines(void **state) {
  (void)state;
  Ledger ledger = {.width = 1};
  ledger_paragraph(&ledger, &(uint64_t){100}, 10);
  ledger_paragraph(&ledger, &(uint64_t){1100}, 100);
  ledger_page(&ledger, &(uint64_t){1101}, 48);
  ledger_page(&ledger, &(uint64_t){1103}, 48);
  ledger_page(&ledger, &(uint64_t){1106}, 14);
  ledger_close(&ledger, &(uint64_t){1110});
  const uint64_t expected[] = {100 + 380 + 1, 480 + 2, 140 + 3 + 4};
  assert_int_equal(ledger_page_count(&ledger), 3);
  assert_memory_equal(ledger.pages.items, expected, sizeof expected);
  ledger_free(&ledger);
}

// Even when a plugin adds lines or takes them away.
static void pages_sum_to_the_total(void **state) {
  (void)state;
  Random random = {7};
  for (int try = 0; try < 200; try++) {
    Ledger ledger = {.width = 2};
    uint64_t readings[2] = {0};
    ledger_page(&ledger, readings, 0);
    for (int mark = 0; mark < 50; mark++) {
      readings[0] += random_below(&random, 5);
      readings[1] += random_next(&random) >> 8;
      (random_below(&random, 3) ? ledger_paragraph : ledger_page)(&ledger, readings,
                                                                  random_below(&random, 60));
    }
    ledger_close(&ledger, readings);
    assert_int_equal(ledger_total(&ledger, 0), readings[0]);
    assert_int_equal(ledger_total(&ledger, 1), readings[1]);
    ledger_free(&ledger);
  }
}

static void a_shared_counter_is_scaled_up(void **state) {
  (void)state;
  assert_int_equal(pmu_scale(1000, 400, 100), 4000);
  assert_int_equal(pmu_scale(1000, 400, 400), 1000);
  assert_int_equal(pmu_scale(0, 400, 0), 0);
}

static const PmuEvent no_event = {PERF_TYPE_SOFTWARE, UINT32_MAX};

static void no_l1_counter_is_a_refusal_with_a_reason(void **state) {
  (void)state;
  Pmu pmu;
  Error reason;
  assert_false(pmu_open(&pmu, (PmuEvent[]){no_event, no_event, no_event}, &reason));
  assert_non_null(strstr(reason.message, "hardware counter"));
  pmu_close(&pmu);
}

static void events_are_counted_for_each_page(void **state) {
  (void)state;
  const PmuEvent events[EVENT_COUNT] = {
      [EVENT_INSTRUCTIONS] = {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
      [EVENT_L1D_MISSES] = {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
      [EVENT_LL_MISSES] = no_event};
  Pmu pmu;
  Error error;
  const bool is_permitted = pmu_open(&pmu, events, &error);
  pmu_close(&pmu);
  if (!is_permitted) skip();

  Arguments arguments;
  Job job;
  const char *const words[] = {"tsbench", "--keep-pages=1000", "english.txt", NULL};
  assert_true(arguments_parse(&arguments, words, &error));
  assert_true(job_open(&job, &arguments, "english.txt", &error));
  job.text.paragraph_count = 60;
  Subject subject = {.trial = {.job = &job, .config = &arguments.config}};
  assert_true(cache_count(&subject, events, &error));
  assert_memory_equal(subject.cache.counts, ((bool[]){true, true, false}), 3 * sizeof(bool));
  const Ledger *const pages = &subject.cache.pages;
  assert_in_range(ledger_page_count(pages), 5, 20);
  for (size_t page = 0; page < ledger_page_count(pages); page++)
    assert_true(ledger_row(pages, page)[EVENT_INSTRUCTIONS] > 0);
  assert_true(ledger_total(pages, EVENT_L1D_MISSES) > 0); // kept pages need fresh memory
  assert_int_equal(ledger_total(pages, EVENT_LL_MISSES), 0);
  ledger_free(&subject.cache.pages);
  job_close(&job);
  arguments_free(&arguments);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_paragraph_is_shared_by_its_lines),
      cmocka_unit_test(pages_sum_to_the_total),
      cmocka_unit_test(a_shared_counter_is_scaled_up),
      cmocka_unit_test(no_l1_counter_is_a_refusal_with_a_reason),
      cmocka_unit_test(events_are_counted_for_each_page),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
