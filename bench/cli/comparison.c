#include "bench/cli/comparison.h"

bool arguments_have_knobs(const Arguments *arguments) {
  return arguments_given_knobs(arguments) != 0;
}

Config config_of_tex(void) {
  Config config = config_default();
  config.values[KNOB_LAYOUT] = LAYOUT_ID_tex;
  config.values[KNOB_PASSES] = PASSES_FUSED;
  return config;
}

Callbacks callbacks_for_text(const Text *text) {
  return text->flags & PARAGRAPH_HAS_CJK ? CALLBACKS_SPACING : CALLBACKS_ALL;
}

static bool list_standard(const Arguments *arguments, const Job *job, ConfigList *configs) {
  Config with_lua = arguments->config;
  if (!with_lua.plugins) {
    with_lua.values[KNOB_CALLBACKS] = callbacks_for_text(&job->text);
    if (!ARRAY_PUSH(configs, config_of_tex())) return false;
  }
  return ARRAY_PUSH(configs, config_default()) && ARRAY_PUSH(configs, with_lua);
}

static bool lists_plugin_as_shaper(const KnobValues *shapers) {
  for (size_t index = 0; index < shapers->count; index++)
    if (shapers->items[index] == SHAPER_PLUGIN) return true;
  return false;
}

bool comparison_list(const Arguments *arguments, const Job *job, ConfigList *configs,
                     Error *error) {
  if (!arguments_have_knobs(arguments))
    return list_standard(arguments, job, configs) || error_out_of_memory(error);
  size_t count = 1;
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++) {
    if (arguments->knob_lists[knob].count) count *= arguments->knob_lists[knob].count;
    if (count > MOST_CONFIGS)
      return error_set(error, "the lists multiply to more than %d configurations", MOST_CONFIGS);
  }
  for (size_t index = 0; index < count; index++) {
    Config config = arguments->config;
    for (size_t knob = KNOB_COUNT, rest = index; knob-- > 0;) {
      const KnobValues *const list = &arguments->knob_lists[knob];
      if (!list->count) continue;
      config.values[knob] = list->items[rest % list->count];
      rest /= list->count;
    }
    config_apply_like(&config, arguments_given_knobs(arguments));
    if (lists_plugin_as_shaper(&arguments->knob_lists[KNOB_SHAPER]))
      config.plugins &= config.values[KNOB_SHAPER] == SHAPER_PLUGIN;
    if (!ARRAY_PUSH(configs, config)) return error_out_of_memory(error);
  }
  return true;
}
