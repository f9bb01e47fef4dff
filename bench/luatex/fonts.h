// tsbench's fonts as tables for LuaTeX's font.define.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "engine/fonts/font_set.h"

// What a text needs of the fonts. A zeroed one needs nothing.
typedef struct {
  uint8_t *characters[FONT_LIMIT]; // by font: NULL, or flags for each character
  ARRAY(uint64_t) pairs;           // font, left and right character
  bool failed;                     // memory ran out
} FontUse;

// `before` is the character of the same font that stands before this one, or 0.
void font_use_note(FontUse *use, const Font *font, uint32_t before, uint32_t character);
// Appends a Lua table of the fonts, by id.
void font_use_write(FontUse *use, FontSet *fonts, Buffer *lua);
void font_use_free(FontUse *use);

// Appends any bytes as a Lua string, and a comma.
void lua_source_string(Buffer *lua, const char *text);
