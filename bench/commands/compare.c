#include "bench/changes/changes.h"
#include "bench/report/estimates.h"

#include <math.h>
#include <string.h>

enum { OWN_FAIL_ABOVE, OWN_GATE };
enum { GATE_TIME, GATE_INSTRUCTIONS };
enum { SHOWN_CHANGES = 12 };

// Sets each pair's "failed", and says whether any has.
static Status apply_gate(const Arguments *arguments, json_t *result, Error *error) {
  const OptionValue *const limit = &arguments->own[OWN_FAIL_ABOVE];
  const uint32_t gate = arguments->own[OWN_GATE].number;
  if (!limit->given) return STATUS_SUCCESS;
  json_object_set_new(result, "gate",
                      json_pack("{ss sf}", "on",
                                arguments->command->options[OWN_GATE].choices[gate], "percent",
                                limit->real));
  const json_t *const pairs = json_object_get(result, "pairs");
  Status status = STATUS_SUCCESS;
  for (size_t index = 0; index < json_array_size(pairs); index++) {
    json_t *const pair = json_array_get(pairs, index);
    const Estimate ratio = gate == GATE_TIME
                               ? ratio_from_json(json_object_get(pair, "change"))
                               : (Estimate){json_figure_at(pair, "instructions_ratio"), NAN, NAN};
    if (isnan(ratio.value))
      return status_of(
          error_set(error, "cannot gate %s: both results need %s", json_text_at(pair, "label"),
                    gate == GATE_TIME ? "times" : "--cache simulated, on as many pages"));
    const bool has_failed = ratio.value > 1 + limit->real / 100 && !(ratio.low <= 1);
    json_object_set_new(pair, "failed", json_boolean(has_failed));
    if (has_failed) status = STATUS_FINDING;
  }
  return status;
}

static Status compare(const Arguments *arguments, json_t *const inputs[2], json_t *result,
                      Error *error) {
  const char *const *const paths = arguments->operands.items;
  for (size_t side = 0; side < 2; side++) {
    if (!json_array_size(json_object_get(inputs[side], "runs")))
      return status_of(error_set(error, "%s, a result of %s, has no runs to compare", paths[side],
                                 json_text_at(inputs[side], "command")));
    if (json_object_get(inputs[side], "failure"))
      return status_of(error_set(error, "%s is of a run that did not reach its end", paths[side]));
    json_object_set_new(result, side ? "new" : "old", json_text(paths[side]));
  }
  if (!json_object_get(inputs[0], "document") != !json_object_get(inputs[1], "document"))
    return status_of(error_set(error, "only one of %s and %s is a profile in the real engine",
                               paths[0], paths[1]));
  if (!changes_describe(inputs[0], inputs[1], result)) return status_of(error_out_of_memory(error));
  if (!json_array_size(json_object_get(result, "pairs")))
    return status_of(
        error_set(error, "%s and %s have no configuration in common", paths[0], paths[1]));
  const Status status = apply_gate(arguments, result, error);
  return status != STATUS_ERROR && result_publish(arguments, result, error) ? status : STATUS_ERROR;
}

static Status run(const Arguments *arguments, Error *error) {
  if (arguments->own[OWN_GATE].given && !arguments->own[OWN_FAIL_ABOVE].given)
    return status_of(error_set(error, "--gate needs --fail-above"));
  json_t *inputs[2] = {NULL, NULL};
  bool is_ready = result_check_outputs(arguments, error);
  for (size_t side = 0; side < 2 && is_ready; side++) {
    inputs[side] = result_load(arguments->operands.items[side], error);
    is_ready = inputs[side] != NULL;
  }
  json_t *const result = result_new(arguments);
  const Status status = is_ready ? compare(arguments, inputs, result, error) : STATUS_ERROR;
  json_decref(result);
  json_decref(inputs[0]);
  json_decref(inputs[1]);
  return status;
}

static void present_change(double ratio, Document *document) {
  if (isinf(ratio))
    table_text(document, "new");
  else if (ratio >= 3)
    table_figure(document, ratio, "%s×", format_count(ratio, 1).text);
  else
    table_figure(document, ratio, "%+.1f%%", 100 * (ratio - 1));
}

static void present_amount(const json_t *object, const char *key, bool is_time,
                           Document *document) {
  const double value = json_figure_at(object, key);
  table_figure(document, value, "%s",
               (is_time ? format_duration(value) : format_count(value, 0)).text);
}

static void present_pairs(const json_t *pairs, Document *document) {
  bool has_instructions = false;
  for (size_t index = 0; index < json_array_size(pairs); index++)
    has_instructions |= json_figure_at(json_array_get(pairs, index), "instructions_ratio") > 0;
  document_table(document, FOR_BOTH, "%s", "");
  table_column(document, COLUMN_TEXT, "configuration");
  table_column(document, COLUMN_NUMBER, "old time");
  table_column(document, COLUMN_NUMBER, "new time");
  present_ratio_columns(document, "ratio");
  if (has_instructions) table_column(document, COLUMN_NUMBER, "simulated instructions");
  for (size_t index = 0; index < json_array_size(pairs); index++) {
    const json_t *const pair = json_array_get(pairs, index);
    table_text(document, "%s", json_text_at(pair, "label"));
    present_amount(pair, "old_ns", true, document);
    present_amount(pair, "new_ns", true, document);
    present_ratio(json_object_get(pair, "change"), document);
    if (has_instructions) present_change(json_figure_at(pair, "instructions_ratio"), document);
  }
  document_note(document, "The intervals are not paired: the runs come from different processes, "
                          "and any drift of the machine between the two lies outside them.");
}

