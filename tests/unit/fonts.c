// The figures for Latin Modern are those that LuaTeX gets from luaotfload's base mode.
#include "engine/fonts/definition.h"
#include "engine/fonts/details.h"
#include "engine/fonts/face_pairs.h"

#include <fontconfig/fontconfig.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SIZE = 10 * POINT, FF = 0xFB00, FI = 0xFB01, FFI = 0xFB03, NOT_A_CHARACTER = 0x10FFF0 };

static FontSet *open_fonts(const char *name) {
  Error error;
  FontSet *const set = font_set_open(&(FontOptions){.font = name, .size = SIZE}, &error);
  if (!set) fail_msg("%s", error.message);
  return set;
}

static int set_up(void **state) {
  *state = open_fonts(NULL);
  return 0;
}

static int tear_down(void **state) {
  font_set_free(*state);
  return 0;
}

static Font *main_font(void **state) {
  return ((FontSet *)*state)->fonts[MAIN_FONT];
}

static void metrics_equal_luatex(void **state) {
  Font *const font = main_font(state);
  assert_int_equal(font->space, 218235);
  assert_int_equal(font->space_stretch, 109117);
  assert_int_equal(font->space_shrink, 72745);
  assert_int_equal(font->x_height, 282460);
  const Character *const letter = font_character(font, 'g');
  assert_int_equal(letter->width, 327680);
  assert_int_equal(letter->height, 296878);
  assert_int_equal(letter->depth, 135004);
  assert_int_equal(pair_kern(font_pair(font, 'A', 'V')), -72745);
  assert_int_equal(font_pair(font, 'x', 'x'), PAIR_KNOWN);
}

static void ligatures_chain_in_any_order(void **state) {
  Font *const font = main_font(state);
  assert_true(font_pair(font, FF, 'i') & PAIR_LIGATES);
  assert_int_equal(font_ligature(font, FF, 'i'), FFI);
  assert_true(font_pair(font, 'f', 'f') & PAIR_LIGATES);
  assert_int_equal(font_ligature(font, 'f', 'f'), FF);
  assert_false(font_pair(font, 'f', FI) & PAIR_LIGATES);
  assert_false(font_pair(font, '-', '-') & PAIR_LIGATES);
  uint32_t length = 0;
  assert_memory_equal(font_spelling(font, FFI, &length), U"ffi", 3 * sizeof length);
  assert_int_equal(length, 3);
}

// Returns how many kerns the table gave.
static size_t assert_kerns_are_harfbuzzs(Face *face, hb_script_t script, const uint32_t *letters) {
  PairSource *const source = face_pair_source(face);
  size_t kerned = 0;
  for (const uint32_t *first = letters; *first; first++) {
    for (const uint32_t *second = letters; *second; second++) {
      const uint32_t left = face_glyph(face, *first), right = face_glyph(face, *second);
      int32_t kern = 0;
      if (!pair_source_read_kern(source, script, left, right, &kern)) continue;
      if (kern != pair_source_shape_kern(source, script, left, right))
        fail_msg("%s kerns U+%04X U+%04X by %d", face->path, *first, *second, kern);
      kerned += kern != 0;
    }
  }
  return kerned;
}

static void kerns_from_the_table_are_harfbuzzs(void **state) {
  assert_true(assert_kerns_are_harfbuzzs(main_font(state)->details->face, HB_SCRIPT_LATIN, U"AV"));
  FcConfig *const config = FcInitLoadConfigAndFonts();
  const FcFontSet *const fonts = FcConfigGetFonts(config, FcSetSystem);
  size_t kerned = 0;
  for (int index = 0; index < fonts->nfont; index++) {
    FcChar8 *path = NULL;
    FcPatternGetString(fonts->fonts[index], FC_FILE, 0, &path);
    Face *const face = face_open((const char *)path, 0, &(Error){{0}});
    if (!face) continue;
    kerned +=
        assert_kerns_are_harfbuzzs(face, HB_SCRIPT_LATIN, U"AFLPTVY17afjorvyzé.,-’“\uFB01\u0301");
    kerned += assert_kerns_are_harfbuzzs(face, HB_SCRIPT_CYRILLIC, U"АГТУагдо.,");
    face_free(face);
  }
  FcConfigDestroy(config);
  assert_true(kerned > 100);
}

static void pairs_outlast_the_slots(void **state) {
  Font *const font = main_font(state);
  for (uint32_t character = 0x100; character < 0x2000; character++) font_character(font, character);
  assert_int_equal(font_character(font, 'V')->slot, 0);
  assert_int_equal(pair_kern(font_pair(font, 'A', 'V')), -72745);
  assert_int_equal(pair_kern(font_pair(font, 'A', 'V')), -72745);
}

