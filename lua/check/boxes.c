// A plain text has no boxes, so a filter for boxes would pass unchecked. This sets the start of
// each of the first paragraphs as \vbox{\hbox{...}\hbox{...}} would.
#include "base/utf8.h"
#include "lua/check/checker.h"

enum { BOXED_PARAGRAPHS = 16, BOX_CHARACTERS = 120 };

static Paragraph start_of(Paragraph paragraph) {
  const char *end = paragraph.bytes;
  for (int count = 0; count < BOX_CHARACTERS && end < paragraph.bytes + paragraph.length; count++)
    utf8_next(&end);
  paragraph.length = (uint32_t)(end - paragraph.bytes);
  return paragraph;
}

static Node make_vbox(Engine *engine, const Source *source) {
  Pool *const pool = &engine->pool;
  const Node line = engine->passes->hbox(engine, source, 0, PACK_ADDITIONAL);
  const Node skip =
      glue_new(pool, GLUE_LINE_SKIP, (GlueSpec){.width = POINT}, attributes_current(pool));
  Node list = list_join(pool, line, list_join(pool, skip, node_copy(pool, line)));
  const FilterArguments arguments = {"vbox", 0, MAX_DIMENSION, PACK_ADDITIONAL,
                                     attributes_current(pool)};
  if (engine_hooked(engine, HOOK_VPACK))
    list = engine->hooks.filter(engine->hooks.context, HOOK_VPACK, list, &arguments);
  return engine->passes->vpack(engine, list, 0, PACK_ADDITIONAL, MAX_DIMENSION, NULL);
}

static void add_boxes(Engine *engine, void *argument) {
  Checker *const checker = argument;
  const Text *const text = checker->job->text;
  engine_phase(engine, PHASE_BUILD);
  for (uint32_t index = 0; index < text->paragraph_count && index < BOXED_PARAGRAPHS; index++) {
    checker->boxed_paragraph = index + 1;
    const Source source = {.text = start_of(text->paragraphs[index])};
    engine->passes->contribute(engine, make_vbox(engine, &source));
  }
  checker->boxed_paragraph = 0;
}

bool boxes_add(Checker *checker, Error *error) {
  Engine *const engine = checker->script->engine;
  if (!engine_hooked(engine, HOOK_HPACK) && !engine_hooked(engine, HOOK_VPACK)) return true;
  return engine_protect(engine, add_boxes, checker, error);
}
