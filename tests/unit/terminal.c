#include "bench/report/document.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Ends the document; the caller frees the text.
static char *printed(Document *document) {
  char *text = NULL;
  size_t length = 0;
  FILE *const stream = open_memstream(&text, &length);
  assert_false(document->failed);
  document_print(document, stream);
  fclose(stream);
  document_free(document);
  return text;
}

static void figures_are_short_and_round_properly(void **state) {
  (void)state;
  assert_string_equal(format_count(1234567.891, 1).text, "1,234,567.9");
  assert_string_equal(format_count(-999.6, 0).text, "-1,000");
  assert_string_equal(format_count(-0.001, 2).text, "0.00");
  assert_string_equal(format_count(NAN, 0).text, "-");
  assert_string_equal(format_duration(999600).text, "1.00 ms");
  assert_string_equal(format_duration(12345).text, "12.3 µs");
  assert_string_equal(format_bytes(8).text, "8 B");
  assert_string_equal(format_plural(1, "page").text, "1 page");
}

static void columns_align_by_width_and_controls_are_defused(void **state) {
  (void)state;
  Document document = {0};
  document_table(&document, FOR_READING, "Title");
  table_column(&document, COLUMN_TEXT, "name");
  table_column(&document, COLUMN_NUMBER, "n");
  table_column(&document, COLUMN_BAR, "%s", "");
  table_text(&document, "日本語");
  table_number(&document, 1000, 0);
  table_bar(&document, 0, 0.0625);
  table_text(&document, "\033[2J");
  table_number(&document, NAN, 0);
  table_bar(&document, 0.125, 0.25);
  document_table(&document, FOR_CSV, "Unseen");
  char *const text = printed(&document);
  assert_string_equal(text, "Title\n"
                            "name        n\n"
                            "日本語  1,000  █▌\n"
                            "?[2J        -     ███\n");
  free(text);
}

static void nothing_passes_100_columns_and_nothing_is_lost(void **state) {
  (void)state;
  enum { COLUMNS = 90 };
  Document document = {0};
  document_note(&document, "%0250d", 0);
  document_table(&document, FOR_READING, "%s", "");
  table_column(&document, COLUMN_TEXT, "name");
  for (int column = 0; column < COLUMNS; column++)
    table_column(&document, COLUMN_NUMBER, "a long title");
  table_text(&document, "%0150d and more", 0);
  for (int column = 0; column < COLUMNS; column++) table_figure(&document, 0, "<%d>", column);
  char *const text = printed(&document);
  for (int column = 0; column < COLUMNS; column++) {
    char cell[16];
    snprintf(cell, sizeof cell, "<%d>", column);
    assert_non_null(strstr(text, cell));
  }
  for (char *rest = text; rest;) assert_in_range(strlen(strsep(&rest, "\n")), 0, 100);
  free(text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(figures_are_short_and_round_properly),
      cmocka_unit_test(columns_align_by_width_and_controls_are_defused),
      cmocka_unit_test(nothing_passes_100_columns_and_nothing_is_lost),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
