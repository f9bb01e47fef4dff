// No plugin can crash the process: tests/lua/random-calls.lua runs under every kind of storage,
// and each run must end with pages or with an error. SEEDS=N in the environment runs more.
#include "lua/script.h"
#include "tests/support/random_layout.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char plain_source[] =
    "A difficult office shuffled well-known affidavits, efficiently and unofficially.\n"
    "「こんにちは」と、彼は Lua で言った。\nI\n"
    "The waffles of the fifth floor were typographical experiments of the first order.\n";
static const char tex_source[] =
    "\\hbox{first office} A difficult \\hbox{shuffled \\hbox{affidavit}}\\kern1pt of \\hbox{the} "
    "office\\hskip2pt staff.\\par \\penalty5 \\hbox{waffles}\\hbox{fifth} Typographical "
    "\\hbox{experiments}\\hbox{in} order.\\par\\bye\n";

static bool take_page(void *context, Page *page, Error *error) {
  (void)error;
  *(uint64_t *)context = page_digest(page, *(uint64_t *)context);
  return true;
}

static void take_line(void *context, const char *text, size_t length, scaled_sum width) {
  *(uint64_t *)context += strnlen(text, length) + (uint64_t)width;
}

static EngineOptions random_options(Random *random) {
  static const LayoutId layouts[] = {LAYOUT_ID_luatex, LAYOUT_ID_tex, LAYOUT_ID_luametatex};
  const bool turns_all = random_below(random, 2);
  Storage storage = {.layout = turns_all && random_below(random, 2)
                                   ? random_layout(random, false)
                                   : layouts[random_below(random, 3)],
                     .attributes = true,
                     .guarded = true};
  do {
    storage.glyph_bytes = !turns_all || random_below(random, 4) ? 0 : 24;
    random_knobs(random, &storage, turns_all);
  } while (!storage_layout(&storage, &(Layout){0}, &(Error){{0}}));
  return (EngineOptions){.storage = storage,
                         .passes = random_below(random, 4) ? PASSES_SEPARATE : PASSES_FUSED,
                         .attributes = random_below(random, 3),
                         .keep_pages = 1 + random_below(random, 2),
                         .hsize = 90 * POINT};
}

// Returns whether the run reached its end.
static bool run_seed(uint32_t seed, FontSet *fonts, const Patterns *patterns, const Text *text) {
  Random random = {seed};
  Error error = {0};
  const EngineOptions options = random_options(&random);
  Engine *const engine = engine_new(&options, fonts, patterns, &error);
  Script *const script =
      engine ? script_open(engine, &(ScriptOptions){.quiet = true}, &error) : NULL;
  char plugin[80];
  snprintf(plugin, sizeof plugin, "SEED = %u dofile('tests/lua/random-calls.lua')", seed);
  if (!script || !script_load_text(script, "=seed", plugin, strlen(plugin), &error))
    fail_msg("seed %u: %s", seed, error.message);
  uint64_t digest = 0;
  const Output output = {&digest, take_page, .census = true, .line = take_line};
  const bool finished = engine_run(engine, text, NULL, seed % 8 < 6 ? &output : NULL, &error);
  assert_true(finished || error.message[0]);
  script_close(script);
  engine_free(engine);
  return finished;
}

static uint32_t setting(const char *name, uint32_t usual) {
  const char *const text = getenv(name);
  return text ? (uint32_t)strtoul(text, NULL, 10) : usual;
}

static void random_calls_give_results_or_errors(void **state) {
  (void)state;
  Error error;
  FontSet *const fonts = font_set_open(&(FontOptions){.size = DEFAULT_SIZE}, &error);
  Patterns *const patterns = patterns_open(NULL, NULL, &error);
  Text texts[2] = {0};
  assert_true(fonts && patterns);
  assert_true(text_from_bytes(&texts[0], "plain.txt", plain_source, strlen(plain_source),
                              &(TextOptions){.paragraphs = PARAGRAPHS_LINES}, &error));
  assert_true(text_from_bytes(&texts[1], "boxes.tex", tex_source, strlen(tex_source),
                              &(TextOptions){.format = FORMAT_TEX}, &error));
  const uint32_t first = setting("FIRST_SEED", 0);
  const uint32_t count = setting("SEEDS", 300);
  uint32_t finished = 0;
  for (uint32_t seed = first; seed < first + count; seed++) {
    if (getenv("SEEDS")) print_message("seed %u\n", seed);
    finished += run_seed(seed, fonts, patterns, &texts[seed % 3 == 0]);
  }
  // Both outcomes must be common, or the calls do not reach far.
  if (count >= 100) assert_in_range(finished, count / 4, count - count / 20);
  text_free(&texts[0]);
  text_free(&texts[1]);
  patterns_free(patterns);
  font_set_free(fonts);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_calls_give_results_or_errors)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
