#include "engine/passes/pages/spelling.h"

#include "engine/passes/glyphs/tokens.h"
#include "engine/passes/lines/measuring.h"
#include "engine/passes/runs/reading.h"

void spell_glyph(const Engine *engine, GlyphCode code, bool ligature, Buffer *text) {
  uint32_t length = 0;
  const uint32_t *const spelling = glyph_spelling(engine, code, ligature, &length);
  if (!spelling) buffer_append_character(text, code_character(code));
  for (uint32_t index = 0; spelling && index < length; index++)
    buffer_append_character(text, spelling[index]);
}

static inline void spell_list(const Engine *engine, Node list, Node end, Buffer *text) {
  const Pool *const pool = &engine->pool;
  for (Node node = list; node != end; node = node_next(pool, node)) {
    if (node_is_glyph(pool, node) && glyph_components(pool, node))
      spell_list(engine, glyph_components(pool, node), NO_NODE, text);
    else if (node_is_glyph(pool, node))
      spell_glyph(engine, glyph_code(pool, node), is_ligature(pool, node), text);
    else if (node_type(pool, node) == NODE_DISC)
      spell_list(engine, disc_list(pool, node, DISC_REPLACE), NO_NODE, text);
    else if (node_is(pool, node, NODE_GLUE, GLUE_SPACE))
      buffer_append_character(text, ' ');
  }
}

// Returns its natural width.
static inline scaled_sum spell_line(Engine *engine, Node list, Buffer *text) {
  const Pool *const pool = &engine->pool;
  scaled_sum width = 0;
  for (Node node = list, next = NO_NODE; node; node = next) {
    next = node_next(pool, node);
    if (is_run(pool, node)) {
      width += spell_run(engine, run_of(pool, node), text);
    } else {
      spell_list(engine, node, next, text);
      width += measure(engine, node, next, (GlueSetting){0}).width;
    }
  }
  return width;
}

void report_lines(Engine *engine, Node list) {
  const Pool *const pool = &engine->pool;
  const Output *const output = &engine->output;
  Buffer *const text = &engine->workspace->line_text;
  engine_phase(engine, PHASE_OUTPUT);
  for (Node node = list; node; node = node_next(pool, node)) {
    if (node_type(pool, node) != NODE_HLIST) continue;
    buffer_clear(text);
    const scaled_sum width = spell_line(engine, box_list(pool, node), text);
    if (text->failed) pool_out_of_memory(pool);
    output->line(output->context, buffer_text(text), text->length, width);
  }
  if (output->paragraph_end) output->paragraph_end(output->context);
}
