// The inside of an engine, for its passes, the macro processor and the Lua bindings.
#pragma once

#include "engine/engine.h"
#include "engine/hooks.h"
#include "engine/language/language.h"
#include "engine/page_builder.h"
#include "engine/parameters.h"
#include "engine/passes/passes.h"
#include "nodes/lists.h"

enum { TEMP_OF_BOX = 1 }; // the subtype of an \hbox's head, for tex.nest
enum { IGNORE_DEPTH = -1000 * POINT, COUNT_REGISTERS = 65536 };

typedef struct {
  Node head, tail; // the head is a temp node, which the list keeps for life
  scaled prev_depth;
  int32_t prev_graf;
} VerticalList;

struct Engine {
  Pool pool;
  const Passes *passes;
  EngineOptions options;
  Parameters parameters;
  FontSet *fonts;
  struct FontTables *font_tables; // NULL for --font-lookup flat
  uint32_t font;                  // the current one
  Languages *languages;
  int32_t *counts; // COUNT_REGISTERS of them

  VerticalList contributions; // the main vertical list
  PageBuilder *page_builder;
  // The temp node at the head of the paragraph or box being built or filtered; else none.
  Node horizontal;
  ARRAY(Node) held; // the temp nodes at the heads of the lines that are being packed
  uint32_t paragraphs_done;

  Hooks hooks; // filled in between engine_new and engine_run
  Marks marks;
  Phase phase;
  Output output;
  Counters counters; // but for those that the pool keeps
  struct Workspace *workspace;

  // With threads, this engine builds the pages, and each of its crew has an engine of its own.
  struct Crew *crew;
  struct Intake *intake; // from the start of the run
  struct Parcel *parcel; // in an engine of the crew: the one that it is setting
};

ALWAYS_INLINE bool engine_hooked(const Engine *engine, Hook hook) {
  return UNLIKELY(engine->hooks.active >> hook & 1);
}

// For a list, or none, that was held while a plugin ran.
ALWAYS_INLINE void engine_verify(const Engine *engine, Node list) {
  if (UNLIKELY(engine->hooks.verify)) engine->hooks.verify(engine->hooks.context, list);
}

// The glue that keeps baselines \baselineskip apart; none at the top of a list.
ALWAYS_INLINE Node interline_glue(Pool *pool, Parameters *parameters, scaled prev_depth,
                                  scaled height) {
  if (prev_depth <= IGNORE_DEPTH) return NO_NODE;
  GlueSpec skip = parameters->baselineskip.spec;
  skip.width = scaled_clamp((scaled_sum)skip.width - prev_depth - height);
  const Node attributes = attributes_current(pool);
  return skip.width < parameters->lineskiplimit
             ? glue_from(pool, GLUE_LINE_SKIP, &parameters->lineskip, attributes)
             : glue_new(pool, GLUE_BASELINE_SKIP, skip, attributes);
}

// Returns the phase that it ends, so that nested work can go back to it.
ALWAYS_INLINE Phase engine_phase(Engine *engine, Phase phase) {
  const Phase before = engine->phase;
  engine->phase = phase;
  if (UNLIKELY(engine->marks.phase) && phase != before)
    engine->marks.phase(engine->marks.context, phase);
  return before;
}

ALWAYS_INLINE Font *engine_font(const Engine *engine, GlyphCode code) {
  return engine->fonts->fonts[code_font(code)];
}

ALWAYS_INLINE const Character *engine_character(const Engine *engine, GlyphCode code) {
  return font_character(engine_font(engine, code), code_character(code));
}

// The rules that the parameters give to new letters.
WordRules engine_word_rules(const Engine *engine);

// Drops what only the run needed, and fails if memory ran out unnoticed.
void engine_end_run(Engine *engine);

// Runs `work` so that a pool_fail inside it comes back as an error. Calls may nest.
bool engine_protect(Engine *engine, void (*work)(Engine *engine, void *argument), void *argument,
                    Error *error);
