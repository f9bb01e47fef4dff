// unicode.utf8. As in LuaTeX, `len`, `sub` and `byte` count characters, while the positions that
// `find` and its kin take and give are in bytes. lua/library adds gmatch and gsub.
#include "lua/api/api.h"
#include "lua/api/matcher.h"

#include <utf8proc.h>

typedef struct {
  const char *start, *end;
} Span;

static Span text_argument(lua_State *lua, int index) {
  size_t length = 0;
  const char *const text = luaL_checklstring(lua, index, &length);
  return (Span){text, text + length};
}

static void push_span(lua_State *lua, Span span) {
  lua_pushlstring(lua, span.start, (size_t)(span.end - span.start));
}

static lua_Integer count_characters(Span text) {
  lua_Integer count = 0;
  for (; text.start < text.end; count++) read_character(&text.start, text.end);
  return count;
}

static const char *skip_characters(Span text, lua_Integer count) {
  for (; count > 0 && text.start < text.end; count--) read_character(&text.start, text.end);
  return text.start;
}

// The characters from `first` to `last`; negative numbers count from the end.
static Span character_range(Span text, lua_Integer first, lua_Integer last) {
  const lua_Integer count = first < 0 || last < 0 ? count_characters(text) : 0;
  if (first < 0) first += count + 1;
  if (last < 0) last += count + 1;
  if (first < 1) first = 1;
  text.start = skip_characters(text, first - 1);
  text.end = skip_characters(text, last < first ? 0 : last - first + 1);
  return text;
}

static int api_unicode_len(Api api) {
  return api_return_integer(api, count_characters(text_argument(api.lua, 1)));
}

static int api_unicode_sub(Api api) {
  lua_State *const lua = api.lua;
  push_span(lua, character_range(text_argument(lua, 1), luaL_checkinteger(lua, 2),
                                 luaL_optinteger(lua, 3, -1)));
  return 1;
}

static int api_unicode_byte(Api api) {
  lua_State *const lua = api.lua;
  const lua_Integer first = luaL_optinteger(lua, 2, 1);
  Span text = character_range(text_argument(lua, 1), first, luaL_optinteger(lua, 3, first));
  int count = 0;
  for (; text.start < text.end; count++) {
    luaL_checkstack(lua, 1, "string slice too long");
    lua_pushinteger(lua, read_character(&text.start, text.end));
  }
  return count;
}

static void add_character(luaL_Buffer *buffer, int32_t character) {
  uint8_t *const room = (uint8_t *)luaL_prepbuffsize(buffer, 4);
  luaL_addsize(buffer, (size_t)utf8proc_encode_char(character, room));
}

// The arguments as text. A code beyond Unicode, such as a made character's, is U+FFFD or an error.
static int push_characters(Api api, bool only_unicode) {
  lua_State *const lua = api.lua;
  const int count = lua_gettop(lua);
  const lua_Unsigned first = (lua_Unsigned)lua_tointeger(lua, 1);
  if (count == 1 && first && first < 0x80)
    return lua_pushlstring(lua, &(char){(char)first}, 1) != NULL;
  luaL_Buffer buffer;
  luaL_buffinit(lua, &buffer);
  for (int index = 1; index <= count; index++) {
    const lua_Unsigned code = (lua_Unsigned)luaL_checkinteger(lua, index);
    luaL_argcheck(lua, code <= 0x10FFFF || !only_unicode, index, "value out of range");
    add_character(&buffer, code <= 0x10FFFF ? (int32_t)code : 0xFFFD);
  }
  luaL_pushresult(&buffer);
  return 1;
}

static int api_unicode_char(Api api) {
  return push_characters(api, false);
}

// Lua 5.3's stops where Unicode does.
static int api_utf8_char(Api api) {
  return push_characters(api, true);
}

// Unicode gives the sharp s no simple upper case, though utf8proc does.
static int32_t upper_case(int32_t character) {
  return character == 0xDF ? character : utf8proc_toupper(character);
}

static int change_case(Api api, int32_t (*change)(int32_t character)) {
  Span text = text_argument(api.lua, 1);
  luaL_Buffer buffer;
  luaL_buffinit(api.lua, &buffer);
  while (text.start < text.end)
    add_character(&buffer, change(read_character(&text.start, text.end)));
  luaL_pushresult(&buffer);
  return 1;
}

static int api_unicode_lower(Api api) {
  return change_case(api, utf8proc_tolower);
}

static int api_unicode_upper(Api api) {
  return change_case(api, upper_case);
}

static int push_captures(const Matcher *matcher) {
  luaL_checkstack(matcher->lua, MAX_CAPTURES, NULL);
  for (uint32_t index = 0; index < matcher->capture_count; index++) {
    const Capture *const capture = &matcher->captures[index];
    if (!capture->end) api_fail(matcher->lua, "unfinished capture");
    if (capture->is_position)
      lua_pushinteger(matcher->lua, capture->start - matcher->text + 1);
    else
      push_span(matcher->lua, (Span){capture->start, capture->end});
  }
  return (int)matcher->capture_count;
}

// (text, pattern, start, plain): the first match; it has no start if there is none.
static Span search(lua_State *lua, Matcher *matcher, bool is_plain) {
  const Span text = text_argument(lua, 1);
  const Span pattern = text_argument(lua, 2);
  const lua_Integer length = text.end - text.start;
  lua_Integer first = luaL_optinteger(lua, 3, 1);
  if (first < 0) first += length + 1;
  first = first < 1 ? 0 : first > length ? length : first - 1;
  matcher->lua = lua;
  matcher->text = text.start;
  matcher->text_end = text.end;
  matcher->pattern_end = pattern.end;
  matcher->capture_count = 0;
  const char *at = text.start + first;
  if (is_plain) {
    const size_t wanted = (size_t)(pattern.end - pattern.start);
    at = memmem(at, (size_t)(text.end - at), pattern.start, wanted);
    return (Span){at, at ? at + wanted : NULL};
  }
  const bool is_anchored = *pattern.start == '^';
  for (;; read_character(&at, text.end)) {
    const char *const end = matcher_try(matcher, at, pattern.start + is_anchored);
    if (end) return (Span){at, end};
    if (is_anchored || at == text.end) return (Span){0};
  }
}

static int api_unicode_find(Api api) {
  Matcher matcher;
  const Span found = search(api.lua, &matcher, lua_toboolean(api.lua, 4));
  if (!found.start) return api_return_nil(api);
  lua_pushinteger(api.lua, found.start - matcher.text + 1);
  lua_pushinteger(api.lua, found.end - matcher.text);
  return 2 + push_captures(&matcher);
}

static int api_unicode_match(Api api) {
  Matcher matcher;
  const Span found = search(api.lua, &matcher, false);
  if (!found.start) return api_return_nil(api);
  if (matcher.capture_count) return push_captures(&matcher);
  push_span(api.lua, found);
  return 1;
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(unicode, len) IN(unicode, sub) IN(unicode, byte) IN(unicode, char) IN(unicode, lower) IN(unicode, upper)        \
  IN(unicode, find) IN(unicode, match) IN(utf8, char)
// clang-format on
DEFINE_LIBRARY(unicode, FUNCTIONS)
