// Shapes a run of characters in one font with HarfBuzz, through its discretionaries.
//
// The unbroken text is shaped as if it had none. Each then takes in just the glyphs that breaking
// there would change. Of two that would need the same glyph only one is kept, and one that was
// typed wins over one from patterns.
#pragma once

#include "base/array.h"
#include "engine/fonts/font_set.h"

typedef ARRAY(uint32_t) Characters;

typedef struct {
  uint32_t start, end; // of its replacement, in the run's text
  uint32_t pre_length, post_length;
  uint32_t from_patterns;
} RunBreak;

typedef struct {
  Font *font;
  // Gives a glyph that only moved its neighbour as its own character and a kern. Otherwise every
  // glyph becomes a made character, which pair tables leave alone.
  bool makes_kerns;
  Characters text; // unbroken
  ARRAY(RunBreak) breaks;
  Characters break_texts; // each one's pre-break and post-break characters, in turn
  ARRAY(uint32_t) text_nodes, break_nodes; // the caller's: where each came from
} ShapingRun;

// From SHAPED_KERN up, an item's code is one of these and no character.
enum {
  SHAPED_KERN = CHARACTER_LIMIT,
  SHAPED_PRE, // a discretionary starts; what follows is its pre-break list
  SHAPED_POST,
  SHAPED_REPLACE,
  SHAPED_END,
};

typedef struct {
  uint32_t code;
  int32_t value; // where in the text a glyph comes from, a kern's width, or a break's index
} ShapedItem;

typedef struct {
  const ShapedItem *items; // in logical order; valid until the next run is shaped
  size_t count;
  bool was_cached;
} ShapedRun;

// On one base, as in Unicode's stream-safe format. Placing them takes quadratic time.
enum { MOST_MARKS = 30 };
enum { SHAPER_CACHE_LIMIT_BYTES = 16 << 20 };

typedef struct RunShaper RunShaper;

// NULL when memory runs out.
RunShaper *shaper_new(bool caches);
void shaper_free(RunShaper *shaper);

// The caller fills this run, with a text that is not empty, and has it shaped.
ShapingRun *shaper_run(RunShaper *shaper);
// False when memory runs out.
bool shaper_shape(RunShaper *shaper, ShapedRun *result);
size_t shaper_cache_bytes(const RunShaper *shaper);

// Whether HarfBuzz sets this font: it is neither Japanese nor defined by a plugin.
bool font_is_shapable(const Font *font);

// An accent, a variation selector or a joiner.
bool character_is_mark(uint32_t character);

// One character for a Japanese `base` and the `mark` after it, or 0 if the font draws them apart.
uint32_t font_attach_mark(Font *font, uint32_t base, uint32_t mark);
