// The fonts of a job, by id. A set outlives its engines, so that reading fonts counts as start-up.
//
// Setting text changes no font. What is read from a file on first use is added under a lock and
// then stays as it is, so threads may share a set. Only a plugin changes fonts: see definition.h.
#pragma once

#include "base/buffer.h"
#include "engine/fonts/font.h"
#include "engine/text/text.h"

typedef struct {
  const char *font;     // a family or a file; NULL for Latin Modern Roman 10
  const char *cjk_font; // likewise; NULL for `font` if that has ideographs, else IPAexMincho
  scaled size;
  bool text_has_cjk; // opens the CJK font at once, so that a plugin finds it while it loads
} FontOptions;

enum { NULL_FONT = 0, MAIN_FONT = 1 };

typedef struct {
  Font *fonts[FONT_LIMIT];         // never NULL: an id that is not in use gives the empty null font
  _Atomic(bool) has_right_to_left; // some such character has been asked for
  struct FontSetDetails *details;
} FontSet;

FontSet *font_set_open(const FontOptions *options, Error *error);
void font_set_free(FontSet *set);

// The font that sets `character` while `font` is current: that font, a Japanese one or a fallback.
// When none has it, `font` itself, and the character is remembered as missing.
Font *font_set_choose(FontSet *set, Font *font, uint32_t character, bool japanese_text);

// The first font tried for CJK characters, opened on first use; the null font if that fails.
Font *font_set_japanese(FontSet *set);

// Appends a warning that counts and names the characters that no font had. False if there are none.
bool font_set_describe_missing(const FontSet *set, const Text *text, Buffer *warning);

// An unused id, or 0 when all are taken. A reserved one is not given again.
uint32_t font_set_next_id(FontSet *set, bool reserve);

// Drops the fonts that a plugin defined. An engine calls it as it ends.
void font_set_forget_defined(FontSet *set);

// False once loading has failed: memory ran out, or a font that the text needs is not there.
bool font_set_check(const FontSet *set, Error *error);
