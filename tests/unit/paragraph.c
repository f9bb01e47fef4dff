// Setting a paragraph leaves the page alone, and threads that share fonts set the same lines as
// one.
#include "base/hash.h"
#include "engine/state.h"

#include <pthread.h>
#include <setjmp.h>

#include <cmocka.h>

enum { THREADS = 4 };

// Ligatures, hyphenation, fallback fonts, shaping and Japanese: all that fonts read on first use.
static const char source[] =
    "The difficult office of a well-known typographer is incomprehensibly representative.\n\n"
    "Тургенев написал роман, and the Wavy AVATAR of q\u0323\u0307 had שלום in it.\n\n"
    "吾輩は猫である。名前はまだ無い、「office」とか\u309A言う。\n\n";

typedef struct {
  EngineOptions options;
  FontSet *fonts;
  const Patterns *patterns;
  const Text *text;
  uint64_t digest; // of each line's glue
  int32_t lines;
  bool succeeded, touched_page;
} Setter;

static void set_paragraphs(Engine *engine, void *argument) {
  Setter *const setter = argument;
  Pool *const pool = &engine->pool;
  for (size_t index = 0; index < setter->text->paragraph_count; index++) {
    const BrokenParagraph broken =
        engine->passes->set_paragraph(engine, &(Source){.text = setter->text->paragraphs[index]});
    for (Node line = broken.lines; line; line = node_next(pool, line)) {
      if (node_type(pool, line) != NODE_HLIST) continue;
      const GlueSetting setting = box_setting(pool, line);
      setter->digest = hash_bytes(setter->digest + (uint64_t)box_height(pool, line), &setting.ratio,
                                  sizeof setting.ratio);
    }
    setter->lines += broken.line_count;
    list_free(pool, broken.lines);
  }
  const VerticalList *const list = &engine->contributions;
  setter->touched_page = node_next(pool, list->head) || list->prev_depth != IGNORE_DEPTH ||
                         list->prev_graf ||
                         node_next(pool, page_builder_head(engine->page_builder)) ||
                         page_builder_pages_done(engine->page_builder);
}

static void *run_setter(void *argument) {
  Setter *const setter = argument;
  Error error;
  Engine *const engine = engine_new(&setter->options, setter->fonts, setter->patterns, &error);
  setter->succeeded = engine && engine_protect(engine, set_paragraphs, setter, &error) &&
                      !engine_stray_nodes(engine);
  engine_free(engine);
  return NULL;
}

static FontSet *open_fonts(void) {
  Error error;
  FontSet *const fonts = font_set_open(&(FontOptions){.size = DEFAULT_SIZE}, &error);
  assert_non_null(fonts);
  return fonts;
}

static void threads_set_the_same_lines_and_no_page(void **state) {
  (void)state;
  Error error;
  Text text;
  assert_true(text_from_bytes(&text, "text", source, sizeof source - 1, &(TextOptions){0}, &error));
  Patterns *const patterns = patterns_open(NULL, NULL, &error);
  const Setter model = {.options.hsize = 90 * POINT, .patterns = patterns, .text = &text};
  Setter alone = model;
  alone.fonts = open_fonts();
  run_setter(&alone);
  assert_true(alone.succeeded && !alone.touched_page && alone.lines > 6);

  FontSet *const shared = open_fonts();
  Setter setters[THREADS];
  pthread_t threads[THREADS];
  for (size_t index = 0; index < THREADS; index++) {
    setters[index] = model;
    setters[index].fonts = shared;
    setters[index].options.storage.layout = index % 2 ? LAYOUT_ID_runs : LAYOUT_ID_luatex;
    setters[index].options.passes = index / 2 ? PASSES_FUSED : PASSES_SEPARATE;
    // The first engine of a layout reads its description.
    engine_free(engine_new(&setters[index].options, alone.fonts, patterns, &error));
  }
  for (size_t index = 0; index < THREADS; index++)
    assert_int_equal(pthread_create(&threads[index], NULL, run_setter, &setters[index]), 0);
  for (size_t index = 0; index < THREADS; index++) pthread_join(threads[index], NULL);
  for (const Setter *setter = setters; setter < setters + THREADS; setter++) {
    assert_true(setter->succeeded && !setter->touched_page);
    assert_int_equal(setter->lines, alone.lines);
    assert_int_equal(setter->digest, alone.digest);
  }
  font_set_free(shared);
  font_set_free(alone.fonts);
  patterns_free(patterns);
  text_free(&text);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(threads_set_the_same_lines_and_no_page)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
