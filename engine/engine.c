#include "engine/macro/macro.h"
#include "engine/mechanisms/font_tables.h"
#include "engine/mechanisms/scanner.h"
#include "engine/threads/crew.h"
#include "engine/variants.h"
#include "engine/workspace.h"

#include <setjmp.h>
#include <stdlib.h>

typedef struct {
  jmp_buf target;
  Error *error;
} Protection;

static noreturn void escape_to(void *context, const char *message) {
  Protection *const protection = context;
  error_set(protection->error, "%s", message);
  longjmp(protection->target, 1);
}

bool engine_protect(Engine *engine, void (*work)(Engine *engine, void *argument), void *argument,
                    Error *error) {
  Protection protection = {.error = error};
  const Escape outer = engine->pool.escape;
  engine->pool.escape = (Escape){escape_to, &protection};
  if (setjmp(protection.target)) {
    engine->pool.escape = outer;
    return false;
  }
  work(engine, argument);
  engine->pool.escape = outer;
  return true;
}

static uint8_t clamp_minimum(int32_t letters) {
  enum { LARGEST_MINIMUM = 127 };
  if (letters < 1) return 1;
  return (uint8_t)(letters < LARGEST_MINIMUM ? letters : LARGEST_MINIMUM);
}

WordRules engine_word_rules(const Engine *engine) {
  const Parameters *const parameters = &engine->parameters;
  const int32_t language = parameters->language;
  return (WordRules){.language = language > 0 && language < LANGUAGE_LIMIT ? (uint16_t)language : 0,
                     .left_minimum = clamp_minimum(parameters->lefthyphenmin),
                     .right_minimum = clamp_minimum(parameters->righthyphenmin) & 0x7FU,
                     .hyphenates_capitals = parameters->uchyph > 0};
}

#define AS_INTEGER_DEFAULT(name, value) .name = (value),
#define AS_GLUE_DEFAULT(name, ...) .name = {.spec = {__VA_ARGS__}},
static const Parameters default_parameters = {INTEGER_PARAMETERS(
    AS_INTEGER_DEFAULT) DIMENSION_PARAMETERS(AS_INTEGER_DEFAULT) GLUE_PARAMETERS(AS_GLUE_DEFAULT)};

enum { LIST_HEADS = 3 };

static void make_first_nodes(Engine *engine, void *unused) {
  (void)unused;
  Pool *const pool = &engine->pool;
  const Node contributions = node_new(pool, NODE_TEMP, 0, NO_NODE);
  engine->contributions = (VerticalList){contributions, contributions, IGNORE_DEPTH, 0};
  engine->page_builder = page_builder_new(pool);
  engine->workspace->scratch = node_new(pool, NODE_TEMP, 0, NO_NODE);
  shortcuts_start(engine, &engine->workspace->shortcuts);
  workspace_size_joints(engine, engine->fonts->fonts[MAIN_FONT]->size);
  for (uint32_t index = 0; index < engine->options.attributes; index++)
    attributes_assign(pool, index, (int32_t)index, true);
}

bool engine_caches_words(const EngineOptions *options) {
  return options->word_cache == WORD_CACHE_OF_LAYOUT ? !storage_has_glyph_nodes(&options->storage)
                                                     : options->word_cache == WORD_CACHE_ON;
}

bool engine_hyphenates_on_demand(const EngineOptions *options) {
  return options->passes == PASSES_FUSED ||
         (options->mechanisms.hyphenate == HYPHENATE_NEEDED &&
          storage_has_glyph_nodes(&options->storage) && !engine_caches_words(options));
}

static bool open_mechanisms(Engine *engine) {
  const Mechanisms *const mechanisms = &engine->options.mechanisms;
  Workspace *const workspace = engine->workspace;
  engine->pool.works_singly = mechanisms->nodes == NODES_SINGLY;
  return languages_use(engine->languages, mechanisms) &&
         (mechanisms->font_lookup == FONTS_FLAT ||
          (engine->font_tables = font_tables_new(engine))) &&
         (mechanisms->input == INPUT_BATCHES ||
          (workspace->scanner = scanner_new(&engine->pool, mechanisms->code_lookup)));
}

static bool open_engine(Engine *engine, const Patterns *patterns, Error *error) {
  const Storage *const storage = &engine->options.storage;
  engine->workspace = workspace_new(storage->pools > 1);
  engine->counts = calloc(COUNT_REGISTERS, sizeof *engine->counts);
  engine->languages = languages_new(patterns);
  if (!engine->workspace || !engine->counts || !engine->languages)
    return error_out_of_memory(error);
  if (!pool_open(&engine->pool, storage, error)) return false;
  engine->passes =
      storage->tally ? generic_passes() : variant_passes(&engine->pool.layout, NULL, error);
  if (!engine->passes) return false;
  if (!open_mechanisms(engine)) return error_out_of_memory(error);
  engine->workspace->caches_words = engine_caches_words(&engine->options);
  engine->workspace->hyphenates_on_demand = engine_hyphenates_on_demand(&engine->options);
  engine->counts[0] = 1; // plain TeX's first page
  engine->parameters = default_parameters;
  engine->parameters.hsize = engine->options.hsize;
  if (patterns) {
    engine->parameters.lefthyphenmin = patterns_left_minimum(patterns);
    engine->parameters.righthyphenmin = patterns_right_minimum(patterns);
  }
  engine->pool.default_rules = engine_word_rules(engine);
  return engine_protect(engine, make_first_nodes, NULL, error);
}

