// The passes' working memory. The engine owns it, so a pass that fails midway leaks nothing.
#pragma once

#include "engine/breaking/search.h"
#include "engine/japanese/rules.h"
#include "engine/state.h"
#include "engine/words/word_store.h"

// A line that is cut out of its paragraph but not yet packed.
typedef struct {
  Node list;
  bool hyphenated;
} CutLine;

// What a walk along a list needs to know of any node with this tag.
typedef struct {
  uint32_t tag;
  uint32_t kern_mask; // all ones for a font's kern
  scaled height, depth;
  scaled_sum width;
  uint32_t stops; // 1 unless that is all there is to know: see skim()
  uint8_t slot;   // in the main font's pairs; 0 for all else
} TagFacts;

// A cache line longer than need be, or the rows would all compete for the same few cache sets.
typedef Pair PairRow[PAIR_SLOTS + 16];

typedef struct Workspace {
  Search search;
  ARRAY(CutLine) lines; // a stack, as a hook may break a paragraph of its own

  // The word being hyphenated.
  ARRAY(uint32_t) letters;
  ARRAY(Node) letter_nodes;
  ARRAY(bool) letter_breaks;

  bool has_complex_text; // the current paragraph, under --shaper auto

  GlueSource joints[JOINT_LIMIT];
  scaled joint_em; // that the Japanese ones were made for

  WordStore *words;
  size_t words_peak_bytes;
  uint64_t word_lookups;
  uint32_t words_since_group; // for --attribute-changes
  Node scratch;               // a temp node, under which a word is set before it enters the store

  ARRAY(Node) kept_pages; // a ring
  size_t oldest_page;
  Page page;
  Buffer line_text;

  // Caches for the per-node loops, filled on first use.
  TagFacts facts[UINT16_MAX + 1];
  // The main font's pairs in which only a kern is at stake, with U+0020 as a word's edge; else 0.
  PairRow simple_pairs[PAIR_SLOTS];
} Workspace;

const TagFacts *workspace_learn_tag(const Engine *engine, uint32_t tag);

ALWAYS_INLINE const TagFacts *tag_facts(const Engine *engine, const TagFacts *facts, uint32_t tag) {
  const TagFacts *const known = &facts[(uint16_t)tag];
  return LIKELY(known->tag == tag) ? known : workspace_learn_tag(engine, tag);
}

// What `simple_pairs` holds, or would if the two had slots.
Pair workspace_learn_pair(const Engine *engine, uint32_t left, uint32_t right);

#define RESERVE_OR_FAIL(engine, array, needed)                                                     \
  (LIKELY(ARRAY_RESERVE(array, needed)) ? (void)0 : pool_out_of_memory(&(engine)->pool))
#define PUSH_OR_FAIL(engine, array, ...)                                                           \
  (LIKELY(ARRAY_PUSH(array, __VA_ARGS__)) ? (void)0 : pool_out_of_memory(&(engine)->pool))

// Makes the Japanese joints fit a font of size `em`.
void workspace_size_joints(Engine *engine, scaled em);
// Makes the space fit `font`.
void workspace_size_space(Engine *engine, const Font *font);
// Starts an empty word store.
void workspace_renew_words(Engine *engine);
size_t workspace_peak_bytes(const Workspace *workspace);
void workspace_free(Workspace *workspace);
