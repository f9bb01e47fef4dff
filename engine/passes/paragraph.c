#include "engine/passes/paragraph.h"

#include "engine/passes/callbacks.h"
#include "engine/passes/glyphs/hyphenation.h"
#include "engine/passes/glyphs/kerns.h"
#include "engine/passes/glyphs/ligatures.h"
#include "engine/passes/glyphs/shaping.h"
#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/input/builder.h"
#include "engine/passes/input/cached_words.h"
#include "engine/passes/input/ends.h"
#include "engine/passes/input/source.h"
#include "engine/passes/lines/choosing.h"
#include "engine/passes/lines/cutting.h"
#include "engine/passes/lines/directions.h"
#include "engine/passes/lines/packing.h"
#include "engine/passes/lines/stacking.h"
#include "engine/passes/pages/builder.h"
#include "engine/passes/pages/vertical.h"
#include "engine/passes/runs/driver.h"

static Node add_source(Engine *engine, Node head, const Source *source);
static BrokenParagraph break_into_lines(Engine *engine, Node head, Parameters *parameters,
                                        scaled prev_depth);

void paragraph(Engine *engine, const Source *source) {
  contribute_parskip(engine, source);
  const BrokenParagraph broken = set_paragraph(engine, source);
  contribute_lines(engine, &broken);
  build_page(engine, "hmode_par");
}

BrokenParagraph set_paragraph(Engine *engine, const Source *source) {
  if (suits_runs(engine, source)) return set_in_runs(engine, source);
  const Node head = start_paragraph(engine, source);
  const Node tail = add_source(engine, head, source);
  end_paragraph(engine, head, tail);
  if (plugins_listen(engine)) return break_between_filters(engine);
  engine->horizontal = NO_NODE;
  return break_into_lines(engine, head, &engine->parameters, IGNORE_DEPTH);
}

// Appends the source to the list after `head`, ready to be broken, and returns the new tail.
static Node add_source(Engine *engine, Node head, const Source *source) {
  verify_source(engine, source);
  Builder builder = start_builder(engine, head, source, cached_reader(engine, head));
  Node tail = build_list(&builder, source);
  if (!builder.sets_tokens) {
    tail = run_pass(engine, HOOK_HYPHENATE, hyphenate_new_list, head, tail);
    tail = shape_list(engine, head, tail);
    tail = run_pass(engine, HOOK_LIGATURING, ligature_range, head, tail);
    tail = run_pass(engine, HOOK_KERNING, kern_range, head, tail);
  }
  if (!builder.fused && needs_japanese_spacing(engine, source)) space_list(engine, head);
  return tail;
}

// Takes the list after `head`, and `head` itself.
static BrokenParagraph break_into_lines(Engine *engine, Node head, Parameters *parameters,
                                        scaled prev_depth) {
  const uint8_t direction = paragraph_direction(&engine->pool, node_next(&engine->pool, head));
  choose_list_breaks(engine, head, parameters);
  cut_into_lines(engine, head, parameters);
  return pack_lines(engine, parameters, prev_depth, direction);
}

void break_lines(Engine *engine, Node list, Parameters *parameters, BrokenParagraph *result) {
  const Phase resumed = engine->phase;
  const Node head = node_new(&engine->pool, NODE_TEMP, 0, NO_NODE);
  node_couple(&engine->pool, head, list);
  *result = break_into_lines(engine, head, parameters, result->prev_depth);
  engine_phase(engine, resumed);
}

Node hbox(Engine *engine, const Source *source, const char *group, scaled size, PackMode mode) {
  const Phase resumed = engine->phase;
  engine->horizontal = node_new(&engine->pool, NODE_TEMP, TEMP_OF_BOX, NO_NODE);
  if (source->text.length || source->inline_count) add_source(engine, engine->horizontal, source);
  const Node list = filter_hbox(engine, group, size, mode);
  engine_phase(engine, PHASE_PACK);
  const Node box = hpack(engine, list, size, mode, NULL);
  node_set_subtype(&engine->pool, box, BOX_EXPLICIT);
  engine_phase(engine, resumed);
  return box;
}
