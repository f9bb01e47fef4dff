#include "probe/costly_calls.h"

#include "base/array.h"
#include "base/hash.h"
#include "probe/lua_stack.h"
#include "probe/stream.h"

enum { COLLECTGARBAGE, LOAD, LOADSTRING, LOADFILE, DOFILE, WATCHED_COUNT };

// Each is called directly, so that a traceback shows nothing of the probe.
static lua_CFunction originals[WATCHED_COUNT];

static void report(RecordKind kind, uint64_t code_hash) {
  Stack stack;
  stack.count = 0;
  samples_hold();
  lua_stack_gather(&stack);
  bool is_in_filter = false;
  for (size_t index = 0; index < stack.count; index++)
    is_in_filter |= stack.frames[index].kind == FRAME_FILTER;
  const CallRecord call = {code_hash, (uint16_t)stack.count};
  if (is_in_filter)
    stream_write(kind, &call, sizeof call, stack.frames, stack.count * sizeof *stack.frames);
  samples_release();
}

static int watch_collectgarbage(lua_State *lua) {
  const char *const option = lua_type(lua, 1) == LUA_TSTRING ? lua_tostring(lua, 1) : "collect";
  if (!strcmp(option, "collect") || !strcmp(option, "step")) report(RECORD_COLLECTING, 0);
  return originals[COLLECTGARBAGE](lua);
}

static int compile(lua_State *lua, int function) {
  size_t length = 0;
  const char *const code = lua_type(lua, 1) == LUA_TSTRING ? lua_tolstring(lua, 1, &length) : NULL;
  report(RECORD_COMPILING, code ? hash_bytes(0, code, length) : 0);
  return originals[function](lua);
}

// One function for each, since a sample knows a C function by its address.
static int watch_load(lua_State *lua) {
  return compile(lua, LOAD);
}

static int watch_loadstring(lua_State *lua) {
  return compile(lua, LOADSTRING);
}

static int watch_loadfile(lua_State *lua) {
  return compile(lua, LOADFILE);
}

static int watch_dofile(lua_State *lua) {
  return compile(lua, DOFILE);
}

void costly_calls_start(lua_State *lua) {
  static const struct {
    const char *name;
    lua_CFunction watch;
  } watched[] = {[COLLECTGARBAGE] = {"collectgarbage", watch_collectgarbage},
                 [LOAD] = {"load", watch_load},
                 [LOADSTRING] = {"loadstring", watch_loadstring},
                 [LOADFILE] = {"loadfile", watch_loadfile},
                 [DOFILE] = {"dofile", watch_dofile}};
  for (size_t index = 0; index < COUNT_OF(watched); index++) {
    lua_getglobal(lua, watched[index].name);
    originals[index] = lua_tocfunction(lua, -1);
    lua_pop(lua, 1);
    if (originals[index]) lua_register(lua, watched[index].name, watched[index].watch);
  }
}
