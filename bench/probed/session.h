// Runs a target with the probe loaded, and follows each LuaTeX that it starts.
#pragma once

#include "bench/probed/target.h"
#include "bench/probed/trace.h"

#include <jansson.h>

// What a command makes of the runs. Those of a command may overlap.
typedef struct {
  void *context;
  const char *setting; // one more NAME=value for the probe, or NULL
  // Returns what the other two get as `run`.
  void *(*begin)(void *context, Trace *trace);
  // Each record, after the trace has taken it in.
  void (*take)(void *run, RecordKind kind, const void *body, size_t bytes);
  // Returns the run's result, and ends `run`.
  json_t *(*end)(void *run);
} RunListener;

enum { DEFAULT_STALL_SECONDS = 60 };

typedef struct {
  const char *title;    // of the progress line
  double stall_seconds; // a run that long at one line of one page is stopped
} SessionOptions;

typedef struct {
  json_t *runs;   // the listener's results, in the order in which the runs began
  Buffer failure; // why the target did not reach its end, with TeX's own message; else empty
  uint32_t caches_built;
} Outcome;

// False only if no LuaTeX ran. The caller ends the outcome with outcome_free, also after a failure.
bool session_run(const Target *target, const RunListener *listener, const SessionOptions *options,
                 Outcome *outcome, Error *error);
void outcome_free(Outcome *outcome);
