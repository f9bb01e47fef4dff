// The engine's side of the `font` library. Most functions take a font's id first.
#include "engine/fonts/definition.h"
#include "lua/api/api.h"

static FontSet *fonts_of(lua_State *lua) {
  return script_of(lua)->engine->fonts;
}

static Font *font_argument(lua_State *lua) {
  const uint32_t id = api_below(lua, 1, FONT_LIMIT, "a font's id");
  if (fonts_of(lua)->fonts[id]->id != id) api_fail(lua, "there is no font with the id %u", id);
  return fonts_of(lua)->fonts[id];
}

static Font *defined_font_argument(lua_State *lua) {
  Font *const font = font_argument(lua);
  if (!font_describe(font).is_defined) api_fail(lua, "font %u was not defined from Lua", font->id);
  return font;
}

static uint32_t character_argument(lua_State *lua, int index) {
  return api_below(lua, index, CHARACTER_LIMIT, "a character");
}

static int api_font_current(Api api) {
  Engine *const engine = script_of(api.lua)->engine;
  if (api_integer(api.lua, 1) <= 0) return api_return_integer(api, engine->font);
  engine->font = font_argument(api.lua)->id;
  return 0;
}

static int api_font_nextid(Api api) {
  const uint32_t id = font_set_next_id(fonts_of(api.lua), lua_toboolean(api.lua, 1));
  if (!id) api_fail(api.lua, "having over %d fonts is not supported by tsbench", FONT_LIMIT - 1);
  return api_return_integer(api, id);
}

static int api_font_max(Api api) {
  const uint32_t next = font_set_next_id(fonts_of(api.lua), false);
  return api_return_integer(api, (next ? next : FONT_LIMIT) - 1);
}

// NULL for an id that names no font. One that a finaliser replaces meanwhile stays in memory.
static const Font *optional_font_argument(lua_State *lua) {
  const lua_Integer id = luaL_checkinteger(lua, 1);
  if (id <= NULL_FONT || id >= FONT_LIMIT) return NULL;
  const Font *const font = fonts_of(lua)->fonts[id];
  return font->id ? font : NULL;
}

// Whether a plugin defined the font, and its name; nothing if there is no such font.
static int api_internal_identify_font(Api api) {
  const Font *const font = optional_font_argument(api.lua);
  if (!font) return 0;
  const FontDescription description = font_describe(font);
  lua_pushboolean(api.lua, description.is_defined);
  lua_pushstring(api.lua, description.name);
  return 2;
}

// X(member of Font, its name among a font's parameters)
#define FONT_PARAMETERS(X)                                                                         \
  X(slant) X(space) X(space_stretch) X(space_shrink) X(x_height) X(quad) X(extra_space)

static int api_font_getparameters(Api api) {
  const Font *const font = optional_font_argument(api.lua);
  if (!font) return 0;
  lua_createtable(api.lua, 0, 8);
#define SET_PARAMETER(name) set_integer_field(api.lua, #name, font->name);
  FONT_PARAMETERS(SET_PARAMETER)
  return 1;
}

// A table of all but its parameters and characters.
static int api_internal_describe_font(Api api) {
  lua_State *const lua = api.lua;
  const Font *const font = font_argument(lua);
  const FontDescription description = font_describe(font);
  lua_newtable(lua);
  set_text_field(lua, "name", description.name);
  set_text_field(lua, "filename", description.path);
  set_text_field(lua, "psname", description.postscript_name);
  set_text_field(lua, "fullname", description.full_name);
  set_text_field(lua, "format", description.has_cff_outlines ? "opentype" : "truetype");
  set_integer_field(lua, "subfont", description.face_index + 1);
  set_integer_field(lua, "units_per_em", description.units_per_em);
  set_integer_field(lua, "size", font->size);
  set_integer_field(lua, "hyphenchar", font->hyphen_character);
  return 1;
}

// (font, character): its width, height, depth, glyph and text, or nothing. As in luaotfload's
// `unicode`, a text is a character or an array of them.
static int api_internal_describe_character(Api api) {
  lua_State *const lua = api.lua;
  Font *const font = font_argument(lua);
  const uint32_t character = character_argument(lua, 2);
  const Character *const found = font_character(font, character);
  if (!(found->flags & CHARACTER_EXISTS)) return 0;
  lua_pushinteger(lua, found->width);
  lua_pushinteger(lua, found->height);
  lua_pushinteger(lua, found->depth);
  lua_pushinteger(lua, found->glyph);
  if (!character_is_made(character)) return 4 + api_return_integer(api, character);
  uint32_t length = 0;
  if (!font_spelling(font, character, &length) || !length) return 4;
  if (length == 1) return 4 + api_return_integer(api, *font_spelling(font, character, &length));
  lua_createtable(lua, (int)length, 0);
  const uint32_t *const text = font_spelling(font_argument(lua), character, &length);
  for (uint32_t index = 0; text && index < length; index++) {
    lua_pushinteger(lua, text[index]);
    lua_rawseti(lua, -2, index + 1);
  }
  return 5;
}

