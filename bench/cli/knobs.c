#include "bench/cli/knobs.h"

#include "bench/cli/like.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define AS_LAYOUT_NAME(name) #name,

// The choices of a knob stand in the order of its enum.
const Knob knobs[KNOB_COUNT] = {
    [KNOB_LIKE] = {{"like", VALUE_CHOICE, NULL,
                    "the other knobs' defaults become this engine's ways",
                    CHOICES("none", "pdftex", "luatex")},
                   "like"},
    [KNOB_LAYOUT] = {{"layout", VALUE_CHOICE, NULL, "how nodes are stored; or a layout's file",
                      (const char *const[]){LAYOUTS(AS_LAYOUT_NAME) NULL}},
                     "layout",
                     .is_named_by_value = true},
    [KNOB_LINKS] = {{"links", VALUE_CHOICE, NULL, "whether a node links back",
                     CHOICES("layout", "single", "double")},
                    "links",
                    .zero_is_inherited = true},
    [KNOB_GLYPH_BYTES] = {{"glyph-bytes", VALUE_COUNT, "N", "size of a glyph node (the layout's)",
                           .minimum = 1, .maximum = MAX_NODE_BYTES},
                          "glyph_bytes",
                          .zero_is_inherited = true},
    [KNOB_LINK_BYTES] = {{"link-bytes", VALUE_CHOICE, NULL, "a link is an index, or a pointer",
                          CHOICES("layout", "4", "8")},
                         "link_bytes",
                         .zero_is_inherited = true,
                         .has_numbers = true},
    [KNOB_FIELDS] = {{"fields", VALUE_CHOICE, NULL,
                      "together, hot apart from cold, or an array each",
                      CHOICES("layout", "rows", "split", "columns")},
                     "fields",
                     .zero_is_inherited = true},
    [KNOB_ALIGN] = {{"align", VALUE_CHOICE, NULL, "a node starts at a multiple of these bytes",
                     CHOICES("layout", "8", "16", "32", "64")},
                    "align",
                    .zero_is_inherited = true,
                    .has_numbers = true},
    [KNOB_ATTRIBUTES] = {{"attributes", VALUE_COUNT, "N", "attributes set on every node (0)",
                          .maximum = MAX_ATTRIBUTES},
                         "attributes"},
    [KNOB_ATTRIBUTE_CHANGES] = {{"attribute-changes", VALUE_COUNT, "N",
                                 "change an attribute for every Nth word (0: never)",
                                 .maximum = 1000000000},
                                "attribute_changes"},
    [KNOB_ATTRIBUTE_STORE] = {{"attribute-store", VALUE_CHOICE, NULL,
                               "counted lists, or one for each distinct set",
                               CHOICES("layout", "list", "interned")},
                              "attribute_store",
                              .zero_is_inherited = true},
    [KNOB_PASSES] = {{"passes", VALUE_CHOICE, NULL, "hyphenation, ligatures and kerns",
                      CHOICES("separate", "fused")},
                     "passes",
                     .is_named_by_value = true},
    [KNOB_HYPHENATE] = {{"hyphenate", VALUE_CHOICE, NULL, "every paragraph, or those that need it",
                         CHOICES("passes", "always", "needed")},
                        "hyphenate",
                        .zero_is_inherited = true},
    [KNOB_WORD_CACHE] = {{"word-cache", VALUE_CHOICE, NULL, "set each distinct word only once",
                          CHOICES("layout", "on", "off")},
                         "word_cache",
                         .zero_is_inherited = true},
    [KNOB_ALLOC] = {{"alloc", VALUE_CHOICE, NULL, "where nodes come from",
                     CHOICES("freelist", "arena", "malloc", "scattered", "sorted", "firstfit")},
                    "alloc"},
    [KNOB_NODES] = {{"nodes", VALUE_CHOICE, NULL, "how glyphs are made, and all nodes freed",
                     CHOICES("batched", "singly")},
                    "nodes"},
    [KNOB_INPUT] = {{"input", VALUE_CHOICE, NULL, "how characters are read",
                     CHOICES("batches", "tokens")},
                    "input"},
    [KNOB_FONT_LOOKUP] = {{"font-lookup", VALUE_CHOICE, NULL,
                           "how sizes, kerns and ligatures are found",
                           CHOICES("flat", "tfm", "sparse")},
                          "font_lookup"},
    [KNOB_CODE_LOOKUP] = {{"code-lookup", VALUE_CHOICE, NULL,
                           "how category and letter codes are found", CHOICES("flat", "sparse")},
                          "code_lookup"},
    [KNOB_HYPHENATOR] = {{"hyphenator", VALUE_CHOICE, NULL, "how patterns and exceptions are kept",
                          CHOICES("table", "lists")},
                         "hyphenator"},
    [KNOB_WORD_BUFFER] = {{"word-buffer", VALUE_CHOICE, NULL,
                           "the hyphenator's 256 KB, for each list", CHOICES("reused", "cleared")},
                          "word_buffer"},
    [KNOB_LINK_REPAIR] = {{"link-repair", VALUE_CHOICE, NULL, "walks that set all back links again",
                           CHOICES("off", "on")},
                          "link_repair"},
    [KNOB_BREAKER] = {{"breaker", VALUE_CHOICE, NULL, "how active breaks are kept and tried",
                       CHOICES("array", "list")},
                      "breaker"},
    [KNOB_DIRECTION_WALK] = {{"direction-walk", VALUE_CHOICE, NULL,
                              "when lines are searched for changes of direction",
                              CHOICES("needed", "always")},
                             "direction_walk"},
    [KNOB_KEEP_PAGES] = {{"keep-pages", VALUE_COUNT, "N", "pages that stay alive (1)", .minimum = 1,
                          .maximum = 1000000, .preset = 1},
                         "keep_pages"},
    [KNOB_THREADS] = {{"threads", VALUE_COUNT, "N", "paragraphs that are set side by side (1)",
                       .minimum = 1, .maximum = MAX_THREADS, .preset = 1},
                      "threads"},
    [KNOB_CALLBACKS] = {{"callbacks", VALUE_CHOICE, NULL, "the bundled Lua callbacks",
                         CHOICES("none", "empty", "spacing", "all")},
                        "callbacks"},
    [KNOB_LUA_API] = {{"lua-api", VALUE_CHOICE, NULL, "how those reach nodes",
                       CHOICES("direct", "userdata", "bulk")},
                      "lua_api"},
    [KNOB_GC] = {{"gc", VALUE_CHOICE, NULL, "Lua's collector",
                  CHOICES("incremental", "generational", "off")},
                 "gc"},
    [KNOB_LUA_HEAP] = {{"lua-heap", VALUE_CHOICE, NULL, "where Lua's small blocks come from",
                        CHOICES("pooled", "malloc")},
                       "lua_heap"},
    [KNOB_SHAPER] = {{"shaper", VALUE_CHOICE, NULL, "auto: HarfBuzz where pair tables fall short",
                      CHOICES("auto", "builtin", "harfbuzz", "plugin")},
                     "shaper",
                     .last_is_apart = true},
    [KNOB_SHAPER_CACHE] = {{"shaper-cache", VALUE_CHOICE, NULL, "remember what HarfBuzz has shaped",
                            CHOICES("on", "off")},
                           "shaper_cache"},
    [KNOB_TOKENS] = {{"tokens", VALUE_CHOICE, NULL, "how token lists are stored, for TeX input",
                      CHOICES("linked", "scattered", "array")},
                     "tokens"},
    [KNOB_TOKEN_BYTES] = {{"token-bytes", VALUE_COUNT, "N", "size of a token (the storage's)",
                           .minimum = 1, .maximum = 256},
                          "token_bytes",
                          .zero_is_inherited = true},
    [KNOB_BACKEND] = {{"backend", VALUE_CHOICE, NULL, "discard pages, or write them as PDF",
                       CHOICES("none", "pdf")},
                      "backend"},
};

