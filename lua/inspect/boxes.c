#include "lua/inspect/boxes.h"

#include "base/utf8.h"
#include "engine/breaking/badness.h"

static Paragraph start_of(Paragraph paragraph, uint32_t characters) {
  const char *end = paragraph.bytes;
  for (uint32_t count = 0; count < characters && end < paragraph.bytes + paragraph.length; count++)
    utf8_next(&end);
  paragraph.length = (uint32_t)(end - paragraph.bytes);
  return paragraph;
}

Node boxes_stack(Engine *engine, Node list) {
  const FilterArguments arguments = {"vbox", 0, MAX_DIMENSION, PACK_ADDITIONAL,
                                     attributes_current(&engine->pool)};
  if (engine_hooked(engine, HOOK_VPACK))
    list = engine->hooks.filter(engine->hooks.context, HOOK_VPACK, list, &arguments);
  return engine->passes->vpack(engine, list, 0, PACK_ADDITIONAL, MAX_DIMENSION, NULL);
}

static Node make_vbox(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  const Node line = engine->passes->hbox(engine, source, "adjusted_hbox", 0, PACK_ADDITIONAL);
  const Node skip =
      glue_new(pool, GLUE_LINE_SKIP, (GlueSpec){.width = POINT}, attributes_current(pool));
  return boxes_stack(engine, list_join(pool, line, list_join(pool, skip, node_copy(pool, line))));
}

static void add_boxes(Engine *engine, void *argument) {
  BoxedText *const boxed = argument;
  const Text *const text = boxed->text;
  engine_phase(engine, PHASE_BUILD);
  for (uint32_t index = 0; index < text->paragraph_count && index < boxed->paragraphs; index++) {
    boxed->current = index + 1;
    const Source source = {.text = start_of(text->paragraphs[index], boxed->characters)};
    engine->passes->contribute(engine, make_vbox(engine, &source));
  }
  boxed->current = 0;
}

bool boxes_are_filtered(const Engine *engine) {
  return engine_hooked(engine, HOOK_HPACK) || engine_hooked(engine, HOOK_VPACK);
}

bool boxes_add(Engine *engine, BoxedText *boxed, Error *error) {
  return !boxes_are_filtered(engine) || engine_protect(engine, add_boxes, boxed, error);
}

void boxes_report_quality(Engine *engine) {
  enum { PLAIN_BADNESS = 1000, PLAIN_FUZZ = POINT / 10 };
  Parameters *const parameters = &engine->parameters;
  if (parameters->hbadness != INFINITE_BADNESS || parameters->hfuzz != MAX_DIMENSION ||
      !engine_hooked(engine, HOOK_HPACK_QUALITY))
    return;
  parameters->hbadness = PLAIN_BADNESS;
  parameters->hfuzz = PLAIN_FUZZ;
}
