// Shaped text is what HarfBuzz gives for the whole word, in every layout and pass style.
#include "base/process.h"
#include "base/random.h"
#include "base/utf8.h"
#include "engine/engine.h"
#include "engine/fonts/details.h"
#include "engine/fonts/shaping/shaper.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct {
  FontSet *fonts;
  Patterns *patterns;
} Resources;

typedef struct {
  uint64_t digest;
  ARRAY(PlacedGlyph) glyphs;
  Buffer lines;
  Counters counters;
} Result;

static bool take_page(void *context, Page *page, Error *error) {
  (void)error;
  Result *const result = context;
  result->digest = page_digest(page, result->digest);
  for (size_t index = 0; index < page->glyphs.count; index++)
    assert_true(ARRAY_PUSH(&result->glyphs, page->glyphs.items[index]));
  return true;
}

static void take_line(void *context, const char *text, size_t length, scaled_sum width) {
  (void)width;
  buffer_format(&((Result *)context)->lines, "%.*s\n", (int)length, text);
}

static Result typeset(void **state, EngineOptions options, const char *source) {
  const Resources *const resources = *state;
  Result result = {0};
  Error error;
  Text text;
  assert_true(text_from_bytes(&text, "text", source, strlen(source), &(TextOptions){0}, &error));
  if (!options.hsize) options.hsize = DEFAULT_HSIZE;
  options.keep_pages = 1;
  const Output output = {.context = &result, .page = take_page, .line = take_line};
  Engine *const engine = engine_new(&options, resources->fonts, resources->patterns, &error);
  if (!engine || !engine_run(engine, &text, NULL, &output, &error)) fail_msg("%s", error.message);
  assert_int_equal(engine_stray_nodes(engine), 0);
  engine_counters(engine, &result.counters);
  engine_free(engine);
  text_free(&text);
  return result;
}

static void result_free(Result *result) {
  free(result->glyphs.items);
  buffer_free(&result->lines);
}

static Font *font_of(void **state, const PlacedGlyph *glyph) {
  return ((Resources *)*state)->fonts->fonts[glyph->font];
}

// Each of the three terms of a position is rounded by itself.
static void assert_near(scaled_sum position, double expected) {
  assert_true(position > expected - 3 && position < expected + 3);
}

// The hb-shape command prints [glyph@x,y+advance|...], and leaves out offsets of 0.
static Process run_hb_shape(const Face *face, const char *word) {
  char index[32];
  snprintf(index, sizeof index, "--face-index=%u", face->index);
  const char *const argv[] = {
      "hb-shape", "--no-glyph-names", "--no-clusters", index, face->path, word, NULL};
  Process process;
  Error error;
  assert_true(process_run(&process, &(ProcessOptions){.argv = argv}, &error));
  assert_int_equal(process.status, 0);
  return process;
}

static double number_after(char **at, const char *marks) {
  return **at && strchr(marks, **at) ? (double)strtol(*at + 1, at, 10) : 0;
}

static void assert_as_harfbuzz(void **state, Shaper shaper, const char *word) {
  if (!program_find("hb-shape", NULL)) skip();
  Result result = typeset(state, (EngineOptions){.shaper = shaper}, word);
  const Font *const font = font_of(state, result.glyphs.items);
  if (!result.glyphs.items->glyph) skip(); // no font for this script is installed
  Process shaped = run_hb_shape(font->details->face, word);
  char *at = shaped.output.bytes;
  const double scale = font->details->sp_per_unit;
  for (size_t index = 0; index < result.glyphs.count; index++) {
    const PlacedGlyph *const glyph = &result.glyphs.items[index];
    scaled x_offset = 0, y_offset = 0;
    font_offset(font, glyph->character, &x_offset, &y_offset);
    assert_int_equal(glyph->glyph, number_after(&at, "[|"));
    assert_near(x_offset, number_after(&at, "@") * scale);
    assert_near(y_offset, number_after(&at, ",") * scale);
    const double advance = number_after(&at, "+") * scale;
    if (index + 1 < result.glyphs.count) assert_near(glyph[1].x - glyph->x, advance);
  }
  assert_string_equal(at, "]\n");
  process_free(&shaped);
  result_free(&result);
}

static void latin_equals_harfbuzz(void **state) {
  static const char *const words[] = {"difficult", "affluently", "AVATAR", "q\u0301x\u0323"};
  for (size_t index = 0; index < COUNT_OF(words); index++)
    assert_as_harfbuzz(state, SHAPER_HARFBUZZ, words[index]);
}

