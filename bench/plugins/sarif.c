#include "bench/plugins/sarif.h"

#include "base/strings.h"
#include "bench/report/memory.h"
#include "bench/report/result.h"
#include "lua/inspect/findings.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

// Relative to the current folder if it lies below, which a forge takes for its repository's root.
static json_t *uri_of(const char *path) {
  char here[PATH_MAX];
  if (getcwd(here, sizeof here) && has_prefix(path, here) && path[strlen(here)] == '/')
    path += strlen(here) + 1;
  while (has_prefix(path, "./")) path += strlen("./");
  Buffer uri = {0};
  if (*path == '/') buffer_append_text(&uri, "file://");
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    buffer_format(&uri, *at < 0x80 && (isalnum(*at) || strchr("/-._~", *at)) ? "%c" : "%%%02X",
                  *at);
  result_require(!uri.failed);
  json_t *const value = json_string(buffer_text(&uri));
  buffer_free(&uri);
  return value;
}

// `file` stands in for a line that is not known.
static json_t *location_of(const json_t *place, const char *file) {
  const double line = json_figure_at(place, "line");
  if (*json_text_at(place, "file")) file = json_text_at(place, "file");
  return json_pack("{s{s{so} s{sI}}}", "physicalLocation", "artifactLocation", "uri", uri_of(file),
                   "region", "startLine", line >= 1 ? (json_int_t)line : 1);
}

// In a message, brackets would start a link and braces a placeholder.
static json_t *message_of(const char *text) {
  Buffer escaped = {0};
  for (const char *at = text; *at && !(*at == '\n' && !at[1]); at++) {
    if (strchr("[]\\", *at)) buffer_append_text(&escaped, "\\");
    if (strchr("{}", *at)) buffer_append(&escaped, at, 1);
    buffer_append(&escaped, at, 1);
  }
  result_require(!escaped.failed);
  json_t *const message = json_pack("{ss}", "text", buffer_text(&escaped));
  buffer_free(&escaped);
  return message;
}

static json_t *result_of(const json_t *finding, const char *level, const char *file) {
  const char *const kind = json_text_at(finding, "kind"), *text = json_text_at(finding, "text");
  // The annotation has the place and the kind already.
  if (strstr(text, json_text_at(finding, "message")))
    text = strstr(text, json_text_at(finding, "message"));
  json_t *const entry = json_pack("{ss ss so s[o]}", "ruleId", kind, "level", level, "message",
                                  message_of(text), "locations", location_of(finding, file));
  const json_t *const related = json_object_get(finding, "related");
  for (size_t index = 0; index < json_array_size(related); index++) {
    json_t *const location = location_of(json_array_get(related, index), file);
    json_object_update_new(
        location, json_pack("{sI so}", "id", (json_int_t)index + 1, "message",
                            message_of(json_text_at(json_array_get(related, index), "role"))));
    json_append_at(entry, "relatedLocations", location);
  }
  return entry;
}

static json_t *rules(void) {
  json_t *const list = json_array();
  for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
    json_t *const rule = json_pack("{ss so}", "id", finding_kind_name(kind), "shortDescription",
                                   message_of(finding_kind_name(kind)));
    if (finding_kind_fix(kind))
      json_object_set_new(rule, "help", message_of(finding_kind_fix(kind)));
    json_array_append_new(list, rule);
  }
  return list;
}

json_t *sarif_of(const json_t *result) {
  static const char *const lists[][2] = {
      {"findings", "error"}, {"limits", "warning"}, {"notes", "note"}};
  const char *const file =
      json_text_at(result, json_object_get(result, "plugin") ? "plugin" : "subject");
  json_t *const results = json_array();
  for (size_t key = 0; key < COUNT_OF(lists); key++) {
    const json_t *const list = json_object_get(result, lists[key][0]);
    for (size_t index = 0; index < json_array_size(list); index++)
      json_array_append_new(results, result_of(json_array_get(list, index), lists[key][1], file));
  }
  return json_pack("{ss ss s[{s{s{ss ss so}} s[{sb}] so}]}", "$schema",
                   "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                   "tool", "driver", "name", "tsbench", "version", TSBENCH_VERSION, "rules",
                   rules(), "invocations", "executionSuccessful",
                   is_among(json_text_at(result, "verdict"), " passed failed "), "results",
                   results);
}
