// Tables that spare the per-node loops their look-ups in fonts. Each is filled on first use, and
// only from fonts that no plugin can change.
#pragma once

#include "engine/state.h"
#include "engine/words/pair_table.h"

// A character as it is set while the main font is current: in that font, or in a fallback.
typedef struct {
  GlyphCode code; // 0 if it is not plain, or not yet known
  scaled width, height, depth;
  uint32_t slot; // in `pairs`, or 0
} Letter;

// What a walk along a list needs to know of any node with this tag.
typedef struct {
  uint32_t tag;
  uint32_t kern_mask; // all ones for a font's kern
  scaled height, depth;
  scaled_sum width;
  uint32_t stops; // 1 unless that is all there is to know: see skim()
  uint32_t slot;  // of its letter, or 0
} TagFacts;

enum { PIECE_FACTS = 4096 };

// A cache line longer than need be, or the rows would all compete for the same few cache sets.
typedef Pair PairRow[PAIR_SLOTS + 16];

enum { SPACE_SLOT = 1, LETTER_LIMIT = 0x10000 };

typedef struct {
  Letter letters[LETTER_LIMIT + 1]; // the last stands for all above
  TagFacts facts[UINT16_MAX + 1];
  // The pairs in which only a kern is at stake; else 0. A space pairs with any letter.
  PairRow pairs[PAIR_SLOTS];
  uint32_t slots_used;
  PieceFacts piece_facts[PIECE_FACTS]; // by the low bits of the code
} Shortcuts;

// For zeroed tables.
void shortcuts_start(const Engine *engine, Shortcuts *shortcuts);

ALWAYS_INLINE const Letter *letter_of(const Shortcuts *shortcuts, uint32_t character) {
  return &shortcuts->letters[character < LETTER_LIMIT ? character : LETTER_LIMIT];
}

// Fills in the character's letter, and says whether it is plain.
bool learn_letter(const Engine *engine, Shortcuts *shortcuts, uint32_t character);
// The pair of a letter and the next character, which it learns; 0 unless a kern is all they need.
Pair learn_pair(const Engine *engine, Shortcuts *shortcuts, const Letter *left, uint32_t right);
const TagFacts *learn_tag(const Engine *engine, Shortcuts *shortcuts, uint32_t tag);

ALWAYS_INLINE Pair simple_pair(const Engine *engine, Shortcuts *shortcuts, const Letter *left,
                               uint32_t right) {
  const Pair known = shortcuts->pairs[left->slot][letter_of(shortcuts, right)->slot];
  return LIKELY(known) ? known : learn_pair(engine, shortcuts, left, right);
}

ALWAYS_INLINE const TagFacts *tag_facts(const Engine *engine, Shortcuts *shortcuts, uint32_t tag) {
  const TagFacts *const known = &shortcuts->facts[(uint16_t)tag];
  return LIKELY(known->tag == tag) ? known : learn_tag(engine, shortcuts, tag);
}
