// Runs the plugins under the profiler, and times each filter and counts each API call.
#include "base/clock.h"
#include "lua/api/api.h"
#include "lua/inspect/boxes.h"
#include "lua/profile/profiler.h"

#include <stdlib.h>

// A short text is run again until the samples suffice.
enum { ENOUGH_SAMPLES = 3000, ENOUGH_NS = 1000000000 };

// A tick that falls in straight-line code or in C is noticed at the next jump, call or return.
static void on_hook(lua_State *lua, lua_Debug *event) {
  Profiler *const profiler = profiler_of(lua);
  if (!profiler) return;
  if (profiler->is_out_of_time) api_fail(lua, "out of time");
  if (lua == profiler->script->main) lua_sethook(lua, NULL, 0, 0);
  const uint64_t ticks = (uint64_t)profiler->ticker.ticks;
  if (ticks) {
    const uint64_t start_ns = clock_ns();
    // On a call, the time was the caller's. A tail call has left no trace of the caller.
    sampler_take(profiler, lua, event->event == LUA_HOOKCALL, ticks);
    profiler->overhead_ns += clock_ns() - start_ns;
    profiler->ticker.ticks = 0;
    profiler->is_out_of_time = profiler->deadline_ns && start_ns > profiler->deadline_ns;
    if (profiler->is_out_of_time) lua_sethook(profiler->script->main, on_hook, LUA_MASKCOUNT, 1);
  }
  memory_collect_if_due(profiler, lua);
}

static void on_opened(void *context, Script *script, lua_State *lua) {
  Profiler *const profiler = context;
  profiler->script = script;
  ticker_watch_coroutines(&profiler->ticker, lua);
  costly_calls_watch(lua);
  ownership_open(lua);
}

static void on_loading(void *context, lua_State *lua, const char *path, bool done) {
  (void)lua;
  Profiler *const profiler = context;
  if (!ownership_is_plugin(profiler->job, path)) return;
  profiler->is_loading = !done;
  profiler->profile->load_ns += done ? clock_ns() : -clock_ns();
}

// What has been walked since the last API call began was walked by that call.
static void settle_walks(Profiler *profiler) {
  const uint64_t walked = profiler->script->engine->counters.nodes_walked;
  profiler->profile->api.items[profiler->slot].nodes_walked += walked - profiler->walked_before;
  profiler->walked_before = walked;
}

static void on_calling(void *context, lua_State *lua, uint32_t slot) {
  enum { FUNCTION = 3 };
  Profiler *const profiler = context;
  if (UNLIKELY(ownership_is_registering(slot)))
    ownership_note_filter(lua, FUNCTION,
                          profiler->is_loading || profiler->open_filters.count ||
                              ownership_depth(profiler, lua, 0));
  if (!profiler->open_filters.count) return;
  settle_walks(profiler);
  profiler->slot = slot;
  ApiCost *const api = &profiler->profile->api.items[slot];
  if (LIKELY(api->calls++)) return;
  const ApiFunction *const function = api_function_at(slot);
  snprintf(api->name, sizeof api->name, "%s.%s", function->table, function->name);
}

static size_t find_filter(Profile *profile, lua_State *lua, const FilterCall *call, bool is_host) {
  size_t index = 0;
  for (; index < profile->filters.count; index++)
    if (profile->filters.items[index].is_host == is_host &&
        !strcmp(buffer_text(&profile->filters.items[index].callback), call->callback) &&
        !strcmp(buffer_text(&profile->filters.items[index].description), call->description))
      return index;
  if (!ARRAY_COVER(&profile->filters, index)) api_fail(lua, "out of memory");
  buffer_append_text(&profile->filters.items[index].callback, call->callback);
  buffer_append_text(&profile->filters.items[index].description, call->description);
  profile->filters.items[index].is_host = is_host;
  return index;
}

// It is sampled too, as it may call functions that the plugin has handed to it.
static void enter_host(Profiler *profiler, lua_State *lua, const FilterCall *call) {
  if (profiler->host_call) return;
  profiler->host = find_filter(profiler->profile, lua, call, true);
  profiler->profile->filters.items[profiler->host].calls++;
  profiler->host_call = call;
  profiler->ticker.lua = profiler->script->main;
}

static void on_entering(void *context, lua_State *lua, const FilterCall *call) {
  Profiler *const profiler = context;
  Profile *const profile = profiler->profile;
  if (!profiler->allocate) return; // still loading
  if (!profiler->open_filters.count && !ownership_has_filter(lua, 1)) {
    enter_host(profiler, lua, call);
    return;
  }
  const size_t filter = find_filter(profile, lua, call, false);
  profile->filters.items[filter].calls++;
  if (!profiler->open_filters.count) {
    profiler->walked_before = profiler->script->engine->counters.nodes_walked;
    profiler->last_filter = filter;
    profiler->ticker.ticks = 0;
  }
  if (!ARRAY_PUSH(
          &profiler->open_filters,
          (OpenFilter){call, filter, clock_ns(), profiler->overhead_ns, profile->allocated_bytes}))
    api_fail(lua, "out of memory");
  profiler->ticker.lua = profiler->script->main;
}

