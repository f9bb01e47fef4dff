// Threads give what one thread gives, and fail as it does. CI also runs this
// under ThreadSanitizer.
#include "base/hash.h"
#include "base/random.h"
#include "engine/output/pdf/pdf.h"
#include "engine/threads/setter.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Ligatures, hyphenation, fallback fonts, shaping, both directions, Thai and Japanese: all that is
// read on first use.
static const char *const sentences[] = {
    "The difficult office of a well-known typographer is incomprehensibly representative. ",
    "A shelfful of affluent AVATARs waffled. ",
    "Тургенев написал роман об отцах и детях. ",
    "Ѣ и ԥ встречаются редко, as does q\u0323\u0307. ",
    "Τα ἔργα καὶ αἱ ἡμέραι. ",
    "שלום עולם, مرحبا بالعالم. ",
    "ภาษาไทยไม่เว้นวรรคระหว่างคำ ",
    "吾輩は猫である。名前はまだ無い、「office」とか\u309A言う。"};

static Patterns *patterns;

static Text text_of(Buffer *source) {
  Text text;
  Error error;
  assert_true(text_from_bytes(&text, "text", source->bytes, source->length,
                              &(TextOptions){.paragraphs = PARAGRAPHS_BLANK_LINES}, &error));
  buffer_free(source);
  return text;
}

// Of the first `kinds` of sentence. Some paragraphs fill a page, and some start one.
static Text random_text(uint64_t seed, uint32_t paragraphs, uint32_t kinds) {
  Random random = {seed};
  Buffer source = {0};
  while (paragraphs--) {
    const uint32_t most = random_below(&random, 30) ? 4 : 60;
    for (uint32_t count = 1 + random_below(&random, most); count; count--)
      buffer_append_text(&source, sentences[random_below(&random, kinds)]);
    buffer_append_text(&source, random_below(&random, 20) ? "\n\n" : "\n\n\f");
  }
  return text_of(&source);
}

typedef struct {
  const ThreadMarks *marks;
  bool writes_pdf, takes_census;
  uint64_t failing_page; // from 1

  bool done;
  Error error;
  uint64_t digest, font_ids, spelling, pages, nodes, node_bytes;
  Counters counters;
  uint64_t passes_by_page; // hashes the count of breaking passes at each
  const Engine *engine;
  Pdf *pdf;
  char *pdf_bytes;
  size_t pdf_length;
  pthread_t caller;
} Outcome;

static bool take_page(void *context, Page *page, Error *error) {
  Outcome *const outcome = context;
  assert_true(pthread_equal(pthread_self(), outcome->caller));
  if (++outcome->pages == outcome->failing_page) return error_set(error, "the disk is full");
  outcome->digest = page_digest(page, outcome->digest);
  for (size_t index = 0; index < page->glyphs.count; index++)
    outcome->font_ids = hash_mix(outcome->font_ids, page->glyphs.items[index].font);
  Counters counters;
  engine_counters(outcome->engine, &counters);
  outcome->passes_by_page = hash_mix(outcome->passes_by_page, counters.break_passes);
  outcome->nodes += page->nodes;
  outcome->node_bytes += page->node_bytes;
  return !outcome->pdf || pdf_add_page(outcome->pdf, page, error);
}

static void take_line(void *context, const char *text, size_t length, scaled_sum width) {
  Outcome *const outcome = context;
  outcome->spelling = hash_bytes(outcome->spelling + (uint64_t)width, text, length);
}

static void take_paragraph_end(void *context) {
  ((Outcome *)context)->spelling++;
}

