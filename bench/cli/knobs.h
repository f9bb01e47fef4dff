// The knobs, and a configuration: one value for each.
#pragma once

#include "base/process.h"
#include "bench/cli/options.h"
#include "lua/script.h"

#include <jansson.h>

typedef enum {
  KNOB_LIKE,
  KNOB_LAYOUT,
  KNOB_LINKS,
  KNOB_GLYPH_BYTES,
  KNOB_LINK_BYTES,
  KNOB_FIELDS,
  KNOB_ALIGN,
  KNOB_ATTRIBUTES,
  KNOB_ATTRIBUTE_CHANGES,
  KNOB_ATTRIBUTE_STORE,
  KNOB_PASSES,
  KNOB_HYPHENATE,
  KNOB_WORD_CACHE,
  KNOB_ALLOC,
  KNOB_NODES,
  KNOB_INPUT,
  KNOB_FONT_LOOKUP,
  KNOB_CODE_LOOKUP,
  KNOB_HYPHENATOR,
  KNOB_WORD_BUFFER,
  KNOB_LINK_REPAIR,
  KNOB_BREAKER,
  KNOB_DIRECTION_WALK,
  KNOB_KEEP_PAGES,
  KNOB_THREADS,
  KNOB_CALLBACKS,
  KNOB_LUA_API,
  KNOB_GC,
  KNOB_LUA_HEAP,
  KNOB_SHAPER,
  KNOB_SHAPER_CACHE,
  KNOB_TOKENS,
  KNOB_TOKEN_BYTES,
  KNOB_BACKEND,
  KNOB_COUNT
} KnobId;

enum { SHAPER_PLUGIN = SHAPER_HARFBUZZ + 1 }; // the built-in one, under a plugin that shapes
typedef enum { LIKE_NONE, LIKE_PDFTEX, LIKE_LUATEX } Like;
enum { SHAPER_CACHE_ON, SHAPER_CACHE_OFF };
enum { BACKEND_NONE, BACKEND_PDF };

typedef struct {
  Option option;
  const char *key;        // in JSON
  bool is_named_by_value; // a label says "fused", not "passes=fused"
  bool zero_is_inherited; // 0 stands for the layout's or the storage's own value
  bool last_is_apart;     // `all` leaves out the last choice
  bool has_numbers;       // its choices are numbers, in JSON too
} Knob;

extern const Knob knobs[KNOB_COUNT];

// One value as it is typed: for the layout, also the path of a description, which is then read.
bool knob_parse(const Knob *knob, const char *text, uint32_t *value, Error *error);

typedef struct {
  uint32_t values[KNOB_COUNT]; // a choice's value is that of its enum
  bool plugins;                // whether the user's plugins are loaded
} Config;

typedef ARRAY(Config) ConfigList;

Config config_default(void);
bool config_equal(const Config *left, const Config *right);
bool configs_vary(const ConfigList *configs, KnobId knob);
bool config_has_lua(const Config *config);
bool config_has_threads(const Config *config); // more than one
// How many run when so many are asked for: no more than there are cores, or else two.
uint32_t threads_that_run(uint32_t asked);
EngineOptions config_engine_options(const Config *config, scaled hsize);
// Whether the two must typeset the same pages.
bool config_must_agree(const Config *left, const Config *right);

// Every knob by its key, with the layout's own choices filled in.
json_t *config_json(const Config *config);
// Appends a short name that tells `config` from the others in `among`, which may be NULL.
void config_label(const Config *config, const ConfigList *among, Buffer *label);
// Whether such a label gives the knob another value than its default, which a sweep names too.
bool label_departs_from_default(const char *label, KnobId knob);
// Adds the options that select the configuration's knobs.
void config_add_words(const Config *config, WordList *words);
