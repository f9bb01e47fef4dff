// Closes the holes through which Lua's own libraries could corrupt or end the process.
//
// A guard keeps the original function as its upvalue and calls it as plain C, so that the original
// never stands on the call stack, where debug.getinfo would find it.
#include "lua/api/api.h"

#include <fcntl.h>
#include <lualib.h>
#include <unistd.h>

static int call_original(lua_State *lua) {
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static const char *guarded_name(lua_State *lua) {
  return lua_tostring(lua, lua_upvalueindex(2));
}

static int forbid(lua_State *lua) {
  api_fail(lua, "%s is not supported by tsbench: it could damage the running program",
           guarded_name(lua));
}

static int guard_shell(lua_State *lua) {
  if (script_of(lua)->options.shell_escape) return call_original(lua);
  if (lua_isnoneornil(lua, 1)) return api_return_boolean((Api){lua, false}, false);
  // As in LuaTeX this is no error, since libraries try programs that they can do without.
  luaL_pushfail(lua);
  messages_warn(
      script_of(lua),
      lua_pushfstring(lua, "%s started no program: it needs --shell-escape", guarded_name(lua)));
  return 2;
}

// Lua does not check bytecode, so only what string.dump made in this state may be loaded.
static int guard_dump(lua_State *lua) {
  call_original(lua);
  push_table(lua, TABLE_DUMPS);
  lua_pushvalue(lua, -2);
  lua_pushboolean(lua, true);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
  return 1;
}

static int load_as_text(lua_State *lua, int mode_index) {
  if (lua_gettop(lua) < mode_index) lua_settop(lua, mode_index);
  lua_pushstring(lua, strchr(luaL_optstring(lua, mode_index, "t"), 't') ? "t" : "");
  lua_replace(lua, mode_index);
  return call_original(lua);
}

static int guard_load(lua_State *lua) {
  luaL_checkany(lua, 1);
  push_table(lua, TABLE_DUMPS);
  lua_pushvalue(lua, 1);
  const bool is_own_dump = lua_rawget(lua, -2) != LUA_TNIL;
  lua_pop(lua, 2);
  return is_own_dump ? call_original(lua) : load_as_text(lua, 3);
}

static int guard_loadfile(lua_State *lua) {
  return load_as_text(lua, 2);
}

static int guard_dofile(lua_State *lua) {
  lua_settop(lua, 1);
  if (luaL_loadfilex(lua, luaL_checkstring(lua, 1), "t")) return lua_error(lua);
  lua_call(lua, 0, LUA_MULTRET);
  return lua_gettop(lua) - 1;
}

// A C function has no upvalues that Lua may see or change.
static int guard_upvalue(lua_State *lua) {
  return lua_iscfunction(lua, 1) ? 0 : call_original(lua);
}

// Only named variables: the rest of a frame belongs to the interpreter or to C.
static int guard_getlocal(lua_State *lua) {
  const int results = call_original(lua);
  if (results < 2 || lua_tostring(lua, -2)[0] != '(') return results;
  lua_pushnil(lua);
  return 1;
}

// A userdata's metatable is its type, which C trusts.
static int guard_setmetatable(lua_State *lua) {
  return lua_isuserdata(lua, 1) ? forbid(lua) : call_original(lua);
}

static int guard_sethook(lua_State *lua) {
  if (script_of(lua)->watcher) api_fail(lua, "debug.sethook would displace tsbench's own hook");
  // Such a hook would run after a callback's lists have been checked.
  const int mask = lua_isthread(lua, 1) ? 3 : 2;
  if (strpbrk(luaL_optstring(lua, mask, ""), "cr"))
    api_fail(lua, "debug.sethook for calls and returns is not supported by tsbench");
  return call_original(lua);
}

// The program's own paths are relative to where it started, so Lua only borrows the current folder.
static int guard_chdir(lua_State *lua) {
  Script *const script = script_of(lua);
  if (!script->has_left_home) script->home = open(".", O_PATH | O_CLOEXEC);
  script->has_left_home = script->home >= 0;
  return script->has_left_home ? call_original(lua) : luaL_fileresult(lua, false, ".");
}

void sandbox_return_home(Script *script) {
  if (!script->has_left_home) return;
  script->has_left_home = fchdir(script->home) != 0;
  if (!script->has_left_home) close(script->home);
}

// The locale belongs to the whole process.
static int guard_setlocale(lua_State *lua) {
  const char *const locale = luaL_optstring(lua, 1, "C");
  lua_pushstring(lua, strcmp(locale, "C") == 0 ? locale : NULL);
  return 1;
}

// A finaliser may run a coroutine in the middle of an API call, whose errors must still be raised
// in its own thread.
static int guard_resume(lua_State *lua) {
  const int results = call_original(lua);
  script_of(lua)->running = lua;
  return results;
}

static const struct {
  const char *library, *name;
  lua_CFunction guard;
} guards[] = {
    {"_G", "load", guard_load},
    {"_G", "loadfile", guard_loadfile},
    {"_G", "dofile", guard_dofile},
    {"coroutine", "resume", guard_resume},
    {"coroutine", "close", guard_resume},
    {"debug", "debug", forbid},
    {"debug", "getlocal", guard_getlocal},
    {"debug", "getregistry", forbid},
    {"debug", "getupvalue", guard_upvalue},
    {"debug", "getuservalue", forbid},
    {"debug", "sethook", guard_sethook},
    {"debug", "setlocal", forbid},
    {"debug", "setmetatable", guard_setmetatable},
    {"debug", "setupvalue", guard_upvalue},
    {"debug", "setuservalue", forbid},
    {"io", "popen", guard_shell},
    {"lfs", "chdir", guard_chdir},
    {"os", "execute", guard_shell},
    {"os", "exit", forbid},
    {"os", "setlocale", guard_setlocale},
    {"package", "loadlib", forbid},
    {"string", "dump", guard_dump},
};

void sandbox_open(lua_State *lua) {
  for (size_t index = 0; index < COUNT_OF(guards); index++) {
    lua_getglobal(lua, guards[index].library);
    lua_getfield(lua, -1, guards[index].name);
    lua_pushfstring(lua, "%s.%s", guards[index].library, guards[index].name);
    lua_pushcclosure(lua, guards[index].guard, 2);
    lua_setfield(lua, -2, guards[index].name);
    lua_pop(lua, 1);
  }
  // All searchers but the one for package.preload load bytecode or C.
  lua_getglobal(lua, LUA_LOADLIBNAME);
  lua_getfield(lua, -1, "searchers");
  for (lua_Integer index = luaL_len(lua, -1); index > 1; index--) {
    lua_pushnil(lua);
    lua_rawseti(lua, -2, index);
  }
  lua_pop(lua, 2);
}
