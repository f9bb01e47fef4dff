// Joins glyphs into ligatures from left to right, through discretionaries.
#pragma once

#include "engine/workspace.h"

NEVER_INLINE Pair glyph_pair(const Engine *engine, Node left, Node right) {
  const Pool *const pool = &engine->pool;
  const GlyphCode first = glyph_code(pool, left);
  const GlyphCode second = glyph_code(pool, right);
  return code_font(first) == code_font(second)
             ? font_pair(engine_font(engine, first), code_character(first), code_character(second))
             : PAIR_KNOWN;
}

// What the font says of two nodes, either of which may be missing or no glyph.
ALWAYS_INLINE Pair pair_of(const Engine *engine, Node left, Node right) {
  const Pool *const pool = &engine->pool;
  return left && right && node_is_glyph(pool, left) && node_is_glyph(pool, right)
             ? glyph_pair(engine, left, right)
             : PAIR_KNOWN;
}

// What a walk carries from one glyph to the next, to look up each only once.
typedef struct {
  Shortcuts *shortcuts;
  Node left;     // the node before, if that is a glyph
  uint32_t slot; // of that glyph's letter, or else of a space
} PairWalk;

ALWAYS_INLINE PairWalk start_pair_walk(const Engine *engine) {
  return (PairWalk){&engine->workspace->shortcuts, NO_NODE, SPACE_SLOT};
}

ALWAYS_INLINE void walk_past_gap(PairWalk *walk) {
  walk->left = NO_NODE;
  walk->slot = SPACE_SLOT;
}

// Moves on to `glyph`, and returns its pair with the glyph before.
ALWAYS_INLINE Pair walk_to(const Engine *engine, PairWalk *walk, Node glyph) {
  const uint32_t slot = tag_facts(engine, walk->shortcuts, node_tag(&engine->pool, glyph))->slot;
  Pair *const known = &walk->shortcuts->pairs[walk->slot][slot];
  Pair pair = *known;
  if (UNLIKELY(!pair)) {
    pair = pair_of(engine, walk->left, glyph);
    if (walk->slot && slot && !(pair & PAIR_LIGATES)) *known = pair;
  }
  walk->left = glyph;
  walk->slot = slot;
  return pair;
}

ALWAYS_INLINE bool ligates(const Engine *engine, Node left, Node right) {
  return pair_of(engine, left, right) & PAIR_LIGATES;
}

static inline bool is_ligature(const Pool *pool, Node glyph) {
  return glyph_subtype(pool, glyph) & GLYPH_LIGATURE;
}

// A ligature that was typed as one character must not be taken for its letters later.
static inline bool font_can_spell(const Engine *engine, Node glyph) {
  const Pool *const pool = &engine->pool;
  const GlyphCode code = glyph_code(pool, glyph);
  uint32_t length = 0;
  if (is_ligature(pool, glyph)) return !glyph_components(pool, glyph);
  return !font_spelling(engine_font(engine, code), code_character(code), &length);
}

// Takes two glyphs that have no links.
static inline Node components_of(Engine *engine, Node left, Node right) {
  Pool *const pool = &engine->pool;
  const ComponentStyle style = pool_layout(pool)->components;
  if (style == COMPONENTS_NONE && font_can_spell(engine, left) && font_can_spell(engine, right)) {
    list_free(pool, list_join(pool, left, right));
    return NO_NODE;
  }
  if (style == COMPONENTS_FLAT && glyph_components(pool, left)) {
    const Node letters = glyph_take_components(pool, left);
    node_free(pool, left);
    left = letters;
  }
  return list_join(pool, left, right);
}

// Returns the ligature of `left` and the glyph after it, followed by what followed them. The
// caller links it in their place.
NEVER_INLINE Node ligate(Engine *engine, Node left) {
  Pool *const pool = &engine->pool;
  const Node right = node_next(pool, left);
  Font *const font = engine_font(engine, glyph_code(pool, left));
  const uint32_t character =
      font_ligature(font, glyph_character(pool, left), glyph_character(pool, right));
  // LuaTeX's ligature has no language; its components have.
  const bool is_bare =
      pool_layout(pool)->components == COMPONENTS_NESTED && glyphs_hold_detail(pool);
  const Node ligature =
      glyph_new(pool, code_of(font->id, character), GLYPH_LIGATURE,
                is_bare ? (WordRules){0} : glyph_rules(pool, left), node_attributes(pool, left));
  node_couple(pool, ligature, node_cut_after(pool, right));
  node_cut_after(pool, left);
  node_set_prev(pool, left, NO_NODE);
  glyph_make_ligature(pool, ligature, components_of(engine, left, right));
  return ligature;
}

