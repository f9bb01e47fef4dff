#include "engine/passes/glyphs/shaping.h"

#include "engine/passes/callbacks.h"
#include "engine/passes/glyphs/clusters.h"
#include "engine/passes/glyphs/kerns.h"
#include "engine/passes/glyphs/ligatures.h"

bool needs_shaping(const Engine *engine) {
  return shapes_everything(engine) || engine->workspace->has_complex_text;
}

ALWAYS_INLINE bool font_has(Font *font, uint32_t character) {
  return font_character(font, character)->flags & CHARACTER_EXISTS;
}

bool attach_to_japanese(const Engine *engine, GlyphCode *base, uint32_t character) {
  Font *const font = engine_font(engine, *base);
  if (!font->is_japanese || !character_is_mark(character)) return false;
  const uint32_t joined = font_attach_mark(font, code_character(*base), character);
  if (joined) *base = code_of(font->id, joined);
  return joined;
}

// Moves the glyphs from `first` to `last` into `font`, if it has them all.
static inline bool move_to_font(Pool *pool, Node first, Node last, Font *font) {
  const Node end = node_next(pool, last);
  if (!font_is_shapable(font)) return false;
  for (Node node = first; node != end; node = node_next(pool, node))
    if (node_is_glyph(pool, node) && !font_has(font, glyph_character(pool, node))) return false;
  for (Node node = first; node != end; node = node_next(pool, node))
    if (node_is_glyph(pool, node))
      glyph_set_code(pool, node, code_of(font->id, glyph_character(pool, node)));
  return true;
}

// Only one font can place a mark on its base: the base's if it has the mark, else the mark's.
static inline void keep_marks_with_bases(Engine *engine, Node node, Node end) {
  Pool *const pool = &engine->pool;
  uint32_t marks = 0;
  for (Node base = NO_NODE; node != end; node = node_next(pool, node)) {
    if (!node_is_glyph(pool, node)) {
      if (!node_is(pool, node, NODE_DISC, DISC_REGULAR)) base = NO_NODE;
      continue;
    }
    const GlyphCode code = glyph_code(pool, node);
    if (LIKELY(!(engine_character(engine, code)->flags & CHARACTER_MARK)) || !base ||
        ++marks > MOST_MARKS) {
      base = node;
      marks = 0;
      continue;
    }
    Font *const base_font = engine_font(engine, glyph_code(pool, base));
    if (base_font->id != code_font(code) &&
        !(font_is_shapable(base_font) &&
          (move_to_font(pool, node, node, base_font) ||
           move_to_font(pool, base, node, engine_font(engine, code)))))
      base = node;
  }
}

// The font that a run would have if it started with `node`; NULL if none can.
ALWAYS_INLINE Font *font_starting_at(const Engine *engine, Node node) {
  const Pool *const pool = &engine->pool;
  if (node_type(pool, node) == NODE_DISC) node = disc_list(pool, node, DISC_REPLACE);
  while (node && node_is(pool, node, NODE_KERN, KERN_FONT)) node = node_next(pool, node);
  return node && node_is_glyph(pool, node) ? engine_font(engine, glyph_code(pool, node)) : NULL;
}

ALWAYS_INLINE bool is_glyph_of(const Engine *engine, Node node, Font *font) {
  const Pool *const pool = &engine->pool;
  return node_is_glyph(pool, node) && glyph_font(pool, node) == font->id &&
         font_has(font, glyph_character(pool, node));
}

// The hyphen of a soft hyphen or of patterns is set in the font of its word.
static inline bool disc_fits_run(const Engine *engine, Node disc, Font *font) {
  const Pool *const pool = &engine->pool;
  const uint32_t subtype = node_subtype(pool, disc);
  for (DiscPart part = DISC_PRE; part < DISC_PARTS; part++) {
    const bool takes_font =
        part != DISC_REPLACE && (subtype == DISC_REGULAR || subtype == DISC_EXPLICIT);
    for (Node node = disc_list(pool, disc, part); node; node = node_next(pool, node))
      if (!is_glyph_of(engine, node, font) && !node_is(pool, node, NODE_KERN, KERN_FONT) &&
          !(takes_font && node_is_glyph(pool, node) &&
            (subtype == DISC_REGULAR || font_has(font, glyph_character(pool, node)))))
        return false;
  }
  return true;
}

