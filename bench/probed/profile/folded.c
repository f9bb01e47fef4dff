// A document's stacks, one to a row with its microseconds, as flamegraph.pl and speedscope read
// them.
#include "bench/probed/profile/document_profile.h"
#include "bench/report/result.h"

#include <ctype.h>

bool folded_open(const Arguments *arguments, const char *path, OutputFile *folded, Error *error) {
  if (path && !strcmp(path, "-"))
    return error_set(error, "--folded takes a file, not standard output");
  return !path ||
         (arguments_check_output(arguments, path, error) && output_open(folded, path, error));
}

static void write_frame(const char *name, FILE *stream) {
  for (; *name; name++) fputc(*name == ';' || iscntrl((unsigned char)*name) ? '_' : *name, stream);
}

static json_int_t node_field(const json_t *flame, json_int_t node, size_t field) {
  return json_integer_value(
      json_array_get(json_array_get(json_object_get(flame, "nodes"), (size_t)node), field));
}

static void write_stack(const json_t *flame, json_int_t node, FILE *stream) {
  const json_int_t parent = node_field(flame, node, 0);
  if (parent >= 0 && parent < node) {
    write_stack(flame, parent, stream);
    fputc(';', stream);
  }
  const json_t *const frames = json_object_get(flame, "frames");
  write_frame(json_text_at(json_array_get(frames, (size_t)node_field(flame, node, 1)), "name"),
              stream);
}

bool documents_save_folded(const json_t *result, OutputFile *folded, Error *error) {
  FILE *const stream = folded->stream;
  if (!stream) return true;
  const json_t *const runs = json_object_get(result, "runs"), *profile = NULL;
  for (size_t index = 0; (profile = result_document(result, index)); index++) {
    const json_t *const flame = json_object_get(profile, "flame");
    for (json_int_t node = 0; (size_t)node < json_array_size(json_object_get(flame, "nodes"));
         node++) {
      const json_int_t microseconds = node_field(flame, node, 2) / 1000;
      if (microseconds <= 0) continue;
      if (json_array_size(runs) > 1) {
        write_frame(json_text_at(json_array_get(runs, index), "label"), stream);
        fputc(';', stream);
      }
      write_stack(flame, node, stream);
      fprintf(stream, " %" JSON_INTEGER_FORMAT "\n", microseconds);
    }
  }
  return output_commit(folded, error);
}