static void present_ranking(const json_t *pair, Document *document) {
  const json_t *const ranking = json_object_get(pair, "ranking");
  const size_t count = json_array_size(ranking);
  document_table(document, FOR_READING, "What changed in %s, the most first",
                 json_text_at(pair, "label"));
  table_column(document, COLUMN_NUMBER, "%s", "");
  table_column(document, COLUMN_TEXT, "kind");
  table_column(document, COLUMN_TEXT, "name");
  table_column(document, COLUMN_NUMBER, "old");
  table_column(document, COLUMN_NUMBER, "new");
  table_column(document, COLUMN_NUMBER, "change");
  for (size_t index = 0; index < count && index < SHOWN_CHANGES; index++) {
    const json_t *const change = json_array_get(ranking, index);
    const bool is_time = strcmp(json_text_at(change, "unit"), "ns") == 0;
    table_number(document, (double)index + 1, 0);
    table_text(document, "%s", json_text_at(change, "kind"));
    table_text(document, "%s", json_text_at(change, "name"));
    present_amount(change, "old", is_time, document);
    present_amount(change, "new", is_time, document);
    present_change(json_figure_at(change, "new") / json_figure_at(change, "old"), document);
  }
  if (count > SHOWN_CHANGES)
    document_note(document, "--json has %s.",
                  format_plural((double)(count - SHOWN_CHANGES), "smaller change").text);
}

static void present_pair(const json_t *pair, Document *document) {
  const Estimate change = ratio_from_json(json_object_get(pair, "change"));
  const bool counts_are_equal = json_is_true(json_object_get(pair, "counts_are_equal"));
  const bool has_moved =
      ratio_differs(change) || !counts_are_equal || json_is_true(json_object_get(pair, "failed"));
  if (has_moved && json_array_size(json_object_get(pair, "ranking")))
    present_ranking(pair, document);
  if (counts_are_equal && ratio_differs(change))
    document_note(document,
                  "In %s, equal counts took %.1f%% %s: each step changed its cost, in the code or "
                  "on the machine.",
                  json_text_at(pair, "label"), 100 * fabs(change.value - 1),
                  change.value > 1 ? "longer" : "less time");
}

static void present_gate(const json_t *gate, const json_t *pairs, Document *document) {
  const char *const quantity = json_text_at(gate, "on");
  const double percent = json_figure_at(gate, "percent");
  bool has_passed = true;
  for (size_t index = 0; index < json_array_size(pairs); index++) {
    const json_t *const pair = json_array_get(pairs, index);
    const char *const label = json_text_at(pair, "label");
    const double highest = ratio_from_json(json_object_get(pair, "change")).high;
    if (json_is_true(json_object_get(pair, "failed")))
      document_warning(document, "regression: the %s of %s rose by more than %g%%.", quantity,
                       label, percent);
    else if (strcmp(quantity, "time") == 0 && !(highest <= 1 + percent / 100))
      document_warning(document,
                       "unclear: a rise of more than %g%% in the time of %s is neither shown nor "
                       "ruled out. Measure with more rounds.",
                       percent, label);
    else
      continue;
    has_passed = false;
  }
  if (has_passed)
    document_note(document, "Passed: no rise in %s of more than %g%%.", quantity, percent);
}

static void present(const json_t *result, Document *document) {
  const json_t *const pairs = json_object_get(result, "pairs");
  const json_t *const warnings = json_object_get(result, "warnings");
  document_heading(document, "From %s to %s", json_text_at(result, "old"),
                   json_text_at(result, "new"));
  for (size_t index = 0; index < json_array_size(warnings); index++) {
    const char *const warning = json_string_value(json_array_get(warnings, index));
    if (warning) document_warning(document, "%s.", warning);
  }
  present_pairs(pairs, document);
  for (size_t index = 0; index < json_array_size(pairs); index++)
    present_pair(json_array_get(pairs, index), document);
  const json_t *const gate = json_object_get(result, "gate");
  if (gate) present_gate(gate, pairs, document);
}

const Command command_compare = {
    .name = "compare",
    .summary = "rank what changed between two saved results",
    .usage = "OLD.json NEW.json [--fail-above 5%]",
    .fewest_operands = 2,
    .most_operands = 2,
    .takes = TAKES_JSON | TAKES_EXPORTS,
    .options = {[OWN_FAIL_ABOVE] = {"fail-above", VALUE_REAL, "N%",
                                    "exit with 1 if a run got dearer by more", .maximum = 100000},
                [OWN_GATE] = {"gate", VALUE_CHOICE, NULL, "in time, or in simulated instructions",
                              CHOICES("time", "instructions")}},
    .examples = {{"compare old.json new.json", "what did my change do?"},
                 {"compare old.json new.json --fail-above 5% --gate instructions",
                  "a gate for CI that noise cannot trip"}},
    .run = run,
    .present = present,
};
