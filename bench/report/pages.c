#include "bench/report/pages.h"

#include <stdlib.h>
#include <string.h>

// Enough for every double to be read back as it was, so that `report` prints the same figures.
enum { SIGNIFICANT_DIGITS = 17 };

bool pages_append(json_t *pages, json_t *page) {
  char *const packed = json_dumps(page, 0);
  json_decref(page);
  const bool done = packed && json_array_append_new(pages, json_string_nocheck(packed)) == 0;
  free(packed);
  return done;
}

size_t run_page_count(const json_t *run) {
  return json_array_size(json_object_get(run, "pages"));
}

json_t *run_page(const json_t *run, size_t index) {
  json_t *const page = json_array_get(json_object_get(run, "pages"), index);
  return json_is_string(page) ? json_loads(json_string_value(page), 0, NULL) : json_incref(page);
}

static bool write_value(const json_t *value, bool is_packed, int depth, FILE *stream);

static bool write_members(const json_t *object, int depth, FILE *stream) {
  const char *key = NULL, *separator = "";
  const json_t *member = NULL;
  json_object_foreach((json_t *)object, key, member) {
    json_t *const name = json_string(key);
    fprintf(stream, "%s\n%*s", separator, depth, "");
    const bool done =
        write_value(name, false, depth, stream) && fputs(": ", stream) != EOF &&
        write_value(member, json_is_array(member) && strcmp(key, "pages") == 0, depth, stream);
    json_decref(name);
    if (!done) return false;
    separator = ",";
  }
  return true;
}

static bool write_items(const json_t *array, bool are_packed, int depth, FILE *stream) {
  for (size_t index = 0; index < json_array_size(array); index++) {
    fprintf(stream, "%s\n%*s", index ? "," : "", depth, "");
    if (!write_value(json_array_get(array, index), are_packed, depth, stream)) return false;
  }
  return true;
}

static bool write_value(const json_t *value, bool is_packed, int depth, FILE *stream) {
  if (is_packed && json_is_string(value)) return fputs(json_string_value(value), stream) != EOF;
  if (!json_object_size(value) && !json_array_size(value))
    return json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS)) ==
           0;
  const bool is_object = json_is_object(value);
  fputc(is_object ? '{' : '[', stream);
  const bool done = is_object ? write_members(value, depth + 1, stream)
                              : write_items(value, is_packed, depth + 1, stream);
  fprintf(stream, "\n%*s%c", depth, "", is_object ? '}' : ']');
  return done;
}

bool result_write(const json_t *result, FILE *stream) {
  return write_value(result, false, 0, stream) && fputc('\n', stream) != EOF;
}
