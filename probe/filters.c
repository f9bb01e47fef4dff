#include "probe/filters.h"

#include "base/clock.h"
#include "base/hash.h"
#include "probe/lua_stack.h"
#include "probe/stream.h"

#include <string.h>

enum { UPVALUE_FUNCTION = 1, UPVALUE_FILTER };

typedef struct {
  uint64_t key, calls, reported_calls;
  bool defines_fonts;
} Filter;

static struct {
  Filter all[FILTER_LIMIT + DISPATCHER_LIMIT]; // from 1
  uint32_t count;
  bool has_luatexbase;
  const FilterWatcher *watcher;
} filters;

void filters_watch(const FilterWatcher *watcher) {
  filters.watcher = watcher;
}

static int return_results(lua_State *lua, int status, lua_KContext context) {
  (void)status;
  (void)context;
  return lua_gettop(lua);
}

static int call_original(lua_State *lua) {
  lua_pushvalue(lua, lua_upvalueindex(UPVALUE_FUNCTION));
  lua_insert(lua, 1);
  lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, return_results);
  return lua_gettop(lua);
}

static int define_font(lua_State *lua) {
  samples_hold();
  FontRecord font = {.name = stream_text(lua_tostring(lua, 1)),
                     .size = (int32_t)lua_tointeger(lua, 2)};
  samples_release();
  const uint64_t start_ns = thread_cpu_ns();
  const int results = call_original(lua);
  font.ns = thread_cpu_ns() - start_ns;
  samples_hold();
  STREAM_WRITE(RECORD_FONT, font);
  samples_release();
  return results;
}

int filter_run(lua_State *lua) {
  Filter *const filter = &filters.all[lua_tointeger(lua, lua_upvalueindex(UPVALUE_FILTER))];
  filter->calls++;
  if (filters.watcher) return filters.watcher->run(lua, (uint32_t)(filter - filters.all));
  return filter->defines_fonts ? define_font(lua) : call_original(lua);
}

void filters_report_calls(void) {
  for (uint32_t id = 1; id <= filters.count; id++) {
    Filter *const filter = &filters.all[id];
    if (filter->calls == filter->reported_calls) continue;
    const CallsRecord record = {filter->reported_calls = filter->calls, id};
    STREAM_WRITE(RECORD_CALLS, record);
  }
}

// 0 past the limit. Packages add and remove the same filter again and again.
static uint32_t filter_id(const char *callback, const char *description, uint32_t function) {
  const uint64_t of_callback = hash_bytes(0, callback, strlen(callback));
  const uint64_t key = description ? hash_bytes(of_callback, description, strlen(description))
                                   : hash_mix(of_callback, function);
  for (uint32_t id = filters.count; id; id--)
    if (filters.all[id].key == key) return id;
  if (filters.count + 1 == FILTER_LIMIT) return 0;
  const FilterRecord record = {stream_text(callback), stream_text(description), function};
  STREAM_WRITE(RECORD_FILTER, record);
  filters.all[++filters.count] = (Filter){key, .defines_fonts = !strcmp(callback, "define_font")};
  if (filters.watcher) filters.watcher->adding(filters.count, callback, !description);
  return filters.count;
}

static void unwrap(lua_State *lua, int index) {
  if (lua_tocfunction(lua, index) != filter_run) return;
  lua_getupvalue(lua, index, UPVALUE_FUNCTION);
  lua_replace(lua, index);
}

static void enclose(lua_State *lua, int index, uint32_t id) {
  lua_pushvalue(lua, index);
  lua_pushinteger(lua, id);
  lua_pushcclosure(lua, filter_run, UPVALUE_FILTER);
  lua_replace(lua, index);
}

static void wrap_dispatcher(lua_State *lua, int index, const char *callback) {
  const uint64_t key = hash_bytes(0, callback, strlen(callback));
  for (uint32_t id = FILTER_LIMIT; id < FILTER_LIMIT + DISPATCHER_LIMIT; id++) {
    if (filters.all[id].key && filters.all[id].key != key) continue;
    if (!filters.watcher->adding(id, callback, true)) return;
    filters.all[id].key = key;
    enclose(lua, index, id);
    return;
  }
}

static void wrap(lua_State *lua, int index, const char *callback, const char *description) {
  unwrap(lua, index);
  samples_hold();
  const uint32_t id = filter_id(callback, description, lua_function_id(lua, index));
  samples_release();
  if (id) enclose(lua, index, id);
}

// For the functions that hand a filter back, so that Lua code never sees a closure of the probe's.
static int call_and_unwrap(lua_State *lua) {
  const int results = call_original(lua);
  for (int index = 1; index <= results; index++) unwrap(lua, index);
  return results;
}