static void special_characters_are_not_plain(void **state) {
  for (const uint32_t *character = U" -\u00A0\u00AD\u200B\u200D\u0301\uFE0F"; *character;
       character++)
    assert_false(font_character(main_font(state), *character)->flags & CHARACTER_PLAIN);
}

static void japanese_marks_take_half_an_em(void **state) {
  Font *const font = font_set_choose(*state, main_font(state), U'「', true);
  assert_true(font->is_japanese);
  assert_int_equal(font_character(font, U'漢')->width, SIZE);
  assert_int_equal(font_character(font, U'「')->width, SIZE / 2);
  scaled x = 0, y = 0;
  font_offset(font, U'「', &x, &y);
  assert_int_equal(x, -SIZE / 2);
  assert_ptr_equal(font_set_choose(*state, main_font(state), U'“', true), font);
  assert_ptr_equal(font_set_choose(*state, main_font(state), U'“', false), main_font(state));
}

static void missing_characters_are_named(void **state) {
  Buffer warning = {0};
  assert_false(font_set_describe_missing(*state, &(Text){0}, &warning));
  // IPAexMincho has Cyrillic, so some font does.
  assert_ptr_not_equal(font_set_choose(*state, main_font(state), U'ж', false), main_font(state));
  assert_ptr_equal(font_set_choose(*state, main_font(state), NOT_A_CHARACTER, false),
                   main_font(state));
  assert_true(font_set_choose(*state, main_font(state), 0x3FFF0, false)->is_japanese);
  assert_true(font_set_describe_missing(*state, &(Text){0}, &warning));
  assert_string_equal(warning.bytes, "no font has 2 characters of the text: U+3FFF0, U+10FFF0");
  buffer_free(&warning);
}

static void names_find_one_font(void **state) {
  const char *const path = font_describe(main_font(state)).path;
  const char *const names[] = {"Latin Modern Roman", "lm roman 10", "lmroman10-regular.otf", path};
  for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
    FontSet *const set = open_fonts(names[index]);
    assert_int_equal(set->fonts[MAIN_FONT]->identity, main_font(state)->identity);
    font_set_free(set);
  }
}

static void bad_fonts_are_refused(void **state) {
  (void)state;
  const char *const cases[][2] = {{"No Such Family", "is named \"No Such Family\""},
                                  {"no/such.otf", "No such file"},
                                  {"CMakeLists.txt", "not an OpenType font"},
                                  {"tests/unit", "not a file"}};
  for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
    Error error;
    assert_null(font_set_open(&(FontOptions){.font = cases[index][0], .size = SIZE}, &error));
    assert_non_null(strstr(error.message, cases[index][1]));
  }
}

static void defined_fonts_hold_what_they_are_given(void **state) {
  Error error;
  const uint32_t id = font_set_next_id(*state, true);
  assert_int_not_equal(font_set_next_id(*state, false), id);
  Font *const font = font_set_define(*state, id, &(FontDefinition){"mine", .size = SIZE}, &error);
  font_define_ligature(font, 'a', 'b', 0xF0000);
  font_define_kern(font, 'a', 'b', -7);
  for (const uint32_t *character = U"ab\U000F0000"; *character; character++)
    font_define_character(font, *character, &(CharacterDefinition){.width = 5, .glyph = -1});
  assert_int_equal(pair_kern(font_pair(font, 'a', 'b')), -7);
  assert_int_equal(font_ligature(font, 'a', 'b'), 0xF0000);
  assert_ptr_equal(font_set_choose(*state, font, 'c', false), font);
  uint32_t count = 0;
  for (uint32_t next = BEFORE_FIRST_CHARACTER; font_next_character(font, &next);) count++;
  assert_int_equal(count, 3);
  font_set_forget_defined(*state);
  assert_int_equal(font_set_next_id(*state, false), id);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
  const struct CMUnitTest tests[] = {
      TEST(metrics_equal_luatex),
      TEST(ligatures_chain_in_any_order),
      TEST(kerns_from_the_table_are_harfbuzzs),
      TEST(pairs_outlast_the_slots),
      TEST(special_characters_are_not_plain),
      TEST(japanese_marks_take_half_an_em),
      TEST(missing_characters_are_named),
      TEST(names_find_one_font),
      TEST(bad_fonts_are_refused),
      TEST(defined_fonts_hold_what_they_are_given),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