static void complex_scripts_equal_harfbuzz(void **state) {
  static const char *const words[] = {"العربية", "السَّلَامُ", "می\u200Cخواهم", "שָׁלוֹם",
                                      "हिन्दी",   "क्षत्रिय", "कार्यक्रमों",      "क्\u200Dष"};
  for (size_t index = 0; index < COUNT_OF(words); index++) {
    assert_as_harfbuzz(state, SHAPER_AUTO, words[index]);
    assert_as_harfbuzz(state, SHAPER_HARFBUZZ, words[index]);
  }
}

static void words_break_inside_ligatures(void **state) {
  const EngineOptions narrow = {.shaper = SHAPER_HARFBUZZ, .hsize = POINT};
  Result result = typeset(state, narrow, "officer");
  assert_string_equal(result.lines.bytes, "of-\nfi-\ncer\n");
  assert_int_equal(result.glyphs.count, 8); // fi is one
  result_free(&result);
}

static void marks_share_the_font_of_their_base(void **state) {
  Result result = typeset(state, (EngineOptions){0}, "ж\u0301 q\u0353");
  const PlacedGlyph *const glyphs = result.glyphs.items;
  assert_int_equal(result.glyphs.count, 4);
  if (glyphs[3].glyph) {
    assert_int_equal(glyphs[0].font, glyphs[1].font);
    assert_int_equal(glyphs[2].font, glyphs[3].font);
  }
  result_free(&result);
}

static void a_selector_chooses_the_form_of_its_ideograph(void **state) {
  Result result = typeset(state, (EngineOptions){0}, "葛\U000E0100葛\U000E0101城");
  const PlacedGlyph *const glyphs = result.glyphs.items;
  assert_int_equal(result.glyphs.count, 3);
  assert_int_not_equal(glyphs[0].glyph, glyphs[1].glyph);
  assert_int_equal(glyphs[2].x - glyphs[0].x, 2 * DEFAULT_SIZE);
  assert_string_equal(result.lines.bytes, "葛\U000E0100葛\U000E0101城\n");
  result_free(&result);
}

static uint32_t text_of(void **state, const PlacedGlyph *glyph) {
  uint32_t length = 0;
  const uint32_t *const text = font_spelling(font_of(state, glyph), glyph->character, &length);
  return length ? *text : glyph->character;
}

static void lines_are_in_visual_order(void **state) {
  static const struct {
    const char *typed;
    const uint32_t *seen;
  } cases[] = {{"ab אב גד cd", U"abדגבאcd"}, {"אב 12 ab (ג).", U".)ג(ab12בא"}};
  for (size_t number = 0; number < COUNT_OF(cases); number++) {
    Result result = typeset(state, (EngineOptions){0}, cases[number].typed);
    const PlacedGlyph *const glyphs = result.glyphs.items;
    if (number == 1) {
      Font *const font = font_of(state, &glyphs[1]);
      const PlacedGlyph *const last = &glyphs[result.glyphs.count - 1];
      assert_int_equal(glyphs[1].glyph, font_character(font, '(')->glyph);
      assert_int_equal(last->x + font_character(font_of(state, last), last->character)->width,
                       DEFAULT_HSIZE - 10 * POINT);
    }
    for (size_t index = 0; index < result.glyphs.count; index++) {
      // A number after a right-to-left word stands to its left, and the Latin word to its.
      assert_int_equal(text_of(state, &glyphs[index]), cases[number].seen[index]);
      assert_true(!index || glyphs[index].x >= glyphs[index - 1].x);
    }
    result_free(&result);
  }
}

static void cache_is_counted_and_can_be_off(void **state) {
  EngineOptions options = {.shaper = SHAPER_HARFBUZZ};
  Result cached = typeset(state, options, "one two one one");
  options.no_shaper_cache = true;
  Result uncached = typeset(state, options, "one two one one");
  assert_int_equal(cached.counters.shaper_cache_hits, 2);
  assert_int_equal(cached.counters.shaper_cache_misses, 2);
  assert_true(cached.counters.shaper_cache_bytes > 0);
  assert_int_equal(uncached.counters.shaper_cache_hits + uncached.counters.shaper_cache_bytes, 0);
  assert_int_equal(cached.digest, uncached.digest);
  result_free(&cached);
  result_free(&uncached);
}

