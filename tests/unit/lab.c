#include "bench/micro/lab.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

// An item takes as many nanoseconds as the contender's choice. The context counts down to the run
// that goes wrong.
static bool pretend(const Contender *contender, Probe *probe, Error *error) {
  (void)error;
  int *const runs_left = contender->context;
  probe->ns = contender->choice * probe->laps * 10;
  probe->result = probe->laps + (runs_left && --*runs_left == 0);
  return true;
}

static Lab open_lab(Error *error) {
  return (Lab){.result = json_object(), .name = "test", .plan.fixed_rounds = 6, .error = error};
}

static void a_mismatch_in_any_run_is_an_error(void **state) {
  (void)state;
  for (int wrong_run = 1; wrong_run <= 8; wrong_run++) {
    Error error;
    const Lab lab = open_lab(&error);
    int runs_left = wrong_run;
    Race race = {
        0, 4, 10, {{"right", pretend, .choice = 1}, {"wrong", pretend, &runs_left, .choice = 1}}};
    assert_false(lab_race(&lab, lab_panel(&lab, "title", "item", NULL), &race));
    assert_non_null(strstr(error.message, "test: the variants disagree: 'right' computed"));
    json_decref(lab.result);
  }
}

static void an_onset_lasts_to_the_end_of_the_sweep(void **state) {
  (void)state;
  Error error;
  const Lab lab = open_lab(&error);
  json_t *const panel = lab_panel(&lab, "title", "item", "size");
  static const size_t times_ns[] = {9, 5, 7, 10};
  for (size_t point = 0; point < COUNT_OF(times_ns); point++) {
    Race race = {(double)point + 1,
                 4,
                 10,
                 {{"base", pretend, .choice = 5},
                  {"other", pretend, .choice = times_ns[point], .laps = 50}}};
    assert_true(lab_race(&lab, panel, &race));
    assert_true(json_figure_at(race.contenders[1].entry, "ns") == (double)times_ns[point]);
  }
  assert_true(json_figure_at(panel_onset(panel, "other", VERDICT_SLOWER), "at") == 3);
  assert_null(panel_onset(panel, "other", VERDICT_FASTER));
  json_decref(lab.result);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_mismatch_in_any_run_is_an_error),
                                     cmocka_unit_test(an_onset_lasts_to_the_end_of_the_sweep)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
