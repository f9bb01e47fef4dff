#include "engine/passes/runs/driver.h"

#include "engine/passes/glyphs/spacing.h"
#include "engine/passes/input/ends.h"
#include "engine/passes/lines/choosing.h"
#include "engine/passes/runs/breaks.h"
#include "engine/passes/runs/lines.h"
#include "engine/passes/runs/writer.h"

bool suits_runs(const Engine *engine, const Source *source) {
  return pool_layout(&engine->pool)->holds_runs &&
         !(source->inline_count && needs_japanese_spacing(engine, source)) &&
         spec_is_zero(&engine->parameters.leftskip.spec) &&
         spec_is_zero(&engine->parameters.rightskip.spec);
}

BrokenParagraph set_in_runs(Engine *engine, const Source *source) {
  const Node head = start_paragraph(engine, source);
  write_cells(engine, head, source);
  engine->horizontal = NO_NODE;
  choose_breaks(engine, head, &(Material){gather_segments, hyphenate_segments},
                &engine->parameters);
  return pack_runs(engine, head);
}
