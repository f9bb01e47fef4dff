// The inside of the profiler.
#pragma once

#include "lua/api/api.h"
#include "lua/inspect/ticker.h"
#include "lua/profile/profile.h"
#include "lua/runtime/state.h"

enum { SOURCE_HASHES = 1 << 16, DEEPEST_STACK = 128 };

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
  const PluginJob *job;
  const Sites *files; // the plugin's
  Script *script;
  Ticker ticker;
  bool is_loading;                        // the plugin
  ARRAY(OpenFilter) open_filters;         // the plugin's, and any that those call
  const FilterCall *host_call;            // a dependency's filter that is open around them
  size_t host, last_filter;               // its place in `filters`, and that of the last of those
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
  uint64_t new_bytes, own_new_bytes; // since the last collection
  double unsampled_ns;               // of the collector's, too little for a sample so far
  bool is_collector_stopped;         // by the plugin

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

// The innermost filter that is open, which may be a host.
static inline size_t profiler_filter(const Profiler *profiler) {
  const size_t count = profiler->open_filters.count;
  return count ? profiler->open_filters.items[count - 1].filter : profiler->host;
}

// profile.c

// Adds one run of the job's text to the profile. With a `limit_ns` other than 0, a run that takes
// longer is cut short, and still counts.
bool profile_round(const PluginJob *job, const Sites *files, uint64_t limit_ns, Profile *profile,
                   Error *error);

// ownership.c

bool ownership_is_plugin(const PluginJob *job, const char *path);
// Whether the API call is the one that gets a new filter's callback, description and function.
static inline bool ownership_is_registering(uint32_t slot) {
  return slot / LIBRARY_SLOTS == LIBRARY_callbacks &&
         !strcmp(api_function_at(slot)->name, "watched");
}
void ownership_open(lua_State *lua);
// Both take the stack index of a filter's function.
void ownership_note_filter(lua_State *lua, int index, bool is_own);
bool ownership_has_filter(lua_State *lua, int index);
// The number of frames with a file, from `level` down to the last in one of the plugin's; or 0.
size_t ownership_depth(const Profiler *profiler, lua_State *lua, int level);

// sampler.c

// A walk down the call stack, over the frames that have a file.
typedef struct {
  lua_State *thread;
  int level;
  lua_Debug frame; // with its "Sl" fields
} StackWalk;

bool stack_walk_next(const Profiler *profiler, StackWalk *walk);
// Counts `weight` samples for the call stack from `level` down.
void sampler_take(Profiler *profiler, lua_State *lua, int level, uint64_t weight);
void sampler_take_collector(Profiler *profiler, uint64_t weight);

// memory.c

// From here on the profiler runs the collector itself, so as to time it.
void memory_take_over(Profiler *profiler, lua_State *lua);
void memory_hand_back(Profiler *profiler, lua_State *lua);
void memory_collect_if_due(Profiler *profiler, lua_State *lua);
// Starts the count towards the next collection.
void memory_note_collection(Profiler *profiler);

// costly_calls.c

void costly_calls_watch(lua_State *lua);
void costly_calls_report(const Profiler *profiler, uint64_t text_bytes);

// compiling.c

bool compiling_measure(const PluginJob *job, Profile *profile, Error *error);

// growth.c

bool growth_report(const PluginJob *job, Profile *profile, Error *error);
