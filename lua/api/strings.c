// LuaTeX's additions to `string`.
#include "lua/api/helpers.h"
#include "lua/api/matcher.h"

#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// U+FFFD for a byte that starts no character.
static int32_t read_code(const char **at, const char *end) {
  const char *const start = *at;
  const int32_t code = read_character(at, end);
  return code >= 0x80 && *at == start + 1 ? REPLACEMENT_CHARACTER : code;
}

// Pushes what an iterator gives for the text at *at, and moves past that.
typedef int Step(lua_State *lua, const char **at, const char *end);

static int step_bytes(lua_State *lua, const char **at, const char *end) {
  if (*at == end) return 0;
  lua_pushinteger(lua, (uint8_t) * (*at)++);
  return 1;
}

static int step_bytepairs(lua_State *lua, const char **at, const char *end) {
  const int first = step_bytes(lua, at, end);
  return first + step_bytes(lua, at, end);
}

static int step_characters(lua_State *lua, const char **at, const char *end) {
  const size_t length = *at < end;
  lua_pushlstring(lua, *at, length);
  *at += length;
  return 1;
}

static int step_characterpairs(lua_State *lua, const char **at, const char *end) {
  const int first = step_characters(lua, at, end);
  return first + step_characters(lua, at, end);
}

static int step_utfvalues(lua_State *lua, const char **at, const char *end) {
  lua_pushinteger(lua, read_code(at, end));
  return 1;
}

static int step_utfcharacters(lua_State *lua, const char **at, const char *end) {
  const char *const start = *at;
  if (read_code(at, end) == REPLACEMENT_CHARACTER)
    lua_pushliteral(lua, "\xEF\xBF\xBD");
  else
    lua_pushlstring(lua, start, (size_t)(*at - start));
  return 1;
}

// The upvalues are the text and the number of its bytes that are done.
static inline int advance(lua_State *lua, Step *step) {
  size_t length = 0;
  const char *const text = lua_tolstring(lua, lua_upvalueindex(1), &length);
  const char *at = text + lua_tointeger(lua, lua_upvalueindex(2));
  if (at == text + length) return 0;
  const int results = step(lua, &at, text + length);
  lua_pushinteger(lua, at - text);
  lua_replace(lua, lua_upvalueindex(2));
  return results;
}

static int push_iterator(lua_State *lua, lua_CFunction next) {
  luaL_checkstring(lua, 1);
  lua_settop(lua, 1);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next, 2);
  return 1;
}

#define ITERATORS(X)                                                                               \
  X(bytes) X(bytepairs) X(characters) X(characterpairs) X(utfvalues) X(utfcharacters)
#define DEFINE_ITERATOR(name)                                                                      \
  static int next_##name(lua_State *lua) {                                                         \
    return advance(lua, step_##name);                                                              \
  }                                                                                                \
  static int iterate_##name(lua_State *lua) {                                                      \
    return push_iterator(lua, next_##name);                                                        \
  }
ITERATORS(DEFINE_ITERATOR)

static const char *text_argument(lua_State *lua, const char **end) {
  size_t length = 0;
  const char *const text = luaL_checklstring(lua, 1, &length);
  *end = text + length;
  return text;
}

static int bytetable(lua_State *lua) {
  const char *end = NULL, *at = text_argument(lua, &end);
  lua_createtable(lua, (int)(end - at), 0);
  for (lua_Integer index = 1; step_bytes(lua, &at, end); index++) lua_rawseti(lua, -2, index);
  return 1;
}

static int utfvalue(lua_State *lua) {
  const char *end = NULL, *at = text_argument(lua, &end);
  int count = 0;
  for (; at < end; count += step_utfvalues(lua, &at, end))
    luaL_checkstack(lua, 1, "string slice too long");
  return count;
}

static int utflength(lua_State *lua) {
  const char *end = NULL, *at = text_argument(lua, &end);
  lua_Integer count = 0;
  for (; at < end; count++) read_character(&at, end);
  lua_pushinteger(lua, count);
  return 1;
}

// The separator is one character, or one and a "+" for any run of it, or "" for none.
static int explode(lua_State *lua) {
  const char *end = NULL, *at = text_argument(lua, &end);
  const char *const separator = luaL_optstring(lua, 2, " +");
  const bool drops_empty = at < end && separator[0] && separator[1] == '+';
  lua_newtable(lua);
  for (lua_Integer count = 0; at;) {
    const char *const stop = separator[0]   ? memchr(at, separator[0], (size_t)(end - at))
                             : at + 1 < end ? at + 1
                                            : NULL;
    const size_t length = (size_t)((stop ? stop : end) - at);
    if (length || !drops_empty) {
      lua_pushlstring(lua, at, length);
      lua_rawseti(lua, -2, ++count);
    }
    at = stop && separator[0] ? stop + 1 : stop;
  }
  return 1;
}

#define AS_ITERATOR_ROW(name) {#name, iterate_##name},
const luaL_Reg string_helpers[] = {{"bytetable", bytetable},
                                   {"explode", explode},
                                   {"utflength", utflength},
                                   {"utfvalue", utfvalue},
                                   ITERATORS(AS_ITERATOR_ROW){0}};
