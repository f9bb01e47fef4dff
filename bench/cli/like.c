#include "bench/cli/like.h"

_Static_assert(KNOB_COUNT <= 64, "a KnobSet has a bit for each");

static const struct {
  KnobId knob;
  uint32_t pdftex, luatex;
} engine_ways[] = {
    {KNOB_LAYOUT, LAYOUT_ID_tex, LAYOUT_ID_luatex},
    {KNOB_PASSES, PASSES_FUSED, PASSES_SEPARATE},
    {KNOB_ALLOC, ALLOC_FIRST_FIT, ALLOC_FREELIST},
    {KNOB_NODES, NODES_SINGLY, NODES_SINGLY},
    {KNOB_INPUT, INPUT_TOKENS, INPUT_TOKENS},
    {KNOB_FONT_LOOKUP, FONTS_TFM, FONTS_SPARSE},
    {KNOB_CODE_LOOKUP, CODES_FLAT, CODES_SPARSE},
    {KNOB_HYPHENATOR, HYPHENATOR_TABLE, HYPHENATOR_LISTS},
    {KNOB_WORD_BUFFER, WORD_BUFFER_REUSED, WORD_BUFFER_CLEARED},
    {KNOB_LINK_REPAIR, LINK_REPAIR_OFF, LINK_REPAIR_ON},
    {KNOB_BREAKER, BREAKER_LIST, BREAKER_LIST},
    {KNOB_DIRECTION_WALK, DIRECTION_WALK_NEEDED, DIRECTION_WALK_ALWAYS},
    {KNOB_LUA_HEAP, LUA_HEAP_POOLED, LUA_HEAP_MALLOC},
};

Config config_like(Like like) {
  Config config = config_default();
  config.values[KNOB_LIKE] = like;
  for (size_t index = 0; like != LIKE_NONE && index < COUNT_OF(engine_ways); index++)
    config.values[engine_ways[index].knob] =
        like == LIKE_PDFTEX ? engine_ways[index].pdftex : engine_ways[index].luatex;
  return config;
}

static const char *unmet_need_to_hyphenate(const EngineOptions *options) {
  const HyphenationTime time = options->mechanisms.hyphenate;
  if (engine_hyphenates_on_demand(options))
    return time == HYPHENATE_ALWAYS ? "--passes separate" : NULL;
  return time == HYPHENATE_NEEDED ? "fused passes, or a node for each glyph and --word-cache off"
                                  : NULL;
}

// What a mechanism's slow way needs and the configuration lacks; else NULL.
static const char *unmet_need(const Config *config, KnobId knob) {
  const EngineOptions options = config_engine_options(config, 0);
  if (knob == KNOB_HYPHENATE) return unmet_need_to_hyphenate(&options);
  const bool is_part_of_pass = knob == KNOB_WORD_BUFFER || knob == KNOB_LINK_REPAIR;
  if (!is_part_of_pass && knob != KNOB_INPUT && knob != KNOB_FONT_LOOKUP &&
      knob != KNOB_DIRECTION_WALK)
    return NULL;
  if (!storage_has_glyph_nodes(&options.storage)) return "a layout with a node for each glyph";
  if ((is_part_of_pass || knob == KNOB_INPUT) && engine_caches_words(&options))
    return "--word-cache off";
  if (is_part_of_pass && options.passes == PASSES_FUSED) return "--passes separate";
  return knob == KNOB_LINK_REPAIR && !storage_has_back_links(&options.storage) ? "--links double"
                                                                               : NULL;
}

static void drop_idle(Config *config, KnobSet kept) {
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++)
    if (!(kept >> knob & 1) && unmet_need(config, knob)) config->values[knob] = 0;
}

void config_apply_like(Config *config, KnobSet given) {
  const Config like = config_like(config->values[KNOB_LIKE]);
  for (size_t index = 0; index < COUNT_OF(engine_ways); index++) {
    const KnobId knob = engine_ways[index].knob;
    if (!(given >> knob & 1)) config->values[knob] = like.values[knob];
  }
  drop_idle(config, given);
}

Config config_defaults_of(const Config *config) {
  Config defaults = config_like(config->values[KNOB_LIKE]);
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++)
    if (unmet_need(config, knob)) defaults.values[knob] = 0;
  return defaults;
}

bool config_drop_idle_mechanisms(Config *config) {
  const Config before = *config;
  drop_idle(config, 0);
  return !config_equal(config, &before);
}

bool config_check_mechanisms(const Config *config, Error *error) {
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++) {
    const Option *const option = &knobs[knob].option;
    const char *const need = config->values[knob] ? unmet_need(config, knob) : NULL;
    if (need)
      return error_set(error, "--%s %s needs %s", option->name,
                       option->choices[config->values[knob]], need);
  }
  return true;
}
