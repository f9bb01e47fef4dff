// Reads a saved result, and checks that it has what its report is drawn from.
#include "bench/report/result.h"

#include "base/files.h"
#include "engine/text/encoding.h"

#include <string.h>

enum { RESULT_LIMIT_BYTES = 1 << 30 };

// A path goes through members by name, and through every item of an array at a "*". The array must
// not be empty. JSON_REAL stands for any number that is not negative.
typedef struct {
  const char *commands, *path;
  json_type type;
} Requirement;

static const Requirement requirements[] = {
    {"measure explain scale peers", "texts.*.name", JSON_STRING},
    {"measure explain", "runs.*.label", JSON_STRING},
    {"measure explain", "runs.*.text", JSON_REAL},
    {"measure explain", "runs.*.config", JSON_OBJECT},
    {"measure explain", "runs.*.digest", JSON_STRING},
    {"measure explain", "runs.*.ns", JSON_REAL},
    {"measure explain", "runs.*.rounds_ns.*", JSON_REAL},
    {"measure explain", "runs.*.pages_per_second", JSON_REAL},
    {"measure explain", "runs.*.page_count", JSON_REAL},
    {"measure explain", "runs.*.versus_baseline.ratio", JSON_REAL},
    {"measure explain", "runs.*.phases", JSON_OBJECT},
    {"measure explain", "runs.*.counters", JSON_OBJECT},
    {"measure", "runs.*.pages.*.ns", JSON_REAL},
    {"explain", "start_ns", JSON_REAL},
    {"explain", "steps.*.factor", JSON_STRING},
    {"scale", "series.*.points.*.ns", JSON_REAL},
    {"scale", "series.*.fits.*.phase", JSON_STRING},
    {"peers", "engines.*.label", JSON_STRING},
    {"peers", "engines.*.whole.ns", JSON_REAL},
    {"document", "runs.*.label", JSON_STRING},
    {"document", "runs.*.rounds_ns.*", JSON_REAL},
    {"document", "runs.*.phases", JSON_OBJECT},
    {"document", "top", JSON_REAL},
    {"document", "document.ns", JSON_REAL},
    {"document", "document.packages", JSON_ARRAY},
    {"document", "document.pages", JSON_ARRAY},
    {"document", "document.flame.frames", JSON_ARRAY},
    {"document", "document.flame.nodes", JSON_ARRAY},
    {"compare", "pairs.*.change", JSON_OBJECT},
    {"compare", "pairs.*.ranking", JSON_ARRAY},
    {"micro", "experiments.*.variants.*.label", JSON_STRING},
    {"micro", "experiments.*.variants.*.ns", JSON_REAL},
};

static bool meets(const json_t *value, const char *path, json_type type) {
  if (!value) return false;
  if (!*path)
    return type == JSON_REAL ? json_is_number(value) && json_number_value(value) >= 0
                             : json_typeof(value) == type;
  const size_t length = strcspn(path, ".");
  const char *const rest = path + length + (path[length] == '.');
  if (*path != '*') {
    char key[32];
    snprintf(key, sizeof key, "%.*s", (int)length, path);
    return meets(json_object_get(value, key), rest, type);
  }
  for (size_t index = 0; index < json_array_size(value); index++)
    if (!meets(json_array_get(value, index), rest, type)) return false;
  return json_array_size(value) > 0;
}

static bool check_result(const json_t *result, const char *path, Error *error) {
  const double format = json_figure_at(result, "format");
  if (format > RESULT_FORMAT)
    return error_set(error, "%s has format %g, from a newer tsbench; this one reads format %d",
                     path, format, RESULT_FORMAT);
  const Command *const command = command_find(json_text_at(result, "command"));
  if (format != RESULT_FORMAT || !command || !command->present)
    return error_set(
        error, "%s is not a tsbench result: it lacks a known \"format\" or \"command\"", path);
  for (const Requirement *rule = requirements; rule < requirements + COUNT_OF(requirements); rule++)
    if (strstr(rule->commands, json_object_get(result, "document") ? "document" : command->name) &&
        !meets(result, rule->path, rule->type))
      return error_set(error, "%s is damaged: %s is missing or of the wrong type", path,
                       rule->path);
  return true;
}

// PowerShell saves what a program prints as UTF-16, or as UTF-8 with a byte-order mark.
static json_t *parse(Buffer *contents, const char *path, Error *error) {
  static const char mark[] = "\uFEFF";
  const char *const wide = marked_wide_encoding(contents);
  if (wide && !decode_file(contents, wide, path, error)) return NULL;
  const size_t start = strncmp(buffer_text(contents), mark, strlen(mark)) ? 0 : strlen(mark);
  json_error_t fault;
  json_t *const result =
      json_loadb(buffer_text(contents) + start, contents->length - start, 0, &fault);
  if (!result) error_set(error, "%s:%d: damaged JSON: %s", path, fault.line, fault.text);
  return result;
}

json_t *result_load(const char *path, Error *error) {
  Buffer contents = {0};
  json_t *const result =
      file_read(path, RESULT_LIMIT_BYTES, &contents, error) ? parse(&contents, path, error) : NULL;
  buffer_free(&contents);
  if (result && check_result(result, path, error)) return result;
  json_decref(result);
  return NULL;
}
