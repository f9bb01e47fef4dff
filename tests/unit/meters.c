// The ledger, and what is made of its readings.
#include "base/random.h"
#include "bench/measure/cache.h"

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

// Books a run whose pages take 100 ns, but for the third, which takes `third_ns`.
static void book_run(PhaseTimer *timer, uint64_t third_ns) {
  Ledger pages = {.width = PHASE_COUNT};
  uint64_t readings[PHASE_COUNT] = {0};
  for (int page = 0; page < 7; page++) {
    readings[PHASE_BREAK] += page == 2 ? third_ns : 100;
    ledger_page(&pages, readings, 0);
  }
  assert_true(phase_timer_book(timer, &pages));
  ledger_free(&pages);
}

static void a_spike_is_in_doubt_until_it_goes(void **state) {
  (void)state;
  PhaseTimer timer = {0};
  book_run(&timer, 4000);
  book_run(&timer, 4100);
  assert_int_equal(phase_timer_unsettled(&timer), 1);
  book_run(&timer, 900);
  assert_int_equal(phase_timer_unsettled(&timer), 1);
  book_run(&timer, 110);
  assert_int_equal(phase_timer_unsettled(&timer), 0);
  assert_int_equal(ledger_total(&timer.pages, PHASE_BREAK), 710);
  phase_timer_free(&timer);
}

static void a_dear_page_stays_dear(void **state) {
  (void)state;
  PhaseTimer timer = {0};
  book_run(&timer, 500);
  book_run(&timer, 4000);
  book_run(&timer, 520);
  assert_int_equal(phase_timer_unsettled(&timer), 1);
  book_run(&timer, 510);
  assert_int_equal(phase_timer_unsettled(&timer), 0);
  assert_int_equal(ledger_row(&timer.pages, 2)[PHASE_BREAK], 500);
  phase_timer_free(&timer);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_paragraph_is_shared_by_its_lines),
      cmocka_unit_test(pages_sum_to_the_total),
      cmocka_unit_test(a_shared_counter_is_scaled_up),
      cmocka_unit_test(a_spike_is_in_doubt_until_it_goes),
      cmocka_unit_test(a_dear_page_stays_dear),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
