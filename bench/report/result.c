#include "bench/report/result.h"

#include "base/hash.h"
#include "base/interrupt.h"
#include "bench/report/memory.h"

#include <hb.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

json_t *json_text(const char *bytes) {
  char *const text = result_allocate(strlen(bytes) + 1, sizeof "\uFFFD");
  for (utf8proc_uint8_t *end = (utf8proc_uint8_t *)text; *bytes;) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)bytes, -1, &character);
    end += utf8proc_encode_char(length > 0 ? character : REPLACEMENT_CHARACTER, end);
    bytes += length > 0 ? length : 1;
  }
  json_t *const string = json_string(text);
  free(text);
  return string;
}

json_t *json_figure(double value) {
  if (!isfinite(value)) return json_null();
  return value == round(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

static int compare_key(const void *key, const void *known) {
  return strcmp(key, *(const char *const *)known);
}

// An older or a damaged file may lack any key. One that the docs do not know either is misspelt.
static const json_t *member_at(const json_t *object, const char *key) {
  static const char *const documented[] = {
#include "result-keys.inc"
  };
  const json_t *const member = json_object_get(object, key);
  if (member || bsearch(key, documented, COUNT_OF(documented), sizeof *documented, compare_key))
    return member;
  fprintf(stderr, "tsbench: the result has no \"%s\", nor do the docs know of such a key\n", key);
  leftovers_remove();
  _exit(STATUS_ERROR);
}

double json_figure_named(const json_t *object, const char *name) {
  const json_t *const member = json_object_get(object, name);
  return json_is_number(member) ? json_number_value(member) : NAN;
}

double json_figure_at(const json_t *object, const char *key) {
  return member_at(object, key) ? json_figure_named(object, key) : NAN;
}

const char *json_text_at(const json_t *object, const char *key) {
  const char *const text = json_string_value(member_at(object, key));
  return text ? text : "";
}

bool json_append_at(json_t *object, const char *key, json_t *value) {
  if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
  return json_array_append_new(json_object_get(object, key), value) == 0;
}

static json_t *processor_name(void) {
  FILE *const stream = fopen("/proc/cpuinfo", "re");
  char line[256], name[256];
  bool found = false;
  while (stream && !found && fgets(line, sizeof line, stream))
    found = sscanf(line, "model name : %255[^\n]", name) == 1;
  if (stream) fclose(stream);
  return found ? json_text(name) : json_null();
}

static json_t *system_figure(int name) {
  const long value = sysconf(name);
  return value > 0 ? json_integer(value) : json_null();
}

static json_t *describe_machine(void) {
  struct utsname system = {0};
  uname(&system);
  return json_pack("{so so so so so so so}", "cpu", processor_name(), "architecture",
                   json_text(system.machine), "cores", system_figure(_SC_NPROCESSORS_ONLN),
                   "l1d_bytes", system_figure(_SC_LEVEL1_DCACHE_SIZE), "l2_bytes",
                   system_figure(_SC_LEVEL2_CACHE_SIZE), "l3_bytes",
                   system_figure(_SC_LEVEL3_CACHE_SIZE), "system",
                   json_sprintf("%s %s", system.sysname, system.release));
}

json_t *result_new(const Arguments *arguments) {
  json_t *const words = json_pack("[s]", "tsbench");
  for (const char *const *word = arguments->words + 1; *word; word++)
    json_array_append_new(words, json_text(*word));
  char date[32];
  const time_t now = time(NULL);
  strftime(date, sizeof date, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
  return json_pack("{si ss so ss so s{ss ss ss}}", "format", RESULT_FORMAT, "command",
                   arguments->command->name, "command_line", words, "date", date, "machine",
                   describe_machine(), "versions", "tsbench", TSBENCH_VERSION, "compiler",
                   __VERSION__, "harfbuzz", hb_version_string());
}

Status result_of_job(const Arguments *arguments,
                     bool (*measure)(const Arguments *arguments, const Job *job, json_t *result,
                                     Error *error),
                     bool (*has_finding)(const json_t *result), Error *error) {
  Job job = {0};
  json_t *const result = result_new(arguments);
  const bool done = result_check_outputs(arguments, error) &&
                    job_open(&job, job_settings(arguments), arguments->operands.items[0], error) &&
                    measure(arguments, &job, result, error) &&
                    result_publish(arguments, result, error);
  const Status status =
      done && has_finding && has_finding(result) ? STATUS_FINDING : status_of(done);
  job_close(&job);
  json_decref(result);
  return status;
}

static uint64_t text_hash(const Text *text) {
  uint64_t hash = text->format == FORMAT_TEX ? hash_bytes(0, text->bytes, text->length) : 0;
  for (size_t index = 0; index < text->paragraph_count; index++)
    hash = hash_bytes(hash, text->paragraphs[index].bytes, text->paragraphs[index].length);
  return hash;
}

json_t *result_describe_text(const Job *job) {
  const Text *const text = &job->text;
  size_t bytes = text->format == FORMAT_TEX ? text->length : 0;
  for (size_t index = 0; index < text->paragraph_count; index++)
    bytes += text->paragraphs[index].length;
  json_t *const object =
      json_pack("{so sb ss sI so so sI sI}", "name", json_text(job_text_name(job)), "bundled",
                job->is_bundled, "format", shared_options[OPTION_FORMAT].choices[text->format],
                "bytes", (json_int_t)bytes, "paragraphs",
                json_figure(text->format == FORMAT_TEX ? NAN : (double)text->paragraph_count),
                "hash", json_sprintf("%016" PRIx64, text_hash(text)), "hsize_sp",
                (json_int_t)job->settings.hsize, "size_sp", (json_int_t)job->settings.fonts.size);
  if (job->whole_paragraphs)
    json_object_set_new(object, "whole_paragraphs",
                        json_integer((json_int_t)job->whole_paragraphs));
  json_object_set_new(object, "paragraph_rule",
                      text->format == FORMAT_TEX
                          ? json_null()
                          : json_string(shared_options[OPTION_PARAGRAPHS].choices[text->rule]));
  const struct {
    const char *key, *value;
  } settings[] = {{"font", job->settings.fonts.font},
                  {"cjk_font", job->settings.fonts.cjk_font},
                  {"lang", job->settings.language},
                  {"patterns", job->settings.patterns}};
  for (size_t index = 0; index < COUNT_OF(settings); index++) {
    const char *const value = settings[index].value;
    json_object_set_new(object, settings[index].key, value ? json_text(value) : json_null());
  }
  return object;
}
