// The reader: files as people save them give the same paragraphs.
#include "engine/text/text.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/random.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include <cmocka.h>

typedef struct {
  const char *saved, *expected; // paragraphs parted by |, or ! and a part of the error
  TextOptions options;
} Case;

static void check_bytes(const Case *test, size_t length) {
  Text text;
  Error error;
  Buffer found = {0};
  if (!text_from_bytes(&text, "t", test->saved, length, &test->options, &error))
    buffer_format(&found, "!%s",
                  strstr(error.message, test->expected + 1) ? test->expected + 1 : error.message);
  else if (text.format == FORMAT_TEX)
    buffer_append(&found, text.bytes, text.length);
  for (size_t index = 0; index < text.paragraph_count; index++) {
    const Paragraph *const paragraph = &text.paragraphs[index];
    buffer_format(&found, "%s%s%.*s", index ? "|" : "",
                  paragraph->flags & PARAGRAPH_STARTS_PAGE ? "^" : "", (int)paragraph->length,
                  paragraph->bytes);
  }
  assert_string_equal(buffer_text(&found), test->expected);
  buffer_free(&found);
  text_free(&text);
}

static void check_all(const Case *cases, size_t count) {
  for (size_t index = 0; index < count; index++)
    check_bytes(&cases[index], strlen(cases[index].saved));
}

static void line_ends_and_spaces(void **state) {
  (void)state;
  static const Case cases[] = {
      {"a b\n\nc\n", "a b|c", {0}},
      {"\uFEFFa\r\nb\r\n\r\nc", "a b|c", {0}},
      {"a\rb\r\rc\r", "a b|c", {0}},
      {"a\r\r\nb\r\r\n\r\r\nc", "a b|c", {0}},
      {"\n\n \ta \t b  \n \t\n\n\u00A0\n\nc \x1A", "a b|c", {0}},
      {"a\u2028b\u2029c", "a b|c", {0}},
      {"a\fb\n\n\f\nc\nd\f", "a|^b|^c d", {0}},
      {"a\u00A0b\u00ADc\u200Bd葛\U000E0100", "a\u00A0b\u00ADc\u200Bd葛\U000E0100", {0}},
      {"　　あ　い　\n　\n　う", "あ　い|う", {0}},
      {"\x1B[1;32ma\x1B[m b\x1B[c", "a b[c", {0}},
      {"a \x01 b\x7F", "a b", {0}},
      {"\uFEFF\\a  b\r\n\re\u0301\r", "\\a  b\n\né\n", {.format = FORMAT_TEX}},
  };
  check_all(cases, COUNT_OF(cases));
}

static void paragraph_rule(void **state) {
  (void)state;
  static const Case cases[] = {
      {"One.\nTwo\nThree.", "One.|Two|Three.", {0}},
      {"One.\nTwo.\n\nThree.", "One. Two.|Three.", {0}},
      {"One.\nTwo.\n\nThree.", "One.|Two.|Three.", {.paragraphs = PARAGRAPHS_LINES}},
      {"One.\nTwo.", "One. Two.", {.paragraphs = PARAGRAPHS_BLANK_LINES}},
      {"The tide came in over the flats and\nthe boats that had lain on their\nsides stood up.\n"
       "Nobody on the quay had noticed that\nit was noon.",
       "The tide came in over the flats and the boats that had lain on their sides stood up.|"
       "Nobody on the quay had noticed that it was noon.",
       {0}},
      {"一\n\n　朝だ。\n「雨か」\n　傘をさす。", "一|朝だ。|「雨か」|傘をさす。", {0}},
      {"　雨が降\nるとTeX\nの本を…\n…読む\n　日だ。\n\n次",
       "雨が降るとTeXの本を……読む　日だ。|次",
       {0}},
      {"he wrote the word\n漢\n字 on it\n\nx", "he wrote the word 漢字 on it|x", {0}},
      {"雨だ─\n─傘とof\ncourse。\n\n次", "雨だ──傘とof course。|次", {0}},
      {"비가\n온다\n\n끝", "비가 온다|끝", {0}},
  };
  check_all(cases, COUNT_OF(cases));
}

#define LONG_ONE "The tide came in over the flats and the boats that had lain there stood up."
#define LONG_TWO "Nobody on the quay had noticed that it was already long past noon."
// Those two and a line of speech, with what stands before first lines and before the others.
#define WRAPPED(first, other)                                                                      \
  first "The tide came in over the flats\n" other "and the boats that had lain\n" other            \
        "there stood up.\n" first "“Look, they are all afloat again—”\n" first                     \
        "Nobody on the quay had noticed\n" other "that it was already long past noon.\n"
#define UNWRAPPED LONG_ONE "|“Look, they are all afloat again—”|" LONG_TWO

