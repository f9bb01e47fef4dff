// The tokeniser and the expander, down to finished pages. The input's length chooses the storage,
// and \directlua prints its own code back, with | for the NUL between pieces.
#include "engine/macro/macro.h"
#include "engine/state.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { WORK_LIMIT = 1 << 19 };

static FontSet *fonts; // libFuzzer has nowhere else to keep them

static void close_fonts(void) {
  font_set_free(fonts);
}

static const char *echo(void *context, const char *name, const char *code, size_t *length) {
  (void)name;
  Buffer *const printed = context;
  buffer_clear(printed);
  for (size_t at = 0; at <= *length; at++)
    buffer_append(printed, code[at] == '|' ? "" : code + at, 1);
  *length = printed->length;
  return printed->bytes;
}

static void run(Engine *engine, void *text) {
  macro_run_within(engine, text, WORK_LIMIT);
  engine->passes->finish(engine);
  attributes_drop_cache(&engine->pool);
  REQUIRE(engine_stray_nodes(engine) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {

  Error error;
  if (!fonts) {
    fonts = font_set_open(&(FontOptions){.size = DEFAULT_SIZE}, &error);
    (void)atexit(close_fonts);
  }
  REQUIRE(fonts);
  Text text;
  if (text_from_bytes(&text, "fuzz.tex", (const char *)data, size, &(TextOptions){0}, &error)) {
    const EngineOptions options = {.storage = {.layout = (LayoutId)(size % LAYOUT_COUNT),
                                               .attributes = macro_uses_attributes(&text)},
                                   .passes = (PassStyle)(size / LAYOUT_COUNT % 2),
                                   .tokens = {(TokenStorage)(size % 3), size % 5 ? 0 : 12},
                                   .hsize = 100 * POINT};
    Engine *const engine = engine_new(&options, fonts, NULL, &error);
    REQUIRE(engine);
    Buffer printed = {0};
    engine->hooks = (Hooks){.context = &printed, .run_code = macro_needs_lua(&text) ? echo : NULL};
    (void)engine_protect(engine, run, &text, &error);
    buffer_free(&printed);
    engine_free(engine);
  }
  text_free(&text);
  return 0;
}
