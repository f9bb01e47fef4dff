// Counts what Lua allocates, and times its collector.
//
// Lua collects in small steps inside its allocations, where no clock can see them. So the profiler
// stops the collector, and runs a whole cycle whenever the heap has doubled, which is when Lua
// would start one.
#include "base/clock.h"
#include "lua/profile/profiler.h"

static void *count_allocation(void *context, void *block, size_t old_bytes, size_t new_bytes) {
  Profiler *const profiler = context;
  void *const moved = profiler->allocate(profiler->heap, block, old_bytes, new_bytes);
  if (!moved && new_bytes) return NULL;
  if (!block) old_bytes = 0; // it is a type then
  profiler->live_bytes += new_bytes - old_bytes;
  if (new_bytes <= old_bytes) return moved;
  profiler->new_bytes += new_bytes - old_bytes;
  if (profiler->open_filters.count) {
    profiler->own_new_bytes += new_bytes - old_bytes;
    profiler->profile->allocated_bytes += new_bytes - old_bytes;
    profiler->profile->allocations += !block;
  }
  // A moving block may be the stack or a frame, which setting a hook must not meet halfway.
  if (!block && profiler->live_bytes > profiler->collection_threshold &&
      !profiler->is_collector_stopped)
    lua_sethook(profiler->script->main, profiler->ticker.hook, profiler->ticker.mask, 1);
  return moved;
}

void memory_take_over(Profiler *profiler, lua_State *lua) {
  profiler->is_collector_stopped = !lua_gc(lua, LUA_GCISRUNNING);
  lua_gc(lua, LUA_GCCOLLECT);
  lua_gc(lua, LUA_GCSTOP);
  profiler->live_bytes =
      (size_t)lua_gc(lua, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(lua, LUA_GCCOUNTB);
  profiler->collection_threshold = 2 * profiler->live_bytes;
  profiler->allocate = lua_getallocf(lua, &profiler->heap);
  lua_setallocf(lua, count_allocation, profiler);
}

void memory_hand_back(Profiler *profiler, lua_State *lua) {
  lua_setallocf(lua, profiler->allocate, profiler->heap);
  profiler->allocate = NULL;
}

void memory_note_collection(Profiler *profiler) {
  profiler->collection_threshold = 2 * profiler->live_bytes;
  profiler->new_bytes = profiler->own_new_bytes = 0;
}

// Wherever a collection happens to fall, the plugin pays for its share of what was allocated.
static void bill_collection(Profiler *profiler, uint64_t ns) {
  Profile *const profile = profiler->profile;
  profiler->overhead_ns += ns;
  if (!profiler->own_new_bytes) return;
  const double own_ns = (double)ns * (double)profiler->own_new_bytes / (double)profiler->new_bytes;
  profile->collections++;
  profile->collector_ns += (uint64_t)own_ns;
  profile->filter_ns += (uint64_t)own_ns;
  profile->filters.items[profiler->last_filter].ns += (uint64_t)own_ns;
  profiler->unsampled_ns += own_ns;
  const uint64_t samples = (uint64_t)(profiler->unsampled_ns / SAMPLE_INTERVAL_NS);
  profiler->unsampled_ns -= (double)samples * SAMPLE_INTERVAL_NS;
  sampler_take_collector(profiler, samples);
}

void memory_collect_if_due(Profiler *profiler, lua_State *lua) {
  if (!profiler->allocate || profiler->is_collector_stopped ||
      profiler->live_bytes <= profiler->collection_threshold)
    return;
  const uint64_t start_ns = clock_ns();
  lua_gc(lua, LUA_GCCOLLECT);
  bill_collection(profiler, clock_ns() - start_ns);
  memory_note_collection(profiler);
  profiler->ticker.ticks = 0;
}