// Puts a C closure in place of a function in the table on top of the stack.
static void replace(lua_State *lua, const char *name, lua_CFunction replacement) {
  if (lua_getfield(lua, -1, name) != LUA_TFUNCTION) {
    lua_pop(lua, 1);
    return;
  }
  lua_pushcclosure(lua, replacement, UPVALUE_FUNCTION);
  lua_setfield(lua, -2, name);
}

// luatexbase keeps a list for each callback, of entries with a `func` and a `description`. These
// take absolute indices.
static void adopt_entry(lua_State *lua, int entry, const char *callback) {
  if (!lua_istable(lua, entry)) return;
  if (lua_getfield(lua, entry, "func") == LUA_TFUNCTION) {
    const bool is_described = lua_getfield(lua, entry, "description") == LUA_TSTRING;
    wrap(lua, lua_gettop(lua) - 1, callback, is_described ? lua_tostring(lua, -1) : NULL);
    lua_pop(lua, 1);
    lua_setfield(lua, entry, "func");
  } else {
    lua_pop(lua, 1);
  }
}

static int on_new_entry(lua_State *lua) {
  adopt_entry(lua, 3, lua_tostring(lua, lua_upvalueindex(1)));
  lua_rawset(lua, 1);
  return 0;
}

// Takes the function on top of the stack as the table's __newindex.
static void watch_table(lua_State *lua, int table) {
  if (!lua_getmetatable(lua, table)) lua_newtable(lua);
  lua_insert(lua, -2);
  lua_setfield(lua, -2, "__newindex");
  lua_setmetatable(lua, table);
}

static void adopt_list(lua_State *lua, int name, int list) {
  if (lua_type(lua, name) != LUA_TSTRING || !lua_istable(lua, list)) return;
  for (lua_Integer index = 1; index <= (lua_Integer)lua_rawlen(lua, list); index++) {
    lua_rawgeti(lua, list, index);
    adopt_entry(lua, lua_gettop(lua), lua_tostring(lua, name));
    lua_pop(lua, 1);
  }
  lua_pushvalue(lua, name);
  lua_pushcclosure(lua, on_new_entry, 1);
  watch_table(lua, list);
}

static int on_new_list(lua_State *lua) {
  adopt_list(lua, 2, 3);
  lua_rawset(lua, 1);
  return 0;
}

// Pushes the table of lists if the function on top of the stack is luatexbase's. Since 2022 it has
// a second one, which is only a cache.
static bool push_lists(lua_State *lua) {
  static const char *const names[] = {"realcallbacklist", "callbacklist"};
  for (size_t wanted = 0; wanted < sizeof names / sizeof *names; wanted++) {
    const char *name = NULL;
    for (int index = 1; (name = lua_getupvalue(lua, -1, index)); index++) {
      if (!strcmp(name, names[wanted]) && lua_istable(lua, -1)) return true;
      lua_pop(lua, 1);
    }
  }
  return false;
}

static void adopt_luatexbase(lua_State *lua, int lists) {
  filters.has_luatexbase = true;
  for (lua_pushnil(lua); lua_next(lua, lists); lua_pop(lua, 1))
    adopt_list(lua, lua_gettop(lua) - 1, lua_gettop(lua));
  lua_pushcfunction(lua, on_new_list);
  watch_table(lua, lists);
  if (lua_getglobal(lua, "luatexbase") == LUA_TTABLE)
    replace(lua, "remove_from_callback", call_and_unwrap);
}

// What luatexbase registers only hands the call on to its list.
static bool is_called_by_luatexbase(lua_State *lua) {
  const int top = lua_gettop(lua);
  lua_Debug caller;
  const bool is_luatexbase =
      lua_getstack(lua, 1, &caller) && lua_getinfo(lua, "f", &caller) && push_lists(lua);
  if (is_luatexbase && !filters.has_luatexbase) adopt_luatexbase(lua, lua_gettop(lua));
  lua_settop(lua, top);
  return is_luatexbase;
}

static int register_callback(lua_State *lua) {
  if (lua_type(lua, 1) != LUA_TSTRING) return call_original(lua);
  const char *const callback = lua_tostring(lua, 1);
  if (filters.watcher) filters.watcher->registering(callback, lua_isfunction(lua, 2));
  if (!lua_isfunction(lua, 2)) return call_original(lua);
  if (!is_called_by_luatexbase(lua))
    wrap(lua, 2, callback, NULL);
  else if (filters.watcher)
    wrap_dispatcher(lua, 2, callback);
  return call_original(lua);
}

void filters_start(lua_State *lua) {
  if (lua_getglobal(lua, "callback") == LUA_TTABLE) {
    replace(lua, "register", register_callback);
    replace(lua, "find", call_and_unwrap);
  }
  lua_pop(lua, 1);
}
