#include "bench/cli/comparison.h"
#include "bench/measure/measure.h"
#include "bench/report/estimates.h"

#include <math.h>
#include <stdlib.h>

#define BUDGET_SECONDS 12.0

enum { ATTRIBUTES_SET = 10, WORDS_PER_CHANGE = 10 };

typedef enum {
  FACTOR_BACK_LINKS,
  FACTOR_NODE_SIZE,
  FACTOR_ATTRIBUTES,
  FACTOR_SEPARATE_PASSES,
  FACTOR_EMPTY_CALLBACKS,
  FACTOR_WORK_IN_LUA,
  FACTOR_COUNT
} Factor;

static const char *const factor_names[FACTOR_COUNT] = {
    "back links", "node size", "attributes", "separate passes", "empty callbacks", "work in Lua"};

// A set of factors is a bit for each.
enum { ALL_FACTORS = (1 << FACTOR_COUNT) - 1, MOST_RUNS = 2 * FACTOR_COUNT + 1 };

static bool has(unsigned set, Factor factor) {
  return set >> factor & 1;
}

static Config config_with(unsigned set, const Text *text) {
  Config config = config_of_tex();
  uint32_t *const values = config.values;
  values[KNOB_LINKS] = has(set, FACTOR_BACK_LINKS) ? LINKS_DOUBLE : LINKS_SINGLE;
  if (has(set, FACTOR_NODE_SIZE)) values[KNOB_LAYOUT] = LAYOUT_ID_luatex;
  if (has(set, FACTOR_ATTRIBUTES)) {
    values[KNOB_ATTRIBUTES] = ATTRIBUTES_SET;
    values[KNOB_ATTRIBUTE_CHANGES] = WORDS_PER_CHANGE;
  }
  if (has(set, FACTOR_SEPARATE_PASSES)) values[KNOB_PASSES] = PASSES_SEPARATE;
  if (has(set, FACTOR_EMPTY_CALLBACKS)) values[KNOB_CALLBACKS] = CALLBACKS_EMPTY;
  if (has(set, FACTOR_WORK_IN_LUA)) values[KNOB_CALLBACKS] = callbacks_for_text(text);
  return config;
}

// Run N, up to FACTOR_COUNT, has the first N factors. The runs that lack one factor follow.
typedef struct {
  Config configs[MOST_RUNS];
  unsigned sets[MOST_RUNS];
  size_t baselines[MOST_RUNS], count;
  Figure names[MOST_RUNS];
  const char *labels[MOST_RUNS];
  size_t far_end[FACTOR_COUNT], without[FACTOR_COUNT]; // runs that differ by the factor alone
} Walk;

static size_t add_run(Walk *walk, const Job *job, unsigned set, size_t baseline, const char *sign,
                      const char *name) {
  for (size_t index = 0; index < walk->count; index++)
    if (walk->sets[index] == set) return index;
  const size_t index = walk->count++;
  walk->sets[index] = set;
  walk->configs[index] = config_with(set, &job->text);
  walk->baselines[index] = baseline;
  snprintf(walk->names[index].text, sizeof walk->names[index].text, "%s%s", sign, name);
  walk->labels[index] = walk->names[index].text;
  return index;
}

static void plan_walk(Walk *walk, const Job *job) {
  add_run(walk, job, 0, 0, "", "TeX's way");
  for (Factor factor = 0; factor < FACTOR_COUNT; factor++)
    add_run(walk, job, (2U << factor) - 1, factor, "with ", factor_names[factor]);
  for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
    // The work in Lua needs callbacks, and may need passes to replace: it has to go first.
    const Config lacking = config_with(ALL_FACTORS & ~(1U << factor), &job->text);
    const bool is_needed =
        factor == FACTOR_EMPTY_CALLBACKS || !job_check_config(job, &lacking, &(Error){{0}});
    const size_t far_end = is_needed ? FACTOR_WORK_IN_LUA : FACTOR_COUNT;
    walk->far_end[factor] = far_end;
    walk->without[factor] = add_run(walk, job, walk->sets[far_end] & ~(1U << factor), far_end,
                                    "without ", factor_names[factor]);
  }
}