// (font, character or nil): the next character that the font has.
static int api_internal_next_character(Api api) {
  uint32_t character =
      lua_isnoneornil(api.lua, 2) ? BEFORE_FIRST_CHARACTER : character_argument(api.lua, 2);
  return font_next_character(font_argument(api.lua), &character)
             ? api_return_integer(api, character)
             : api_return_nil(api);
}

// (font, left, right): their kern, and their ligature if they have one.
static int api_internal_describe_pair(Api api) {
  Font *const font = font_argument(api.lua);
  const uint32_t left = character_argument(api.lua, 2);
  const uint32_t right = character_argument(api.lua, 3);
  const Pair pair = font_pair(font, left, right);
  lua_pushinteger(api.lua, pair_kern(pair));
  return pair & PAIR_LIGATES ? 1 + api_return_integer(api, font_ligature(font, left, right)) : 1;
}

// (id or 0, name, file or nil, face, size, hyphen character, then the parameters): the id.
static int api_internal_define_font(Api api) {
  lua_State *const lua = api.lua;
  const FontDefinition definition = {luaL_checkstring(lua, 2), luaL_optstring(lua, 3, NULL),
                                     api_below(lua, 4, UINT16_MAX, "a subfont"),
                                     scaled_clamp(api_dimension(lua, 5))};
  Error error;
  Font *const font = font_set_define(fonts_of(lua), api_below(lua, 1, FONT_LIMIT, "a font's id"),
                                     &definition, &error);
  if (!font) api_fail(lua, "font.define: %s", error.message);
  int index = 6;
  font->hyphen_character = api_integer(lua, index++);
#define GET_PARAMETER(name) font->name = scaled_clamp(api_dimension(lua, index++));
  FONT_PARAMETERS(GET_PARAMETER)
  return api_return_integer(api, font->id);
}

// (font, character, width, height, depth, glyph, the characters that it stands for...). The glyph
// is nil for the file's own, and false for one that cannot be drawn.
static int api_internal_define_character(Api api) {
  enum { FIRST_TEXT_INDEX = 7, LONGEST_TEXT = 32 };
  lua_State *const lua = api.lua;
  uint32_t text[LONGEST_TEXT];
  uint32_t length = 0;
  for (int index = FIRST_TEXT_INDEX; index <= lua_gettop(lua) && length < LONGEST_TEXT; index++)
    text[length++] = api_below(lua, index, UNICODE_LIMIT, "tounicode");
  const CharacterDefinition definition = {scaled_clamp(api_dimension(lua, 3)),
                                          scaled_clamp(api_dimension(lua, 4)),
                                          scaled_clamp(api_dimension(lua, 5)),
                                          lua_isnoneornil(lua, 6) ? -1
                                          : lua_isboolean(lua, 6)
                                              ? UNDRAWABLE_GLYPH
                                              : (int32_t)api_below(lua, 6, UINT16_MAX, "index"),
                                          length ? text : NULL,
                                          length};
  font_define_character(defined_font_argument(lua), character_argument(lua, 2), &definition);
  return 0;
}

static int api_internal_define_kern(Api api) {
  lua_State *const lua = api.lua;
  const scaled kern = api_dimension(lua, 4);
  if (kern > INT32_MAX / PAIR_KERN_UNIT || kern < INT32_MIN / PAIR_KERN_UNIT)
    api_fail(lua, "font.define: the kern %d is too large", kern);
  font_define_kern(defined_font_argument(lua), character_argument(lua, 2),
                   character_argument(lua, 3), kern);
  return 0;
}

static int api_internal_define_ligature(Api api) {
  lua_State *const lua = api.lua;
  font_define_ligature(defined_font_argument(lua), character_argument(lua, 2),
                       character_argument(lua, 3), character_argument(lua, 4));
  return 0;
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(font, current) IN(font, nextid) IN(font, max) IN(internal, describe_font)                     \
  IN(internal, describe_character) IN(internal, next_character) IN(internal, describe_pair)        \
  IN(internal, define_font) IN(internal, define_character) IN(internal, define_kern)               \
  IN(internal, define_ligature) IN(font, getparameters) IN(internal, identify_font)
// clang-format on
DEFINE_LIBRARY(font, FUNCTIONS)
