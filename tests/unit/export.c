#include "bench/export/export.h"
#include "bench/export/experiments.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char experiments[] =
    "{\"command\": \"micro\", \"experiments\": ["
    "{\"name\": \"walk\", \"title\": \"Walking a list\", \"item\": \"node\", \"variants\": ["
    " {\"label\": \"linked\", \"ns\": 2.5, \"ns_low\": 2.25, \"ns_high\": 3},"
    " {\"label\": \"-array\", \"ns\": 0.5, \"versus_baseline\": {\"ratio\": 0.2}}]},"
    "{\"name\": \"size\", \"title\": \"Larger nodes\", \"item\": \"node\","
    " \"swept\": {\"name\": \"bytes\", \"logarithmic\": true}, \"variants\": ["
    " {\"label\": \"a, \\\"b\\\"\", \"at\": 8, \"ns\": 1}, {\"label\": \"a, \\\"b\\\"\", \"at\": "
    "64, \"ns\": 4},"
    " {\"label\": \"off the axis\", \"at\": 0, \"ns\": 1}]},"
    "{\"name\": \"empty\", \"variants\": [{\"label\": \"not measured\", \"ns\": null}]}]}";

static void expect_export(void (*export)(const Document *, FILE *), Document *document,
                          const char *expected) {
  char *text = NULL;
  size_t length = 0;
  FILE *const stream = open_memstream(&text, &length);
  export(document, stream);
  fclose(stream);
  assert_string_equal(text, expected);
  free(text);
  document_free(document);
}

static void csv_has_raw_figures_and_no_formulas(void **state) {
  Document document = {0};
  present_experiments(*state, &document);
  expect_export(export_csv, &document,
                "experiment,title,item,variant,at,ns,ns_low,ns_high,ratio,low,high\n"
                "walk,Walking a list,node,linked,,2.5,2.25,3,,,\n"
                "walk,Walking a list,node,\"'-array\",,0.5,,,0.2,,\n"
                "size,Larger nodes,node,\"a, \"\"b\"\"\",8,1,,,,,\n"
                "size,Larger nodes,node,\"a, \"\"b\"\"\",64,4,,,,,\n"
                "size,Larger nodes,node,off the axis,0,1,,,,,\n"
                "empty,,,not measured,,,,,,,\n");
}

static void markdown_starts_no_list_and_drops_bars(void **state) {
  (void)state;
  Document document = {0};
  document_note(&document, "    1. a\n- b");
  document_table(&document, FOR_READING, "T");
  table_column(&document, COLUMN_TEXT, "name");
  table_column(&document, COLUMN_BAR, "%s", "");
  table_column(&document, COLUMN_NUMBER, "n");
  table_text(&document, "a|[b](c)");
  table_bar(&document, 0, 1);
  table_number(&document, 1234, 0);
  expect_export(export_markdown, &document,
                "1\\. a - b\n\n### T\n\n| name | n |\n|---|--:|\n| a\\|\\[b\\](c) | 1,234 |\n\n");
}

static void each_measured_experiment_has_a_panel(void **state) {
  Charts charts = {0};
  Error error;
  assert_true(charts_of_result(*state, &charts, &error));
  assert_int_equal(charts.list.count, 1);
  assert_int_equal(charts.list.items[0].count, 2);
  const Panel *const bars = &charts.list.items[0].items[0], *const lines = bars + 1;
  assert_int_equal(bars->kind, PANEL_BARS);
  assert_true(bars->marks.items[0].estimate.low == 2.25 &&
              isnan(bars->marks.items[1].estimate.low));
  assert_int_equal(lines->kind, PANEL_LINES);
  assert_int_equal(lines->series.words.count, 1);
  assert_true(lines->marks.count == 2 && lines->marks.items[1].position == 64);
  charts_free(&charts);

  char *image = NULL;
  size_t length = 0;
  FILE *const stream = open_memstream(&image, &length);
  assert_true(export_chart(*state, "-", stream, &error));
  fclose(stream);
  assert_non_null(strstr(image, "time per node (ns)"));
  free(image);
}

int main(void) {
  json_t *const result = json_loads(experiments, 0, NULL);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(csv_has_raw_figures_and_no_formulas, result),
      cmocka_unit_test(markdown_starts_no_list_and_drops_bars),
      cmocka_unit_test_prestate(each_measured_experiment_has_a_panel, result),
  };
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  json_decref(result);
  return failures;
}