typedef struct {
  Estimate ns, ratio;
} Effect;

static Effect effect_between(const json_t *runs, size_t with, size_t without) {
  const Samples more = samples_from_json(json_array_get(runs, with));
  const Samples less = samples_from_json(json_array_get(runs, without));
  const size_t count = more.count < less.count ? more.count : less.count;
  const Effect effect = {paired_difference(more.items, less.items, count),
                         paired_ratio(more.items, less.items, count)};
  free(more.items);
  free(less.items);
  return effect;
}

static void describe_steps(const Walk *walk, json_t *result) {
  const json_t *const runs = json_object_get(result, "runs");
  Effect added[FACTOR_COUNT];
  double gap_ns = 0;
  for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
    added[factor] = effect_between(runs, factor + 1, factor);
    gap_ns += added[factor].ns.value;
  }
  const double start_ns = json_figure_at(json_array_get(runs, 0), "ns");
  json_object_set_new(result, "start_ns", json_figure(start_ns));
  json_object_set_new(result, "end_ns", json_figure(start_ns + gap_ns));
  for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
    const Estimate ns = added[factor].ns;
    const Effect removed = effect_between(runs, walk->far_end[factor], walk->without[factor]);
    json_append_at(
        result, "steps",
        json_pack("{ss so so so so so so so so so so sb}", "factor", factor_names[factor], "ns",
                  json_figure(ns.value), "ns_low", json_figure(ns.low), "ns_high",
                  json_figure(ns.high), "share", json_figure(ns.value / gap_ns), "added",
                  ratio_json(added[factor].ratio), "removed_ns", json_figure(removed.ns.value),
                  "removed_ns_low", json_figure(removed.ns.low), "removed_ns_high",
                  json_figure(removed.ns.high), "removed_share",
                  json_figure(removed.ns.value / gap_ns), "removed", ratio_json(removed.ratio),
                  "removed_before_lua", walk->far_end[factor] != FACTOR_COUNT));
  }
}

static bool explain(const Arguments *arguments, const Job *job, json_t *result, Error *error) {
  Walk walk = {0};
  plan_walk(&walk, job);
  const ConfigList configs = {walk.configs, walk.count, MOST_RUNS};
  const MeasureOptions options = {.plan = round_plan(arguments, "Timing", BUDGET_SECONDS),
                                  .cache = CACHE_OFF,
                                  .labels = walk.labels,
                                  .baselines = walk.baselines};
  if (!measure_configs(job, &configs, &options, result, error)) return false;
  describe_steps(&walk, result);
  return true;
}

static Status run(const Arguments *arguments, Error *error) {
  return result_of_job(arguments, explain, NULL, error);
}

// `unit` turns nanoseconds in all into microseconds a page.
static void present_end(const char *name, double ns, double unit, double scale_ns,
                        Document *document) {
  table_text(document, "%s", name);
  table_number(document, ns / unit, 1);
  for (int blank = 0; blank < 4; blank++) table_text(document, "%s", "");
  table_bar(document, 0, ns / scale_ns);
}

static void present_cost(double ns, double share, double unit, Document *document) {
  table_figure(document, ns / unit, "%s%s", ns < 0 ? "" : "+", format_count(ns / unit, 1).text);
  table_figure(document, share, "%.1f%%", 100 * share);
}

