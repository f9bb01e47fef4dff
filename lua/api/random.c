// The `tex` library's random numbers. They come from Knuth's subtractive generator, with lags 55
// and 24, so that a seed gives the numbers that it gives in LuaTeX.
#include "lua/api/api.h"
#include "lua/api/helpers.h"

#include <math.h>
#include <stdlib.h>

enum { LONG_LAG = 55, SHORT_LAG = 24, ONE = 1 << 28 };

typedef struct {
  int32_t fractions[LONG_LAG]; // of ONE
  uint32_t unused;
} Generator;

static const char registry_key = 0;

static void refill(Generator *generator) {
  int32_t *const fractions = generator->fractions;
  for (uint32_t index = 0; index < LONG_LAG; index++)
    fractions[index] =
        (fractions[index] - fractions[(index + LONG_LAG - SHORT_LAG) % LONG_LAG]) & (ONE - 1);
  generator->unused = LONG_LAG;
}

static Generator *new_generator(lua_State *lua, int64_t seed) {
  enum { SCATTERING_STEP = 21, WARMING_ROUNDS = 3 };
  Generator *const generator = lua_newuserdatauv(lua, sizeof *generator, 0);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &registry_key);
  for (seed = llabs(seed); seed >= ONE;) seed /= 2;
  int32_t earlier = (int32_t)seed, later = 1;
  for (uint32_t index = 0; index < LONG_LAG; index++) {
    const int32_t difference = (earlier - later) & (ONE - 1);
    generator->fractions[index * SCATTERING_STEP % LONG_LAG] = earlier = later;
    later = difference;
  }
  for (uint32_t round = 0; round < WARMING_ROUNDS; round++) refill(generator);
  generator->unused--;
  return generator;
}

// Unseeded, every round of a measurement gets the same numbers.
static int64_t next_fraction(lua_State *lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &registry_key);
  Generator *generator = lua_touserdata(lua, -1);
  lua_pop(lua, 1);
  if (!generator) generator = new_generator(lua, 0);
  if (!generator->unused) refill(generator);
  return generator->fractions[--generator->unused];
}

static int64_t next_below(lua_State *lua, int64_t limit) {
  const int64_t value = (llabs(limit) * next_fraction(lua) + ONE / 2) / ONE;
  return value == llabs(limit) ? 0 : limit > 0 ? value : -value;
}

static int init_rand(lua_State *lua) {
  new_generator(lua, api_dimension(lua, 1));
  return 0;
}

static int uniform_rand(lua_State *lua) {
  lua_pushinteger(lua, next_below(lua, api_dimension(lua, 1)));
  return 1;
}

// In 65,536ths, by the ratio of uniform numbers.
static int normal_rand(lua_State *lua) {
  const double width = 112429; // 65,536 times the root of 8/e
  for (;;) {
    const double across = round(width * ((double)next_fraction(lua) / ONE - 0.5));
    const double along = (double)next_fraction(lua);
    if (fabs(across) >= along) continue;
    const double deviate = round(across * ONE / along);
    if (pow(deviate / POINT, 2) > -4 * log(along / ONE)) continue;
    lua_pushinteger(lua, (lua_Integer)deviate);
    return 1;
  }
}

// As math.random, but for its results being floats.
static int lua_math_random(lua_State *lua) {
  const int count = lua_gettop(lua);
  const double share = (double)next_below(lua, INT32_MAX) / INT32_MAX;
  const double first = count > 1 ? luaL_checknumber(lua, 1) : 1;
  const double last = count ? luaL_checknumber(lua, count) : 1;
  luaL_argcheck(lua, first <= last, count, "interval is empty");
  lua_pushnumber(lua, count ? floor(share * (last - first + 1)) + first : share);
  return 1;
}

const luaL_Reg random_helpers[] = {
    {"init_rand", init_rand},           {"lua_math_random", lua_math_random},
    {"lua_math_randomseed", init_rand}, {"normal_rand", normal_rand},
    {"uniform_rand", uniform_rand},     {0}};
