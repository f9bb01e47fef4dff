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
  const char *const option =
      lua_pushfstring(api.lua, "-expand-%s=%s", lua_toboolean(api.lua, 2) ? "braces" : "var",
                      luaL_checkstring(api.lua, 1));
  const char *const argv[] = {"kpsewhich", "-progname=luatex", "-engine=luatex", option, NULL};
  Buffer *const answer = &script_of(api.lua)->scratch;
  Process process = {0};
  Error error;
  const bool done =
      process_run(&process, &(ProcessOptions){.argv = argv}, &error) && !process.status;
  buffer_clear(answer);
  buffer_append(answer, buffer_text(&process.output), strcspn(buffer_text(&process.output), "\n"));
  process_free(&process);
  if (done) lua_pushstring(api.lua, buffer_text(answer));
  return done;
}

// (an ls-R file's text, a file's name): the folders that it lists the name in, such as "./tex".
static int api_internal_listed_folders(Api api) {
  lua_State *const lua = api.lua;
  size_t length = 0;
  const char *const text = luaL_checklstring(lua, 1, &length);
  const char *const line = lua_pushfstring(lua, "\n%s\n", luaL_checkstring(lua, 2));
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const char *at = text; (at = memmem(at, length - (size_t)(at - text), line, strlen(line)));
       at++) {
    const char *heading_end = at;
    while (heading_end > text && !(heading_end[0] == ':' && heading_end[1] == '\n')) heading_end--;
    const char *heading = heading_end;
    while (heading > text && heading[-1] != '\n') heading--;
    lua_pushlstring(lua, heading, (size_t)(heading_end - heading));
    lua_rawseti(lua, -2, ++count);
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
  IN(internal, fail) IN(internal, expand_in_tex) IN(internal, listed_folders) IN(os, gettimeofday)      \
  IN(os, sleep) IN(internal, environment) IN(internal, copy_table) IN(lua, newtable)
// clang-format on
DEFINE_LIBRARY(system, FUNCTIONS)
