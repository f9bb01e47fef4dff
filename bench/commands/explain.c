#include "bench/cli/comparison.h"
#include "bench/export/walks.h"
#include "bench/measure/excerpt.h"
#include "bench/measure/measure.h"
#include "bench/report/estimates.h"

#include <math.h>
#include <stdlib.h>

#define BUDGET_SECONDS 12.0
// About 75 English pages, in which a free list does most of its scattering.
enum { EXCERPT_CHARACTERS = 300000 };

enum { ATTRIBUTES_SET = 10, WORDS_PER_CHANGE = 10, MOST_STEPS = 12, MOST_RUNS = 4 * MOST_STEPS };

// One knob's change. The attributes also come with changes.
typedef struct {
  const char *name;
  KnobId knob;
  uint32_t value;
} Step;

typedef struct {
  const char *from, *to;
  const char *sign;       // before a step's name, in its run's label
  Step steps[MOST_STEPS]; // up to the first with no name
} Route;

static const Route routes[WALK_COUNT] = {
    [TO_LUATEX] = {"pdfTeX's way",
                   "LuaTeX's way",
                   "with ",
                   {{"free lists", KNOB_ALLOC, ALLOC_FREELIST},
                    {"back links", KNOB_LINKS, LINKS_DOUBLE},
                    {"node size", KNOB_LAYOUT, LAYOUT_ID_luatex},
                    {"separate passes", KNOB_PASSES, PASSES_SEPARATE},
                    {"hyphenating every word", KNOB_HYPHENATE, HYPHENATE_ALWAYS},
                    {"link repair", KNOB_LINK_REPAIR, LINK_REPAIR_ON},
                    {"direction walk", KNOB_DIRECTION_WALK, DIRECTION_WALK_ALWAYS},
                    {"hyphenator's lists", KNOB_HYPHENATOR, HYPHENATOR_LISTS},
                    {"cleared word buffer", KNOB_WORD_BUFFER, WORD_BUFFER_CLEARED},
                    {"sparse fonts", KNOB_FONT_LOOKUP, FONTS_SPARSE},
                    {"sparse codes", KNOB_CODE_LOOKUP, CODES_SPARSE}}},
    [TO_LUA] = {"LuaTeX's way",
                "LuaTeX with Lua",
                "with ",
                {{"attributes", KNOB_ATTRIBUTES, ATTRIBUTES_SET},
                 {"empty callbacks", KNOB_CALLBACKS, CALLBACKS_EMPTY},
                 {"work in Lua", KNOB_CALLBACKS, CALLBACKS_ALL}}},
    // Fused passes, small glyphs and single links would each take something from the Lua API, as
    // would hyphenating only where needed. The word cache would not, but gains nothing after the
    // rest.
    [TO_FASTEST] = {"LuaTeX's way",
                    "the fastest with its API",
                    "faster: ",
                    {{"reused word buffer", KNOB_WORD_BUFFER, WORD_BUFFER_REUSED},
                     {"no link repair", KNOB_LINK_REPAIR, LINK_REPAIR_OFF},
                     {"no direction walk", KNOB_DIRECTION_WALK, DIRECTION_WALK_NEEDED},
                     {"flat codes", KNOB_CODE_LOOKUP, CODES_FLAT},
                     {"flat fonts", KNOB_FONT_LOOKUP, FONTS_FLAT},
                     {"hyphenator's table", KNOB_HYPHENATOR, HYPHENATOR_TABLE},
                     {"arena", KNOB_ALLOC, ALLOC_ARENA},
                     {"nodes in batches", KNOB_NODES, NODES_BATCHED},
                     {"input in batches", KNOB_INPUT, INPUT_BATCHES},
                     {"breaks in an array", KNOB_BREAKER, BREAKER_ARRAY}}},
};

static size_t step_count(const Route *route) {
  size_t count = 0;
  while (route->steps[count].name) count++;
  return count;
}

static Config config_after(Config config, const Step *step, const Text *text) {
  config.values[step->knob] = step->value;
  if (step->knob == KNOB_ATTRIBUTES) config.values[KNOB_ATTRIBUTE_CHANGES] = WORDS_PER_CHANGE;
  if (step->knob == KNOB_CALLBACKS && step->value == CALLBACKS_ALL)
    config.values[KNOB_CALLBACKS] = callbacks_for_text(text);
  return config;
}

// The runs. The first walk's come first, in its order.
typedef struct {
  Config configs[MOST_RUNS];
  size_t baselines[MOST_RUNS], count;
  Figure names[MOST_RUNS];
  const char *labels[MOST_RUNS];
  size_t stations[WALK_COUNT][MOST_STEPS + 1]; // the run before each step, and after the last
  // For the first walk: its end without that step alone, and whether others had to go with it.
  size_t without[MOST_STEPS];
  bool takes_others[MOST_STEPS];
} Plan;