static void indents(void **state) {
  (void)state;
  static const Case cases[] = {
      {WRAPPED("    ", ""), UNWRAPPED, {0}},
      {WRAPPED(" ", ""), UNWRAPPED, {0}},
      {WRAPPED("\t", ""), UNWRAPPED, {0}},
      {WRAPPED("\u00A0\u00A0", ""), UNWRAPPED, {0}},
      {WRAPPED("\u2003", ""), UNWRAPPED, {0}},
      {WRAPPED("     ", "  "), UNWRAPPED, {0}},
      {WRAPPED("", "   "), UNWRAPPED, {0}},
      {"Title\n" WRAPPED("  ", ""), "Title|" UNWRAPPED, {0}},
      {"   Title\n\nby Me\n\n\n" WRAPPED("  ", "") "\nII\n\n" WRAPPED("  ", ""),
       "Title|by Me|" UNWRAPPED "|II|" UNWRAPPED,
       {0}},
      {"Title\n\n  One.\n  Two.\n  Three.", "Title|One.|Two.|Three.", {0}},
      {"題\n\n　朝から雨が降っていて\n誰も外へ出ようとはしな\nかった。\n　昼には晴れた。",
       "題|朝から雨が降っていて誰も外へ出ようとはしなかった。|昼には晴れた。",
       {0}},
      // A margin is no indent, and nor is that of verse between spaced paragraphs.
      {"  One.\n  Two.\n\n  Three.", "One. Two.|Three.", {0}},
      {"The tide came in over the flats and the\nboats that had lain there stood up.\n\n"
       "Row, row,\n  Go.\n\nNobody on the quay had noticed that it\nwas already long past noon.",
       LONG_ONE "|Row, row, Go.|" LONG_TWO,
       {0}},
      {"Title\n\nThe tide came in over the flats\nand the boats that had lain there\nstood up.\n"
       "Nobody on the quay had noticed\nthat it was already long past noon.",
       "Title|" LONG_ONE "|" LONG_TWO,
       {0}},
  };
  check_all(cases, COUNT_OF(cases));
}

static void joins(void **state) {
  (void)state;
  const TextOptions blocks = {.paragraphs = PARAGRAPHS_BLANK_LINES};
  const Case cases[] = {
      {"two-\nto three-year terms", "two- to three-year terms", blocks},
      {"a lean-\nto by the wall", "a lean-to by the wall", blocks},
      {"face-\nto-face", "face-to-face", blocks},
      {"drei-\nbis viermal", "drei- bis viermal", blocks},
      {"the Paris–\nRome train –\nlate", "the Paris–Rome train – late", blocks},
      {"no– no– pp. 10–\n12", "no– no– pp. 10–12", blocks},
      {"hy\u00AD\nphen", "hy\u00ADphen", blocks},
      {"བོད་\nཡིག ቋንቋ፡\nነው", "བོད་ཡིག ቋንቋ፡ነው", blocks},
      {"ภาษาไทยเขียน\nติดกันโดยไม่เว้น\nวรรค", "ภาษาไทยเขียนติดกันโดยไม่เว้นวรรค", blocks},
      {"ฝนตก ลมแรง น้ำท่วมถนน\nรถติด คนรอ\nเรือข้ามฟากหยุดวิ่ง",
       "ฝนตก ลมแรง น้ำท่วมถนน รถติด คนรอ เรือข้ามฟากหยุดวิ่ง", blocks},
  };
  check_all(cases, COUNT_OF(cases));
}

static void composition(void **state) {
  (void)state;
  static const Case cases[] = {
      {"e\u0301 か\u3099 и\u0306 \u1112\u1161\u11AB a\u0302\u0323", "é が й 한 ậ", {0}},
      {"\uFA19か\u3099\U0002F800\u212B", "\uFA19が\U0002F800Å", {0}},
      {"\u0958\u0958\n\ne\u0301\n\n\u0959", "\u0915\u093C\u0915\u093C|é|\u0916\u093C", {0}},
      {"\u0928\u093C\u093F \u0921\u094D\u093C", "\u0929\u093F \u0921\u093C\u094D", {0}},
      {"あか\n\u3099い\n\nx", "あがい|x", {0}},
  };
  check_all(cases, COUNT_OF(cases));
}

static void encodings_and_refusals(void **state) {
  (void)state;
  static const Case cases[] = {
      {"caf\xE9", "café", {.encoding = "latin1"}},
      {"a\r\nb\rcaf\xE9\n", "!line 3 is not valid UTF-8; name its encoding with --encoding", {0}},
      {"a\n\xED\xA0\x80", "!line 2", {0}},
      {"a\n\xE3\x81", "!line 2", {0}},
      {"\x82\xA0\n\n\x82", "!line 3 is not valid SJIS", {.encoding = "SJIS"}},
      {"a", "!unknown encoding 'none'", {.encoding = "none"}},
      {"", "!is empty", {0}},
      {"", "!is empty", {.encoding = "latin1"}},
      {"\uFEFF \r\n\t\f　", "!is empty", {0}},
  };
  check_all(cases, COUNT_OF(cases));
  check_bytes(&(Case){"a\0b\0", "!line 1 has a NUL", {0}}, 4);
  check_bytes(&(Case){"\xFF\xFEx\0y\0", "xy", {.encoding = "UTF-16"}}, 6);
  check_bytes(&(Case){"\xFF\xFEx\0", "!mark of UTF-16; give --encoding UTF-16", {0}}, 4);
  check_bytes(&(Case){"\xFE\xFF\0x", "!mark of UTF-16", {.encoding = "latin1"}}, 4);
  check_bytes(&(Case){"\xFE\xFF\0x", "!other byte order", {.encoding = "UTF-16LE"}}, 4);
  check_bytes(&(Case){"\xFF\xFEx\0", "!other byte order", {.encoding = "UTF-16BE"}}, 4);
  check_bytes(&(Case){"\xFE\xFF\0x", "!mark of UTF-16", {.format = FORMAT_AOZORA}}, 4);
  check_bytes(&(Case){"\xFF\xFE\0\0x\0\0\0", "!mark of UTF-32", {.encoding = "UTF-16"}}, 8);
  check_bytes(&(Case){"\0\0\xFE\xFF\0\0\0x", "!mark of UTF-32", {0}}, 8);
}

