// What plain LuaTeX cannot vouch for: LuaMetaTeX's commands, the counters, errors and limits.
#include "engine/macro/macro.h"
#include "engine/state.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

enum { SMALL_WORK_LIMIT = 1 << 24 };

typedef struct {
  Buffer said; // the messages, then any error
  Counters counters;
  uint64_t digest;
} Outcome;

typedef struct {
  const Text *text;
  int64_t work_limit;
  Outcome outcome;
} Trial;

static void take_message(void *context, const char *text, size_t length) {
  buffer_append(&((Outcome *)context)->said, text, length);
}

static bool take_page(void *context, Page *page, Error *error) {
  (void)error;
  Outcome *const outcome = context;
  outcome->digest = page_digest(page, outcome->digest);
  return true;
}

static void run_trial(Engine *engine, void *argument) {
  Trial *const trial = argument;
  engine->output = (Output){.context = &trial->outcome, .message = take_message, .page = take_page};
  macro_run_within(engine, trial->text, trial->work_limit);
  engine->passes->finish(engine);
  attributes_drop_cache(&engine->pool);
  assert_int_equal(engine_stray_nodes(engine), 0);
}

static Outcome run_with(FontSet *fonts, const char *source, EngineOptions options,
                        int64_t work_limit) {
  Text text;
  Error error;
  assert_true(text_from_bytes(&text, "t.tex", source, strlen(source), &(TextOptions){0}, &error));
  options.hsize = 100 * POINT;
  options.storage.attributes = macro_uses_attributes(&text);
  Engine *const engine = engine_new(&options, fonts, NULL, &error);
  assert_non_null(engine);
  Trial trial = {.text = &text, .work_limit = work_limit};
  if (!engine_protect(engine, run_trial, &trial, &error))
    buffer_append_text(&trial.outcome.said, error.message);
  engine_counters(engine, &trial.outcome.counters);
  engine_free(engine);
  text_free(&text);
  return trial.outcome;
}

typedef struct {
  const char *source, *expected; // a part of what it says
} Case;

static void check_all(FontSet *fonts, const Case *cases, size_t count, int64_t work_limit) {
  for (size_t index = 0; index < count; index++) {
    const EngineOptions options = {.tokens.storage = (TokenStorage)(index % 3)};
    Outcome outcome = run_with(fonts, cases[index].source, options, work_limit);
    if (!strstr(buffer_text(&outcome.said), cases[index].expected))
      fail_msg("%s says: %s", cases[index].source, buffer_text(&outcome.said));
    buffer_free(&outcome.said);
  }
}

static void newer_commands(void **state) {
  static const Case cases[] = {
      {"\\count1=2 \\advanceby\\count1 -5 \\message{[\\the\\count1]}", "[-3]"},
      {"\\advanceby\\count1 by 1", "t.tex:1: a number is missing before b"},
      {"\\integerdef\\a=7 {\\advance\\a\\a\\message{[\\the\\a}\\a 1 }\\message{\\number\\a]}",
       "[147]"},
      {"{\\global\\integerdef\\a 7 }\\integerdef\\b\\a\\message{[\\ifx\\a\\b same\\fi]}", "[same]"},
      {"\\message{[雨\nの a\nb]}", "[雨の a b]"},
  };
  check_all(*state, cases, COUNT_OF(cases), MACRO_WORK_LIMIT);
}

static void errors_name_the_line(void **state) {
  static const Case cases[] = {
      {"a\n% b\n\\missing\nc", "t.tex:3: undefined control sequence \\missing"},
      {"\\def\\a{\\b}\n\n\\a", "t.tex:3: undefined control sequence \\b"},
      {"{}\n}\n", "t.tex:2: unbalanced group: this } closes no {"},
      {"a\n\\hbox{b\n{c}\n\\bye", "t.tex:2: unbalanced group: this { is never closed"},
      {"\n\\def\\a{{\n}\n", "t.tex:2: unbalanced group: the definition of \\a is never closed"},
      {"\\message{a\n\n", "t.tex:1: unbalanced group: the text of \\message"},
      {"\\def\\a#1.{}\n\\a x\n\ny.", "t.tex:2: runaway argument: an argument of \\a"},
      {"\\def\\a#1{}{\\a}", "has an extra }"},
      {"\\def\\a.{}\\a,", "the use of \\a does not match"},
      {"\\def\\a#2{}", "numbered in order"},
      {"\\def\\a#1{#2}", "illegal parameter number"},
      {"\n\\ifnum1=2 a\nb", "t.tex:2: this condition has no \\fi"},
      {"\\ifx ab\\else\\else\\fi", "extra \\else"},
      {"\\csname a\\relax\\endcsname", "needs its \\endcsname before \\relax"},
      {"\\count65536=1", "register 65536"},
      {"\\count1=2147483648", "larger than 2147483647"},
      {"\\kern16384pt", "16384pt or more"},
      {"\\kern1 yard", "needs a unit"},
      {"$x$", "$ belongs to formulas"},
      {"\\directlua{}", "needs Lua"},
  };
  check_all(*state, cases, COUNT_OF(cases), MACRO_WORK_LIMIT);
}

