// What lua/library needs of the system and of Lua's C interface.
#include "base/process.h"
#include "lua/api/api.h"

#include <time.h>
#include <unistd.h>

// (message): an error at the plugin's line.
static int api_internal_fail(Api api) {
  api_fail(api.lua, "%s", luaL_checkstring(api.lua, 1));
}

// (text): what TeX's kpsewhich makes of its variables and braces, or nothing if there is no TeX.
// The program and the option are fixed, so this needs no --shell-escape.
static int api_internal_expand_in_tex(Api api) {
  const char *const option = lua_pushfstring(
      api.lua, "-expand-%s=%s", lua_toboolean(api.lua, 2) ? "braces" : "var", luaL_checkstring(api.lua, 1));
  const char *const argv[] = {"kpsewhich", "-progname=luatex", "-engine=luatex", option, NULL};
  Buffer *const answer = &script_of(api.lua)->scratch;
  Process process = {0};
  Error error;
  const bool done = process_run(&process, &(ProcessOptions){.argv = argv}, &error) && !process.status;
  buffer_clear(answer);
  buffer_append(answer, buffer_text(&process.output), strcspn(buffer_text(&process.output), "\n"));
  process_free(&process);
  if (done) lua_pushstring(api.lua, buffer_text(answer));
  return done;
}

// (text, what): where it first occurs, from 1. Far quicker than string.find in a long text.
static int api_internal_find_text(Api api) {
  size_t length = 0;
  size_t wanted_length = 0;
  const char *const text = luaL_checklstring(api.lua, 1, &length);
  const char *const wanted = luaL_checklstring(api.lua, 2, &wanted_length);
  const size_t start = (size_t)luaL_optinteger(api.lua, 3, 1) - 1;
  const char *const found =
      start <= length ? memmem(text + start, length - start, wanted, wanted_length) : NULL;
  return found ? api_return_integer(api, found - text + 1) : api_return_nil(api);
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

static int api_lua_newtable(Api api) {
  enum { MOST_ENTRIES = 1 << 24 };
  lua_createtable(api.lua, (int)api_below(api.lua, 1, MOST_ENTRIES, "a table's size"),
                  (int)api_below(api.lua, 2, MOST_ENTRIES, "a table's size"));
  return 1;
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(internal, fail) IN(internal, expand_in_tex) IN(internal, find_text) IN(os, gettimeofday)      \
  IN(os, sleep) IN(internal, environment) IN(lua, newtable)
// clang-format on
DEFINE_LIBRARY(system, FUNCTIONS)