static bool names_file(const char *text) {
  return strpbrk(text, "./") || (!option_spells(text, "all") && access(text, F_OK) == 0);
}

bool knob_parse(const Knob *knob, const char *text, uint32_t *value, Error *error) {
  OptionValue parsed;
  const bool is_known = option_parse(&knob->option, text, &parsed, error);
  *value = parsed.number;
  if (is_known || knob != &knobs[KNOB_LAYOUT]) return is_known;
  text += strspn(text, " ");
  if (!names_file(text)) {
    const Error unknown = *error;
    return error_set(error, "%s, or the path of a description", unknown.message);
  }
  LayoutId layout = 0;
  if (!storage_load_layout(text, &layout, error)) return false;
  *value = layout;
  return true;
}

Config config_default(void) {
  Config config = {0};
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++) config.values[knob] = knobs[knob].option.preset;
  return config;
}

bool config_equal(const Config *left, const Config *right) {
  return left->plugins == right->plugins &&
         memcmp(left->values, right->values, sizeof left->values) == 0;
}

bool config_has_lua(const Config *config) {
  return config->plugins || config->values[KNOB_CALLBACKS] != CALLBACKS_NONE;
}

bool config_has_threads(const Config *config) {
  return config->values[KNOB_THREADS] > 1;
}

