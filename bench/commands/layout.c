#include "bench/cli/comparison.h"
#include "bench/measure/measure.h"
#include "nodes/survey.h"

#include <stdlib.h>

static json_t *describe_kind(const Layout *layout, NodeKind kind, const FieldTally *tally) {
  SurveyedMember members[MAX_SURVEYED];
  const uint32_t count = layout_survey(layout, kind, members);
  json_t *const node = json_pack("{ss sI si}", "kind", node_kind_names[kind], "made",
                                 (json_int_t)tally->made[kind], "bytes", layout->kinds[kind].bytes);
  for (const SurveyedMember *member = members; member < members + count; member++) {
    const bool is_field = member->field != PADDING;
    json_t *const entry =
        json_pack("{ss si si si}", "name", is_field ? field_schemas[member->field].name : "pad",
                  "part", member->part, "offset", member->offset, "bytes", member->bytes);
    if (is_field) {
      json_object_set_new(entry, "reads", json_figure((double)tally->reads[kind][member->field]));
      json_object_set_new(entry, "writes", json_figure((double)tally->writes[kind][member->field]));
    }
    json_append_at(node, "fields", entry);
  }
  return node;
}

// The kinds that the run made, the commonest first.
static void describe_kinds(const Layout *layout, const FieldTally *tally, json_t *result) {
  bool is_done[NODE_KIND_COUNT] = {false};
  for (;;) {
    NodeKind next = KIND_every; // of which none is made
    for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++)
      if (!is_done[kind] && tally->made[kind] > tally->made[next]) next = kind;
    if (next == KIND_every) return;
    is_done[next] = true;
    json_append_at(result, "nodes", describe_kind(layout, next, tally));
  }
}

static bool ignore_page(void *context, Page *page, Error *error) {
  (void)context, (void)page, (void)error;
  return true;
}

static bool count_accesses(const Job *job, const Config *config, json_t *result, Error *error) {
  if (job->needs_lua || config_has_lua(config))
    return error_set(error, "layout counts what the passes touch, so it runs no Lua");
  EngineOptions options = job_engine_options(job, config);
  Layout layout;
  FieldTally *const tally = options.storage.tally = calloc(1, sizeof *tally);
  if (!tally) return error_out_of_memory(error);
  // The back end itself sees no nodes, only the page as it is listed for it.
  const Output output = {.page = config->values[KNOB_BACKEND] == BACKEND_PDF ? ignore_page : NULL};
  Engine *engine = NULL;
  const bool done = storage_layout(&options.storage, &layout, error) &&
                    (engine = engine_new(&options, job->fonts, job->patterns, error)) &&
                    engine_run(engine, &job->text, NULL, &output, error);
  if (done) {
    Buffer label = {0};
    config_label(config, NULL, &label);
    json_object_set_new(result, "label", json_text(buffer_text(&label)));
    json_object_set_new(result, "config", config_json(config));
    json_append_at(result, "texts", result_describe_text(job));
    describe_kinds(&layout, tally, result);
    buffer_free(&label);
    job_warn(job);
  }
  engine_free(engine);
  free(tally);
  return done;
}

static bool draw(const Arguments *arguments, const Config *config, Error *error) {
  const char *const text =
      arguments->operands.count > 1 ? arguments->operands.items[1] : "english.txt";
  Job job = {0};
  json_t *const result = result_new(arguments);
  const bool done = result_check_outputs(arguments, error) &&
                    job_open(&job, job_settings(arguments), text, error) &&
                    count_accesses(&job, config, result, error) &&
                    result_publish(arguments, result, error);
  job_close(&job);
  json_decref(result);
  return done;
}

static bool has_option_of(const Arguments *arguments, unsigned groups) {
  for (SharedOption option = 0; option < SHARED_OPTION_COUNT; option++)
    if (arguments->shared[option].given && shared_options[option].group & groups) return true;
  return false;
}

static Status run(const Arguments *arguments, Error *error) {
  Config config = arguments->config;
  if (arguments->knob_lists[KNOB_LAYOUT].count)
    return status_of(
        error_set(error, "layout takes the layout as its first argument, not --layout"));
  if (!knob_parse(&knobs[KNOB_LAYOUT], arguments->operands.items[0], &config.values[KNOB_LAYOUT],
                  error))
    return STATUS_ERROR;
  if (arguments->operands.count > 1 || has_option_of(arguments, TAKES_JSON | TAKES_EXPORTS))
    return status_of(draw(arguments, &config, error));
  if (arguments_have_knobs(arguments) || has_option_of(arguments, TAKES_TEXT))
    return status_of(error_set(error, "a description is printed as it is: edit its settings, or "
                                      "add a text or --chart to see what the options do"));
  fputs(storage_layout_text(config.values[KNOB_LAYOUT]), stdout);
  return STATUS_SUCCESS;
}

static void present(const json_t *result, Document *document) {
  const json_t *node = NULL, *field = NULL;
  size_t index = 0, at = 0;
  document_note(document,
                "%s on %s. Reads and writes are the passes', for each node that they made.",
                json_text_at(result, "label"),
                json_text_at(json_array_get(json_object_get(result, "texts"), 0), "name"));
  document_table(document, FOR_BOTH, "Fields");
  table_column(document, COLUMN_TEXT, "node");
  table_column(document, COLUMN_NUMBER, "made");
  table_column(document, COLUMN_TEXT, "field");
  static const char *const keys[] = {"part", "offset", "bytes", "reads", "writes"};
  for (size_t key = 0; key < COUNT_OF(keys); key++)
    table_column(document, COLUMN_NUMBER, "%s", keys[key]);
  json_array_foreach(json_object_get(result, "nodes"), index, node) {
    const double made = json_figure_at(node, "made");
    json_array_foreach(json_object_get(node, "fields"), at, field) {
      table_text(document, "%s", json_text_at(node, "kind"));
      table_number(document, made, 0);
      table_text(document, "%s", json_text_at(field, "name"));
      table_number(document, json_figure_at(field, "part"), 0);
      table_number(document, json_figure_at(field, "offset"), 0);
      table_number(document, json_figure_at(field, "bytes"), 0);
      table_number(document, json_figure_at(field, "reads") / made, 2);
      table_number(document, json_figure_at(field, "writes") / made, 2);
    }
  }
}

const Command command_layout = {
    .name = "layout",
    .summary = "print a layout's description, or show how a run uses its fields",
    .usage = "LAYOUT [[KNOBS] TEXT] [--chart FILE]",
    .fewest_operands = 1,
    .most_operands = 2,
    .takes = TAKES_KNOBS | TAKES_TEXT | TAKES_JSON | TAKES_EXPORTS,
    .examples = {{"layout luatex > mine.layout", "start a layout of your own"},
                 {"layout ./mine.layout english.txt --chart mine.svg",
                  "its bytes against cache lines, with the reads and writes of each field"},
                 {"--layout luatex,./mine.layout english.txt", "compare it"}},
    .run = run,
    .present = present,
};