Engine *engine_new(const EngineOptions *options, FontSet *fonts, const Patterns *patterns,
                   Error *error) {
  Engine *const engine = calloc(1, sizeof *engine);
  if (!engine) {
    error_out_of_memory(error);
    return NULL;
  }
  engine->options = *options;
  engine->options.storage.attributes |= options->attributes || options->attribute_changes;
  if (!options->keep_pages) engine->options.keep_pages = 1;
  engine->fonts = fonts;
  engine->font = MAIN_FONT;
  engine->phase = PHASE_IDLE;
  const bool has_crew = options->threads > 1;
  if (has_crew) engine->options.storage.pools = options->threads + 1;
  if (open_engine(engine, patterns, error) &&
      (!has_crew || (engine->crew = crew_new(&engine->options, fonts, patterns, error))))
    return engine;
  engine_free(engine);
  return NULL;
}

void engine_free(Engine *engine) {
  if (!engine) return;
  crew_free(engine->crew);
  font_set_forget_defined(engine->fonts);
  pool_close(&engine->pool);
  workspace_free(engine->workspace);
  languages_free(engine->languages);
  font_tables_free(engine->font_tables);
  page_builder_free(engine->page_builder);
  free(engine->counts);
  free(engine->held.items);
  free(engine);
}

bool engine_check_threads(const EngineOptions *options, const Text *text, Error *error) {
  if (options->threads <= 1) return true;
  if (text->format == FORMAT_TEX)
    return error_set(error, "macros are expanded in order, so TeX input needs --threads 1");
  if (options->storage.guarded)
    return error_set(error,
                     "Lua callbacks and plugins see paragraphs in order, so they need --threads 1");
  return !options->storage.tally ||
         error_set(error, "fields are counted in one table, which needs --threads 1");
}

void engine_mark_threads(Engine *engine, const ThreadMarks *marks) {
  if (engine->crew) crew_mark(engine->crew, marks);
}

void engine_end_run(Engine *engine) {
  attributes_drop_cache(&engine->pool);
  if (engine->languages->out_of_memory) pool_out_of_memory(&engine->pool);
}

static void typeset(Engine *engine, void *argument) {
  const Text *const text = *(const Text **)argument;
  engine_phase(engine, PHASE_BUILD);
  if (text->format == FORMAT_TEX) macro_run(engine, text);
  if (engine->crew)
    crew_run(engine->crew, engine, text);
  else
    for (size_t index = 0; index < text->paragraph_count; index++)
      engine->passes->paragraph(engine, &(Source){.text = text->paragraphs[index], .lasts = true});
  engine->passes->finish(engine);
  engine_end_run(engine);
}

bool engine_run(Engine *engine, const Text *text, const Marks *marks, const Output *output,
                Error *error) {
  engine->marks = marks ? *marks : (Marks){0};
  engine->output = output ? *output : (Output){0};
  engine->phase = PHASE_IDLE;
  const bool done = engine_check_threads(&engine->options, text, error) &&
                    engine_protect(engine, typeset, &text, error);
  if (engine->crew) crew_stop(engine->crew);
  return done && font_set_check(engine->fonts, error);
}

void engine_counters(const Engine *engine, Counters *counters) {
  *counters = engine->counters;
  counters->nodes_made = engine->pool.made;
  counters->nodes_copied = engine->pool.copied;
  counters->attribute_lists_built = engine->pool.attributes.lists_built;
  counters->word_cache_hits = engine->workspace->word_lookups - counters->word_cache_misses;
  if (engine->crew) crew_add_counters(engine->crew, counters);
}

size_t engine_peak_bytes(const Engine *engine) {
  size_t bytes = pool_peak_bytes(&engine->pool) + workspace_peak_bytes(engine->workspace);
  const Setter *setter = NULL;
  for (uint32_t thread = 0; (setter = crew_setter(engine->crew, thread)); thread++)
    bytes += engine_peak_bytes(setter->engine) + parcels_bytes(setter->oldest) +
             parcels_bytes(setter->spare);
  return bytes;
}

uint64_t engine_stray_nodes(const Engine *engine) {
  uint64_t nodes = pool_live_nodes(&engine->pool) - LIST_HEADS;
  const Setter *setter = NULL;
  for (uint32_t thread = 0; (setter = crew_setter(engine->crew, thread)); thread++)
    nodes += engine_stray_nodes(setter->engine);
  return nodes;
}
