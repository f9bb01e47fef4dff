#include "engine/passes/glyphs/tokens.h"

#include "engine/passes/glyphs/clusters.h"
#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/kerns.h"
#include "engine/passes/glyphs/ligatures.h"
#include "engine/passes/glyphs/shaping.h"

const uint32_t *glyph_spelling(const Engine *engine, GlyphCode code, bool ligature,
                               uint32_t *length) {
  if (!ligature && !character_is_made(code_character(code))) return NULL;
  return font_spelling(engine_font(engine, code), code_character(code), length);
}

// Replaces the node after `before` by `list`.
static inline void replace_after(Pool *pool, Node before, Node list) {
  const Node node = node_remove_after(pool, before);
  node_couple(pool, before, list_join(pool, list, node_next(pool, before)));
  node_free(pool, node);
}

// Replaces the glyph after `before` by its letters, unless it is one itself.
static inline bool unset_glyph(Engine *engine, Node before) {
  Pool *const pool = &engine->pool;
  const Node glyph = node_next(pool, before);
  Node letters = glyph_take_components(pool, glyph);
  if (!letters) {
    uint32_t length = 0;
    const uint32_t *const spelling =
        glyph_spelling(engine, glyph_code(pool, glyph), is_ligature(pool, glyph), &length);
    if (!spelling) return false;
    while (length)
      letters = list_join(pool, glyph_like(engine, glyph, spelling[--length]), letters);
  }
  replace_after(pool, before, letters);
  return true;
}

// Moves the letters that a \- has drawn into its lists back to either side of it.
static inline bool unset_explicit_disc(Engine *engine, Node before) {
  Pool *const pool = &engine->pool;
  const Node disc = node_next(pool, before);
  const Node pre = disc_list(pool, disc, DISC_PRE);
  list_free(pool, disc_take_list(pool, disc, DISC_REPLACE));
  const Node post = disc_list(pool, disc, DISC_POST);
  const bool keeps_hyphen =
      post && node_is_glyph(pool, post) &&
      glyph_character(pool, post) ==
          language_post_hyphen(engine->languages, glyph_rules(pool, post).language);
  const Node letters =
      keeps_hyphen ? node_cut_after(pool, post) : disc_take_list(pool, disc, DISC_POST);
  node_couple(pool, disc, list_join(pool, letters, node_next(pool, disc)));
  if (!pre || !node_next(pool, pre)) return false;
  Node last_letter = pre;
  while (node_next(pool, node_next(pool, last_letter))) last_letter = node_next(pool, last_letter);
  disc_set_list(pool, disc, DISC_PRE, node_cut_after(pool, last_letter));
  node_couple(pool, before, list_join(pool, pre, disc));
  return true;
}

// Undoes the node after `before`; false if it is as it was typed.
static inline bool unset_node(Engine *engine, Node before) {
  Pool *const pool = &engine->pool;
  const Node node = node_next(pool, before);
  if (node_is_glyph(pool, node)) {
    if (unset_glyph(engine, before)) return true;
    if (glyphs_hold_detail(pool))
      glyph_set_subtype(pool, node, (uint16_t)(glyph_subtype(pool, node) | GLYPH_CHARACTER));
  } else if (node_is(pool, node, NODE_KERN, KERN_FONT)) {
    replace_after(pool, before, NO_NODE);
    return true;
  } else if (node_is(pool, node, NODE_DISC, DISC_AUTOMATIC)) {
    replace_after(pool, before, disc_take_list(pool, node, DISC_REPLACE));
    return true;
  } else if (node_is(pool, node, NODE_DISC, DISC_EXPLICIT)) {
    return unset_explicit_disc(engine, before);
  }
  return false;
}

Node set_token(Engine *engine, Node before, Node end, HyphenationDepth depth, bool is_first) {
  hyphenate_range(engine, before, end, depth, is_first);
  if (UNLIKELY(engine->workspace->has_marks)) drop_breaks_before_marks(engine, before, end);
  if (shapes_everything(engine)) return shape_range(engine, before, end);
  if (needs_shaping(engine)) shape_range(engine, before, end);
  ligature_range(engine, before, end);
  return kern_range(engine, before, end);
}

Node reset_token(Engine *engine, Node before, Node end, HyphenationDepth depth, bool is_first) {
  const Pool *const pool = &engine->pool;
  for (Node done = before; node_next(pool, done) != end;)
    if (!unset_node(engine, done)) done = node_next(pool, done);
  return set_token(engine, before, end, depth, is_first);
}