static void runaways_stop(void **state) {
  static const Case growing[] = {
      {"\\def\\a{\\a x}\n\\a",
       "t.tex:2: runaway recursion near \\a: past the limit of 10000 input"},
      {"\\def\\a#1{\\a{#1#1}}\\a x", "tokens"},
      {"\\def\\a{x\\a}\\edef\\b{\\a}", "tokens"},
      {"\\def\\a{\\number\\a}\\a", "nested expansions"},
      {"\\def\\a{\\count\\a}\\a", "nested expansions"},
      {"\\let\\b={\\def\\a{\\b\\a}\\a", "open groups"},
      {"\\let\\b={\\def\\a{\\hbox\\b\\a}\\a", "nested boxes"},
      {"\\def\\a{\\ifx xx\\a}\\a", "open conditions"},
      {"\\def\\a{many words \\a}\\a", "characters in a paragraph"},
      {"\\def\\a{\\count1=1 \\global\\count1=1 \\a}{\\a}", "saved values"},
  };
  static const Case flat[] = {
      {"\\def\\a{\\a}\\a", "t.tex:1: runaway recursion near \\a: it loops without changing"},
      {"\\def\\a{x\\par\\a}\\a", "it loops without changing"},
      {"\\def\\a{\\advance\\count1 1 \\a}\\a", "the limit of work"},
  };
  check_all(*state, growing, COUNT_OF(growing), MACRO_WORK_LIMIT);
  check_all(*state, flat, COUNT_OF(flat), SMALL_WORK_LIMIT);
}

static Counters count(FontSet *fonts, const char *source) {
  const Outcome outcome = run_with(fonts, source, (EngineOptions){0}, MACRO_WORK_LIMIT);
  assert_string_equal(buffer_text(&outcome.said), "");
  return outcome.counters;
}

static void counters(void **state) {
  assert_int_equal(count(*state, "\\countdef\\a=1 \\advance\\a by1 ").push_backs, 0);
  assert_int_equal(count(*state, "\\countdef\\a=1 \\advance\\a 1 ").push_backs, 1);
  assert_int_equal(count(*state, "\\countdef\\a=1 \\advanceby\\a 1 ").push_backs, 0);
  const Counters counted =
      count(*state, "\\def\\a#1{#1#1}{\\a{\\csname b\\endcsname}\\count1=1 \\attribute1=1 }");
  assert_int_equal(counted.expansions, 3);
  assert_int_equal(counted.csname_lookups, 2);
  assert_int_equal(counted.restores, 3);
  assert_int_equal(counted.input_levels, 3 + counted.push_backs);
}

static void every_storage_sets_the_same_pages(void **state) {
  static const char source[] =
      "\\def\\mark#1{{\\attribute1=\\count1 #1}}\\def\\text{}"
      "\\def\\more{\\advance\\count1 1 \\edef\\text{\\text of\\-fice \\the\\count1 , }"
      "\\mark{A\\hbox{V \\mark{fi}}\\kern1pt \\text}\\hskip0pt plus1fil 雨、\\mark{傘}。\\par"
      "\\ifnum\\count1<40 \\expandafter\\more\\fi}\\more";
  const uint64_t expected = run_with(*state, source, (EngineOptions){0}, MACRO_WORK_LIMIT).digest;
  assert_int_not_equal(expected, 0);
  for (uint32_t index = 0; index < 2 * 3 * LAYOUT_COUNT; index++) {
    const EngineOptions options = {
        .storage.layout = (LayoutId)(index / 6),
        .passes = (PassStyle)(index % 2),
        .tokens = {(TokenStorage)(index % 3), index % 4 ? 4 * index + 4 : 0}};
    const Outcome outcome = run_with(*state, source, options, MACRO_WORK_LIMIT);
    assert_string_equal(buffer_text(&outcome.said), "");
    assert_int_equal(outcome.digest, expected);
  }
}

static void finding_lua(void **state) {
  (void)state;
  static const Case cases[] = {{"\\%\\directlua{}", "yes"},
                               {"\\csname directlua\\endcsname", "yes"},
                               {"directlua % \\directlua\n\\\\directlua", ""}};
  for (size_t index = 0; index < COUNT_OF(cases); index++) {
    const Text text = {.format = FORMAT_TEX, .bytes = (char *)cases[index].source};
    assert_int_equal(macro_needs_lua(&text), *cases[index].expected != '\0');
  }
}

static int open_fonts(void **state) {
  Error error;
  *state = font_set_open(&(FontOptions){.size = DEFAULT_SIZE}, &error);
  return *state == NULL;
}

static int close_fonts(void **state) {
  font_set_free(*state);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(newer_commands), cmocka_unit_test(errors_name_the_line),
      cmocka_unit_test(runaways_stop),  cmocka_unit_test(counters),
      cmocka_unit_test(finding_lua),    cmocka_unit_test(every_storage_sets_the_same_pages),
  };
  return cmocka_run_group_tests(tests, open_fonts, close_fonts);
}