// Each has caches of its own to fill, so those without a core would only slow the others.
uint32_t threads_that_run(uint32_t asked) {
  enum { FEWEST = 2 };
  if (asked <= FEWEST) return asked;
  const size_t cores = usable_cores();
  return cores < FEWEST ? FEWEST : cores < asked ? (uint32_t)cores : asked;
}

static Storage config_storage(const Config *config) {
  const uint32_t *const values = config->values;
  return (Storage){
      .layout = values[KNOB_LAYOUT],
      .links = values[KNOB_LINKS],
      .glyph_bytes = values[KNOB_GLYPH_BYTES],
      .allocator = values[KNOB_ALLOC],
      .link_width = values[KNOB_LINK_BYTES],
      .fields = values[KNOB_FIELDS],
      .alignment = values[KNOB_ALIGN],
      .attribute_store = values[KNOB_ATTRIBUTE_STORE],
      .attributes = values[KNOB_ATTRIBUTES] || values[KNOB_ATTRIBUTE_CHANGES] || config->plugins,
      .guarded = config_has_lua(config),
  };
}

EngineOptions config_engine_options(const Config *config, scaled hsize) {
  const uint32_t *const values = config->values;
  return (EngineOptions){
      .storage = config_storage(config),
      .passes = values[KNOB_PASSES],
      .word_cache = values[KNOB_WORD_CACHE],
      .mechanisms = {.input = values[KNOB_INPUT],
                     .nodes = values[KNOB_NODES],
                     .font_lookup = values[KNOB_FONT_LOOKUP],
                     .code_lookup = values[KNOB_CODE_LOOKUP],
                     .hyphenate = values[KNOB_HYPHENATE],
                     .hyphenator = values[KNOB_HYPHENATOR],
                     .word_buffer = values[KNOB_WORD_BUFFER],
                     .link_repair = values[KNOB_LINK_REPAIR],
                     .breaker = values[KNOB_BREAKER],
                     .direction_walk = values[KNOB_DIRECTION_WALK]},
      .shaper = values[KNOB_SHAPER] == SHAPER_PLUGIN ? SHAPER_BUILTIN : values[KNOB_SHAPER],
      .no_shaper_cache = values[KNOB_SHAPER_CACHE] == SHAPER_CACHE_OFF,
      .attributes = values[KNOB_ATTRIBUTES],
      .attribute_changes = values[KNOB_ATTRIBUTE_CHANGES],
      .keep_pages = values[KNOB_KEEP_PAGES],
      .threads = threads_that_run(values[KNOB_THREADS]),
      .hsize = hsize,
      .tokens = {values[KNOB_TOKENS], values[KNOB_TOKEN_BYTES]},
  };
}

bool config_must_agree(const Config *left, const Config *right) {
  return !left->plugins && !right->plugins &&
         left->values[KNOB_SHAPER] == right->values[KNOB_SHAPER];
}

// NULL for a knob that takes any number.
static const char *value_name(const Config *config, KnobId knob) {
  const uint32_t value = config->values[knob];
  if (knob == KNOB_LAYOUT) return storage_layout_name(value);
  return knobs[knob].option.choices ? knobs[knob].option.choices[value] : NULL;
}

static json_t *value_json(const Config *config, KnobId knob) {
  const char *const name = value_name(config, knob);
  if (name)
    return knobs[knob].has_numbers ? json_integer(strtol(name, NULL, 10)) : json_string(name);
  return !config->values[knob] && knobs[knob].zero_is_inherited
             ? json_null()
             : json_integer(config->values[knob]);
}

