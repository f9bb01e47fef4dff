// What the engine tells a meter: where it is, and exact counts of what it has done.
#pragma once

#include <stdint.h>

// X(enumerator, name in reports and JSON)
#define PHASES(X)                                                                                  \
  X(PHASE_EXPAND, "expand")                                                                        \
  X(PHASE_BUILD, "build")                                                                          \
  X(PHASE_HYPHENATE, "hyphenate")                                                                  \
  X(PHASE_LIGATURE, "ligature")                                                                    \
  X(PHASE_KERN, "kern")                                                                            \
  X(PHASE_SHAPE, "shape")                                                                          \
  X(PHASE_SPACING, "spacing")                                                                      \
  X(PHASE_LUA, "lua")                                                                              \
  X(PHASE_BREAK, "break")                                                                          \
  X(PHASE_PACK, "pack")                                                                            \
  X(PHASE_PAGE, "page")                                                                            \
  X(PHASE_OUTPUT, "output")                                                                        \
  X(PHASE_FREE, "free")

#define AS_ENUMERATOR(enumerator, name) enumerator,
typedef enum { PHASES(AS_ENUMERATOR) PHASE_COUNT } Phase;
#define PHASE_IDLE PHASE_COUNT // before a run; and with threads, while this engine does nothing

// X(member, which is also its name in reports and JSON)
#define COUNTERS(X)                                                                                \
  X(nodes_made)                                                                                    \
  X(nodes_copied)                                                                                  \
  X(nodes_walked)                                                                                  \
  X(attribute_lists_built)                                                                         \
  X(break_candidates)                                                                              \
  X(break_passes)                                                                                  \
  X(overfull_lines)                                                                                \
  X(words_hyphenated)                                                                              \
  X(word_cache_hits)                                                                               \
  X(word_cache_misses)                                                                             \
  X(shaper_cache_hits)                                                                             \
  X(shaper_cache_misses)                                                                           \
  X(shaper_cache_bytes)                                                                            \
  X(lua_callbacks)                                                                                 \
  X(lua_calls)                                                                                     \
  X(expansions)                                                                                    \
  X(push_backs)                                                                                    \
  X(input_levels)                                                                                  \
  X(csname_lookups)                                                                                \
  X(restores)

// Each only grows during a run.
#define AS_COUNTER(member) uint64_t member;
typedef struct {
  COUNTERS(AS_COUNTER)
} Counters;

static inline void counters_add(Counters *sum, const Counters *more) {
#define ADD_COUNTER(member) sum->member += more->member;
  COUNTERS(ADD_COUNTER)
}

// Any member may be NULL.
typedef struct {
  void *context;
  void (*phase)(void *context, Phase phase); // the work from now on belongs to `phase`
  // A paragraph's lines are packed and about to go to the page builder.
  void (*paragraph)(void *context, uint32_t lines);
  // A page is done, and the nodes that it displaced are freed. The last comes at the end of the
  // run.
  void (*page)(void *context, uint32_t lines);
} Marks;

typedef struct {
  uint64_t by_phase[PHASE_COUNT];
} PhaseCosts;

// With threads, Marks tell only of the page builder. These tell of setting paragraphs, and of
// freeing their lines. Only `take_over` is called on the thread that runs the engine.
struct Engine;
typedef struct {
  void *context;
  // Gives the thread's own context, for the next two. `engine` is the thread's own too.
  void *(*start)(void *context, uint32_t thread, const struct Engine *engine);
  void (*phase)(void *own, Phase phase);
  // What `hand_over` gives after a paragraph is set, `take_over` gets just before the paragraph's
  // mark. They may both be NULL.
  void (*hand_over)(void *own, PhaseCosts *costs);
  void (*take_over)(void *context, const PhaseCosts *costs);
} ThreadMarks;
