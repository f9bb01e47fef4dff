// The inside of the profiler.
#pragma once

#include "lua/inspect/ticker.h"
#include "lua/profile/profile.h"
#include "lua/runtime/state.h"

enum { SOURCE_HASHES = 1 << 16 };

typedef struct {
  const FilterCall *call;
  size_t filter;
  uint64_t start_ns, start_overhead_ns, start_bytes;
} OpenFilter;

// The calls that one line makes to collectgarbage, or to compile code, inside callbacks.
typedef struct {
  FindingKind kind;
  Site site;
  size_t filter;
  uint64_t calls, repeats, ns; // a repeat compiles what was compiled before
} CostlyCalls;

// One run.
typedef struct {
  Profile *profile;
  Script *script;
  Ticker ticker;
  ARRAY(OpenFilter) open_filters;
  uint32_t quarter_starts[TEXT_QUARTERS]; // in paragraphs
  uint64_t overhead_ns;                   // spent taking samples
  uint64_t deadline_ns;                   // 0 for none
  bool is_out_of_time;
  Buffer stack;

  uint32_t slot; // of the last API call
  uint64_t walked_before;

  lua_Alloc allocate;
  void *heap;
  size_t live_bytes, collection_threshold;
  bool is_collector_stopped; // by the plugin

  ARRAY(CostlyCalls) costly_calls;
  bool compiled[SOURCE_HASHES];
} Profiler;

// Makes an array that is indexed by site long enough, with zeros. False when memory runs out.
#define ARRAY_COVER(array, index)                                                                  \
  ((index) < (array)->count ||                                                                     \
   (ARRAY_RESERVE(array, (size_t)(index) + 1) &&                                                   \
    (memset((array)->items + (array)->count, 0,                                                    \
            ((size_t)(index) + 1 - (array)->count) * sizeof *(array)->items),                      \
     (array)->count = (size_t)(index) + 1, true)))

static inline Profiler *profiler_of(lua_State *lua) {
  return script_of(lua)->watcher ? script_of(lua)->watcher->context : NULL;
}

// profile.c

// Adds one run of the job's text to the profile. With a `limit_ns` other than 0, a run that takes
// longer is cut short, and still counts.
bool profile_round(const PluginJob *job, uint64_t limit_ns, Profile *profile, Error *error);

// sampler.c

// Counts `weight` samples for the call stack from `level` down.
void sampler_take(Profiler *profiler, lua_State *lua, int level, uint64_t weight);
void sampler_take_collector(Profiler *profiler, uint64_t weight);

// memory.c

// From here on the profiler runs the collector itself, so as to time it.
void memory_take_over(Profiler *profiler, lua_State *lua);
void memory_hand_back(Profiler *profiler, lua_State *lua);
void memory_collect_if_due(Profiler *profiler, lua_State *lua);
void memory_note_collection(Profiler *profiler, uint64_t ns);

// costly_calls.c

void costly_calls_watch(lua_State *lua);
void costly_calls_report(const Profiler *profiler, uint64_t text_bytes);

// compiling.c

bool compiling_measure(const PluginJob *job, Profile *profile, Error *error);

// growth.c

bool growth_report(const PluginJob *job, Profile *profile, Error *error);
