// unicode.utf8. As in LuaTeX, `len`, `sub` and `byte` count characters, while the positions that
// `find` and its kin take and give are in bytes.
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
  const lua_Integer count = count_characters(text);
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

static void start_matcher(Matcher *matcher, lua_State *lua, Span text, Span pattern) {
  matcher->lua = lua;
  matcher->text = text.start;
  matcher->text_end = text.end;
  matcher->pattern_end = pattern.end;
  matcher->capture_count = 0;
}

// The first match from `at` on; it has no start if there is none.
static Span find_from(Matcher *matcher, const char *at, const char *pattern, bool is_anchored) {
  for (;; read_character(&at, matcher->text_end)) {
    const char *const end = matcher_try(matcher, at, pattern + is_anchored);
    if (end) return (Span){at, end};
    if (is_anchored || at == matcher->text_end) return (Span){0};
  }
}

// Where to look for the next match: an empty one is passed by a character. NULL at the end.
static const char *after_match(const Matcher *matcher, Span found) {
  if (found.start < found.end) return found.end;
  if (found.end == matcher->text_end) return NULL;
  read_character(&found.end, matcher->text_end);
  return found.end;
}

static int push_match(const Matcher *matcher, Span found) {
  if (matcher->capture_count) return push_captures(matcher);
  push_span(matcher->lua, found);
  return 1;
}

// (text, pattern, start)
static Span search(lua_State *lua, Matcher *matcher, bool is_plain) {
  const Span text = text_argument(lua, 1);
  const Span pattern = text_argument(lua, 2);
  const lua_Integer length = text.end - text.start;
  lua_Integer first = luaL_optinteger(lua, 3, 1);
  if (first < 0) first += length + 1;
  first = first < 1 ? 0 : first > length ? length : first - 1;
  start_matcher(matcher, lua, text, pattern);
  const char *at = text.start + first;
  if (!is_plain) return find_from(matcher, at, pattern.start, *pattern.start == '^');
  const size_t wanted = (size_t)(pattern.end - pattern.start);
  at = memmem(at, (size_t)(text.end - at), pattern.start, wanted);
  return (Span){at, at ? at + wanted : NULL};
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
  return found.start ? push_match(&matcher, found) : api_return_nil(api);
}

// The upvalues are the text, the pattern and the number of bytes that are done; -1 at the end.
static int next_match(lua_State *lua) {
  const Span text = text_argument(lua, lua_upvalueindex(1));
  const Span pattern = text_argument(lua, lua_upvalueindex(2));
  const lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));
  Matcher matcher;
  start_matcher(&matcher, lua, text, pattern);
  const Span found =
      done < 0 ? (Span){0} : find_from(&matcher, text.start + done, pattern.start, false);
  if (!found.start) return 0;
  const char *const next = after_match(&matcher, found);
  lua_pushinteger(lua, next ? next - text.start : -1);
  lua_replace(lua, lua_upvalueindex(3));
  return push_match(&matcher, found);
}

static int api_unicode_gmatch(Api api) {
  luaL_checkstring(api.lua, 1);
  luaL_checkstring(api.lua, 2);
  lua_settop(api.lua, 2);
  lua_pushinteger(api.lua, 0);
  lua_pushcclosure(api.lua, next_match, 3);
  return 1;
}

static void add_span(luaL_Buffer *result, Span span) {
  luaL_addlstring(result, span.start, (size_t)(span.end - span.start));
}

// Pushes the capture of that number, from 1. Without captures, the first is the whole match.
static void push_capture(const Matcher *matcher, Span found, int number) {
  const int count = push_match(matcher, found);
  if (number > count) api_fail(matcher->lua, "invalid capture index in replacement string");
  lua_copy(matcher->lua, number - count - 1, -count);
  lua_pop(matcher->lua, count - 1);
}

static void add_template(luaL_Buffer *result, const Matcher *matcher, Span found, Span template) {
  for (const char *at = template.start; at < template.end; at++) {
    const bool is_escaped = *at == '%' && at + 1 < template.end;
    at += is_escaped;
    if (!is_escaped || *at < '0' || *at > '9') {
      luaL_addchar(result, *at);
    } else if (*at == '0') {
      add_span(result, found);
    } else {
      push_capture(matcher, found, *at - '0');
      luaL_addvalue(result);
    }
  }
}

static void add_replacement(luaL_Buffer *result, const Matcher *matcher, Span found, int index) {
  lua_State *const lua = matcher->lua;
  if (lua_isfunction(lua, index)) {
    lua_pushvalue(lua, index);
    lua_call(lua, push_match(matcher, found), 1);
  } else if (lua_istable(lua, index)) {
    push_capture(matcher, found, 1);
    lua_gettable(lua, index);
  } else {
    add_template(result, matcher, found, text_argument(lua, index));
    return;
  }
  if (!lua_toboolean(lua, -1)) {
    lua_pop(lua, 1);
    push_span(lua, found);
  }
  if (!lua_isstring(lua, -1))
    api_fail(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
  luaL_addvalue(result);
}

// (text, pattern, replacement, most)
static int api_unicode_gsub(Api api) {
  lua_State *const lua = api.lua;
  Span rest = text_argument(lua, 1);
  const Span pattern = text_argument(lua, 2);
  const lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
  const bool is_anchored = *pattern.start == '^';
  Matcher matcher;
  start_matcher(&matcher, lua, rest, pattern);
  lua_settop(lua, 3);
  luaL_Buffer result;
  luaL_buffinit(lua, &result);
  lua_Integer count = 0;
  for (const char *at = rest.start; at && count < most; count++) {
    const Span found = find_from(&matcher, at, pattern.start, is_anchored);
    if (!found.start) break;
    add_span(&result, (Span){rest.start, found.start});
    add_replacement(&result, &matcher, found, 3);
    rest.start = found.end;
    at = is_anchored ? NULL : after_match(&matcher, found);
  }
  add_span(&result, rest);
  luaL_pushresult(&result);
  return 1 + api_return_integer(api, count);
}

static int api_unicode_reverse(Api api) {
  Span text = text_argument(api.lua, 1);
  const size_t length = (size_t)(text.end - text.start);
  luaL_Buffer result;
  char *const reversed = luaL_buffinitsize(api.lua, &result, length);
  while (text.start < text.end) {
    const char *const character = text.start;
    read_character(&text.start, text.end);
    memcpy(reversed + (text.end - text.start), character, (size_t)(text.start - character));
  }
  luaL_pushresultsize(&result, length);
  return 1;
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(unicode, len) IN(unicode, sub) IN(unicode, byte) IN(unicode, char) IN(unicode, lower)         \
  IN(unicode, upper) IN(unicode, find) IN(unicode, match) IN(unicode, gmatch) IN(unicode, gsub)    \
  IN(unicode, reverse) IN(utf8, char)
// clang-format on
DEFINE_LIBRARY(unicode, FUNCTIONS)
