// Every configuration sets the same pages, loses no character and leaks no node: for random texts,
// widths and layouts, and for the real books where they are present. RANDOM_TEXTS sets the number
// of texts, and FONT the font.
#include "base/buffer.h"
#include "base/random.h"
#include "base/utf8.h"
#include "engine/engine.h"
#include "tests/support/random_layout.h"

#include <glob.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
  FontSet *fonts;
  Patterns *patterns;
} Resources;

typedef struct {
  uint64_t digest, overfull_lines;
  Buffer lines; // as --dump lines prints them
} Result;

static bool take_page(void *context, Page *page, Error *error) {
  (void)error;
  Result *const result = context;
  result->digest = page_digest(page, result->digest);
  return true;
}

static void take_line(void *context, const char *text, size_t length, scaled_sum width) {
  Result *const result = context;
  buffer_append(&result->lines, text, length);
  buffer_format(&result->lines, "\t%lld\n", (long long)width);
}

static Result typeset(const Resources *resources, const EngineOptions *options, const Text *text) {
  Result result = {0};
  Error error = {0};
  const Output output = {.context = &result, .page = take_page, .line = take_line};
  Engine *const engine = engine_new(options, resources->fonts, resources->patterns, &error);
  if (!engine || !engine_run(engine, text, NULL, &output, &error)) fail_msg("%s", error.message);
  assert_int_equal(engine_stray_nodes(engine), 0);
  Counters counters;
  engine_counters(engine, &counters);
  result.overfull_lines = counters.overfull_lines;
  engine_free(engine);
  return result;
}

#define PICK(random, choices) ((choices)[random_below(random, COUNT_OF(choices))])

static Mechanisms random_mechanisms(Random *random) {
  Mechanisms mechanisms;
  mechanisms.input = random_below(random, INPUT_TOKENS + 1);
  mechanisms.nodes = random_below(random, NODES_SINGLY + 1);
  mechanisms.font_lookup = random_below(random, FONTS_SPARSE + 1);
  mechanisms.code_lookup = random_below(random, CODES_SPARSE + 1);
  mechanisms.hyphenate = random_below(random, HYPHENATE_NEEDED + 1);
  mechanisms.hyphenator = random_below(random, HYPHENATOR_LISTS + 1);
  mechanisms.word_buffer = random_below(random, WORD_BUFFER_CLEARED + 1);
  mechanisms.link_repair = random_below(random, LINK_REPAIR_ON + 1);
  mechanisms.breaker = random_below(random, BREAKER_LIST + 1);
  mechanisms.direction_walk = random_below(random, DIRECTION_WALK_ALWAYS + 1);
  return mechanisms;
}

static EngineOptions random_options(Random *random, LayoutId layout, PassStyle passes, scaled hsize,
                                    bool has_macros) {
  static const uint32_t glyph_bytes[] = {0, 0, 0, 0, 16, 40, 48, 200, 1024};
  static const uint32_t counts[] = {0, 0, 1, 3, 10};
  static const uint32_t threads[] = {1, 1, 1, 2, 2, 3, 9};
  EngineOptions options = {.storage.layout = layout, .passes = passes, .hsize = hsize};
  options.threads = has_macros ? 1 : PICK(random, threads);
  options.attributes = PICK(random, counts);
  options.attribute_changes = PICK(random, counts);
  options.keep_pages = 1 + PICK(random, counts);
  options.word_cache = (WordCache)random_below(random, 3);
  if (random_below(random, 3)) options.mechanisms = random_mechanisms(random);
  options.storage.attributes = has_macros || options.attributes || options.attribute_changes;
  // Half of the time only the links and the allocator change, as in the standard variants.
  const bool turns_all = random_below(random, 2);
  do {
    options.storage.glyph_bytes = turns_all ? PICK(random, glyph_bytes) : 0;
    random_knobs(random, &options.storage, turns_all);
  } while (!storage_layout(&options.storage, &(Layout){0}, &(Error){{0}}));
  return options;
}

static void assert_same_lines(const char *lines, const char *expected,
                              const EngineOptions *options) {
  size_t line = 0;
  for (size_t at = 0; lines[at] || expected[at]; at++) {
    if (lines[at] != expected[at])
      fail_msg("%s with passes %d and %u threads at %d sp gives\n%.300s\ninstead of\n%.300s",
               storage_layout_name(options->storage.layout), options->passes, options->threads,
               options->hsize, lines + line, expected + line);
    if (lines[at] == '\n') line = at + 1;
  }
}

