// Times the calls that force a collection or compile code inside a callback.
#include "base/clock.h"
#include "base/hash.h"
#include "lua/profile/profiler.h"

enum { FEWEST_COMPILATIONS = 2 };

// Calls the upvalue with the arguments, and returns how long it took.
static uint64_t call_original(lua_State *lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  const uint64_t start_ns = clock_ns();
  lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
  return clock_ns() - start_ns;
}

static bool is_plugin_running(const Profiler *profiler, lua_State *lua) {
  return profiler->open_filters.count || (profiler->host_call && ownership_depth(profiler, lua, 0));
}

static void count_call(Profiler *profiler, lua_State *lua, FindingKind kind, bool is_repeat,
                       uint64_t ns) {
  const Site site = sites_running(&profiler->profile->findings.sites, lua);
  size_t index = 0;
  while (index < profiler->costly_calls.count &&
         (profiler->costly_calls.items[index].site != site ||
          profiler->costly_calls.items[index].kind != kind))
    index++;
  const size_t filter = profiler_filter(profiler);
  if (index == profiler->costly_calls.count &&
      !ARRAY_PUSH(&profiler->costly_calls, (CostlyCalls){kind, site, filter, 0, 0, 0})) {
    profiler->profile->findings.failed = true;
    return;
  }
  CostlyCalls *const calls = &profiler->costly_calls.items[index];
  calls->calls++;
  calls->repeats += is_repeat;
  calls->ns += ns;
}

static int watch_collectgarbage(lua_State *lua) {
  Profiler *const profiler = profiler_of(lua);
  const char *const option = luaL_optstring(lua, 1, "collect");
  const bool collects = !strcmp(option, "collect") || !strcmp(option, "step");
  const bool is_taken_over = profiler && profiler->allocate;
  if (is_taken_over && (!strcmp(option, "stop") || !strcmp(option, "restart"))) {
    profiler->is_collector_stopped = option[0] == 's';
    lua_pushinteger(lua, 0);
    return 1;
  }
  if (is_taken_over && !strcmp(option, "isrunning")) {
    lua_pushboolean(lua, !profiler->is_collector_stopped);
    return 1;
  }
  const bool is_whole = !strcmp(option, "collect");
  const uint64_t ns = call_original(lua);
  if (!is_taken_over || !collects) return lua_gettop(lua);
  if (is_whole) memory_note_collection(profiler);
  if (!is_plugin_running(profiler, lua)) return lua_gettop(lua);
  profiler->profile->collections += is_whole;
  profiler->profile->collector_ns += ns;
  count_call(profiler, lua, FINDING_FORCED_GC, false, ns);
  return lua_gettop(lua);
}

static int watch_compiler(lua_State *lua) {
  Profiler *const profiler = profiler_of(lua);
  bool is_repeat = false;
  if (profiler && lua_type(lua, 1) == LUA_TSTRING) {
    size_t length = 0;
    const char *const source = lua_tolstring(lua, 1, &length);
    bool *const seen = &profiler->compiled[hash_bytes(0, source, length) % SOURCE_HASHES];
    is_repeat = *seen;
    *seen = true;
  }
  const uint64_t ns = call_original(lua);
  if (profiler && is_plugin_running(profiler, lua))
    count_call(profiler, lua, FINDING_COMPILE_IN_CALLBACK, is_repeat, ns);
  return lua_gettop(lua);
}

void costly_calls_watch(lua_State *lua) {
  static const luaL_Reg watched[] = {{"collectgarbage", watch_collectgarbage},
                                     {"load", watch_compiler},
                                     {"loadstring", watch_compiler},
                                     {"loadfile", watch_compiler},
                                     {"dofile", watch_compiler}};
  for (size_t index = 0; index < COUNT_OF(watched); index++) {
    lua_getglobal(lua, watched[index].name);
    lua_pushcclosure(lua, watched[index].func, 1);
    lua_setglobal(lua, watched[index].name);
  }
}

// Filling a cache of compiled code is no mistake: it compiles nothing twice, and soon stops.
static bool is_wasteful(const CostlyCalls *calls, const FilterCost *filter, uint64_t text_bytes) {
  enum { BYTES_PER_COMPILATION = 10 };
  if (calls->kind == FINDING_FORCED_GC)
    return strcmp(buffer_text(&filter->callback), "stop_run") != 0 &&
           strcmp(buffer_text(&filter->callback), "wrapup_run") != 0;
  return calls->calls >= FEWEST_COMPILATIONS &&
         (2 * calls->repeats >= calls->calls || calls->calls == filter->calls ||
          calls->calls * BYTES_PER_COMPILATION >= text_bytes);
}

void costly_calls_report(const Profiler *profiler, uint64_t text_bytes) {
  Profile *const profile = profiler->profile;
  for (size_t index = 0; index < profiler->costly_calls.count; index++) {
    const CostlyCalls *const calls = &profiler->costly_calls.items[index];
    const FilterCost *const filter = &profile->filters.items[calls->filter];
    Finding *finding = findings_find(&profile->findings, calls->kind, calls->site);
    if (!finding && profile->rounds == 1 && is_wasteful(calls, filter, text_bytes) &&
        (finding = findings_add(&profile->findings, calls->kind, calls->site))) {
      finding_describe_calls(finding, calls->calls);
      buffer_append_text(&finding->callback, buffer_text(&filter->callback));
      buffer_append_text(&finding->filter, buffer_text(&filter->description));
    }
    // The mean over the rounds so far.
    if (finding) finding->cost_ns += ((double)calls->ns - finding->cost_ns) / profile->rounds;
  }
}