static void cache_is_bounded(void **state) {
  Buffer source = {0};
  for (uint32_t word = 0; word < 14000; word++) buffer_format(&source, "%0100u\n\n", word);
  Result result = typeset(state, (EngineOptions){.shaper = SHAPER_HARFBUZZ}, source.bytes);
  assert_in_range(result.counters.shaper_cache_bytes, SHAPER_CACHE_LIMIT_BYTES / 10 * 9,
                  SHAPER_CACHE_LIMIT_BYTES);
  result_free(&result);
  buffer_free(&source);
}

static void append_letters(Buffer *letters, const char *text) {
  while (*text) {
    const uint32_t character = utf8_next(&text);
    if (character > ' ' && character != '-' && character != 0xAD)
      buffer_append_character(letters, character);
  }
}

static void every_way_agrees(void **state) {
  // clang-format off
  static const char *const pieces[] = {
      "office", "difficult", "shelfful", "AVATAR", "representation", "f", "f", "i", "ly", "ﬁ", "-",
      "--", "\xC2\xAD", "/", ",", "(", ")", "12", "x\u0301", "q\u0353", "x\uFE0F", "\u200D", "\u200C",
      "\u200F", "слово", "ж\u0301", "العربية", "لا", "مُحَمَّد", "٣٤", "שָׁלוֹם", "हिन्दी", "क्षि", "한국어",
      "\U0010FFF0", "漢字", "葛\U000E0100", "。", "あ\u3099", " ", " ", " ", " ", " ", " ", " ", " ", " "};
  // clang-format on
  const char *const wanted = getenv("RANDOM_TEXTS");
  for (uint64_t seed = 1; seed <= (wanted ? strtoull(wanted, NULL, 10) : 100); seed++) {
    Random random = {seed};
    Buffer source = {0}, typed = {0}, set = {0};
    buffer_append_text(&source, seed % 3 ? "a" : "א");
    for (uint32_t count = 1 + random_below(&random, 80); count; count--)
      buffer_append_text(&source, pieces[random_below(&random, COUNT_OF(pieces))]);
    EngineOptions options = {.shaper = seed % 2 ? SHAPER_AUTO : SHAPER_HARFBUZZ,
                             .hsize = (scaled)(5 + random_below(&random, 200)) * POINT};
    Result expected = typeset(state, options, source.bytes);
    for (uint32_t way = 0; way < 2 * LAYOUT_COUNT; way++) {
      options.storage.layout = (LayoutId)(way / 2);
      options.passes = (PassStyle)(way % 2);
      options.no_shaper_cache = random_below(&random, 2);
      Result result = typeset(state, options, source.bytes);
      if (result.digest != expected.digest)
        fail_msg("seed %d, way %u:\n%s\ninstead of\n%s", (int)seed, way, result.lines.bytes,
                 expected.lines.bytes);
      result_free(&result);
    }
    Text text;
    Error error;
    assert_true(text_from_bytes(&text, "", source.bytes, source.length, &(TextOptions){0}, &error));
    buffer_clear(&source);
    buffer_append(&source, text.paragraphs->bytes, text.paragraphs->length);
    append_letters(&typed, source.bytes);
    append_letters(&set, expected.lines.bytes);
    assert_string_equal(set.bytes, typed.bytes);
    text_free(&text);
    result_free(&expected);
    buffer_free(&source);
    buffer_free(&typed);
    buffer_free(&set);
  }
}

static int open_resources(void **state) {
  static Resources resources;
  Error error;
  *state = &resources;
  resources.fonts = font_set_open(&(FontOptions){.size = DEFAULT_SIZE}, &error);
  resources.patterns = patterns_open(NULL, NULL, &error);
  return !resources.fonts || !resources.patterns;
}

static int close_resources(void **state) {
  font_set_free(((Resources *)*state)->fonts);
  patterns_free(((Resources *)*state)->patterns);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(latin_equals_harfbuzz),
                                     cmocka_unit_test(complex_scripts_equal_harfbuzz),
                                     cmocka_unit_test(words_break_inside_ligatures),
                                     cmocka_unit_test(marks_share_the_font_of_their_base),
                                     cmocka_unit_test(a_selector_chooses_the_form_of_its_ideograph),
                                     cmocka_unit_test(lines_are_in_visual_order),
                                     cmocka_unit_test(cache_is_counted_and_can_be_off),
                                     cmocka_unit_test(cache_is_bounded),
                                     cmocka_unit_test(every_way_agrees)};
  return cmocka_run_group_tests(tests, open_resources, close_resources);
}
