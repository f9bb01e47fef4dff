// The text of a line, for --dump lines.
#pragma once

#include "engine/passes/glyphs/resetting.h"
#include "engine/passes/lines/measuring.h"

static inline void spell_glyph(const Engine *engine, GlyphCode code, bool ligature, Buffer *text) {
  uint32_t length = 0;
  const uint32_t *const spelling = glyph_spelling(engine, code, ligature, &length);
  if (!spelling) buffer_append_character(text, code_character(code));
  for (uint32_t index = 0; spelling && index < length; index++)
    buffer_append_character(text, spelling[index]);
}

static inline void spell_run(const Engine *engine, const Run *run, Buffer *text) {
  for (const Cell *cell = run->cells + run->first; cell < run->cells + run->end; cell++) {
    Piece room;
    uint32_t count = 0;
    const Piece *const pieces = cell_pieces(engine, run_store(run), cell, &room, &count);
    for (const Piece *piece = pieces; piece < pieces + count; piece++)
      if (piece->code != PIECE_KERN)
        spell_glyph(engine, piece->code & ~PIECE_LIGATURE, piece->code & PIECE_LIGATURE, text);
    if (cell->glue == JOINT_SPACE) buffer_append_character(text, ' ');
  }
}

static inline void spell_list(const Engine *engine, Node list, Buffer *text) {
  const Pool *const pool = &engine->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    if (node_is_glyph(pool, node) && glyph_components(pool, node))
      spell_list(engine, glyph_components(pool, node), text);
    else if (node_is_glyph(pool, node))
      spell_glyph(engine, glyph_code(pool, node), is_ligature(pool, node), text);
    else if (node_type(pool, node) == NODE_DISC)
      spell_list(engine, disc_list(pool, node, DISC_REPLACE), text);
    else if (node_is(pool, node, NODE_GLUE, GLUE_SPACE))
      buffer_append_character(text, ' ');
    else if (is_run(pool, node))
      spell_run(engine, run_of(pool, node), text);
  }
}

// Hands each line of a paragraph's vertical list to the output.
NEVER_INLINE void report_lines(Engine *engine, Node list) {
  const Pool *const pool = &engine->pool;
  const Output *const output = &engine->output;
  Buffer *const text = &engine->workspace->line_text;
  engine_phase(engine, PHASE_OUTPUT);
  for (Node node = list; node; node = node_next(pool, node)) {
    if (node_type(pool, node) != NODE_HLIST) continue;
    const Node line = box_list(pool, node);
    buffer_clear(text);
    spell_list(engine, line, text);
    if (text->failed) pool_out_of_memory(pool);
    output->line(output->context, buffer_text(text), text->length,
                 measure(engine, line, NO_NODE, (GlueSetting){0}).width);
  }
  if (output->paragraph_end) output->paragraph_end(output->context);
}
