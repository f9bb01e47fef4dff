#include "engine/passes/glyphs/spacing.h"

#include "engine/passes/callbacks.h"

bool sides_join(Side left, Side right) {
  return (left.kind == SIDE_JAPANESE && right.kind >= SIDE_WESTERN) ||
         (right.kind == SIDE_JAPANESE && left.kind != SIDE_NONE);
}

Joint joint_between(Side left, Side right) {
  Joint joint = {left.rule->penalty_after + right.rule->penalty_before, JOINT_NONE};
  if (LIKELY(left.kind == right.kind)) {
    joint.glue = japanese_joints[left.rule->class][right.rule->class];
    return joint;
  }
  const uint8_t left_class = left.kind == SIDE_JAPANESE ? left.rule->class : CLASS_OTHER;
  const uint8_t right_class = right.kind == SIDE_JAPANESE ? right.rule->class : CLASS_OTHER;
  joint.glue = japanese_joints[left_class][right_class];
  if (joint.glue != JOINT_KANJI_SKIP) return joint;
  const bool western_clings =
      left.kind == SIDE_WESTERN ? left.rule->penalty_after : right.rule->penalty_before;
  const bool spaced = left.kind != SIDE_START && left_class == right_class && !western_clings;
  joint.glue = spaced ? JOINT_X_KANJI_SKIP : JOINT_NONE;
  return joint;
}

ALWAYS_INLINE Side side_of_code(const Engine *engine, GlyphCode code) {
  if (engine_font(engine, code)->is_japanese)
    return (Side){SIDE_JAPANESE, &japanese_rules[engine_character(engine, code)->slot]};
  return (Side){SIDE_WESTERN, &japanese_rules[japanese_rule(code_character(code))]};
}

Side side_of_node(const Engine *engine, Node node) {
  const Pool *const pool = &engine->pool;
  if (node_is_glyph(pool, node)) return side_of_code(engine, glyph_code(pool, node));
  if (node_type(pool, node) == NODE_DISC) return (Side){SIDE_WESTERN, japanese_rules};
  return (Side){node_is(pool, node, NODE_HLIST, BOX_INDENT) ? SIDE_START : SIDE_NONE,
                japanese_rules};
}

void widow_note(Widow *widow, Side left, Side right, uint32_t place) {
  if (right.kind != SIDE_JAPANESE) return;
  widow->characters++;
  const uint32_t kept = 0U - right.rule->is_punctuation; // no branch could predict it
  widow->place = (widow->place & kept) | ((left.kind == SIDE_NONE ? 0 : place) & ~kept);
}

uint32_t widow_place(const Widow *widow) {
  return widow->characters > japanese_widow_length ? widow->place : 0;
}

void add_widow_penalty(Pool *pool, Node before) {
  if (!before) return;
  const Node next = node_next(pool, before);
  if (next && node_type(pool, next) == NODE_PENALTY)
    penalty_set_value(pool, next, penalty_value(pool, next) + japanese_widow_penalty);
  else
    node_insert_after(pool, before,
                      penalty_new(pool, PENALTY_USER, japanese_widow_penalty,
                                  node_attributes(pool, next ? next : before)));
}

bool needs_japanese_spacing(const Engine *engine, const Source *source) {
  return source->text.flags & (PARAGRAPH_HAS_CJK | PARAGRAPH_IS_JAPANESE) &&
         !plugin_spaces_japanese(engine);
}

Node insert_joint(Engine *engine, Node before, Joint joint, Node attributes) {
  Pool *const pool = &engine->pool;
  if (joint.penalty) {
    node_insert_after(pool, before, penalty_new(pool, PENALTY_USER, joint.penalty, attributes));
    before = node_next(pool, before);
  }
  if (joint.glue == JOINT_NONE) return before;
  const uint32_t subtype = joint.glue == JOINT_SPACE ? GLUE_SPACE : GLUE_USER;
  const Node glue = glue_from(pool, subtype, &engine->workspace->joints[joint.glue], attributes);
  node_insert_after(pool, before, glue);
  return glue;
}

void join_nodes(Engine *engine, Widow *widow, Node left, Side left_side, Side right_side) {
  const Pool *const pool = &engine->pool;
  const Node right = node_next(pool, left);
  widow_note(widow, left_side, right_side, left);
  if (!sides_join(left_side, right_side)) return;
  const Node japanese = right_side.kind == SIDE_JAPANESE ? right : left;
  const scaled em = engine_font(engine, glyph_code(pool, japanese))->size;
  if (UNLIKELY(em != engine->workspace->joint_em)) workspace_size_joints(engine, em);
  insert_joint(engine, left, joint_between(left_side, right_side), node_attributes(pool, japanese));
}

void space_list(Engine *engine, Node head) {
  Pool *const pool = &engine->pool;
  engine_phase(engine, PHASE_SPACING);
  Widow widow = {0};
  Side left_side = {SIDE_NONE, japanese_rules};
  uint64_t walked = 0;
  for (Node left = head, node = node_next(pool, head); node;
       node = node_next(pool, node), walked++) {
    const Side side = side_of_node(engine, node);
    join_nodes(engine, &widow, left, left_side, side);
    left = node;
    left_side = side;
  }
  engine->counters.nodes_walked += walked;
  add_widow_penalty(pool, widow_place(&widow));
}
