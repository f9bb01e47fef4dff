// Finds where a plugin's time goes, by sampling its call stack. The plugin is the job's last; what
// the others do of their own accord is left out.
#pragma once

#include "lua/inspect/findings.h"
#include "lua/inspect/plugin_run.h"

enum { SAMPLE_INTERVAL_NS = 200000, TEXT_QUARTERS = 4, FUNCTION_NAME_BYTES = 64 };

// The time in a C function counts for the Lua function and line that called it.
typedef struct {
  uint64_t samples;
  uint64_t by_quarter[TEXT_QUARTERS]; // of the text
  Site function;                      // in the profile's `function_sites`
} LineCost;

typedef struct {
  char name[FUNCTION_NAME_BYTES]; // empty if Lua knows none
  uint64_t self_samples, total_samples;
  uint64_t last_sample; // so that a recursive function counts once
} FunctionCost;

typedef struct {
  Buffer callback, description;
  uint64_t calls, ns, allocated_bytes; // with those of the filters that it calls
  bool is_host; // a dependency's: `ns` is sampled, and only what it spends in the plugin's code
} FilterCost;

typedef struct {
  char name[FUNCTION_NAME_BYTES];
  uint64_t calls, nodes_walked, samples;
} ApiCost;

// Every figure is the sum over `rounds` runs of the text. An array by site is as long as its
// highest site needs.
typedef struct {
  Findings findings;
  Sites files;           // that the plugin runs as it loads
  ARRAY(LineCost) lines; // by the findings' sites
  Sites function_sites;
  ARRAY(FunctionCost) functions;
  Sites stacks; // each "file" is a folded stack
  ARRAY(uint64_t) stack_samples;
  ARRAY(FilterCost) filters;
  ARRAY(ApiCost) api; // by slot

  uint32_t rounds;
  uint64_t run_ns;    // the whole of the profiled runs
  uint64_t filter_ns; // of which in filters; the samples share it out
  uint64_t samples;   // with the collector's
  uint64_t collector_ns, collections, allocated_bytes, allocations;
  uint64_t load_ns;
  uint64_t compile_ns; // of one loading
  uint32_t files_compiled;
  bool sets_boxes; // for a plugin that a plain text would never call
} Profile;

// The caller ends the profile with profile_free, also after a failure.
bool profile_plugins(const PluginJob *job, Profile *profile, Error *error);
void profile_free(Profile *profile);

// What some samples stand for in one run of the text.
static inline double profile_ns(const Profile *profile, uint64_t samples) {
  if (!samples) return 0;
  return (double)profile->filter_ns / profile->rounds * (double)samples / (double)profile->samples;
}
