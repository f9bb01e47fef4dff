// The passes' working memory. The engine owns it, so a pass that fails midway leaks nothing.
#pragma once

#include "engine/breaking/search.h"
#include "engine/fonts/shaping/shaper.h"
#include "engine/japanese/rules.h"
#include "engine/state.h"
#include "engine/text/break_marker.h"
#include "engine/words/cells.h"
#include "engine/words/shortcuts.h"

// A line that is cut out of its paragraph but not yet packed.
typedef struct {
  Node list;
  bool hyphenated;
} CutLine;

typedef struct Workspace {
  Search search;
  ARRAY(CutLine) lines; // a stack, as a hook may break a paragraph of its own

  bool has_complex_text; // the list being built, under --shaper auto
  bool has_marks;        // the same list, under any shaper
  BreakMarker break_marker;
  RunShaper *shaper;       // NULL until it is needed
  struct Scanner *scanner; // NULL for --input batches

  GlueSource joints[JOINT_LIMIT];
  CandidateHalf joint_totals[JOINT_LIMIT]; // the same glues, for adding up cells
  scaled joint_em;                         // that the Japanese ones were made for

  CellParagraph cells;
  bool caches_words;
  bool hyphenates_on_demand;
  WordStore *words;
  size_t words_peak_bytes;
  uint64_t word_lookups;
  uint32_t words_since_group; // for --attribute-changes
  Node scratch;               // a temp node, under which a word is set before it enters the store

  Page page;
  Buffer line_text;
  bool is_mapped;

  // The word being hyphenated.
  uint32_t letters[LONGEST_WORD + 1];
  Node letter_nodes[LONGEST_WORD + 1];
  bool letter_breaks[LONGEST_WORD + 1];

  Shortcuts shortcuts;
} Workspace;

#define RESERVE_OR_FAIL(engine, array, needed)                                                     \
  (LIKELY(ARRAY_RESERVE(array, needed)) ? (void)0 : pool_out_of_memory(&(engine)->pool))
#define PUSH_OR_FAIL(engine, array, ...)                                                           \
  (LIKELY(ARRAY_PUSH(array, __VA_ARGS__)) ? (void)0 : pool_out_of_memory(&(engine)->pool))

// Zeroed; NULL when memory runs out.
Workspace *workspace_new(bool is_among_threads);
// Makes the Japanese joints fit a font of size `em`.
void workspace_size_joints(Engine *engine, scaled em);
// Makes the space fit `font`.
void workspace_size_space(Engine *engine, const Font *font);
// Before a list is built from stored words: starts an empty store if this one is full or outdated.
void workspace_prepare_words(Engine *engine);
RunShaper *workspace_shaper(Engine *engine);
size_t workspace_peak_bytes(const Workspace *workspace);
void workspace_free(Workspace *workspace);
