#include "bench/export/export.h"

#include "base/shell.h"
#include "bench/report/result.h"

static void add_members(const json_t *object, Document *document) {
  const char *key = NULL;
  const json_t *value = NULL;
  json_object_foreach((json_t *)object, key, value) {
    if (!json_is_string(value) && !json_is_number(value)) continue;
    table_text(document, "%s", key);
    table_text(document, "%s",
               json_is_string(value) ? json_string_value(value)
                                     : format_count(json_number_value(value), 0).text);
  }
}

void export_describe_origin(const json_t *result, Document *document) {
  Buffer line = {0};
  size_t index = 0;
  const json_t *word = NULL;
  json_array_foreach(json_object_get(result, "command_line"), index, word) {
    if (json_is_string(word)) shell_append_word(&line, json_string_value(word));
  }
  document_heading(document, "Where this came from");
  document_table(document, FOR_READING, "%s", "");
  table_column(document, COLUMN_TEXT, "setting");
  table_column(document, COLUMN_TEXT, "value");
  table_text(document, "command");
  table_text(document, "%s", buffer_text(&line));
  table_text(document, "date");
  table_text(document, "%s", json_text_at(result, "date"));
  add_members(json_object_get(result, "machine"), document);
  add_members(json_object_get(result, "versions"), document);
  document->failed |= line.failed;
  buffer_free(&line);
}
