// What lua/library needs of the system and of Lua's C interface.
#include "lua/api/api.h"
#include "lua/api/helpers.h"

#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

// (message): an error at the plugin's line.
static int api_internal_fail(Api api) {
  api_fail(api.lua, "%s", luaL_checkstring(api.lua, 1));
}

// (name of a set in helpers.h, table): that table, with the set's functions.
static int api_internal_add_helpers(Api api) {
#define AS_NAME(name) #name,
#define AS_SET(name) name##_helpers,
  static const char *const names[] = {HELPER_SETS(AS_NAME) NULL};
  static const luaL_Reg *const sets[] = {HELPER_SETS(AS_SET)};
  const luaL_Reg *const set = sets[luaL_checkoption(api.lua, 1, NULL, names)];
  luaL_checktype(api.lua, 2, LUA_TTABLE);
  lua_settop(api.lua, 2);
  luaL_setfuncs(api.lua, set, 0);
  return 1;
}

// Lua's `next`, but a table that fills as it is read has a metamethod __fill, which is called
// first.
static int filling_next(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  if (UNLIKELY(lua_isnil(lua, 2)) && luaL_callmeta(lua, 1, "__fill")) lua_pop(lua, 1);
  if (lua_next(lua, 1)) return 2;
  lua_pushnil(lua);
  return 1;
}

static int api_internal_make_next(Api api) {
  lua_pushcfunction(api.lua, filling_next);
  return 1;
}

static int api_os_uname(Api api) {
  struct utsname system;
  if (uname(&system) != 0) return api_return_nil(api);
  lua_createtable(api.lua, 0, 5);
  set_text_field(api.lua, "sysname", system.sysname);
  set_text_field(api.lua, "machine", system.machine);
  set_text_field(api.lua, "release", system.release);
  set_text_field(api.lua, "version", system.version);
  set_text_field(api.lua, "nodename", system.nodename);
  return 1;
}

static int api_os_times(Api api) {
  static const char *const names[] = {"utime", "stime", "cutime", "cstime"};
  struct tms used;
  times(&used);
  const clock_t ticks[] = {used.tms_utime, used.tms_stime, used.tms_cutime, used.tms_cstime};
  lua_createtable(api.lua, 0, COUNT_OF(names));
  for (size_t index = 0; index < COUNT_OF(names); index++) {
    lua_pushnumber(api.lua, (double)ticks[index] / (double)sysconf(_SC_CLK_TCK));
    lua_setfield(api.lua, -2, names[index]);
  }
  return 1;
}

static int api_os_gettimeofday(Api api) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  lua_pushnumber(api.lua, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
  return 1;
}

// (length, units in a second)
static int api_os_sleep(Api api) {
  const double seconds = luaL_checknumber(api.lua, 1) / luaL_optnumber(api.lua, 2, 1);
  luaL_argcheck(api.lua, seconds >= 0 && seconds <= INT32_MAX, 1, "out of range");
  const time_t whole = (time_t)seconds;
  nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
  return 0;
}

static int api_internal_environment(Api api) {
  lua_newtable(api.lua);
  for (char **setting = environ; *setting; setting++) {
    const size_t length = strcspn(*setting, "=");
    lua_pushlstring(api.lua, *setting, length);
    lua_pushstring(api.lua, (*setting)[length] ? *setting + length + 1 : "");
    lua_rawset(api.lua, -3);
  }
  return 1;
}

// For a table that is mostly an array.
static int api_internal_copy_table(Api api) {
  lua_State *const lua = api.lua;
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  lua_createtable(lua, (int)(lua_rawlen(lua, 1) & UINT16_MAX), 1);
  for (lua_pushnil(lua); lua_next(lua, 1); lua_rawset(lua, 2)) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
  }
  return 1;
}

static int api_lua_newtable(Api api) {
  enum { MOST_ENTRIES = 1 << 24 };
  lua_createtable(api.lua, (int)api_below(api.lua, 1, MOST_ENTRIES, "a table's size"),
                  (int)api_below(api.lua, 2, MOST_ENTRIES, "a table's size"));
  return 1;
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(internal, fail) IN(internal, add_helpers) IN(internal, make_next) IN(os, gettimeofday)        \
  IN(os, sleep) IN(os, times) IN(os, uname) IN(internal, environment) IN(internal, copy_table)     \
  IN(lua, newtable)
// clang-format on
DEFINE_LIBRARY(system, FUNCTIONS)