static void aozora(void **state) {
  (void)state;
  const TextOptions options = {.format = FORMAT_AOZORA, .encoding = "UTF-8"};
  const Case cases[] = {
      {"題\n作者\n\n-----------\n《》：ルビ\n\n-----------"
       "\n［＃５字下げ］一［＃「一」は中見出し］\n\n"
       "　所々｜丹塗《にぬり》の※［＃「てへん＋丑」、第4水準2-12-93］\n［＃改ページ］\n"
       "※［＃「口＋世」、U+546D、12-3］※［＃「不明」、12-3-"
       "4］いろ／＼［＃「※［＃x］」に傍点］\n\n底本：本\n入力",
       "一|所々丹塗の扭|呭※いろ〳〵", options},
      {"題\n作者\n\n本文\n底本：本", "本文", options},
      {"抜粋《ばっすい》\n\n続き《", "抜粋|続き《", options},
      {"\x89\x4A\x81\x73\x82\xA0\x82\xDF\x81\x74", "雨", {.format = FORMAT_AOZORA}},
  };
  check_all(cases, COUNT_OF(cases));
}

static void script_flags(void **state) {
  (void)state;
  static const char saved[] = "……\n雨 だ\nthe word 雨\n　plain\nשלום";
  static const uint32_t expected[] = {PARAGRAPH_IS_JAPANESE,
                                      PARAGRAPH_HAS_CJK | PARAGRAPH_IS_JAPANESE, PARAGRAPH_HAS_CJK,
                                      0, PARAGRAPH_HAS_RTL};
  Text text;
  Error error;
  assert_true(text_from_bytes(&text, "t", saved, strlen(saved), &(TextOptions){0}, &error));
  assert_int_equal(text.paragraph_count, COUNT_OF(expected));
  for (size_t index = 0; index < COUNT_OF(expected); index++)
    assert_int_equal(text.paragraphs[index].flags, expected[index]);
  text_free(&text);
}

// The scanner's ranges of common characters must agree with Unicode and the Japanese rules.
static void every_character(void **state) {
  (void)state;
  Random random = {1};
  for (uint32_t character = 0xA0; character < 0x1F000; character++) {
    if (!utf8proc_codepoint_valid((int32_t)character) || character == 0x2028 ||
        character == 0x2029 || character == 0xFEFF || (character >= 0xF900 && character <= 0xFAFF))
      continue;
    Buffer saved = {0};
    buffer_append(&saved, "aaaaaaaaaaaaaaaaaaaa", 1 + random_below(&random, 20));
    buffer_append_character(&saved, character);
    buffer_append_text(&saved, "z");
    Text text;
    Error error;
    assert_true(text_from_bytes(&text, "t", saved.bytes, saved.length, &(TextOptions){0}, &error));
    char *const composed = (char *)utf8proc_NFC((const uint8_t *)saved.bytes);
    assert_int_equal(text.paragraphs[0].length, strlen(composed));
    assert_memory_equal(text.paragraphs[0].bytes, composed, strlen(composed));
    assert_int_equal(text.flags, text_paragraph_flags(composed, strlen(composed), false));
    free(composed);
    text_free(&text);
    buffer_free(&saved);
  }
}

static void paragraph_limit(void **state) {
  (void)state;
  char *const saved = malloc(PARAGRAPH_LIMIT_BYTES + 1);
  memset(saved, 'a', PARAGRAPH_LIMIT_BYTES + 1);
  check_bytes(&(Case){saved, "!paragraph 1 is longer than the limit of 8 MB", {0}},
              PARAGRAPH_LIMIT_BYTES + 1);
  free(saved);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(line_ends_and_spaces),
      cmocka_unit_test(paragraph_rule),
      cmocka_unit_test(indents),
      cmocka_unit_test(joins),
      cmocka_unit_test(composition),
      cmocka_unit_test(encodings_and_refusals),
      cmocka_unit_test(aozora),
      cmocka_unit_test(script_flags),
      cmocka_unit_test(every_character),
      cmocka_unit_test(paragraph_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
