#include "bench/plugins/plugin_command.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

static bool open_text(PluginCommand *command, const char *default_text, Error *error) {
  const Arguments *const arguments = &command->arguments;
  if (arguments->operands.count > 1)
    return job_open(&command->job, job_settings(arguments), arguments->operands.items[1], error);
  Buffer path = {0};
  bool opened = data_folder(&path, error);
  buffer_format(&path, "/%s", default_text);
  opened = opened && job_open(&command->job, job_settings(arguments), buffer_text(&path), error);
  command->job.is_bundled = true;
  buffer_free(&path);
  return opened;
}

bool plugin_command_open(PluginCommand *command, const Arguments *arguments,
                         const char *default_text, Error *error) {
  *command = (PluginCommand){.result = result_new(arguments)};
  if (!arguments_with_plugin(arguments, arguments->operands.items[0], &command->arguments, error) ||
      !result_check_outputs(arguments, error) || !open_text(command, default_text, error))
    return false;
  const Job *const job = &command->job;
  const Config *const config = &command->arguments.config;
  command->plugin_job = (PluginJob){job_engine_options(job, config), job->fonts, job->patterns,
                                    job_script_options(job, config), &job->text};
  json_object_set_new(command->result, "plugin", json_text(arguments->operands.items[0]));
  return job_check_config(job, config, error);
}

void plugin_command_close(PluginCommand *command) {
  job_close(&command->job);
  free(command->arguments.plugins.items);
  json_decref(command->result);
}

bool arguments_with_plugin(const Arguments *given, const char *plugin, Arguments *arguments,
                           Error *error) {
  *arguments = *given;
  memset(&arguments->plugins, 0, sizeof arguments->plugins);
  arguments->config.plugins = true;
  arguments->config.values[KNOB_SHAPER] = SHAPER_BUILTIN;
  for (size_t index = 0; index <= given->plugins.count; index++)
    if (!ARRAY_PUSH(&arguments->plugins,
                    index < given->plugins.count ? given->plugins.items[index] : plugin))
      return error_out_of_memory(error);
  return true;
}

void site_describe(const Sites *sites, Site site, json_t *object) {
  json_object_set_new(object, "file",
                      site ? json_text(sites_line(sites, site)->file) : json_null());
  json_object_set_new(object, "line",
                      site ? json_integer(sites_line(sites, site)->line) : json_null());
}

static json_t *text_or_null(const Buffer *text) {
  return text->length ? json_text(text->bytes) : json_null();
}

static json_t *count_or_null(uint64_t count) {
  return count ? json_integer((json_int_t)count) : json_null();
}

static json_t *finding_json(const Findings *findings, const Finding *finding, const char *plugin) {
  Buffer text = {0};
  finding_format(findings, finding, plugin, &text);
  if (text.failed) {
    buffer_free(&text);
    return NULL;
  }
  json_t *const object = json_pack("{ss}", "kind", finding_kind_name(finding->kind));
  site_describe(&findings->sites, finding->site, object);
  json_object_update_new(
      object,
      json_pack("{so sI so so so so so so so ss? s[] so}", "message",
                json_text(buffer_text(&finding->message)), "count", (json_int_t)finding->count,
                "callback", text_or_null(&finding->callback), "filter",
                text_or_null(&finding->filter), "paragraph", count_or_null(finding->paragraph),
                "page", count_or_null(finding->page), "near", text_or_null(&finding->words),
                "nodes", count_or_null(finding->nodes), "cost_ns",
                finding->cost_ns > 0 ? json_figure(finding->cost_ns) : json_null(), "fix",
                finding->fix, "related", "text", text_or_null(&text)));
  for (size_t index = 0; index < RELATED_LIMIT && finding->related[index].site; index++) {
    json_t *const related = json_pack("{ss}", "role", finding->related[index].role);
    site_describe(&findings->sites, finding->related[index].site, related);
    json_append_at(object, "related", related);
  }
  if (finding->package.length)
    json_object_set_new(object, "package", text_or_null(&finding->package));
  if (finding->reading) {
    json_object_set_new(object, "document", json_object());
    site_describe(&findings->sites, finding->reading, json_object_get(object, "document"));
  }
  buffer_free(&text);
  return object;
}

bool findings_describe(const Findings *findings, const char *plugin, json_t *object) {
  json_object_update_new(object, json_pack("{s[] s[] s[]}", "findings", "limits", "notes"));
  for (size_t index = 0; index < findings->all.count; index++) {
    const Finding *const finding = &findings->all.items[index];
    if (!json_append_at(object,
                        finding->kind == FINDING_NOTE    ? "notes"
                        : finding->kind == FINDING_LIMIT ? "limits"
                                                         : "findings",
                        finding_json(findings, finding, plugin)))
      return false;
  }
  return true;
}

static const char *const finding_lists[] = {"findings", "limits", "notes"};

void present_findings(const json_t *object, Document *document) {
  for (size_t key = 0; key < COUNT_OF(finding_lists); key++) {
    const json_t *const list = json_object_get(object, finding_lists[key]);
    for (size_t index = 0; index < json_array_size(list); index++)
      document_lines(document, json_text_at(json_array_get(list, index), "text"));
  }
}

void present_findings_for_csv(const json_t *object, Document *document) {
  static const struct {
    const char *title;
    ColumnKind kind;
  } columns[] = {{"kind", COLUMN_TEXT},    {"file", COLUMN_TEXT},        {"line", COLUMN_NUMBER},
                 {"message", COLUMN_TEXT}, {"count", COLUMN_NUMBER},     {"callback", COLUMN_TEXT},
                 {"filter", COLUMN_TEXT},  {"paragraph", COLUMN_NUMBER}, {"page", COLUMN_NUMBER}};
  document_table(document, FOR_CSV, "Findings");
  for (size_t column = 0; column < COUNT_OF(columns); column++)
    table_column(document, columns[column].kind, "%s", columns[column].title);
  for (size_t key = 0; key < COUNT_OF(finding_lists); key++) {
    const json_t *const list = json_object_get(object, finding_lists[key]);
    for (size_t index = 0; index < json_array_size(list); index++)
      for (size_t column = 0; column < COUNT_OF(columns); column++)
        if (columns[column].kind == COLUMN_TEXT)
          table_text(document, "%s",
                     json_text_at(json_array_get(list, index), columns[column].title));
        else
          table_number(document, json_figure_at(json_array_get(list, index), columns[column].title),
                       0);
  }
}