static void on_leaving(void *context, lua_State *lua, const FilterCall *call) {
  (void)lua;
  Profiler *const profiler = context;
  Profile *const profile = profiler->profile;
  // Inner filters whose errors were caught never left.
  while (profiler->open_filters.count) {
    const OpenFilter open = profiler->open_filters.items[--profiler->open_filters.count];
    const uint64_t ns =
        clock_ns() - open.start_ns - (profiler->overhead_ns - open.start_overhead_ns);
    profile->filters.items[open.filter].ns += ns;
    profile->filters.items[open.filter].allocated_bytes +=
        profile->allocated_bytes - open.start_bytes;
    if (!profiler->open_filters.count) {
      profile->filter_ns += ns;
      settle_walks(profiler);
    }
    if (open.call == call) break;
  }
  if (profiler->open_filters.count) return;
  if (call == profiler->host_call) profiler->host_call = NULL;
  if (!profiler->host_call) profiler->ticker.lua = NULL;
  profiler->ticker.ticks = 0;
}

static void find_quarters(const Text *text, uint32_t starts[TEXT_QUARTERS]) {
  uint64_t total = 0, passed = 0;
  for (size_t index = 0; index < text->paragraph_count; index++)
    total += text->paragraphs[index].length;
  for (uint32_t index = 0; index < text->paragraph_count; index++) {
    for (uint64_t quarter = 1; quarter < TEXT_QUARTERS; quarter++)
      if (passed * TEXT_QUARTERS < total * quarter) starts[quarter] = index + 1;
    passed += text->paragraphs[index].length;
  }
}

static bool run_sampled(Profiler *profiler, const PluginRun *run, const Text *text,
                        uint64_t limit_ns, Error *error) {
  Profile *const profile = profiler->profile;
  find_quarters(text, profiler->quarter_starts);
  if (!ticker_start(&profiler->ticker, SAMPLE_INTERVAL_NS, error)) return false;
  memory_take_over(profiler, run->script->main);
  const uint64_t start_ns = clock_ns();
  profiler->deadline_ns = limit_ns ? start_ns + limit_ns : 0;
  BoxedText boxed = {text, UINT32_MAX, UINT32_MAX, 0};
  const bool done = (!profile->sets_boxes || boxes_add(run->engine, &boxed, error)) &&
                    engine_run(run->engine, text, NULL, NULL, error);
  profile->run_ns += clock_ns() - start_ns;
  ticker_stop(&profiler->ticker);
  memory_hand_back(profiler, run->script->main);
  profile->rounds++;
  costly_calls_report(profiler, text->length);
  return done || profiler->is_out_of_time;
}

bool profile_round(const PluginJob *job, const Sites *files, uint64_t limit_ns, Profile *profile,
                   Error *error) {
  Profiler *const profiler = calloc(1, sizeof *profiler);
  if (!profiler || !ARRAY_COVER(&profile->api, LIBRARY_COUNT * LIBRARY_SLOTS - 1)) {
    free(profiler);
    return error_out_of_memory(error);
  }
  profiler->profile = profile;
  profiler->job = job;
  profiler->files = files;
  profiler->ticker = (Ticker){.hook = on_hook, .mask = LUA_MASKCOUNT | LUA_MASKCALL | LUA_MASKRET};
  const Watcher watcher = {.context = profiler,
                           .opened = on_opened,
                           .loading = on_loading,
                           .entering = on_entering,
                           .leaving = on_leaving,
                           .calling = on_calling};
  PluginRun run;
  const bool done = plugin_run_open(&run, job, &watcher, error) &&
                    run_sampled(profiler, &run, job->text, limit_ns, error);
  plugin_run_close(&run);
  free(profiler->open_filters.items);
  free(profiler->costly_calls.items);
  buffer_free(&profiler->stack);
  free(profiler);
  return done;
}

static void note_boxes(Profile *profile) {
  Finding *const note = findings_add(&profile->findings, FINDING_NOTE, NO_SITE);
  if (note)
    buffer_append_text(&note->message,
                       "the plugin filters only boxes, so the profile also sets each "
                       "paragraph in one; pages/s leaves those out");
}

static void note_hosts(Profile *profile) {
  for (size_t index = 0; index < profile->filters.count; index++) {
    const FilterCost *const filter = &profile->filters.items[index];
    Finding *const note = filter->is_host && filter->ns
                              ? findings_add(&profile->findings, FINDING_NOTE, NO_SITE)
                              : NULL;
    if (note)
      buffer_format(&note->message,
                    "a dependency's filter, '%s', calls the plugin's code; that time is sampled, "
                    "but its API calls and allocations are not counted",
                    buffer_text(&filter->description));
  }
}

bool profile_plugins(const PluginJob *job, Profile *profile, Error *error) {
  *profile = (Profile){0};
  if (!compiling_measure(job, profile, error)) return false;
  if (profile->sets_boxes) note_boxes(profile);
  const uint64_t start_ns = clock_ns();
  do {
    if (!profile_round(job, &profile->files, 0, profile, error)) return false;
  } while (profile->samples < ENOUGH_SAMPLES && clock_ns() - start_ns < ENOUGH_NS);
  note_hosts(profile);
  return growth_report(job, profile, error) && findings_are_whole(&profile->findings, error);
}

void profile_free(Profile *profile) {
  for (size_t index = 0; index < profile->filters.count; index++) {
    buffer_free(&profile->filters.items[index].callback);
    buffer_free(&profile->filters.items[index].description);
  }
  findings_free(&profile->findings);
  sites_free(&profile->function_sites);
  sites_free(&profile->stacks);
  sites_free(&profile->files);
  free(profile->lines.items);
  free(profile->functions.items);
  free(profile->stack_samples.items);
  free(profile->filters.items);
  free(profile->api.items);
}
