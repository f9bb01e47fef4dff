#include "bench/measure/measure.h"
#include "base/interrupt.h"
#include "bench/cli/comparison.h"
#include "bench/measure/cache.h"
#include "bench/measure/excerpt.h"

#include <stdlib.h>

enum { OWN_PAGES, OWN_SIMULATE };

// The standard comparison is a first look at large differences; knobs ask a finer question.
#define STANDARD_BUDGET_SECONDS 1.2
#define BUDGET_SECONDS 8.0
enum { BOOK_CHARACTERS = 2000000 }; // more than most novels have

static void note_varied_knobs(const ConfigList *configs, json_t *result) {
  json_t *const keys = json_array();
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++)
    if (configs_vary(configs, knob)) json_array_append_new(keys, json_string(knobs[knob].key));
  json_object_set_new(result, "varied", keys);
}

// What a knob needs in order to act, if no configuration has it.
static const char *unmet_need(const Job *job, const ConfigList *configs, KnobId knob) {
  bool has_callbacks = false, has_lua = job->needs_lua, has_attributes = false;
  bool has_hyphenator = false;
  for (size_t index = 0; index < configs->count; index++) {
    has_callbacks |= configs->items[index].values[KNOB_CALLBACKS] != CALLBACKS_NONE;
    has_attributes |= job_engine_options(job, &configs->items[index]).storage.attributes;
    has_hyphenator |= configs->items[index].values[KNOB_CALLBACKS] != CALLBACKS_ALL;
    has_lua |= config_has_lua(&configs->items[index]);
  }
  switch (knob) {
  case KNOB_LUA_API: return has_callbacks ? NULL : "--callbacks";
  case KNOB_GC:
  case KNOB_LUA_HEAP: return has_lua ? NULL : "--callbacks or --plugin";
  case KNOB_HYPHENATOR:
  case KNOB_WORD_BUFFER: return has_hyphenator ? NULL : "the pass that --callbacks all replaces";
  case KNOB_ATTRIBUTE_STORE: return has_attributes ? NULL : "--attributes";
  case KNOB_TOKENS:
  case KNOB_TOKEN_BYTES: return job->text.format == FORMAT_TEX ? NULL : "TeX input";
  default: return NULL;
  }
}

// Their verdict, `same`, would pass for a finding.
static void warn_of_idle_knobs(const Job *job, const ConfigList *configs) {
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++) {
    const char *const need = configs_vary(configs, knob) ? unmet_need(job, configs, knob) : NULL;
    if (need)
      fprintf(stderr, "tsbench: warning: --%s changes nothing without %s\n",
              knobs[knob].option.name, need);
  }
}

// Keeps the possible configurations, and lists the others in the result.
static bool sift(const Job *job, const ConfigList *all, ConfigList *kept, json_t *result,
                 Error *error) {
  const size_t text = json_array_size(json_object_get(result, "texts"));
  for (const Config *config = all->items; config < all->items + all->count; config++) {
    if (job_check_config(job, config, error)) {
      if (!ARRAY_PUSH(kept, *config)) return error_out_of_memory(error);
      continue;
    }
    Buffer label = {0};
    config_label(config, all, &label);
    json_append_at(result, "skipped",
                   json_pack("{ss sI so}", "label", buffer_text(&label), "text", (json_int_t)text,
                             "reason", json_text(error->message)));
    buffer_free(&label);
  }
  warn_of_idle_knobs(job, kept);
  return kept->count > 0;
}

static bool wants_pages(const Arguments *arguments) {
  const OptionValue *const shared = arguments->shared;
  return arguments->own[OWN_PAGES].given || shared[OPTION_JSON].given ||
         shared[OPTION_CHART].given || shared[OPTION_HTML].given;
}

static bool measure_text(const Arguments *arguments, Job *job, json_t *result, Error *error) {
  const bool is_standard = !arguments_have_knobs(arguments) && !arguments->config.plugins;
  const bool is_only_read = !wants_pages(arguments) && !arguments->shared[OPTION_CSV].given;
  if (is_standard && is_only_read) excerpt_text(arguments, BOOK_CHARACTERS, job);
  const MeasureOptions options = {
      .plan =
          round_plan(arguments, "Timing", is_standard ? STANDARD_BUDGET_SECONDS : BUDGET_SECONDS),
      .cache = arguments->shared[OPTION_CACHE].number,
      .keeps_pages = wants_pages(arguments)};
  ConfigList all = {0}, kept = {0};
  const bool done = comparison_list(arguments, job, &all, error) &&
                    sift(job, &all, &kept, result, error) &&
                    measure_configs(job, &kept, &options, result, error);
  note_varied_knobs(&kept, result);
  free(all.items);
  free(kept.items);
  return done;
}

static bool measure_texts(const Arguments *arguments, json_t *result, Error *error) {
  const OptionValue *const simulate = &arguments->own[OWN_SIMULATE];
  bool done = true;
  // A misspelt last text should not cost the measurement of the others.
  for (size_t index = 1; index < arguments->operands.count && done; index++)
    done = job_text_exists(arguments->operands.items[index], error);
  for (size_t index = 0; index < arguments->operands.count && done && !interrupt_is_pending();
       index++) {
    Job job;
    done = job_open(&job, job_settings(arguments), arguments->operands.items[index], error) &&
           (simulate->given ? cache_run_child(&job, &arguments->config, simulate->number, error)
                            : measure_text(arguments, &job, result, error));
    job_close(&job);
  }
  return done;
}

static Status run(const Arguments *arguments, Error *error) {
  json_t *const result = result_new(arguments);
  json_object_set_new(result, "page_rows", json_boolean(arguments->own[OWN_PAGES].given));
  json_object_set_new(result, "skipped", json_array());
  const bool done =
      result_check_outputs(arguments, error) && measure_texts(arguments, result, error) &&
      (arguments->own[OWN_SIMULATE].given || result_publish(arguments, result, error));
  json_decref(result);
  return status_of(done);
}

const Command command_measure = {
    .name = "measure",
    .summary = "compare configurations: pages/s, time by phase, cache misses",
    .usage = "[--pages] [KNOBS] TEXT...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .takes = TAKES_KNOB_LISTS | TAKES_TEXT | TAKES_PLUGINS | TAKES_ROUNDS | TAKES_CACHE |
             TAKES_JSON | TAKES_EXPORTS,
    .options = {[OWN_PAGES] = {"pages", VALUE_NONE, NULL, "add a row for each page"},
                [OWN_SIMULATE] = {SIMULATE_OPTION, VALUE_COUNT, "PARAGRAPHS",
                                  .maximum = UINT32_MAX}},
    .examples = {{"--pages japanese.txt", "TeX's way, LuaTeX's, and LuaTeX's with Lua, by page"},
                 {"--layout all --passes all --cache off english.txt", "eight configurations"},
                 {"--glyph-bytes 56,128,256,512 --chart size.svg book.txt",
                  "time and misses against the size of a node"},
                 {"--plugin my.lua --json new.json book.txt", "what a plugin costs"}},
    .run = run,
    .present = present_measurement,
};
