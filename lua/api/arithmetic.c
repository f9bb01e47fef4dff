// TeX's arithmetic, in the `tex` library.
#include "engine/breaking/badness.h"
#include "lua/api/api.h"
#include "lua/api/helpers.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  int64_t numerator, denominator; // of its length in points
} Unit;

static bool skip_word(const char **at, const char *word) {
  const size_t length = strlen(word);
  if (strncmp(*at, word, length) != 0) return false;
  *at += length;
  *at += strspn(*at, " ");
  return true;
}

// A denominator of 0 if there is none. The magnification is always 1, so "true" changes nothing.
static Unit read_unit(lua_State *lua, const char **at) {
  static const struct {
    char name[3];
    Unit unit;
  } units[] = {{"pt", {1, 1}},       {"sp", {1, POINT}},   {"in", {7227, 100}},
               {"pc", {12, 1}},      {"cm", {7227, 254}},  {"mm", {7227, 2540}},
               {"bp", {7227, 7200}}, {"dd", {1238, 1157}}, {"cc", {14856, 1157}},
               {"nd", {685, 642}},   {"nc", {1370, 107}},  {"mu", {1, 1}}};
  const Engine *const engine = script_of(lua)->engine;
  const Font *const font = engine->fonts->fonts[engine->font];
  if (skip_word(at, "em")) return (Unit){font->quad, POINT};
  if (skip_word(at, "ex")) return (Unit){font->x_height, POINT};
  if (skip_word(at, "px")) {
    push_internal(lua, "get_pixel");
    lua_call(lua, 0, 1);
    return (Unit){api_dimension(lua, -1), POINT};
  }
  skip_word(at, "true");
  for (size_t index = 0; index < COUNT_OF(units); index++)
    if (**at == units[index].name[0] && skip_word(at, units[index].name)) return units[index].unit;
  return (Unit){0};
}

// A number in 65,536ths. Its digits may be octal or hexadecimal, as in TeX's input.
static int64_t read_factor(const char **at) {
  enum { MOST_DECIMALS = 17 };
  const int base = **at == '"' ? 16 : **at == '\'' ? 8 : 10;
  *at += base != 10;
  char *end = (char *)*at;
  const long whole = isxdigit((uint8_t) * *at) ? strtol(*at, &end, base) : 0;
  *at = end;
  int64_t doubled = 0;
  if (base == 10 && (*end == '.' || *end == ',')) {
    const size_t decimals = strspn(end + 1, "0123456789");
    for (size_t place = decimals < MOST_DECIMALS ? decimals : MOST_DECIMALS; place > 0; place--)
      doubled = (doubled + (int64_t)(end[place] - '0') * 2 * POINT) / 10;
    *at += 1 + decimals;
  }
  return (whole < INT32_MAX ? whole : INT32_MAX) * POINT + (doubled + 1) / 2;
}

static int tex_round(lua_State *lua) {
  lua_pushinteger(lua, api_dimension(lua, 1));
  return 1;
}

static int tex_sp(lua_State *lua) {
  if (lua_type(lua, 1) == LUA_TNUMBER) return tex_round(lua);
  const char *const text = luaL_checkstring(lua, 1), *at = text;
  int64_t sign = 1;
  for (; *at == ' ' || *at == '+' || *at == '-'; at++) sign = *at == '-' ? -sign : sign;
  const int64_t factor = read_factor(&at);
  at += strspn(at, " ");
  const Unit unit = read_unit(lua, &at);
  if (!unit.denominator || *at) api_fail(lua, "tex.sp: '%s' is not a dimension", text);
  int64_t product = 0;
  if (__builtin_mul_overflow(factor, unit.numerator, &product) ||
      llabs(product / unit.denominator) > MAX_DIMENSION)
    api_fail(lua, "tex.sp: '%s' is too large", text);
  lua_pushinteger(lua, sign * product / unit.denominator);
  return 1;
}

// Replaces the value on top with its product, if it is a number.
static void scale_top(lua_State *lua, double factor) {
  if (lua_type(lua, -1) != LUA_TNUMBER) return;
  lua_pushnumber(lua, lua_tonumber(lua, -1) * factor);
  const scaled product = api_dimension(lua, -1);
  lua_pop(lua, 2);
  lua_pushinteger(lua, product);
}

// (number or table, factor)
static int tex_scale(lua_State *lua) {
  const double factor = luaL_checknumber(lua, 2);
  lua_settop(lua, 1);
  if (!lua_istable(lua, 1)) {
    scale_top(lua, factor);
    return lua_type(lua, 1) == LUA_TNUMBER;
  }
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, 1); lua_rawset(lua, 2)) {
    scale_top(lua, factor);
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
  }
  return 1;
}

static int tex_badness(lua_State *lua) {
  const scaled excess = api_dimension(lua, 1);
  luaL_argcheck(lua, excess >= 0, 1, "it must not be negative");
  lua_pushinteger(lua, badness(excess, api_dimension(lua, 2)));
  return 1;
}

static int tex_number(lua_State *lua) {
  lua_pushfstring(lua, "%d", (int)api_integer(lua, 1));
  return 1;
}

static int tex_romannumeral(lua_State *lua) {
  static const struct {
    int32_t worth;
    const char *letters;
  } numerals[] = {{1000, "m"}, {900, "cm"}, {500, "d"}, {400, "cd"}, {100, "c"},
                  {90, "xc"},  {50, "l"},   {40, "xl"}, {10, "x"},   {9, "ix"},
                  {5, "v"},    {4, "iv"},   {1, "i"}};
  int32_t rest = api_integer(lua, 1);
  luaL_Buffer text;
  luaL_buffinit(lua, &text);
  for (size_t index = 0; index < COUNT_OF(numerals); index++)
    for (; rest >= numerals[index].worth; rest -= numerals[index].worth)
      luaL_addstring(&text, numerals[index].letters);
  luaL_pushresult(&text);
  return 1;
}

const luaL_Reg arithmetic_helpers[] = {{"badness", tex_badness},
                                       {"number", tex_number},
                                       {"romannumeral", tex_romannumeral},
                                       {"round", tex_round},
                                       {"scale", tex_scale},
                                       {"sp", tex_sp},
                                       {0}};
