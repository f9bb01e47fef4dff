#include "engine/passes/glyphs/on_demand.h"

#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/tokens.h"
#include "engine/words/simple_word.h"

// At least as many as the letters that a node of a token stands for.
ALWAYS_INLINE uint32_t most_letters(const Pool *pool, Node node) {
  if (!node_is_glyph(pool, node)) return node_type(pool, node) == NODE_DISC ? LONGEST_WORD : 0;
  const bool is_simple = !is_ligature(pool, node) &&
                         !character_is_made(glyph_character(pool, node)) &&
                         rules_equal(glyph_rules(pool, node), pool->default_rules);
  return is_simple ? 1 : LONGEST_WORD;
}

static inline void insert_simple_break(Engine *engine, Node left, GlyphCode hyphen) {
  Pool *const pool = &engine->pool;
  const Node attributes = node_attributes(pool, left);
  const Node disc = hyphen_new(engine, DISC_REGULAR, attributes);
  if (!node_is_glyph(pool, node_next(pool, left)))
    disc_set_list(pool, disc, DISC_REPLACE, node_remove_after(pool, left));
  node_insert_after(pool, left, disc);
  disc_set_list(pool, disc, DISC_PRE,
                glyph_new(pool, hyphen, GLYPH_UNSET, pool->default_rules, attributes));
}

// False, with nothing changed, if the nodes between `before` and `end` are no simple token.
static inline bool hyphenate_simple_token(Engine *engine, Node before, Node end) {
  const Pool *const pool = &engine->pool;
  SimpleWord simple;
  simple.length = 0;
  Node glyphs[LONGEST_SIMPLE_TOKEN + 1];
  for (Node node = node_next(pool, before); node != end; node = node_next(pool, node)) {
    if (node_is(pool, node, NODE_KERN, KERN_FONT)) continue;
    glyphs[simple.length] = node;
    if (!node_is_glyph(pool, node) || most_letters(pool, node) != 1 ||
        !simple_word_add(&simple, glyph_code(pool, node)))
      return false;
  }
  if (!simple_word_spell(engine, &simple) || !simple_word_hyphenate(engine, &simple)) return false;
  for (uint32_t index = 0; index < simple.break_count; index++)
    insert_simple_break(engine, glyphs[simple.breaks[index] - 1], simple.hyphen);
  return true;
}

void hyphenate_on_demand(Engine *engine, Node head, bool is_first) {
  Pool *const pool = &engine->pool;
  const uint32_t shortest =
      (uint32_t)pool->default_rules.left_minimum + pool->default_rules.right_minimum;
  Node before = head;
  uint64_t letters = 0;
  for (Node node = node_next(pool, head);; node = node_next(pool, node)) {
    const NodeType type = node ? node_type(pool, node) : NODE_GLUE;
    engine->counters.nodes_walked++;
    if (type != NODE_GLUE && !is_japanese_glyph(engine, node)) {
      letters += most_letters(pool, node);
      continue;
    }
    if (letters >= shortest && !hyphenate_simple_token(engine, before, node))
      reset_token(engine, before, node, WITH_PATTERNS, is_first);
    if (!node) break;
    is_first = is_first && !letters && type == NODE_GLUE;
    letters = 0;
    before = node;
  }
}