json_t *config_json(const Config *config) {
  const EngineOptions options = config_engine_options(config, 0);
  const Storage storage = storage_in_effect(&options.storage);
  Config effective = *config;
  effective.values[KNOB_LINKS] = storage.links;
  effective.values[KNOB_GLYPH_BYTES] = storage.glyph_bytes;
  effective.values[KNOB_LINK_BYTES] = storage.link_width;
  effective.values[KNOB_FIELDS] = storage.fields;
  effective.values[KNOB_ALIGN] = storage.alignment;
  effective.values[KNOB_ATTRIBUTE_STORE] = storage.attribute_store;
  effective.values[KNOB_WORD_CACHE] =
      engine_caches_words(&options) ? WORD_CACHE_ON : WORD_CACHE_OFF;
  effective.values[KNOB_HYPHENATE] =
      engine_hyphenates_on_demand(&options) ? HYPHENATE_NEEDED : HYPHENATE_ALWAYS;
  json_t *const object = json_object();
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++)
    json_object_set_new(object, knobs[knob].key, value_json(&effective, knob));
  json_object_set_new(object, "plugins", json_boolean(config->plugins));
  return object;
}

static void append_value(const Config *config, KnobId knob, Buffer *text) {
  const char *const name = value_name(config, knob);
  if (name)
    buffer_append_text(text, name);
  else
    buffer_format(text, "%u", config->values[knob]);
}

bool configs_vary(const ConfigList *configs, KnobId knob) {
  for (size_t index = 1; index < configs->count; index++)
    if (configs->items[index].values[knob] != configs->items[0].values[knob]) return true;
  return false;
}

// A label always has the layout and the passes, and any other knob that is off its default. A
// default is spelt out only in a sweep of that one knob. Under --like, that engine's ways are the
// defaults, and its name stands for them all.
void config_label(const Config *config, const ConfigList *among, Buffer *label) {
  size_t varying = 0;
  for (KnobId knob = 0; among && knob < KNOB_COUNT; knob++) varying += configs_vary(among, knob);
  const size_t start = label->length;
  const Config usual = config_defaults_of(config);
  const bool has_like = config->values[KNOB_LIKE] != LIKE_NONE;
  if (has_like) buffer_format(label, "like %s", value_name(config, KNOB_LIKE));
  for (int by_value = 1; by_value >= 0; by_value--)
    for (KnobId id = 0; id < KNOB_COUNT; id++) {
      const Knob *const knob = &knobs[id];
      const bool is_swept = varying == 1 && configs_vary(among, id);
      if (id == KNOB_LIKE || knob->is_named_by_value != by_value ||
          !((by_value && !has_like) || is_swept || config->values[id] != usual.values[id]))
        continue;
      if (label->length > start) buffer_append_text(label, " ");
      if (!by_value) buffer_format(label, "%s=", knob->option.name);
      append_value(config, id, label);
      if (id == KNOB_THREADS && threads_that_run(config->values[id]) != config->values[id])
        buffer_format(label, " (%u run)", threads_that_run(config->values[id]));
    }
  if (config->plugins && config->values[KNOB_SHAPER] != SHAPER_PLUGIN)
    buffer_append_text(label, " +plugin");
}

bool label_departs_from_default(const char *label, KnobId knob) {
  Buffer word = {0};
  buffer_format(&word, " %s=", knobs[knob].option.name);
  const char *const named = word.failed ? NULL : strstr(label, word.bytes);
  const Config usual = config_default();
  append_value(&usual, knob, &word);
  const bool departs = named && (word.failed || strncmp(named, word.bytes, word.length) != 0 ||
                                 (named[word.length] && named[word.length] != ' '));
  buffer_free(&word);
  return departs;
}

void config_add_words(const Config *config, WordList *words) {
  Buffer value = {0};
  Config usual = config_defaults_of(config);
  usual.values[KNOB_LIKE] = LIKE_NONE;
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++) {
    if (config->values[knob] == usual.values[knob]) continue;
    buffer_clear(&value);
    if (knob == KNOB_LAYOUT)
      buffer_append_text(&value, storage_layout_source(config->values[knob]));
    else
      append_value(config, knob, &value);
    word_list_add(words, "--%s=%s", knobs[knob].option.name, buffer_text(&value));
  }
  words->failed |= value.failed;
  buffer_free(&value);
}