// Appends the characters that a glyph stands for, and returns how many. A run that is shaped again
// holds made characters and kerns.
ALWAYS_INLINE uint32_t read_glyph_text(Engine *engine, Node node, Characters *text) {
  const Pool *const pool = &engine->pool;
  if (!node_is_glyph(pool, node)) return 0;
  const uint32_t character = glyph_character(pool, node);
  uint32_t length = 1;
  const uint32_t *letters = &character;
  if (character_is_made(character))
    letters = font_spelling(engine_font(engine, glyph_code(pool, node)), character, &length);
  for (uint32_t index = 0; index < length; index++) PUSH_OR_FAIL(engine, text, letters[index]);
  return length;
}

ALWAYS_INLINE void read_unbroken(Engine *engine, ShapingRun *run, Node node) {
  for (uint32_t count = read_glyph_text(engine, node, &run->text); count; count--)
    PUSH_OR_FAIL(engine, &run->text_nodes, node);
}

static inline void read_disc(Engine *engine, ShapingRun *run, Node disc) {
  const Pool *const pool = &engine->pool;
  RunBreak at = {.start = (uint32_t)run->text.count,
                 .from_patterns = node_subtype(pool, disc) == DISC_REGULAR};
  for (Node node = disc_list(pool, disc, DISC_PRE); node; node = node_next(pool, node))
    at.pre_length += read_glyph_text(engine, node, &run->break_texts);
  for (Node node = disc_list(pool, disc, DISC_POST); node; node = node_next(pool, node))
    at.post_length += read_glyph_text(engine, node, &run->break_texts);
  for (Node node = disc_list(pool, disc, DISC_REPLACE); node; node = node_next(pool, node))
    read_unbroken(engine, run, node);
  at.end = (uint32_t)run->text.count;
  PUSH_OR_FAIL(engine, &run->breaks, at);
  PUSH_OR_FAIL(engine, &run->break_nodes, disc);
}

// Reads the run that starts after `before`, and returns its last node: `before` if it is empty.
static inline Node read_run(Engine *engine, ShapingRun *run, Node before, Node end) {
  const Pool *const pool = &engine->pool;
  run->text.count = run->text_nodes.count = 0;
  run->breaks.count = run->break_nodes.count = run->break_texts.count = 0;
  for (Node node = node_next(pool, before); node != end; node = node_next(pool, before)) {
    if (LIKELY(is_glyph_of(engine, node, run->font)))
      read_unbroken(engine, run, node);
    else if (node_type(pool, node) == NODE_DISC && disc_fits_run(engine, node, run->font))
      read_disc(engine, run, node);
    else if (!run->breaks.count || !node_is(pool, node, NODE_KERN, KERN_FONT))
      break;
    engine->counters.nodes_walked++;
    before = node;
  }
  return before;
}

static inline bool has_complex_character(const ShapingRun *run) {
  for (size_t index = 0; index < run->text.count; index++)
    if (font_character(run->font, run->text.items[index])->flags & CHARACTER_COMPLEX) return true;
  return false;
}

// The usual word, whose glyphs are its characters: it needs only its kerns. Returns its last node.
static inline Node insert_kerns(Engine *engine, const ShapingRun *run, ShapedRun shaped) {
  Pool *const pool = &engine->pool;
  const Node *glyph = run->text_nodes.items;
  Node last = NO_NODE;
  for (const ShapedItem *item = shaped.items; item < shaped.items + shaped.count; item++) {
    if (item->code == SHAPED_KERN) {
      node_insert_after(pool, last,
                        kern_new(pool, KERN_FONT, item->value, node_attributes(pool, last)));
    } else {
      last = *glyph++;
      settle_glyph(pool, last);
    }
  }
  return last;
}

static inline bool needs_only_kerns(const Pool *pool, const ShapingRun *run, ShapedRun shaped) {
  if (run->breaks.count || !run->makes_kerns) return false;
  size_t glyphs = 0;
  for (const ShapedItem *item = shaped.items; item < shaped.items + shaped.count; item++) {
    if (item->code == SHAPED_KERN) continue;
    if (glyphs == run->text.count ||
        item->code != glyph_character(pool, run->text_nodes.items[glyphs++]) ||
        character_is_made(item->code))
      return false;
  }
  return glyphs == run->text.count;
}

// Makes the nodes of the items up to the next marker or `end`, after *tail if there is one. Each
// takes its attributes and language from the text. Returns the first.
static inline Node make_shaped_list(Engine *engine, const ShapingRun *run, const ShapedItem **item,
                                    const ShapedItem *end, Node *tail) {
  Pool *const pool = &engine->pool;
  Node first = NO_NODE;
  Node model = *tail ? *tail : run->text_nodes.items[0];
  for (; *item < end && (*item)->code <= SHAPED_KERN; ++*item) {
    const bool is_kern = (*item)->code == SHAPED_KERN;
    if (!is_kern) model = run->text_nodes.items[(*item)->value];
    const Node attributes = node_attributes(pool, model);
    const Node node = is_kern ? kern_new(pool, KERN_FONT, (*item)->value, attributes)
                              : glyph_new(pool, code_of(run->font->id, (*item)->code), GLYPH_UNSET,
                                          glyph_rules(pool, model), attributes);
    if (*tail) node_couple(pool, *tail, node);
    if (!first) first = node;
    *tail = node;
  }
  return first;
}

