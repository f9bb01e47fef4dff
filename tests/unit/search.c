// The search skips much. It must still find what a plain search over all pairs of breaks finds.
#include "engine/breaking/search.h"
#include "base/random.h"
#include "engine/breaking/active_list.h"
#include "engine/breaking/badness.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST_CANDIDATES = 80 };
#define NO_WAY (INT64_MAX / 2)

static scaled_sum between(Random *random, int32_t low, int32_t high) {
  return (scaled_sum)low * POINT + random_below(random, (uint32_t)(high - low) * POINT);
}

// With `awkward`, some glue has a negative stretch and some post-break texts are very wide.
static void make_paragraph(Search *search, Random *random, bool awkward) {
  static const int16_t penalties[] = {0, 0, 0, 0, 0, 0, 50, 50, -200, 500};
  Totals totals = {0};
  assert_true(ARRAY_PUSH(&search->infinite, (InfiniteStretch){0}));
  assert_true(ARRAY_PUSH(&search->infinite, (InfiniteStretch){{0, POINT}}));
  for (uint32_t count = random_below(random, MOST_CANDIDATES); count; count--) {
    totals.width += between(random, 3, 40);
    Candidate candidate = {.end = totals,
                           .penalty = penalties[random_below(random, COUNT_OF(penalties))]};
    candidate.hyphenated = candidate.penalty == 50;
    if (!candidate.hyphenated) {
      totals.width += between(random, 2, 5);
      totals.stretch += between(random, awkward ? -1 : 1, 9);
      totals.shrink += between(random, 0, 2);
    }
    candidate.start = totals;
    if (candidate.hyphenated && awkward) candidate.start.width -= between(random, 0, 30);
    assert_true(ARRAY_PUSH(&search->candidates, candidate));
  }
  totals.width += between(random, 3, 40);
  const Candidate last = {.end = totals,
                          .start = totals,
                          .end_infinite = 1,
                          .start_infinite = 1,
                          .penalty = -INFINITE_PENALTY};
  assert_true(ARRAY_PUSH(&search->candidates, last));
}

// False for an overfull line.
static bool rate(const Candidate *from, const Candidate *to, scaled width, int32_t *bad,
                 int *fitness) {
  const scaled_sum shortfall = width - (to->end.width - from->start.width);
  const scaled_sum shrink = to->end.shrink - from->start.shrink;
  if (shortfall > 0) {
    *bad = to->end_infinite ? 0 : badness(shortfall, to->end.stretch - from->start.stretch);
    *fitness = DECENT - (*bad > 12) - (*bad > 99);
    return true;
  }
  *bad = badness(-shortfall, shrink);
  *fitness = DECENT + (*bad > 12);
  return -shortfall <= shrink;
}

static int64_t line_demerits(const Parameters *parameters, const Candidate *from,
                             const Candidate *to, int64_t bad) {
  int64_t demerits = (parameters->linepenalty + bad) * (parameters->linepenalty + bad);
  if (to->end_infinite) return demerits + (from->hyphenated ? parameters->finalhyphendemerits : 0);
  demerits += (int64_t)to->penalty * abs(to->penalty);
  return demerits + (from->hyphenated && to->hyphenated ? parameters->doublehyphendemerits : 0);
}

static int64_t fewest_demerits(const Search *search, const Parameters *parameters,
                               int32_t threshold) {
  const size_t count = search->candidates.count;
  int64_t best[MOST_CANDIDATES + 2][FITNESS_COUNT];
  for (size_t place = 0; place <= count; place++)
    for (int fitness = 0; fitness < FITNESS_COUNT; fitness++) best[place][fitness] = NO_WAY;
  best[0][DECENT] = 0;
  for (size_t start = 0; start < count; start++) {
    const Candidate from = start ? search->candidates.items[start - 1] : (Candidate){0};
    for (size_t end = start + 1; end <= count; end++) {
      const Candidate *const to = &search->candidates.items[end - 1];
      int32_t bad = 0;
      int fitness = 0;
      if (!rate(&from, to, parameters->hsize, &bad, &fitness)) break;
      for (int before = 0; bad <= threshold && before < FITNESS_COUNT; before++) {
        const int64_t total = best[start][before] + line_demerits(parameters, &from, to, bad) +
                              (abs(before - fitness) > 1 ? parameters->adjdemerits : 0);
        if (best[start][before] != NO_WAY && total < best[end][fitness]) best[end][fitness] = total;
      }
    }
  }
  int64_t fewest = NO_WAY;
  for (int fitness = 0; fitness < FITNESS_COUNT; fitness++)
    if (best[count][fitness] < fewest) fewest = best[count][fitness];
  return fewest;
}