static void present_waterfall(const json_t *result, double unit, Document *document) {
  const json_t *const steps = json_object_get(result, "steps");
  const double start_ns = json_figure_at(result, "start_ns");
  double level_ns = start_ns, scale_ns = start_ns;
  for (size_t index = 0; index < json_array_size(steps); index++) {
    level_ns += json_figure_at(json_array_get(steps, index), "ns");
    scale_ns = fmax(scale_ns, level_ns);
  }
  document_table(document, FOR_BOTH, "From TeX's way to LuaTeX's (%.1f×), one factor at a time",
                 level_ns / start_ns);
  table_column(document, COLUMN_TEXT, "factor");
  table_column(document, COLUMN_NUMBER, "µs/page");
  table_column(document, COLUMN_NUMBER, "share");
  present_ratio_columns(document, "step");
  table_column(document, COLUMN_BAR, "%s", "");
  present_end("TeX's way", start_ns, unit, scale_ns, document);
  level_ns = start_ns;
  for (size_t index = 0; index < json_array_size(steps); index++) {
    const json_t *const step = json_array_get(steps, index);
    const double ns = json_figure_at(step, "ns");
    table_text(document, "%s", json_text_at(step, "factor"));
    present_cost(ns, json_figure_at(step, "share"), unit, document);
    present_ratio(json_object_get(step, "added"), document);
    table_bar(document, level_ns / scale_ns, (level_ns + ns) / scale_ns);
    level_ns += ns;
  }
  present_end("LuaTeX's way", level_ns, unit, scale_ns, document);
}

static const char *interaction(const json_t *step) {
  if (json_figure_at(step, "removed_ns_low") > json_figure_at(step, "ns_high") &&
      ratio_differs(ratio_from_json(json_object_get(step, "removed"))))
    return "dearer with the others";
  return json_figure_at(step, "removed_ns_high") < json_figure_at(step, "ns_low")
             ? "cheaper with the others"
             : "";
}

static void present_removals(const json_t *steps, double unit, Document *document) {
  document_table(document, FOR_READING, "What each factor costs when it alone leaves LuaTeX's way");
  table_column(document, COLUMN_TEXT, "factor");
  table_column(document, COLUMN_NUMBER, "µs/page");
  table_column(document, COLUMN_NUMBER, "share");
  present_ratio_columns(document, "with it");
  table_column(document, COLUMN_TEXT, "interaction");
  for (size_t index = 0; index < json_array_size(steps); index++) {
    const json_t *const step = json_array_get(steps, index);
    table_text(document, "%s%s", json_text_at(step, "factor"),
               json_is_true(json_object_get(step, "removed_before_lua")) ? " *" : "");
    present_cost(json_figure_at(step, "removed_ns"), json_figure_at(step, "removed_share"), unit,
                 document);
    present_ratio(json_object_get(step, "removed"), document);
    table_text(document, "%s", interaction(step));
  }
  document_note(document, "* The work in Lua cannot do without it, so that work has left first.");
}

static void present(const json_t *result, Document *document) {
  const json_t *const text = json_array_get(json_object_get(result, "texts"), 0);
  const json_t *const last = json_array_get(json_object_get(result, "runs"), FACTOR_COUNT);
  const json_t *const config = json_object_get(last, "config");
  const double unit = 1000 * json_figure_at(last, "page_count");
  present_text(text, document);
  present_waterfall(result, unit, document);
  present_removals(json_object_get(result, "steps"), unit, document);
  document_note(document,
                "TeX's way: --layout tex --passes fused. LuaTeX's: --attributes %.0f "
                "--attribute-changes %.0f --callbacks %s. All set the same pages: digest %s.",
                json_figure_at(config, "attributes"), json_figure_named(config, "attribute_changes"),
                json_text_at(config, "callbacks"), json_text_at(last, "digest"));
  present_rounds(text, document);
}

const Command command_explain = {
    .name = "explain",
    .summary = "walk from TeX's way to LuaTeX's, one factor at a time",
    .usage = "TEXT",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = TAKES_TEXT | TAKES_ROUNDS | TAKES_JSON | TAKES_EXPORTS,
    .examples = {{"explain japanese.txt", "which factor costs the most?"},
                 {"explain book.txt --budget 60 --chart waterfall.svg",
                  "tighter intervals, and a chart"}},
    .run = run,
    .present = present,
};