// With fonts that have read nothing yet, unless some are given.
static Outcome typeset(EngineOptions options, const Text *text, FontSet *given, Outcome outcome) {
  Error *const error = &outcome.error;
  FontSet *const fonts = given ? given : font_set_open(&(FontOptions){.size = DEFAULT_SIZE}, error);
  assert_non_null(fonts);
  options.hsize = 250 * POINT;
  Engine *const engine = engine_new(&options, fonts, patterns, error);
  if (!engine) fail_msg("%s", error->message);
  if (outcome.marks) engine_mark_threads(engine, outcome.marks);
  FILE *const stream =
      outcome.writes_pdf ? open_memstream(&outcome.pdf_bytes, &outcome.pdf_length) : NULL;
  outcome.pdf = stream ? pdf_new(stream, error) : NULL;
  outcome.engine = engine;
  outcome.caller = pthread_self();
  const Output output = {.context = &outcome,
                         .page = take_page,
                         .census = outcome.takes_census,
                         .outlines = outcome.writes_pdf,
                         .line = take_line,
                         .paragraph_end = take_paragraph_end};
  outcome.done = engine_run(engine, text, NULL, &output, error);
  if (outcome.done) assert_int_equal(engine_stray_nodes(engine), 0);
  engine_counters(engine, &outcome.counters);
  if (stream) {
    assert_true(pdf_finish(outcome.pdf, error));
    pdf_free(outcome.pdf);
    fclose(stream);
  }
  engine_free(engine);
  if (!given) font_set_free(fonts);
  return outcome;
}

static void assert_same_pages(const Outcome *outcome, const Outcome *expected) {
  if (!outcome->done) fail_msg("%s", outcome->error.message);
  assert_int_equal(outcome->pages, expected->pages);
  assert_int_equal(outcome->digest, expected->digest);
  assert_int_equal(outcome->spelling, expected->spelling);
  assert_int_equal(outcome->counters.overfull_lines, expected->counters.overfull_lines);
}

static void assert_same_pdf(EngineOptions options, Text text, Outcome wanted) {
  wanted.writes_pdf = true;
  const Outcome outcome = typeset(options, &text, NULL, wanted);
  options.threads = 1;
  const Outcome expected = typeset(options, &text, NULL, wanted);
  assert_same_pages(&outcome, &expected);
  assert_int_equal(outcome.font_ids, expected.font_ids);
  assert_int_equal(outcome.pdf_length, expected.pdf_length);
  assert_memory_equal(outcome.pdf_bytes, expected.pdf_bytes, expected.pdf_length);
  free(expected.pdf_bytes);
  free(outcome.pdf_bytes);
  text_free(&text);
}

static void cold_fonts_give_the_same_pdf(void **state) {
  (void)state;
  for (uint32_t layout = 0; layout < LAYOUT_COUNT; layout++)
    assert_same_pdf(
        (EngineOptions){.storage.layout = layout, .passes = layout % 2, .threads = 2 + 2 * layout},
        random_text(layout + 1, 30, COUNT_OF(sentences)), (Outcome){0});
}

// Left alone, the second paragraph would ask for its font long before the first. A census gives
// each to a thread of its own.
static void fallback_fonts_are_chosen_in_the_order_of_the_text(void **state) {
  (void)state;
  Buffer source = {0};
  for (uint32_t count = 0; count < 200; count++) buffer_append_text(&source, sentences[0]);
  buffer_append_text(&source, "Тургенев\n\n猫 Тургенев\n");
  assert_same_pdf((EngineOptions){.threads = 2}, text_of(&source), (Outcome){.takes_census = true});
}

static void allocators_and_mechanisms_agree(void **state) {
  static const Mechanisms slow = {.input = INPUT_TOKENS,
                                  .nodes = NODES_SINGLY,
                                  .font_lookup = FONTS_SPARSE,
                                  .code_lookup = CODES_SPARSE,
                                  .hyphenator = HYPHENATOR_LISTS,
                                  .link_repair = LINK_REPAIR_ON,
                                  .breaker = BREAKER_LIST};
  Text text = random_text(7, 40, COUNT_OF(sentences));
  const Outcome expected = typeset((EngineOptions){0}, &text, *state, (Outcome){0});
  for (uint32_t allocator = 0; allocator < ALLOC_COUNT; allocator++) {
    EngineOptions options = {.storage = {.layout = LAYOUT_ID_luatex, .allocator = allocator},
                             .attributes = 2,
                             .attribute_changes = 5,
                             .keep_pages = 1 + allocator,
                             .threads = 3};
    if (allocator % 2) options.mechanisms = slow;
    const Outcome outcome = typeset(options, &text, *state, (Outcome){0});
    assert_same_pages(&outcome, &expected);
  }
  text_free(&text);
}

