// A flame graph for an HTML page: flames.html draws it, from the data that is written before it.
#include "base/files.h"
#include "bench/export/export.h"
#include "bench/probed/profile/document_profile.h"
#include "bench/report/result.h"

#include <stdlib.h>

// Inside a script element, only a "<" can end or change it. In JSON it stands only in strings.
static void write_data(const json_t *result, FILE *stream) {
  json_t *const graphs = json_array();
  const json_t *profile = NULL;
  for (size_t index = 0; (profile = result_document(result, index)); index++)
    json_array_append_new(
        graphs,
        json_pack("{ss sO?}", "label",
                  json_text_at(json_array_get(json_object_get(result, "runs"), index), "label"),
                  "flame", json_object_get(profile, "flame")));
  char *const text = json_dumps(graphs, JSON_COMPACT);
  fputs("<script type=\"application/json\" id=\"flame-data\">", stream);
  for (const char *at = text; at && *at; at++)
    if (*at == '<')
      fputs("\\u003c", stream);
    else
      fputc(*at, stream);
  fputs("</script>\n", stream);
  free(text);
  json_decref(graphs);
}

bool export_flames(const json_t *result, FILE *stream, Error *error) {
  Buffer path = {0}, viewer = {0};
  bool done = data_folder(&path, error);
  buffer_append_text(&path, "/export/flames.html");
  done = done && file_read(buffer_text(&path), SIZE_MAX, &viewer, error);
  if (done) {
    write_data(result, stream);
    fputs(buffer_text(&viewer), stream);
  }
  buffer_free(&path);
  buffer_free(&viewer);
  return done;
}