static size_t add_run(Plan *plan, Config config, size_t baseline, const char *sign,
                      const char *name) {
  const size_t index = plan->count++;
  plan->configs[index] = config;
  plan->baselines[index] = baseline;
  snprintf(plan->names[index].text, sizeof plan->names[index].text, "%s%s", sign, name);
  plan->labels[index] = plan->names[index].text;
  return index;
}

static void plan_walk(Plan *plan, size_t route_index, size_t start, const Text *text) {
  const Route *const route = &routes[route_index];
  size_t *station = plan->stations[route_index];
  *station = start;
  for (const Step *step = route->steps; step->name; step++, station++)
    station[1] = add_run(plan, config_after(plan->configs[*station], step, text), *station,
                         route->sign, step->name);
}

static void plan_runs(Plan *plan, const Text *text) {
  const Route *const route = &routes[TO_LUATEX];
  const size_t luatex = step_count(route);
  Config pdftex = config_like(LIKE_PDFTEX);
  pdftex.values[KNOB_HYPHENATE] = HYPHENATE_NEEDED;
  plan_walk(plan, TO_LUATEX, add_run(plan, pdftex, 0, "", route->from), text);
  plan->configs[luatex].values[KNOB_LIKE] = LIKE_LUATEX;
  plan->configs[luatex].values[KNOB_LUA_HEAP] = LUA_HEAP_MALLOC; // no step, as pdfTeX has no Lua
  pdftex.values[KNOB_LINKS] = LINKS_SINGLE;
  for (size_t index = 0; index + 1 < luatex; index++) {
    const Step *const step = &route->steps[index];
    Config config = plan->configs[luatex];
    config.values[step->knob] = pdftex.values[step->knob];
    plan->takes_others[index] = config_drop_idle_mechanisms(&config);
    plan->without[index] = add_run(plan, config, luatex, "without ", step->name);
  }
  plan->without[luatex - 1] = luatex - 1;
  plan_walk(plan, TO_LUA, luatex, text);
  plan_walk(plan, TO_FASTEST, luatex, text);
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

static json_t *removal_json(Effect removed, double gap_ns, bool takes_others) {
  return json_pack("{so so so so so sb}", "removed_ns", json_figure(removed.ns.value),
                   "removed_ns_low", json_figure(removed.ns.low), "removed_ns_high",
                   json_figure(removed.ns.high), "removed_share",
                   json_figure(removed.ns.value / gap_ns), "removed", ratio_json(removed.ratio),
                   "removed_with_others", takes_others);
}

static void describe_walk(const Plan *plan, size_t route_index, const json_t *result,
                          json_t *walk) {
  const json_t *const runs = json_object_get(result, "runs");
  const Route *const route = &routes[route_index];
  const size_t *const stations = plan->stations[route_index], count = step_count(route);
  Effect added[MOST_STEPS];
  double gap_ns = 0;
  for (size_t index = 0; index < count; index++) {
    added[index] = effect_between(runs, stations[index + 1], stations[index]);
    gap_ns += added[index].ns.value;
  }
  const double start_ns = route_index == TO_LUATEX ? json_figure_at(json_array_get(runs, 0), "ns")
                                                   : json_figure_at(result, "end_ns");
  json_object_update_new(walk, json_pack("{ss ss so so}", "from", route->from, "to", route->to,
                                         "start_ns", json_figure(start_ns), "end_ns",
                                         json_figure(start_ns + gap_ns)));
  for (size_t index = 0; index < count; index++) {
    const Estimate ns = added[index].ns;
    json_t *const step = json_pack(
        "{ss ss sI so so so so so}", "factor", route->steps[index].name, "knob",
        knobs[route->steps[index].knob].key, "run", (json_int_t)stations[index + 1], "ns",
        json_figure(ns.value), "ns_low", json_figure(ns.low), "ns_high", json_figure(ns.high),
        "share", json_figure(ns.value / gap_ns), "added", ratio_json(added[index].ratio));
    if (route_index == TO_LUATEX)
      json_object_update_new(
          step, removal_json(effect_between(runs, stations[count], plan->without[index]), gap_ns,
                             plan->takes_others[index]));
    json_append_at(walk, "steps", step);
  }
}

static bool explain(const Arguments *arguments, const Job *job, json_t *result, Error *error) {
  Job start = *job;
  excerpt_text(arguments, EXCERPT_CHARACTERS, &start);
  Plan plan = {0};
  plan_runs(&plan, &job->text);
  const ConfigList configs = {plan.configs, plan.count, MOST_RUNS};
  const MeasureOptions options = {.plan = round_plan(arguments, "Timing", BUDGET_SECONDS),
                                  .cache = CACHE_OFF,
                                  .labels = plan.labels,
                                  .baselines = plan.baselines};
  if (!measure_configs(&start, &configs, &options, result, error)) return false;
  for (size_t index = 0; index < WALK_COUNT; index++) {
    json_t *const walk = walk_keys[index] ? json_object() : result;
    if (walk != result && json_object_set_new(result, walk_keys[index], walk) != 0)
      return error_out_of_memory(error);
    describe_walk(&plan, index, result, walk);
  }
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

static void present_step_columns(Document *document) {
  table_column(document, COLUMN_TEXT, "factor");
  table_column(document, COLUMN_NUMBER, "µs/page");
  table_column(document, COLUMN_NUMBER, "share");
  present_ratio_columns(document, "step");
  table_column(document, COLUMN_BAR, "%s", "");
}

static void present_steps(const json_t *walk, double unit, Document *document) {
  const json_t *const steps = json_object_get(walk, "steps");
  const double start_ns = json_figure_at(walk, "start_ns");
  double level_ns = start_ns, scale_ns = start_ns;
  for (size_t index = 0; index < json_array_size(steps); index++) {
    level_ns += json_figure_at(json_array_get(steps, index), "ns");
    scale_ns = fmax(scale_ns, level_ns);
  }
  present_end(walk_start(walk), start_ns, unit, scale_ns, document);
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
  present_end(walk_end(walk), level_ns, unit, scale_ns, document);
}

static void present_waterfall(const json_t *walk, double unit, Document *document) {
  const double ratio = json_figure_at(walk, "end_ns") / json_figure_at(walk, "start_ns");
  document_table(document, FOR_READING, "From %s to %s (%.*f×), one factor at a time",
                 walk_start(walk), walk_end(walk), ratio < 1 ? 2 : 1, ratio);
  present_step_columns(document);
  present_steps(walk, unit, document);
}

static const char *interaction(const json_t *step) {
  if (json_figure_at(step, "removed_ns_low") > json_figure_at(step, "ns_high") &&
      ratio_differs(ratio_from_json(json_object_get(step, "removed"))))
    return "dearer with the others";
  return json_figure_at(step, "removed_ns_high") < json_figure_at(step, "ns_low")
             ? "cheaper with the others"
             : "";
}

static const char *removal_caveat(const json_t *step) {
  if (json_is_true(json_object_get(step, "removed_with_others")))
    return "The mechanisms that need it have left with it.";
  return json_is_true(json_object_get(step, "removed_before_lua"))
             ? "The work in Lua cannot do without it, so that work has left first."
             : NULL;
}

static void present_removals(const json_t *steps, double unit, Document *document) {
  const char *note = NULL;
  document_table(document, FOR_READING, "What each factor costs when it alone leaves LuaTeX's way");
  table_column(document, COLUMN_TEXT, "factor");
  table_column(document, COLUMN_NUMBER, "µs/page");
  table_column(document, COLUMN_NUMBER, "share");
  present_ratio_columns(document, "with it");
  table_column(document, COLUMN_TEXT, "interaction");
  for (size_t index = 0; index < json_array_size(steps); index++) {
    const json_t *const step = json_array_get(steps, index);
    const char *const caveat = removal_caveat(step);
    if (caveat) note = caveat;
    table_text(document, "%s%s", json_text_at(step, "factor"), caveat ? " *" : "");
    present_cost(json_figure_at(step, "removed_ns"), json_figure_at(step, "removed_share"), unit,
                 document);
    present_ratio(json_object_get(step, "removed"), document);
    table_text(document, "%s", interaction(step));
  }
  if (note) document_note(document, "* %s", note);
}

static void present(const json_t *result, Document *document) {
  const json_t *const text = json_array_get(json_object_get(result, "texts"), 0);
  const json_t *const steps = json_object_get(result, "steps");
  // Release 0.1.0 had one walk, which ended with the work in Lua.
  const json_t *const lua_steps = json_object_get(result_walk(result, TO_LUA), "steps");
  const json_t *const lua_step = json_array_get(lua_steps, json_array_size(lua_steps) - 1);
  const json_t *const with_lua =
      json_array_get(json_object_get(result, "runs"),
                     lua_step ? (size_t)json_integer_value(json_object_get(lua_step, "run"))
                              : json_array_size(steps));
  const json_t *const config = json_object_get(with_lua, "config");
  const double unit = 1000 * json_figure_at(with_lua, "page_count");
  present_text(text, document);
  present_waterfall(result, unit, document);
  present_removals(steps, unit, document);
  for (size_t index = TO_LUA; index < WALK_COUNT; index++)
    if (result_walk(result, index)) present_waterfall(result_walk(result, index), unit, document);
  document_table(document, FOR_CSV, "Steps");
  present_step_columns(document);
  for (size_t index = 0; index < WALK_COUNT; index++)
    if (result_walk(result, index)) present_steps(result_walk(result, index), unit, document);
  document_note(document,
                "%s --attributes %.0f --attribute-changes %.0f --callbacks %s. All set the same "
                "pages: digest %s.",
                lua_step ? "With Lua:" : "TeX's way: --layout tex --passes fused. LuaTeX's:",
                json_figure_at(config, "attributes"),
                json_figure_named(config, "attribute_changes"), json_text_at(config, "callbacks"),
                json_text_at(with_lua, "digest"));
  present_rounds(text, document);
}

const Command command_explain = {
    .name = "explain",
    .summary = "walk from pdfTeX's ways to LuaTeX's, and on to faster ones",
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
