// What LuaTeX's Lua 5.3 keeps from older versions: `bit32`, and some functions of `math`.
#include "lua/api/helpers.h"

#include <math.h>
#include <stdint.h>

enum { WORD_BITS = 32 };

static uint32_t word_argument(lua_State *lua, int index) {
  return (uint32_t)luaL_checkinteger(lua, index);
}

static int push_word(lua_State *lua, uint32_t word) {
  lua_pushinteger(lua, word);
  return 1;
}

#define FOLD(name, initial, operator)                                                              \
  static uint32_t fold_##name(lua_State *lua) {                                                    \
    uint32_t result = initial;                                                                     \
    for (int index = lua_gettop(lua); index > 0; index--)                                          \
      result = result operator word_argument(lua, index);                                          \
    return result;                                                                                 \
  }                                                                                                \
  static int name(lua_State *lua) {                                                                \
    return push_word(lua, fold_##name(lua));                                                       \
  }
FOLD(band, UINT32_MAX, &)
FOLD(bor, 0, |)
FOLD(bxor, 0, ^)

static int btest(lua_State *lua) {
  lua_pushboolean(lua, fold_band(lua) != 0);
  return 1;
}

static int bnot(lua_State *lua) {
  return push_word(lua, ~word_argument(lua, 1));
}

// From -32 to 32, beyond which a shift leaves nothing more.
static int32_t distance_argument(lua_State *lua) {
  const lua_Integer bits = luaL_checkinteger(lua, 2);
  return (int32_t)(bits < -WORD_BITS ? -WORD_BITS : bits > WORD_BITS ? WORD_BITS : bits);
}

static int push_shifted_left(lua_State *lua, uint64_t word, int32_t bits) {
  return push_word(lua, (uint32_t)(bits < 0 ? word >> -bits : word << bits));
}

static int lshift(lua_State *lua) {
  return push_shifted_left(lua, word_argument(lua, 1), distance_argument(lua));
}

static int rshift(lua_State *lua) {
  return push_shifted_left(lua, word_argument(lua, 1), -distance_argument(lua));
}

static int arshift(lua_State *lua) {
  const int64_t with_sign = (int32_t)word_argument(lua, 1);
  return push_shifted_left(lua, (uint64_t)with_sign, -distance_argument(lua));
}

static int push_rotated_left(lua_State *lua, uint32_t bits) {
  const uint64_t word = word_argument(lua, 1);
  return push_word(lua, (uint32_t)((word << WORD_BITS | word) << bits % WORD_BITS >> WORD_BITS));
}

static int lrotate(lua_State *lua) {
  return push_rotated_left(lua, word_argument(lua, 2));
}

static int rrotate(lua_State *lua) {
  return push_rotated_left(lua, -word_argument(lua, 2));
}

// From (first bit, width): the mask of a field, and *first.
static uint32_t field_arguments(lua_State *lua, int index, uint32_t *first) {
  const lua_Integer start = luaL_checkinteger(lua, index);
  const lua_Integer width = luaL_optinteger(lua, index + 1, 1);
  luaL_argcheck(lua, start >= 0 && width > 0 && width <= WORD_BITS - start, index,
                "the field must lie within 32 bits");
  *first = (uint32_t)start;
  return (uint32_t)(((UINT64_C(1) << width) - 1) << start);
}

static int extract(lua_State *lua) {
  uint32_t first = 0;
  const uint32_t mask = field_arguments(lua, 2, &first);
  return push_word(lua, (word_argument(lua, 1) & mask) >> first);
}

static int replace(lua_State *lua) {
  uint32_t first = 0;
  const uint32_t mask = field_arguments(lua, 3, &first);
  return push_word(lua, (word_argument(lua, 1) & ~mask) | (word_argument(lua, 2) << first & mask));
}

const luaL_Reg bit32_helpers[] = {{"arshift", arshift},
                                  {"band", band},
                                  {"bnot", bnot},
                                  {"bor", bor},
                                  {"btest", btest},
                                  {"bxor", bxor},
                                  {"extract", extract},
                                  {"lrotate", lrotate},
                                  {"lshift", lshift},
                                  {"replace", replace},
                                  {"rrotate", rrotate},
                                  {"rshift", rshift},
                                  {0}};

#define MATH(name, ...)                                                                            \
  static int math_##name(lua_State *lua) {                                                         \
    const double value = luaL_checknumber(lua, 1);                                                 \
    lua_pushnumber(lua, name(__VA_ARGS__));                                                        \
    return 1;                                                                                      \
  }
MATH(cosh, value)
MATH(sinh, value)
MATH(tanh, value)
MATH(log10, value)
MATH(pow, value, luaL_checknumber(lua, 2))
MATH(ldexp, value, (int)luaL_checkinteger(lua, 2))

static int math_frexp(lua_State *lua) {
  int exponent = 0;
  lua_pushnumber(lua, frexp(luaL_checknumber(lua, 1), &exponent));
  lua_pushinteger(lua, exponent);
  return 2;
}

const luaL_Reg math_helpers[] = {
    {"cosh", math_cosh}, {"sinh", math_sinh},   {"tanh", math_tanh},   {"log10", math_log10},
    {"pow", math_pow},   {"ldexp", math_ldexp}, {"frexp", math_frexp}, {0}};
