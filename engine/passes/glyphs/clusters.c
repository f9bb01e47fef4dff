#include "engine/passes/glyphs/clusters.h"

#include "engine/fonts/word_fonts.h"

void unify_word_fonts(Engine *engine, Node before) {
  enum { MOST_LETTERS = 256 }; // at a time
  Pool *const pool = &engine->pool;
  for (Node node = node_next(pool, before); node;) {
    Node glyphs[MOST_LETTERS];
    FontChoice choices[MOST_LETTERS];
    size_t count = 0;
    for (; node && count < MOST_LETTERS; node = node_next(pool, node)) {
      if (!node_is_glyph(pool, node)) continue;
      glyphs[count] = node;
      choices[count++] =
          (FontChoice){glyph_character(pool, node), engine_font(engine, glyph_code(pool, node))};
    }
    font_unify_words(choices, count);
    while (count--)
      glyph_set_code(pool, glyphs[count],
                     code_of(choices[count].font->id, choices[count].character));
  }
}

void drop_breaks_before_marks(Engine *engine, Node before, Node end) {
  Pool *const pool = &engine->pool;
  for (Node node = node_next(pool, before); node != end; node = node_next(pool, before)) {
    const Node next = node_next(pool, node);
    if (node_is(pool, node, NODE_DISC, DISC_REGULAR) && next != end && node_is_glyph(pool, next) &&
        engine_character(engine, glyph_code(pool, next))->flags & CHARACTER_MARK)
      node_free(pool, node_remove_after(pool, before));
    else
      before = node;
  }
}