// Makes the ligatures in one of a disc's lists, and returns its last node.
ALWAYS_INLINE Node ligature_part(Engine *engine, Node disc, DiscPart part) {
  Pool *const pool = &engine->pool;
  Node before = NO_NODE;
  for (Node node = disc_list(pool, disc, part); node;) {
    if (!ligates(engine, node, node_next(pool, node))) {
      before = node;
      node = node_next(pool, node);
      continue;
    }
    node = ligate(engine, node);
    if (before)
      node_couple(pool, before, node);
    else
      disc_set_list(pool, disc, part, node);
  }
  return before;
}

ALWAYS_INLINE void disc_prepend(Pool *pool, Node disc, DiscPart part, Node node) {
  if (node) disc_set_list(pool, disc, part, list_join(pool, node, disc_list(pool, disc, part)));
}

ALWAYS_INLINE void disc_append(Pool *pool, Node disc, DiscPart part, Node node) {
  if (node) disc_set_list(pool, disc, part, list_join(pool, disc_list(pool, disc, part), node));
}

static inline void absorb_left(Pool *pool, Node before, Node disc) {
  const Node left = node_remove_after(pool, before);
  disc_prepend(pool, disc, DISC_PRE, node_copy(pool, left));
  disc_prepend(pool, disc, DISC_REPLACE, left);
}

static inline void absorb_right(Pool *pool, Node disc) {
  const Node right = node_remove_after(pool, disc);
  disc_append(pool, disc, DISC_POST, node_copy(pool, right));
  disc_append(pool, disc, DISC_REPLACE, right);
}

ALWAYS_INLINE Node next_within(const Pool *pool, Node node, Node end) {
  const Node next = node_next(pool, node);
  return next == end ? NO_NODE : next;
}

static inline bool is_bare_disc(const Pool *pool, Node node) {
  return node && node_type(pool, node) == NODE_DISC && !disc_list(pool, node, DISC_POST) &&
         !disc_list(pool, node, DISC_REPLACE);
}

// Moves the glyph between `before` and `disc` into the disc if it ligates into or across it.
NEVER_INLINE void enter_disc(Engine *engine, Node before, Node disc, Node end) {
  Pool *const pool = &engine->pool;
  const Node left = node_next(pool, before);
  const Node replace = disc_list(pool, disc, DISC_REPLACE);
  if (ligates(engine, left, disc_list(pool, disc, DISC_PRE)) || ligates(engine, left, replace)) {
    absorb_left(pool, before, disc);
  } else if (!replace && ligates(engine, left, next_within(pool, disc, end))) {
    absorb_left(pool, before, disc);
    absorb_right(pool, disc);
  }
}

// Ligatures a disc's lists, and draws in the glyphs after it while they ligate with those.
NEVER_INLINE void finish_disc(Engine *engine, Node disc, Node end) {
  Pool *const pool = &engine->pool;
  ligature_part(engine, disc, DISC_PRE);
  for (;;) {
    const Node post = ligature_part(engine, disc, DISC_POST);
    const Node replace = ligature_part(engine, disc, DISC_REPLACE);
    if (!post && !replace) return;
    const Node next = next_within(pool, disc, end);
    // A ligature that spans two breaks keeps only the first: \discretionaryligaturemode 1.
    const Node right = is_bare_disc(pool, next) ? next_within(pool, next, end) : next;
    if (!ligates(engine, replace, right) && !ligates(engine, post, right)) return;
    if (right != next) node_free(pool, node_remove_after(pool, disc));
    absorb_right(pool, disc);
  }
}

// Works on the nodes between `before` and `end`, and returns the last of them.
NEVER_INLINE Node ligature_range(Engine *engine, Node before, Node end) {
  Pool *const pool = &engine->pool;
  PairWalk walk = start_pair_walk(engine);
  Node before_left = NO_NODE;
  uint64_t walked = 0;
  for (Node node = node_next(pool, before); node != end; node = node_next(pool, node), walked++) {
    const Node left = walk.left;
    if (!node_is_glyph(pool, node)) {
      walk_past_gap(&walk);
      if (node_type(pool, node) == NODE_DISC) {
        if (left) enter_disc(engine, before_left, node, end);
        finish_disc(engine, node, end);
      }
    } else if (UNLIKELY(walk_to(engine, &walk, node) & PAIR_LIGATES)) {
      node = ligate(engine, left);
      node_couple(pool, before_left, node);
      before = before_left;
      walk_past_gap(&walk);
      walk_to(engine, &walk, node);
    }
    before_left = before;
    before = node;
  }
  engine->counters.nodes_walked += walked;
  return before;
}