static void more_threads_than_paragraphs_agree(void **state) {
  for (uint32_t paragraphs = 1; paragraphs <= 3; paragraphs++) {
    Text text = random_text(1, paragraphs, 2);
    const Outcome expected = typeset((EngineOptions){0}, &text, *state, (Outcome){0});
    const Outcome outcome = typeset((EngineOptions){.threads = 5}, &text, *state, (Outcome){0});
    assert_same_pages(&outcome, &expected);
    text_free(&text);
  }
  const Outcome empty = typeset((EngineOptions){.threads = 2}, &(Text){0}, *state, (Outcome){0});
  assert_true(empty.done && !empty.pages);
}

static void a_census_repeats_and_counts_the_lines(void **state) {
  Text text = random_text(3, 100, 2);
  const Outcome census = {.takes_census = true};
  EngineOptions options = {.storage.layout = LAYOUT_ID_luatex};
  const Outcome one = typeset(options, &text, *state, census);
  options.threads = 3;
  const Outcome three = typeset(options, &text, *state, census);
  assert_int_equal(three.nodes, one.nodes);
  assert_int_equal(three.node_bytes, one.node_bytes);
  assert_int_equal(three.counters.break_candidates, one.counters.break_candidates);
  assert_int_equal(three.passes_by_page, one.passes_by_page);
  assert_true(three.counters.nodes_made > one.counters.nodes_made);
  options.storage.layout = LAYOUT_ID_runs;
  const Outcome first = typeset(options, &text, *state, census);
  const Outcome second = typeset(options, &text, *state, census);
  assert_true(first.counters.word_cache_misses > 0);
  assert_memory_equal(&first.counters, &second.counters, sizeof first.counters);
  text_free(&text);
}

// Makes every paragraph from one on fail, in whichever thread sets it.
static const Paragraph *first_failing;

static void *own_engine(void *context, uint32_t thread, const Engine *engine) {
  (void)context, (void)thread;
  return (void *)engine;
}

static void fail_in_breaking(void *own, Phase phase) {
  const Engine *const engine = own;
  if (phase != PHASE_BREAK) return;
  const Paragraph *const paragraph = engine->parcel->texts + engine->parcel->paragraphs.count;
  if (paragraph >= first_failing)
    pool_fail(&engine->pool, "failed %td after the first", paragraph - first_failing);
}

static void the_earliest_failure_is_reported(void **state) {
  const ThreadMarks marks = {.start = own_engine, .phase = fail_in_breaking};
  Text text = random_text(9, 120, 2);
  for (uint32_t good = 0; good < text.paragraph_count; good += 17) {
    Text start = text;
    start.paragraph_count = good;
    const Outcome expected = typeset((EngineOptions){0}, &start, *state, (Outcome){0});
    first_failing = text.paragraphs + good;
    const Outcome outcome = typeset((EngineOptions){.threads = 2 + good % 3}, &text, *state,
                                    (Outcome){.marks = &marks, .takes_census = good % 2});
    assert_false(outcome.done);
    assert_string_equal(outcome.error.message, "failed 0 after the first");
    assert_int_equal(outcome.spelling, expected.spelling);
  }
  text_free(&text);
}

static void a_failing_output_stops_the_threads(void **state) {
  Text text = random_text(9, 400, 2);
  const Outcome outcome =
      typeset((EngineOptions){.threads = 4}, &text, *state, (Outcome){.failing_page = 2});
  assert_false(outcome.done);
  assert_string_equal(outcome.error.message, "the disk is full");
  assert_int_equal(outcome.pages, 2);
  text_free(&text);
}

static int open_resources(void **state) {
  Error error;
  patterns = patterns_open(NULL, NULL, &error);
  *state = font_set_open(&(FontOptions){.size = DEFAULT_SIZE}, &error);
  return !patterns || !*state;
}

static int close_resources(void **state) {
  font_set_free(*state);
  patterns_free(patterns);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(cold_fonts_give_the_same_pdf),
      cmocka_unit_test(fallback_fonts_are_chosen_in_the_order_of_the_text),
      cmocka_unit_test(allocators_and_mechanisms_agree),
      cmocka_unit_test(more_threads_than_paragraphs_agree),
      cmocka_unit_test(a_census_repeats_and_counts_the_lines),
      cmocka_unit_test(the_earliest_failure_is_reported),
      cmocka_unit_test(a_failing_output_stops_the_threads)};
  return cmocka_run_group_tests(tests, open_resources, close_resources);
}
