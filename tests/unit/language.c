// Patterns, exceptions and letters.
#include "engine/language/language.h"
#include "base/array.h"
#include "base/random.h"
#include "base/utf8.h"
#include "engine/language/coverage.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

enum { MOST_LETTERS = 64 };

static void expect_breaks(Languages *languages, uint32_t language, const char *expected) {
  uint32_t letters[MOST_LETTERS];
  bool wanted[MOST_LETTERS] = {0};
  uint32_t length = 0;
  for (const char *at = expected; *at;) {
    const uint32_t character = utf8_next(&at);
    if (character == '-')
      wanted[length] = true;
    else
      letters[length++] = language_letter(languages, language, character);
  }
  bool breaks[MOST_LETTERS];
  const bool has_break = language_hyphenate(
      languages, &(WordToHyphenate){language, letters, length, 2, 3, false}, breaks);
  assert_int_equal(has_break, strchr(expected, '-') != NULL);
  if (has_break) assert_memory_equal(breaks, wanted, length);
}

static void english(void **state) {
  (void)state;
  Error error;
  Patterns *const patterns = patterns_open(NULL, NULL, &error);
  assert_non_null(patterns);
  Languages *const changed = languages_new(patterns);
  Languages *const other = languages_new(patterns);
  expect_breaks(changed, 0, "Hy-phen-ation");
  expect_breaks(changed, 0, "anti-deriv-a-tives");
  assert_true(language_add_exceptions(changed, 0, "H-yphenatio-n a-bcd", 19, &error));
  expect_breaks(changed, 0, "h-yphenatio-n");
  expect_breaks(changed, 0, "abcd");
  language_clear_patterns(changed, 0);
  expect_breaks(changed, 0, "difficult");
  expect_breaks(other, 0, "hy-phen-ation");
  expect_breaks(other, 0, "dif-fi-cult");
  languages_free(changed);
  languages_free(other);
  patterns_free(patterns);
}

static void new_languages(void **state) {
  (void)state;
  Error error;
  Languages *const languages = languages_new(NULL);
  assert_true(language_add_patterns(languages, 3, "б1вг\n", strlen("б1вг\n"), &error));
  assert_int_equal(languages_next_id(languages), 4);
  expect_breaks(languages, 3, "АБ-ВГДЕ");
  expect_breaks(languages, 2, "АБВГДЕ");
  assert_true(language_add_patterns(languages, 3, "бв1г", strlen("бв1г"), &error));
  expect_breaks(languages, 3, "абв-где");
  Buffer list = {0};
  language_list_patterns(languages, 3, &list);
  assert_string_equal(list.bytes, "б1вг бв1г ");
  buffer_free(&list);
  assert_true(language_set_value(languages, 3, LANGUAGE_HYPHENATION_MIN, 7, &error));
  expect_breaks(languages, 3, "абвгде");
  assert_true(language_set_hjcode(languages, 3, 'A', 'x', &error));
  assert_int_equal(language_letter(languages, 3, 'A'), 'x');
  assert_int_equal(language_letter(languages, 3, 'B'), 0);
  assert_int_equal(language_letter(languages, 0, 'B'), 'b');
  assert_int_equal(language_hjcode(languages, 0, U'雨'), 0);
  assert_false(language_create(languages, LANGUAGE_LIMIT, &error));
  languages_free(languages);
}

typedef struct {
  char letters[MOST_LETTERS];
  uint8_t digits[MOST_LETTERS];
} PlainPattern;

// Each has a length of its own, so none replaces another; most are cut from the word, to match.
static void make_pattern(Random *random, const char *word, uint32_t length, PlainPattern *pattern,
                         Buffer *source) {
  *pattern = (PlainPattern){0};
  memcpy(pattern->letters, word + random_below(random, (uint32_t)strlen(word) - length + 1),
         length);
  if (random_below(random, 4) == 0) pattern->letters[random_below(random, length)] = 'a';
  for (uint32_t index = 0; index <= length; index++) {
    if (random_below(random, length + 1) == 0) {
      pattern->digits[index] = (uint8_t)random_below(random, 10);
      buffer_format(source, "%d", pattern->digits[index]);
    }
    buffer_append(source, index < length ? pattern->letters + index : " ", 1);
  }
}

// Beside a shorter word, which must not gain from the steps that only the longer needs.
static void expect_same_side_by_side(const Automaton *automaton, const uint32_t *letters,
                                     uint32_t length) {
  ShortWord words[] = {{letters, length / 2 + 1, 0}, {letters, length, 0}};
  automaton_score_short(automaton, words, COUNT_OF(words));
  for (const ShortWord *word = words; word < words + COUNT_OF(words); word++) {
    uint8_t scores[MOST_LETTERS + 2 * SCORE_MARGIN];
    automaton_score(automaton, letters, word->length, scores + SCORE_MARGIN);
    for (uint32_t index = 0; index < word->length; index++)
      assert_int_equal(word->odd_scores >> index & 1, scores[SCORE_MARGIN + index] & 1);
  }
}