static void the_search_is_optimal(void **state) {
  (void)state;
  uint32_t found = 0;
  for (uint64_t seed = 0; seed < 3000; seed++) {
    Random random = {seed};
    Search search = {0};
    make_paragraph(&search, &random, seed % 2);
    const Parameters parameters = {.hsize = (scaled)between(&random, 100, 400),
                                   .linepenalty = 10,
                                   .adjdemerits = 10000,
                                   .doublehyphendemerits = 10000,
                                   .finalhyphendemerits = 5000};
    const int32_t threshold = 50 << random_below(&random, 6);
    const SearchResult result =
        search_breaks(&search, &parameters, (SearchPass){.threshold = threshold});
    assert_int_equal(result == SEARCH_FOUND ? search.demerits : NO_WAY,
                     fewest_demerits(&search, &parameters, threshold));
    found += result == SEARCH_FOUND;
    search_free(&search);
  }
  assert_in_range(found, 1000, 2990);
}

static Parameters random_parameters(Random *random) {
  static const LineShape shape[] = {{0, 150 * POINT}, {0, 90 * POINT}, {0, 210 * POINT}};
  Parameters parameters = {.hsize = (scaled)between(random, 30, 400),
                           .linepenalty = 10,
                           .doublehyphendemerits = 10000,
                           .finalhyphendemerits = 5000,
                           .shape = shape};
  parameters.adjdemerits = 10000 * ((int32_t)random_below(random, 4) - 1);
  parameters.hangafter = (int32_t)random_below(random, 7) - 3;
  if (!random_below(random, 4)) parameters.looseness = (int32_t)random_below(random, 5) - 2;
  if (!random_below(random, 4)) parameters.hangindent = 20 * POINT;
  if (!random_below(random, 4)) parameters.shape_lines = 1 + (int32_t)random_below(random, 3);
  if (!random_below(random, 4))
    parameters.rightskip.spec =
        (GlueSpec){.stretch = 9 * POINT, .stretch_order = (uint8_t)random_below(random, 3)};
  return parameters;
}

static void the_active_list_chooses_the_same_breaks(void **state) {
  (void)state;
  Pool pool;
  assert_true(pool_open(&pool, &(Storage){.allocator = ALLOC_MALLOC}, &(Error){{0}}));
  uint32_t found = 0;
  for (uint64_t seed = 0; seed < 5000; seed++) {
    Random random = {seed};
    Search array = {0}, list = {0};
    make_paragraph(&list, &(Random){seed}, seed % 2);
    make_paragraph(&array, &random, seed % 2);
    const Parameters parameters = random_parameters(&random);
    const SearchPass pass = {.threshold = 50 << random_below(&random, 9), .is_final = seed % 3};
    const SearchResult result = search_breaks(&array, &parameters, pass);
    assert_int_equal(search_active_list(&list, &pool, &parameters, pass), result);
    assert_int_equal(pool.malloc_bytes, 0);
    if (result == SEARCH_FOUND) {
      found++;
      assert_int_equal(list.demerits, array.demerits);
      assert_int_equal(list.looseness, array.looseness);
      assert_int_equal(list.line_count, array.line_count);
      assert_memory_equal(list.chosen, array.chosen, array.line_count * sizeof *array.chosen);
    }
    search_free(&array);
    search_free(&list);
  }
  assert_in_range(found, 3500, 4990);
  pool_close(&pool);
}

static void badness_has_texs_values(void **state) {
  (void)state;
  assert_int_equal(badness(0, 0), 0);
  assert_int_equal(badness(1, 0), INFINITE_BADNESS);
  assert_int_equal(badness(POINT, POINT), 100);
  assert_int_equal(badness(POINT / 2, POINT), 12);
  assert_int_equal(badness((scaled_sum)2 * POINT, POINT), 800);
  assert_int_equal(badness((scaled_sum)200 * POINT, (scaled_sum)200 * POINT), 100);
  assert_int_equal(badness((scaled_sum)200 * POINT, (scaled_sum)25 * POINT), INFINITE_BADNESS);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_search_is_optimal),
                                     cmocka_unit_test(the_active_list_chooses_the_same_breaks),
                                     cmocka_unit_test(badness_has_texs_values)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