// Replaces the run from after `before` to `last` by its shaped form, and returns the new last node.
static inline Node replace_run(Engine *engine, const ShapingRun *run, ShapedRun shaped, Node before,
                               Node last) {
  Pool *const pool = &engine->pool;
  const Node rest = node_cut_after(pool, last);
  const Node old = node_cut_after(pool, before);
  const ShapedItem *const end = shaped.items + shaped.count;
  Node tail = before;
  for (const ShapedItem *item = shaped.items;; item++) {
    make_shaped_list(engine, run, &item, end, &tail);
    if (item == end) break;
    const Node model = run->break_nodes.items[item->value];
    const Node disc = disc_new(pool, node_subtype(pool, model), disc_penalty(pool, model),
                               node_attributes(pool, model));
    node_couple(pool, tail, disc);
    tail = disc;
    for (DiscPart part = DISC_PRE; part < DISC_PARTS; part++) {
      Node part_tail = NO_NODE;
      item++;
      disc_set_list(pool, disc, part, make_shaped_list(engine, run, &item, end, &part_tail));
    }
  }
  node_couple(pool, tail, rest);
  list_free(pool, old);
  return tail;
}

// Returns the last node of the run that starts after `before`, or `before` if none does.
static inline Node shape_run(Engine *engine, Font *font, Node before, Node end) {
  RunShaper *const shaper = workspace_shaper(engine);
  ShapingRun *const run = shaper_run(shaper);
  run->font = font;
  run->makes_kerns = shapes_everything(engine);
  const Node last = read_run(engine, run, before, end);
  if (!run->text.count || !(shapes_everything(engine) || has_complex_character(run))) return last;
  ShapedRun shaped;
  if (!shaper_shape(shaper, &shaped)) pool_out_of_memory(&engine->pool);
  Counters *const counters = &engine->counters;
  counters->shaper_cache_hits += shaped.was_cached;
  counters->shaper_cache_misses += !shaped.was_cached;
  if (!shaped.was_cached && shaper_cache_bytes(shaper) > counters->shaper_cache_bytes)
    counters->shaper_cache_bytes = shaper_cache_bytes(shaper);
  return needs_only_kerns(&engine->pool, run, shaped)
             ? insert_kerns(engine, run, shaped)
             : replace_run(engine, run, shaped, before, last);
}

// A font that a plugin defined has only its pair tables. Returns the last node of its run.
static inline Node set_by_pairs(Engine *engine, const Font *font, Node before, Node end) {
  const Pool *const pool = &engine->pool;
  Node stop = node_next(pool, before);
  while (stop != end && (font_starting_at(engine, stop) == font ||
                         (node_type(pool, stop) == NODE_DISC && !font_starting_at(engine, stop))))
    stop = node_next(pool, stop);
  if (!plugin_takes_pass(engine, HOOK_LIGATURING)) ligature_range(engine, before, stop);
  if (!plugin_takes_pass(engine, HOOK_KERNING)) kern_range(engine, before, stop);
  while (node_next(pool, before) != stop) before = node_next(pool, before);
  return before;
}

Node shape_range(Engine *engine, Node before, Node end) {
  Pool *const pool = &engine->pool;
  keep_marks_with_bases(engine, node_next(pool, before), end);
  while (node_next(pool, before) != end) {
    const Node first = node_next(pool, before);
    Font *const font = node_type(pool, first) == NODE_KERN ? NULL : font_starting_at(engine, first);
    Node last = before;
    if (font && font_is_shapable(font))
      last = shape_run(engine, font, before, end);
    else if (font && !font->is_japanese && shapes_everything(engine))
      last = set_by_pairs(engine, font, before, end);
    if (last == before && shapes_everything(engine)) settle_glyph(pool, first);
    before = last == before ? first : last;
  }
  return before;
}

Node shape_list(Engine *engine, Node head, Node tail) {
  if (UNLIKELY(engine->workspace->has_marks)) drop_breaks_before_marks(engine, head, NO_NODE);
  if (!needs_shaping(engine)) return tail;
  engine_phase(engine, PHASE_SHAPE);
  return shape_range(engine, head, NO_NODE);
}
