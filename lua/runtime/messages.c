// What plugins print goes to standard error, since standard output is for results.
#include "lua/api/api.h"

static ssize_t write_messages(void *context, const char *bytes, size_t length) {
  Script *const script = context;
  if (!script->options.quiet && length) {
    fwrite(bytes, 1, length, stderr);
    script->ends_midline = bytes[length - 1] != '\n';
  }
  return (ssize_t)length;
}

static int keep_open(lua_State *lua) {
  ((luaL_Stream *)luaL_checkudata(lua, 1, LUA_FILEHANDLE))->closef = keep_open;
  luaL_pushfail(lua);
  lua_pushliteral(lua, "cannot close standard file");
  return 2;
}

void messages_open(lua_State *lua) {
  Script *const script = script_of(lua);
  script->messages = fopencookie(script, "w", (cookie_io_functions_t){.write = write_messages});
  if (!script->messages) api_fail(lua, "out of memory");
  static const char *const streams[] = {"stdout", "stderr"};
  lua_getglobal(lua, "io");
  for (size_t index = 0; index < COUNT_OF(streams); index++) {
    lua_getfield(lua, -1, streams[index]);
    *(luaL_Stream *)lua_touserdata(lua, -1) = (luaL_Stream){script->messages, keep_open};
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
}

void messages_end_line(Script *script) {
  if (script->ends_midline) fputc('\n', stderr);
  script->ends_midline = script->line_is_open = false;
}

void messages_close(Script *script) {
  if (script->messages) fclose(script->messages);
  messages_end_line(script);
}

void messages_warn(Script *script, const char *text) {
  fprintf(script->messages, "%stsbench: warning: %s\n", script->line_is_open ? "\n" : "", text);
  script->line_is_open = false;
}

static void write_argument(lua_State *lua, int index) {
  Script *const script = script_of(lua);
  size_t length = 0;
  const char *const text = luaL_checklstring(lua, index, &length);
  fwrite_unlocked(text, 1, length, script->messages);
  if (length) script->line_is_open = text[length - 1] != '\n';
}

// The terminal and the log are one, so the first of several arguments is skipped if it names one.
static int first_text(lua_State *lua) {
  if (lua_gettop(lua) < 2) return 1;
  if (lua_type(lua, 1) == LUA_TNUMBER) return 2;
  const char *const target = luaL_checkstring(lua, 1);
  return 1 + (!strcmp(target, "term") || !strcmp(target, "log") || !strcmp(target, "term and log"));
}

static int api_texio_write(Api api) {
  for (int index = first_text(api.lua); index <= lua_gettop(api.lua); index++)
    write_argument(api.lua, index);
  return 0;
}

static int api_texio_write_nl(Api api) {
  Script *const script = script_of(api.lua);
  for (int index = first_text(api.lua); index <= lua_gettop(api.lua); index++) {
    if (script->line_is_open) fputc_unlocked('\n', script->messages);
    script->line_is_open = false;
    write_argument(api.lua, index);
  }
  return 0;
}

static int api_internal_print(Api api) {
  Script *const script = script_of(api.lua);
  const int count = lua_gettop(api.lua);
  for (int index = 1; index <= count; index++) {
    luaL_tolstring(api.lua, index, NULL);
    if (index > 1) fputc_unlocked('\t', script->messages);
    write_argument(api.lua, -1);
    lua_pop(api.lua, 1);
  }
  fputc_unlocked('\n', script->messages);
  script->line_is_open = false;
  return 0;
}

#define FUNCTIONS(BOTH, DIRECT, IN) IN(texio, write) IN(texio, write_nl) IN(internal, print)
DEFINE_LIBRARY(messages, FUNCTIONS)
