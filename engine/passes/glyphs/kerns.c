#include "engine/passes/glyphs/kerns.h"

#include "engine/passes/glyphs/pairs.h"

// The kern that belongs between two nodes, or none.
ALWAYS_INLINE Node kern_between(Engine *engine, Node left, Node right) {
  Pool *const pool = &engine->pool;
  const scaled width = pair_kern(pair_of(engine, left, right, ASK_KERN));
  return width ? kern_new(pool, KERN_FONT, width, node_attributes(pool, left)) : NO_NODE;
}

void settle_glyph(Pool *pool, Node node) {
  if (glyphs_hold_detail(pool) && node_is_glyph(pool, node))
    glyph_set_subtype(pool, node,
                      (uint16_t)(glyph_subtype(pool, node) & ~(uint32_t)GLYPH_CHARACTER));
}

// Kerns inside one of a disc's lists, and returns its last node.
ALWAYS_INLINE Node kern_part(Engine *engine, Node disc, DiscPart part) {
  Pool *const pool = &engine->pool;
  Node left = NO_NODE;
  for (Node node = disc_list(pool, disc, part); node; left = node, node = node_next(pool, node)) {
    settle_glyph(pool, node);
    const Node kern = kern_between(engine, left, node);
    if (kern) node_insert_after(pool, left, kern);
  }
  return left;
}

ALWAYS_INLINE bool starts_with_ligature(const Pool *pool, Node list) {
  return list && node_is_glyph(pool, list) && is_ligature(pool, list);
}

// LuaTeX loses the kern in front of a list that its hyphenator or Lua gave to a disc, unless
// ligaturing has since put a glyph there.
ALWAYS_INLINE bool takes_opening_kern(const Pool *pool, Node disc) {
  return node_subtype(pool, disc) == DISC_EXPLICIT ||
         starts_with_ligature(pool, disc_list(pool, disc, DISC_PRE)) ||
         starts_with_ligature(pool, disc_list(pool, disc, DISC_REPLACE));
}

// Kerns a row of adjacent discs, with the glyph `left` before it (or none), and returns the last.
//
// LuaTeX drops the kern between two adjacent discs. Here the unbroken text must be set as it is
// without them, so that kern goes into the first empty replacement text between its two glyphs,
// or else closes the one that holds the left glyph.
NEVER_INLINE Node kern_discs(Engine *engine, Node left, Node disc, Node end) {
  Pool *const pool = &engine->pool;
  Node carrier = NO_NODE;
  for (;;) {
    const Node pre = disc_list(pool, disc, DISC_PRE);
    const Node replace = disc_list(pool, disc, DISC_REPLACE);
    const Node opener = takes_opening_kern(pool, disc) ? left : NO_NODE;
    kern_part(engine, disc, DISC_PRE);
    const Node last_of_post = kern_part(engine, disc, DISC_POST);
    const Node last_of_replace = kern_part(engine, disc, DISC_REPLACE);
    if (!carrier && opener) disc_prepend(pool, disc, DISC_PRE, kern_between(engine, opener, pre));
    if (replace) {
      const Node kern = kern_between(engine, opener, replace);
      if (carrier)
        disc_append(pool, carrier, DISC_REPLACE, kern);
      else
        disc_prepend(pool, disc, DISC_REPLACE, kern);
      left = last_of_replace;
    }
    if (replace || !carrier || disc_list(pool, carrier, DISC_REPLACE)) carrier = disc;

    const Node right = next_within(pool, disc, end);
    if (!right || node_type(pool, right) != NODE_DISC) {
      disc_append(pool, disc, DISC_POST, kern_between(engine, last_of_post, right));
      disc_append(pool, carrier, DISC_REPLACE, kern_between(engine, left, right));
      return disc;
    }
    disc = right;
  }
}

Node kern_range(Engine *engine, Node before, Node end) {
  Pool *const pool = &engine->pool;
  PairWalk walk = start_pair_walk(engine, ASK_KERN);
  uint64_t walked = 0;
  for (Node node = node_next(pool, before); node != end; node = node_next(pool, node), walked++) {
    if (node_is_glyph(pool, node)) {
      settle_glyph(pool, node);
      const scaled width = pair_kern(walk_to(engine, &walk, node));
      if (width)
        node_insert_after(pool, before,
                          kern_new(pool, KERN_FONT, width, node_attributes(pool, before)));
    } else {
      if (node_type(pool, node) == NODE_DISC) node = kern_discs(engine, walk.left, node, end);
      walk_past_gap(&walk);
    }
    before = node;
  }
  engine->counters.nodes_walked += walked;
  return before;
}