// Returns what the default configuration gives, once all the others have agreed with it.
static Result typeset_every_way(const Resources *resources, Random *random, const Text *text,
                                scaled hsize) {
  const Result expected = typeset(resources, &(EngineOptions){.hsize = hsize}, text);
  for (uint32_t index = 0; index <= LAYOUT_COUNT; index++) {
    const LayoutId layout = index < LAYOUT_COUNT ? index : random_layout(random, true);
    for (PassStyle passes = PASSES_SEPARATE; passes <= PASSES_FUSED; passes++) {
      const EngineOptions options =
          random_options(random, layout, passes, hsize, text->format == FORMAT_TEX);
      Result result = typeset(resources, &options, text);
      assert_same_lines(buffer_text(&result.lines), buffer_text(&expected.lines), &options);
      assert_int_equal(result.digest, expected.digest);
      assert_int_equal(result.overfull_lines, expected.overfull_lines);
      buffer_free(&result.lines);
    }
  }
  return expected;
}

// Leaves out what line breaking may add or take: spaces and hyphens. Widths follow a tab.
static void append_visible(Buffer *visible, const char *text, size_t length) {
  bool in_width = false;
  for (const char *const end = text + length; text < end;) {
    const uint32_t character = utf8_next(&text);
    in_width = character == '\t' || (in_width && character != '\n');
    if (!in_width && character > ' ' && character != '-' && character != 0xA0 &&
        character != 0xAD && character != 0x200B)
      buffer_append_character(visible, character);
  }
}

static void assert_nothing_lost(const Text *text, const Result *result) {
  Buffer typed = {0};
  Buffer set = {0};
  for (size_t index = 0; index < text->paragraph_count; index++)
    append_visible(&typed, text->paragraphs[index].bytes, text->paragraphs[index].length);
  append_visible(&set, result->lines.bytes, result->lines.length);
  assert_string_equal(buffer_text(&set), buffer_text(&typed));
  buffer_free(&typed);
  buffer_free(&set);
}

static void append_random_paragraph(Buffer *source, Random *random) {
  // clang-format off
  static const char *const western[] = {
      "office", "difficult", "shelfful", "waffle", "AVATAR", "Typography", "representation", "ff",
      "affluent", "fjord", "Тургенев", "Τα", "of", "a", "i", "f", "ly", "ing", "Wavy", "naïve", "12", "-", "-", "--",
      "well-known", "staff-officer", "’s", "‘", "–", "‚", "€", "Ü", "y", "V",
      "incomprehensibilities", "—", ",", ".", "(", ")", "/", "“", "”", "…", "\xC2\xAD", "\xC2\xA0",
      "\u200B", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " "};
  static const char *const japanese[] = {
      "吾輩", "は", "猫である", "名前", "ちょっと", "データ", "々", "。", "、", "「", "」", "（", "）",
      "・", "：", "――", "……", "！", "％", "１２", "\u3000", "言葉を組む", "見当がつかぬ"};
  // clang-format on
  static const uint32_t japanese_shares[] = {0, 0, 0, 5, 70, 100};
  const uint32_t share = PICK(random, japanese_shares);
  for (uint32_t count = 1 + random_below(random, 1U << random_below(random, 10)); count; count--)
    buffer_append_text(source, random_below(random, 100) < share ? PICK(random, japanese)
                                                                 : PICK(random, western));
  buffer_append_text(source, "\n\n");
}

static uint64_t random_text_count(void) {
  const char *const wanted = getenv("RANDOM_TEXTS");
  return wanted ? strtoull(wanted, NULL, 10) : 200;
}

// At a random width. Frees the source.
static void assert_agreement(const Resources *resources, Random *random, Buffer *source,
                             TextFormat format) {
  Text text;
  Error error;
  assert_true(text_from_bytes(&text, "random", source->bytes, source->length,
                              &(TextOptions){.format = format}, &error));
  const uint32_t spread = (16U << random_below(random, 6)) * POINT;
  const scaled hsize = (scaled)(5 * POINT + random_below(random, spread));
  Result result = typeset_every_way(resources, random, &text, hsize);
  if (format != FORMAT_TEX) assert_nothing_lost(&text, &result);
  buffer_free(&result.lines);
  buffer_free(source);
  text_free(&text);
}

static void random_texts_agree(void **state) {
  for (uint64_t seed = 1; seed <= random_text_count(); seed++) {
    Random random = {seed};
    Buffer source = {0};
    buffer_append_text(&source, "Start\n\n");
    for (uint32_t count = 1 + random_below(&random, 6); count; count--)
      append_random_paragraph(&source, &random);
    assert_agreement(*state, &random, &source, FORMAT_AUTO);
  }
}

