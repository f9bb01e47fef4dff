// Japanese spacing: the penalty and glue between two characters.
#pragma once

#include "engine/passes/stage.h"

typedef enum { SIDE_NONE, SIDE_START, SIDE_WESTERN, SIDE_JAPANESE } SideKind;

// What stands on one side of a joint.
typedef struct {
  SideKind kind;
  const JapaneseRule *rule;
} Side;

// A joint is what parts two words or ideographs: a penalty, then glue. Either may be missing.
typedef struct {
  int32_t penalty;
  uint8_t glue; // one of Workspace.joints
} Joint;

// Finds the place for the penalty that keeps a last line from holding one character.
typedef struct {
  uint32_t characters;
  uint32_t place; // the caller's, of the joint before the last that is no punctuation; or 0
} Widow;

STAGE_INLINE bool sides_join(Side left, Side right);

// For sides that join.
STAGE_INLINE Joint joint_between(Side left, Side right);

STAGE_INLINE Side side_of_node(const Engine *engine, Node node);
STAGE_INLINE void widow_note(Widow *widow, Side left, Side right, uint32_t place);

// Once all characters are noted: where the penalty goes, or 0.
STAGE_INLINE uint32_t widow_place(const Widow *widow);

// To the joint after `before`, which may be none.
STAGE_INLINE void add_widow_penalty(Pool *pool, Node before);

STAGE_INLINE bool needs_japanese_spacing(const Engine *engine, const Source *source);

// Puts the joint's nodes after `before`, and returns the last node.
STAGE_INLINE Node insert_joint(Engine *engine, Node before, Joint joint, Node attributes);

// Spaces `left` from the node after it.
STAGE_INLINE void join_nodes(Engine *engine, Widow *widow, Node left, Side left_side,
                             Side right_side);

// The separate pass, over all that follows `head`.
STAGE void space_list(Engine *engine, Node head);
