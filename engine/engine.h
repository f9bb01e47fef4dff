// The paragraph builder: text in, pages out. One engine typesets one text once.
#pragma once

#include "engine/fonts/font_set.h"
#include "engine/language/patterns.h"
#include "engine/macro/options.h"
#include "engine/marks.h"
#include "engine/mechanisms/options.h"
#include "engine/output/page.h"
#include "engine/text/text.h"
#include "nodes/storage.h"

typedef enum { PASSES_SEPARATE, PASSES_FUSED } PassStyle;
typedef enum { SHAPER_AUTO, SHAPER_BUILTIN, SHAPER_HARFBUZZ } Shaper;

typedef enum { WORD_CACHE_OF_LAYOUT, WORD_CACHE_ON, WORD_CACHE_OFF } WordCache;

enum { MAX_ATTRIBUTES = 1024, MAX_THREADS = 256 };
enum { DEFAULT_HSIZE = 400 * POINT, DEFAULT_SIZE = 10 * POINT };

typedef struct {
  Storage storage;
  PassStyle passes;
  WordCache word_cache;
  Mechanisms mechanisms;
  Shaper shaper;
  bool no_shaper_cache;
  uint32_t attributes;        // set on every node
  uint32_t attribute_changes; // every Nth word sits in a group that changes one; 0 for none
  uint32_t keep_pages;        // at least 1
  uint32_t threads;           // that set paragraphs, the caller's among them; 0 for 1
  scaled hsize;
  TokenOptions tokens;
} EngineOptions;

// Whether a word is set once and then remembered. Left to the layout, only one with runs does so.
bool engine_caches_words(const EngineOptions *options);
// Whether only a paragraph that fails the first breaking pass is hyphenated.
bool engine_hyphenates_on_demand(const EngineOptions *options);

// False, with the reason, if the options ask for threads that cannot set this text.
bool engine_check_threads(const EngineOptions *options, const Text *text, Error *error);

// Where results go. Any member may be NULL; with none, pages are built and discarded.
// All are called on the thread that runs the engine.
typedef struct {
  void *context;
  // The page is valid during the call. Returning false ends the run with `error`.
  bool (*page)(void *context, Page *page, Error *error);
  bool census, outlines; // see Page
  // A line's text and natural width, once its paragraph is broken and filtered.
  void (*line)(void *context, const char *text, size_t length, scaled_sum width);
  void (*paragraph_end)(void *context);
  void (*message)(void *context, const char *text, size_t length); // \message
} Output;

typedef struct Engine Engine;

// Borrows `fonts` and `patterns` (NULL: no hyphenation). Engines may share a font set, also in
// threads, unless a plugin defines fonts in it.
Engine *engine_new(const EngineOptions *options, FontSet *fonts, const Patterns *patterns,
                   Error *error);
void engine_free(Engine *engine);

// The timed region: from text in memory to pages built and freed. `marks` and `output` may be NULL.
bool engine_run(Engine *engine, const Text *text, const Marks *marks, const Output *output,
                Error *error);

// Before a run. Without threads, none of the marks is made.
void engine_mark_threads(Engine *engine, const ThreadMarks *marks);

// The totals so far; a listener may ask during a run. Then, unless the output takes a census, they
// lack the threads' counts.
void engine_counters(const Engine *engine, Counters *counters);
// The most memory that the engine has held: nodes, caches and the line breaker's arrays. During
// a run, that of its threads is left out.
size_t engine_peak_bytes(const Engine *engine);
// Nodes that are alive but in none of the engine's lists: 0 after a run, unless a plugin holds
// some.
uint64_t engine_stray_nodes(const Engine *engine);
