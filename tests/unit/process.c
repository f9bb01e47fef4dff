#include "base/process.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static void arguments_input_and_environment_arrive_as_given(void **state) {
  (void)state;
  Error error;
  char *const folder = scratch_folder_new(&error);
  assert_non_null(folder);
  const char *const script = "cat; mkdir a; : >a/b; printf '%s|%s' \"$1\" \"$HOME\" >&2; exit 3";
  const ProcessOptions options = {.argv =
                                      (const char *[]){"sh", "-c", script, "sh", "$(a) b", NULL},
                                  .environment = (const char *[]){"HOME=changed", NULL},
                                  .folder = folder,
                                  .input = "text",
                                  .input_length = 4};
  Process process;
  assert_true(process_run(&process, &options, &error));
  assert_int_equal(process.status, 3);
  assert_string_equal(buffer_text(&process.output), "text");
  assert_string_equal(buffer_text(&process.errors), "$(a) b|changed");
  process_free(&process);

  Buffer made = {0};
  buffer_format(&made, "%s/a/b", folder);
  assert_int_equal(access(made.bytes, F_OK), 0);
  scratch_folder_free(folder);
  made.bytes[made.length - strlen("/a/b")] = '\0';
  assert_int_not_equal(access(made.bytes, F_OK), 0);
  buffer_free(&made);
}

static void a_missing_program_is_named(void **state) {
  (void)state;
  Error error;
  Process process;
  const ProcessOptions options = {.argv = (const char *[]){"tsbench-no-such-program", NULL}};
  assert_false(process_run(&process, &options, &error));
  assert_non_null(strstr(error.message, "cannot run tsbench-no-such-program"));
  process_free(&process);
  assert_false(program_find("tsbench-no-such-program", NULL));
  assert_true(program_find("sh", NULL));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arguments_input_and_environment_arrive_as_given),
      cmocka_unit_test(a_missing_program_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