static void automaton_equals_plain_search(void **state) {
  (void)state;
  Random random = {7};
  for (int trial = 0; trial < 2000; trial++) {
    const uint32_t length = 1 + random_below(&random, 40);
    char word[MOST_LETTERS] = ".";
    uint32_t letters[MOST_LETTERS];
    for (uint32_t index = 0; index < length; index++) {
      letters[index] = 'a' + random_below(&random, 2);
      word[index + 1] = (char)letters[index];
    }
    word[length + 1] = '.';
    Buffer source = {0};
    uint8_t expected[MOST_LETTERS] = {0};
    for (uint32_t size = 1; size <= length + 2; size++) {
      PlainPattern pattern;
      make_pattern(&random, word, size, &pattern, &source);
      for (const char *at = word; (at = strstr(at, pattern.letters)); at++)
        for (uint32_t index = 0; index <= size; index++)
          if (pattern.digits[index] > expected[at - word + index])
            expected[at - word + index] = pattern.digits[index];
    }
    Error error;
    Automaton *const automaton = automaton_compile(source.bytes, &error);
    uint8_t scores[MOST_LETTERS + 2 * SCORE_MARGIN];
    automaton_score(automaton, letters, length, scores + SCORE_MARGIN);
    assert_memory_equal(scores + SCORE_MARGIN, expected + 1, length + 1);
    if (length <= SHORT_WORD_LETTERS) expect_same_side_by_side(automaton, letters, length);
    automaton_free(automaton);
    buffer_free(&source);
  }
}

static Patterns *from_file(const char *contents, Error *error) {
  Buffer file = {0};
  buffer_append_text(&file, contents);
  return patterns_from_file(file, "p", error);
}

static void pattern_files(void **state) {
  (void)state;
  Error error;
  Patterns *const patterns = from_file("ISO8859-1\r\nLEFTHYPHENMIN 1\r\n% c1d\r\n\xE4"
                                       "1c\r\n",
                                       &error);
  Languages *const languages = languages_new(patterns);
  expect_breaks(languages, 0, "aä-cdefg");
  languages_free(languages);
  patterns_free(patterns);
  static const char *const forms[] = {"UTF-8\rLEFTHYPHENMIN 1\r% c1d\rä1c\r",
                                      "ISO8859-1\r\xE4"
                                      "1c",
                                      "\uFEFFISO8859-1\r\n  # c1d\r\nä1c % d1e\r\n"};
  for (size_t index = 0; index < COUNT_OF(forms); index++) {
    Patterns *const saved = from_file(forms[index], &error);
    assert_non_null(saved);
    Languages *const with_saved = languages_new(saved);
    expect_breaks(with_saved, 0, "aä-cdefgh");
    languages_free(with_saved);
    patterns_free(saved);
  }
  assert_null(from_file("\xFF\xFE\x01\x04", &error));
  assert_string_equal(error.message,
                      "p starts with the byte-order mark of UTF-16; save it as UTF-8");
  assert_null(from_file("just words", &error));
  assert_string_equal(error.message, "p holds no hyphenation patterns");
  assert_null(from_file("a1\xFF", &error));
  assert_string_equal(error.message, "p: the patterns are not UTF-8");
  assert_null(patterns_open("xx", NULL, &error));
  assert_non_null(strstr(error.message, "unknown language 'xx'"));
}

static void installed_language(void **state) {
  (void)state;
  Error error;
  Patterns *const patterns = patterns_open("de_AT", NULL, &error);
  if (!patterns) {
    assert_non_null(strstr(error.message, "texlive-lang-german"));
    skip();
  }
  assert_int_equal(patterns_right_minimum(patterns), 2);
  Languages *const languages = languages_new(patterns);
  expect_breaks(languages, 0, "Früh-stücks-zei-tung");
  languages_free(languages);
  patterns_free(patterns);
}

static void coverage(void **state) {
  (void)state;
  static const struct {
    const char *text, *script;
  } cases[] = {
      {"A naïve café.", NULL}, {"雨のαと傘を持つ日。", NULL}, {"Он сказал: yes.", "Cyrillic"}};
  Error error;
  Patterns *const patterns = patterns_open("ja", NULL, &error);
  for (size_t index = 0; index < COUNT_OF(cases); index++) {
    Text text;
    assert_true(text_from_bytes(&text, "t", cases[index].text, strlen(cases[index].text),
                                &(TextOptions){0}, &error));
    assert_int_equal(patterns_cover_text(patterns, &text, &error), !cases[index].script);
    if (cases[index].script) assert_non_null(strstr(error.message, cases[index].script));
    text_free(&text);
  }
  patterns_free(patterns);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(english),       cmocka_unit_test(new_languages),
      cmocka_unit_test(pattern_files), cmocka_unit_test(installed_language),
      cmocka_unit_test(coverage),      cmocka_unit_test(automaton_equals_plain_search),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
