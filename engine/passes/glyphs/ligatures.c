#include "engine/passes/glyphs/ligatures.h"

#include "engine/passes/glyphs/pairs.h"

ALWAYS_INLINE bool ligates(const Engine *engine, Node left, Node right) {
  return pair_of(engine, left, right, ASK_LIGATURE) & PAIR_LIGATES;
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

Node ligature_range(Engine *engine, Node before, Node end) {
  Pool *const pool = &engine->pool;
  PairWalk walk = start_pair_walk(engine, ASK_LIGATURE);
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