// Where macros put nodes between the characters, a paragraph of runs is partly cells and partly
// nodes.
static void random_documents_agree(void **state) {
  // clang-format off
  static const char *const parts[] = {
      "office", "representation", "AVATAR", "incomprehensibilities", "a", "of", "well-known", "-", "\\-", "~",
      ",", "\u200B", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", "{} ", "\\kern2pt ", "\\kern-3pt{}",
      "\\hskip5pt plus9pt minus2pt\\relax ", "\\hskip0pt plus1fil\\relax ", "\\hskip-4pt\\relax ", "\\penalty0 ",
      "\\penalty-10000 ", "\\penalty10000 ", "\\hbox{fine Typography}", "\\hbox to9pt{}",
      "{\\attribute1=2 difficult words }", "{\\language1 unhyphenated }"};
  // clang-format on
  for (uint64_t seed = 1; seed <= random_text_count(); seed++) {
    Random random = {seed};
    Buffer source = {0};
    for (uint32_t paragraphs = 1 + random_below(&random, 3); paragraphs; paragraphs--) {
      buffer_append_text(&source, "Start");
      for (uint32_t count = random_below(&random, 1U << random_below(&random, 9)); count; count--)
        buffer_append_text(&source, PICK(&random, parts));
      buffer_append_text(&source, random_below(&random, 20) ? "\n\n" : "猫である。\n\n");
    }
    assert_agreement(*state, &random, &source, FORMAT_TEX);
  }
}

// A word may be longer than the stretch of text that is scanned at once, or end just where that
// does.
static void words_of_any_length_agree(void **state) {
  Random random = {1};
  Buffer source = {0};
  for (uint32_t length = 1; length < 1100; length += length < 70 || length > 1010 ? 1 : 47) {
    buffer_append_text(&source, length % 3 ? "To " : "");
    for (uint32_t letter = 0; letter < length; letter++)
      buffer_append(&source, &"avow"[letter % 4], 1);
    buffer_append_text(&source, length % 2 ? " “wavy”\n\n" : "\n\n");
  }
  assert_agreement(*state, &random, &source, FORMAT_AUTO);
}

// The word cache finds only so many, and is not replaced within a paragraph.
static void more_words_than_the_cache_holds_agree(void **state) {
  Buffer source = {0};
  for (uint32_t word = 0; word < 68000; word++) buffer_format(&source, "%ué ", word % 67000);
  buffer_append_text(&source, "\n\nAfter 66999é words.\n");
  Text text;
  Error error;
  assert_true(
      text_from_bytes(&text, "numbers", source.bytes, source.length, &(TextOptions){0}, &error));
  EngineOptions options = {.passes = PASSES_FUSED, .hsize = DEFAULT_HSIZE};
  Result expected = typeset(*state, &options, &text);
  options.storage.layout = LAYOUT_ID_runs;
  Result result = typeset(*state, &options, &text);
  assert_int_equal(result.digest, expected.digest);
  buffer_free(&expected.lines);
  buffer_free(&result.lines);
  buffer_free(&source);
  text_free(&text);
}

static glob_t books;

static bool find_books(void) {
  const char *const folder = getenv("BOOKS");
  Buffer pattern = {0};
  buffer_format(&pattern, "%s/clean/[ej][na]-*.txt", folder ? folder : "../shared/corpora");
  const bool found = glob(buffer_text(&pattern), 0, NULL, &books) == 0;
  buffer_free(&pattern);
  return found;
}

static void books_agree(void **state) {
  Random random = {0};
  for (size_t index = 0; index < books.gl_pathc; index++) {
    Text text;
    Error error;
    assert_true(text_read(&text, books.gl_pathv[index], &(TextOptions){0}, &error));
    Result result = typeset_every_way(*state, &random, &text, (index % 2 ? 400 : 200) * POINT);
    assert_nothing_lost(&text, &result);
    buffer_free(&result.lines);
    text_free(&text);
  }
  globfree(&books);
}

static int open_resources(void **state) {
  Error error;
  Resources *const resources = calloc(1, sizeof *resources);
  if (!resources) return 1;
  *state = resources;
  resources->fonts =
      font_set_open(&(FontOptions){.font = getenv("FONT"), .size = DEFAULT_SIZE}, &error);
  resources->patterns = patterns_open(NULL, NULL, &error);
  return !resources->fonts || !resources->patterns;
}

static int close_resources(void **state) {
  Resources *const resources = *state;
  font_set_free(resources->fonts);
  patterns_free(resources->patterns);
  free(resources);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_texts_agree),
                                     cmocka_unit_test(random_documents_agree),
                                     cmocka_unit_test(words_of_any_length_agree),
                                     cmocka_unit_test(more_words_than_the_cache_holds_agree)};
  const struct CMUnitTest book_tests[] = {cmocka_unit_test(books_agree)};
  return cmocka_run_group_tests(tests, open_resources, close_resources) +
         (find_books() ? cmocka_run_group_tests(book_tests, open_resources, close_resources) : 0);
}
